"""The sentences that every view of a snapshot shares."""

from collections.abc import Sequence

from nightwatch.election.races import D_AND_R, Sides
from nightwatch.election.words import (
    chance_words,
    margin_range_words,
    margin_words,
    odds_words,
    poll_error_words,
    surnames,
)
from nightwatch.log.events import Event
from nightwatch.update.insights.moment import Moment, Scenario
from nightwatch.update.insights.preview import Preview
from nightwatch.update.snapshot import BodyOutlook, Snapshot


def control_words(outlook: BodyOutlook, outcome: str = "D") -> str:
    chance = {"D": outlook.p_d, "R": outlook.p_r, "neither": outlook.p_neither}[outcome]
    return chance_words(chance, certain=outlook.decided)


def seats_words(points: Sequence[int]) -> str:
    low, middle, high = points
    return f"{middle} ({low} to {high})" if low < high else str(middle)


def shared_words(snapshot: Snapshot, sides: Sides = D_AND_R) -> list[str]:
    """The national margin and the poll error, each with its 90% interval."""
    lines = []
    for name, points in snapshot.shared.items():
        if name == "poll_error":
            low, _, high = (margin_words(point, sides=sides) for point in points)
            lines.append(f"Poll error: {poll_error_words(points[1], sides)} ({low} to {high})")
        else:
            title = "National margin" if name == "national" else name
            lines.append(f"{title}: {margin_range_words(points, sides=sides)}")
    return lines


def ess_words(state: Snapshot | Scenario) -> str:
    return f"ESS {state.ess:,.0f}" + (" ROUGH" if state.rough else "")


def change_words(before: Snapshot, after: Snapshot, sides: Sides = D_AND_R) -> list[str]:
    """For each body, the chance of D control and the seats, before and after."""
    return [
        f"{now.body.title}: {sides.d} control {control_words(was)} \u2192 {control_words(now)}, "
        f"{sides.d} seats {was.d_seats[1]} \u2192 {seats_words(now.d_seats)}"
        for was, now in zip(before.bodies.values(), after.bodies.values(), strict=True)
    ]


def preview_lines(snapshot: Snapshot, preview: Preview, sides: Sides = D_AND_R) -> list[str]:
    """What a line was understood to say, how likely that was, and what it would do to control."""
    lines = [
        line + ("" if event.chance is None else f" Chance {odds_words(event.chance)}.")
        for event, line in zip(preview.events, preview.echo, strict=True)
    ]
    # The least likely first, since a long list is cut short and a slip would be among those.
    by_chance = sorted(zip(preview.events, lines, strict=True), key=lambda pair: -(pair[0].surprise or 0))
    return [*(line for _, line in by_chance), control_change_words(snapshot, preview.scenario, sides)]


def control_change_words(before: Snapshot, after: Snapshot | Scenario, sides: Sides = D_AND_R) -> str:
    """`change_words` in one line."""
    moves = (
        f"{now.body.title} {control_words(before.bodies[name])} \u2192 {control_words(now)}"
        for name, now in after.bodies.items()
    )
    return f"{sides.d} control: {', '.join(moves)} ({ess_words(after)})"


def list_words(events: Sequence[Event], moment: Moment) -> str:
    """Many reports in one paragraph, with each winner's name, the least likely first."""

    def words(event: Event) -> str:
        side = event.winner.side if event.winner and not event.winner.is_third else None
        name = surnames(moment.election.race(event.race), side) if side else ""
        label = moment.election.sides.label(side) if side else ""
        said = f"{event.race} {name} ({label})" if name else moment.ledger.brief(event, moment.election.sides)
        return said + " HELD OUT" * bool(event.held)

    return ", ".join(map(words, sorted(events, key=lambda event: -(event.surprise or 0))))
