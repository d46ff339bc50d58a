"""Numbers and names as people read them."""

import re
from collections.abc import Sequence
from datetime import datetime

from nightwatch.election.races import D_AND_R, Election, Race, Side, Sides
from nightwatch.election.times import EASTERN

_WEEKDAYS_SUFFICE = 5
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Text with nothing left in it that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text.replace("\t", " ").replace("\r\n", "\n"))


def chance_words(chance: float, *, certain: bool = False) -> str:
    """A whole percentage, never 0% or 100% for something still open."""
    if not certain and chance > 0.99:
        return ">99%"
    if not certain and chance < 0.01:
        return "<1%"
    return f"{chance:.0%}"


def change_in_points(before: float, after: float) -> str:
    """The difference between two chances as they are shown, so that the three figures add up."""
    change = int(f"{after:.0%}"[:-1]) - int(f"{before:.0%}"[:-1])
    return f"{change:+d}" if change else "0"


def odds_words(chance: float) -> str:
    """Like `chance_words`, but telling a rare thing from an absurd one."""
    if chance >= 0.01:
        return chance_words(chance)
    if chance < 1e-6:
        return "under 1 in a million"
    return f"1 in {float(f'{1 / chance:.2g}'):,.0f}"


def margin_words(margin: float, digits: int = 1, sides: Sides = D_AND_R) -> str:
    if round(margin, digits) == 0:
        return "even"
    return f"{sides.d if margin > 0 else sides.r}+{abs(margin):.{digits}f}"


def margin_range_words(points: Sequence[float], digits: int = 1, sides: Sides = D_AND_R) -> str:
    low, middle, high = (margin_words(point, digits, sides) for point in points)
    return f"{middle} ({low} to {high})"


def poll_error_words(error: float, sides: Sides = D_AND_R) -> str:
    if round(error, 1) == 0:
        return "polls were on the mark"
    return f"polls understated {sides.in_sentence('D' if error > 0 else 'R')} by {abs(error):.1f}"


def side_words(race: Race, side: Side, sides: Sides = D_AND_R) -> str:
    """Who stands for a side: 'Jon Ossoff (D)'."""
    label = (
        f"independent, on the {sides.d} side" if side == "D" and race.d_is_independent else sides.label(side)
    )
    names = " or ".join(race.candidates(side))
    return f"{names} ({label})" if names else label


def surnames(race: Race, side: Side) -> str:
    return "/".join(name.split(maxsplit=1)[-1] for name in race.candidates(side))


def race_words(race: Race, sides: Sides = D_AND_R) -> str:
    """A race with its candidates: 'GA-S, Jon Ossoff (D) v Mike Collins (R)'."""
    standing: dict[str, tuple[Side, ...]] = {"d_only": ("D",), "r_only": ("R",)}
    return f"{race.key}, " + " v ".join(
        side_words(race, side, sides) for side in standing.get(race.ballot, ("D", "R"))
    )


def time_words(moment: datetime, election: Election | None = None) -> str:
    """With the date, once a weekday could be taken for one in the `election`'s own week."""
    local = moment.astimezone(EASTERN)
    later = election and election.dated and (local.date() - election.day).days > _WEEKDAYS_SUFFICE
    return f"{local:%b} {local.day} {local:%H:%M}" if later else f"{local:%a %H:%M}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
