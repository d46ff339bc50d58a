"""An election from a table of its races, and the few facts that the table lacks."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from pathlib import Path

from nightwatch.election import cells
from nightwatch.election.names import Names, side_spellings, split_words, state_and_seat
from nightwatch.election.races import D_AND_R, Body, Election, Race, Sides
from nightwatch.election.reader import Row, column_has_days_first, other_headers, read_rows
from nightwatch.election.times import EASTERN, night_anchor, parse_clock, parse_date, parse_moment
from nightwatch.election.words import plain
from nightwatch.errors import NightwatchError
from nightwatch.forecast.importing.limits import MAX_RACES, MAX_SEATS

type SeatPairs = Mapping[str, tuple[int, int]]

LONGEST_LABEL = 5
_LONGEST_NAME = 40
_OPTIONAL = ("seats", "state", "d_name", "r_name", "closes", "unopposed", "later_round", "d_is_independent")
_ALIASES = dict.fromkeys(["seat", "electoral votes", "ev", "evs", "electors"], "seats") | {"chamber": "body"}
_ENTRY_WORDS = {"called", "close", "count", "early", "other", "third", "undo", "win", "won"}


def read_election(
    path: Path, name: str, day: date | None, sides: Sides, held: SeatPairs, needs: SeatPairs
) -> Election:
    """Without a `day`, it is that of the first dated poll closing, or else unknown."""
    rows = read_rows(path, ["race", "body"], _OPTIONAL, _ALIASES)
    if not 0 < len(rows) <= MAX_RACES:
        raise NightwatchError(f"{path} has {len(rows):,} races; it must have from 1 to {MAX_RACES:,}")
    for header in (
        () if "seats" in rows[0].cells else other_headers(path, ["race"], ["race", "body", *_OPTIONAL])
    ):
        if re.search("vote|elector|seat|delegate|weight", header.lower()):
            raise NightwatchError(
                f"{path} has no column of seats. If '{header}' holds them, name it seats; if each race has "
                "one, add seats of 1"
            )
    day_first = column_has_days_first(rows, "closes", day)
    day = day or _first_day(rows, day_first)
    election = Election(
        _tidy(name), day or datetime.now(EASTERN).date(), (), (), sides, dated=day is not None
    )
    names, races = Names(election), dict[tuple[str, ...], Race]()
    bodies: dict[str, str] = {}
    for row in rows:
        race = _race(row, names)
        if (twin := races.get(split_words(race.key))) is not None:
            raise row.error(f"{race.key} is listed twice" + f", once as {twin.key}" * (twin.key != race.key))
        closes = row.optional("closes", partial(_closes, day=day, day_first=day_first))
        # 'State House' and state_house are one body, known by its first spelling.
        body = bodies.setdefault(cells.simplify(race.body), race.body)
        races[split_words(race.key)] = replace(race, body=body, closes=closes)
    listed = _with_states(list(races.values()))
    return replace(election, races=tuple(listed), bodies=_bodies(path, listed, held, needs))


def read_sides(written: Sequence[str] | None) -> Sides:
    """From two names, each with a short label in brackets if it is not to be made from the name."""
    if written is None:
        return D_AND_R
    if isinstance(written, str) or len(written) != 2:
        raise NightwatchError("name two sides, as in --sides Labor:Coalition")
    matches = [re.fullmatch(r"(.*?) ?(?:\( ?(.*?) ?\))?", _tidy(text)) for text in written]
    names, given = ([match[group] or "" for match in matches if match] for group in (1, 2))
    if (usual := [cells.SIDE_WORDS.get(cells.simplify(name)) for name in names]) == ["D", "R"]:
        return D_AND_R
    for name in names:
        if not re.search(r"[^\W\d_]", name) or len(name) > _LONGEST_NAME:
            raise NightwatchError(f"a side's name needs letters, and at most {_LONGEST_NAME} characters")
    d, r = (label or _label(name) for name, label in zip(names, given, strict=True))
    sides = Sides(d, r, *names)
    # Logs and JSON call the first side D and the second R, so these labels would read backwards there.
    if d.upper() == "R" or r.upper() == "D" or usual == ["R", "D"]:
        raise NightwatchError("the side called D must come first, and R second; draws favour the first")
    spellings = side_spellings(sides)
    if taken := _ENTRY_WORDS & spellings.keys():
        raise NightwatchError(f"'{min(taken)}' means something else in an entry; give that side another name")
    distinct = (spellings.get(cells.simplify(d)), spellings.get(cells.simplify(r))) == ("D", "R")
    if not distinct or not all(label.isalpha() and len(label) <= LONGEST_LABEL for label in (d, r)):
        raise NightwatchError(
            f"'{d}' and '{r}' will not do as labels; give each side one of up to {LONGEST_LABEL} letters, "
            "as in --sides 'Labor (ALP):Liberal (Lib)'"
        )
    return sides


def _tidy(text: str) -> str:
    """One line that is safe to store and to show."""
    return plain(" ".join(unicodedata.normalize("NFKC", text).split()))


def _lower(text: str) -> str:
    return _tidy(text).lower().strip(".,_ ")


def _label(name: str) -> str:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?i)^the ", "", name))
    if len(words) > 1:
        return "".join(word[0] for word in words[:LONGEST_LABEL]).upper()
    return str(words[0] if len(words[0]) <= LONGEST_LABEL else words[0][:3])


def _race(row: Row, names: Names) -> Race:
    key = row.required("race", _tidy)
    if not split_words(key) or re.search(r"[;?:]", key) or len(key) > _LONGEST_NAME:
        raise row.error(
            f"race: '{key}' cannot be typed; use up to {_LONGEST_NAME} letters and digits, with no ; : or ?"
        )
    seats, alone = row.optional("seats", cells.whole), row.optional("unopposed", names.side)
    region = row.optional("state", _tidy) or ""
    state, rest = state_and_seat(split_words(region))
    return Race(
        key,
        # A race with no seats still has a margin that speaks of the others.
        body="" if seats == 0 else row.optional("body", _lower) or "",
        seats=seats or 1,
        state=state if state and not rest else region,
        ballot="contested" if alone is None else "d_only" if alone == "D" else "r_only",
        d_name=row.optional("d_name", _tidy) or "",
        r_name=row.optional("r_name", _tidy) or "",
        d_is_independent=bool(row.optional("d_is_independent", cells.flag)),
        later_round=row.optional("later_round", _lower) or "",
    )


def _with_states(races: list[Race]) -> list[Race]:
    """Where the table gives no states and every key starts with one, the keys give them."""
    states = [state_and_seat(split_words(race.key))[0] for race in races]
    if any(race.state for race in races) or not all(states):
        return races
    return [replace(race, state=state) for race, state in zip(races, states, strict=True)]


def _date_in(text: str, day_first: bool) -> date | None:
    try:
        return parse_date(text, day_first=day_first)
    except NightwatchError:
        return None


def _first_day(rows: Sequence[Row], day_first: bool) -> date | None:
    return min(
        filter(None, (_date_in(text, day_first) for text in {row.text("closes") for row in rows})),
        default=None,
    )


def _closes(text: str, day: date | None, day_first: bool) -> datetime:
    if day is None:
        parse_clock(text)
        raise NightwatchError(f"'{text}' has no date; give the election's, as in --day 2028-11-07")
    return parse_moment(text, near=night_anchor(day), day_first=day_first)


def _bodies(path: Path, races: Sequence[Race], held: SeatPairs, needs: SeatPairs) -> tuple[Body, ...]:
    at_stake: dict[str, int] = {}
    for race in races:
        if race.body:
            at_stake[race.body] = at_stake.get(race.body, 0) + race.seats
    if not at_stake:
        raise NightwatchError(f"{path}: no race has a body; name one, even for a single seat")
    held, needs = _by_body("held", held, at_stake), _by_body("needs", needs, at_stake)
    bodies = []
    for name, seats in at_stake.items():
        if (total := seats + sum(held.get(name, ()))) > MAX_SEATS:
            raise NightwatchError(f"{name} has {total:,} seats, over the limit of {MAX_SEATS:,}")
        d_needs, r_needs = needs.get(name, (total // 2 + 1,) * 2)
        if d_needs + r_needs <= total or max(d_needs, r_needs) > total:
            fault = "one side never could" if max(d_needs, r_needs) > total else "both sides could"
            raise NightwatchError(
                f"{name} has {total:,} seats with those held, so with needs of {d_needs}:{r_needs} "
                f"{fault} have control; check --held and --needs"
            )
        bodies.append(Body(name, *held.get(name, (0, 0)), d_needs, r_needs))
    return tuple(bodies)


def _by_body(option: str, pairs: SeatPairs, bodies: Mapping[str, int]) -> SeatPairs:
    known, found = {cells.simplify(name): name for name in bodies}, {}
    for written, pair in pairs.items():
        if (name := known.get(cells.simplify(written))) is None:
            raise NightwatchError(f"--{option}: there is no body '{written}'; there is {', '.join(bodies)}")
        if name in found or len(pair) != 2 or any(seats < 0 or seats != int(seats) for seats in pair):
            raise NightwatchError(f"--{option}: give {name} one pair of whole numbers, as in {name}=3:0")
        found[name] = int(pair[0]), int(pair[1])
    return found
