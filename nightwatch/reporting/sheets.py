"""Answers laid out as rows of text, the same for the command line and the terminal UI."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from nightwatch.election.races import SIDES, Body, Race
from nightwatch.election.words import chance_words, change_in_points, margin_range_words, surnames, time_words
from nightwatch.log.events import Event
from nightwatch.reporting.summary import control_words, seats_words
from nightwatch.update.alerts import standing_words
from nightwatch.update.insights.effects import ReportEffect
from nightwatch.update.insights.moment import Moment, Scenario
from nightwatch.update.insights.movers import Move, Movers
from nightwatch.update.insights.races import RaceState, StateShare
from nightwatch.update.insights.stakes import Stake, Stakes
from nightwatch.update.insights.supposing import Reading, WhatIf

ROUGH = "rough"
_TIPPING_POINTS = 4
# More bodies than this do not fit side by side in full on an 80-column screen.
_BODIES_IN_FULL = 2


@dataclass(frozen=True)
class Column:
    """`width` holds any number in full. A column of names has none, and takes the room that is left."""

    header: str
    width: int | None = None
    numeric: bool = False


@dataclass(frozen=True)
class Sheet[T]:
    """`cells` is called only for the rows that are shown."""

    title: str
    columns: Sequence[Column]
    items: Sequence[T]
    cells: Callable[[T], Sequence[str]]
    empty: str = "Nothing yet."


def number_columns(*headers: str) -> list[Column]:
    return [Column(header, numeric=True) for header in headers]


def race_sheet(moment: Moment, states: Sequence[RaceState]) -> Sheet[RaceState]:
    sides = moment.election.sides
    longer = max(len(sides.d), len(sides.r)) - 1

    def cells(state: RaceState) -> list[str]:
        return [
            state.race.key,
            chance_words(state.eve, certain=state.race.unopposed),
            chance_words(state.now, certain=state.settled),
            margin_range_words(state.margin, 0, sides) if state.margin else "",
            state.status_words(sides),
            "" if state.surprise is None else f"{state.surprise:.1f}",
            _names(state.race),
        ]

    columns = [
        _race_column(moment),
        _chance("eve"),
        _chance("now"),
        Column("margin (90%)", 19 + 3 * longer),
        Column("status", max(9, 8 + longer)),
        Column("surprise", 8, True),
        _names_column(moment),
    ]
    return Sheet(f"Chance of {sides.d}{_if_rough(moment)}", columns, states, cells, "No race matches.")


def mover_sheets(moment: Moment, movers: Movers) -> list[Sheet[Move]]:
    return [
        _move_sheet(
            moment, f"Chance of {moment.election.sides.d} since the last batch", movers.since_last_batch
        ),
        _move_sheet(moment, f"Chance of {moment.election.sides.d} since the eve", movers.since_eve),
    ]


def _move_sheet(moment: Moment, title: str, moves: Sequence[Move], after: str = "now") -> Sheet[Move]:
    def cells(move: Move) -> list[str]:
        names = _names(moment.election.race(move.race))
        return [
            move.race,
            chance_words(move.before),
            chance_words(move.now),
            change_in_points(move.before, move.now),
            ROUGH * move.rough,
            names,
        ]

    flag = Column("", len(ROUGH) * any(move.rough for move in moves))
    columns = [
        _race_column(moment),
        _chance("was"),
        _chance(after),
        _chance("+/-"),
        flag,
        _names_column(moment),
    ]
    return Sheet(title, columns, moves, cells, "No unreported race has moved.")


def effect_sheet(moment: Moment, effects: Sequence[ReportEffect]) -> Sheet[ReportEffect]:
    """With many bodies, a row shows the race's own, or if it has none the one that it moves most."""
    election, now = moment.election, moment.snapshot.bodies
    in_full = len(election.bodies) <= _BODIES_IN_FULL

    def concerned(effect: ReportEffect) -> Body:
        moved = max(now, key=lambda name: abs(now[name].p_d - effect.without.bodies[name].p_d))
        return election.body(election.race(effect.race).body or moved)

    def cells(effect: ReportEffect) -> list[str]:
        bodies = election.bodies if in_full else [concerned(effect)]
        shown = [effect.race] if in_full else [effect.race, bodies[0].title]
        for scenario in (effect.without, effect.other_way):
            for body in bodies:
                if scenario is None or scenario.rough:
                    shown.append(ROUGH if scenario else "")
                else:
                    then = scenario.bodies[body.name]
                    shown.append(f"{control_words(then)} {then.d_mean - now[body.name].d_mean:+z5.1f}")
        return [*shown, standing_words(moment.ledger.standing(effect.race), election.sides)]

    titles = [f": {body.title}" for body in election.bodies] if in_full else [""]
    headers = [case + title for case in ("without", "flipped") for title in titles]
    columns = [
        _race_column(moment),
        *([] if in_full else [_body_column(moment)]),
        *(Column(header, max(len(header), 11), True) for header in headers),
        Column("report"),
    ]
    d = election.sides.d
    title = (
        f"{d} control and change in {d} seats: without a race, or with its call flipped{_if_rough(moment)}"
    )
    return Sheet(title, columns, effects, cells, "No reports yet.")


def stake_sheet(moment: Moment, stakes: Stakes) -> Sheet[Stake]:
    def cells(stake: Stake) -> list[str]:
        cases = [
            ROUGH
            if case.rough
            else f"{control_words(case.bodies[stake.body])} {case.bodies[stake.body].d_seats[1]:>3}"
            for case in (stake.if_d, stake.if_r)
        ]
        names = _names(moment.election.race(stake.race))
        return [
            stake.race,
            chance_words(stake.chance),
            moment.election.body(stake.body).title,
            *cases,
            chance_words(stake.tipping),
            names,
        ]

    d, r = moment.election.sides.d, moment.election.sides.r
    lines = [f"{d} control and {d} seats if each open race goes to {d} or to {r}{_if_rough(moment)}"]
    in_full, points = len(moment.election.bodies) <= _BODIES_IN_FULL, {}
    for body in moment.election.bodies:
        if likeliest := list(stakes.tipping_points[body.name].items())[: _TIPPING_POINTS if in_full else 1]:
            points[body] = ", ".join(f"{race} {chance_words(chance)}" for race, chance in likeliest)
    if in_full:
        lines += [f"{body.title} tipping point: {races}" for body, races in points.items()]
    elif points:
        lines.append(
            "Tipping points: "
            + ", ".join(f"{race} ({_short_titles(moment)[body]})" for body, race in points.items())
        )
    columns = [
        _race_column(moment),
        _chance(f"{d} now"),
        _body_column(moment),
        Column(f"if {d}", 9, True),
        Column(f"if {r}", 9, True),
        _chance("tipping"),
        _names_column(moment),
    ]
    return Sheet("\n".join(lines), columns, stakes.races, cells, "No open race is in doubt.")


def what_if_sheets(moment: Moment, answer: WhatIf) -> list[Sheet[Any]]:
    title = "\n".join(f"WHAT IF: {report}" for report in answer.reports)
    return [
        _scenario_sheet(
            moment, title, [("as logged", Scenario.of(moment.posterior)), ("WHAT IF", answer.scenario)]
        ),
        _move_sheet(
            moment,
            f"WHAT IF: chance of {moment.election.sides.d} in the races that would move most",
            answer.moves,
            "if",
        ),
    ]


def reading_sheet(moment: Moment, readings: Sequence[Reading]) -> Sheet[tuple[str, Scenario]]:
    cases = [(reading.name + " *" * reading.in_use, reading.scenario) for reading in readings]
    return _scenario_sheet(
        moment, "Other readings (* in use). Read silence only if the log has every call.", cases
    )


def share_sheet(moment: Moment, body: str, shares: dict[str, StateShare]) -> Sheet[tuple[str, StateShare]]:
    def cells(item: tuple[str, StateShare]) -> list[str]:
        state, share = item
        return [
            state,
            chance_words(share.eve),
            chance_words(share.now, certain=share.settled),
            change_in_points(share.eve, share.now),
        ]

    title, d = moment.election.body(body).title, moment.election.sides.d
    columns = [
        Column("state", max(map(len, ["state", *shares]))),
        _chance("eve"),
        _chance("now"),
        _chance("+/-"),
    ]
    return Sheet(
        f"{title}: {d}'s expected share of the seats{_if_rough(moment)}",
        columns,
        list(shares.items()),
        cells,
        "Its races are given no state.",
    )


def log_sheet(moment: Moment, events: Sequence[Event], title: str = "Log, newest first") -> Sheet[Event]:
    def cells(event: Event) -> list[str]:
        note = (
            "(undone) "
            if not moment.ledger.in_force(event)
            else "(HELD) "
            if event in moment.snapshot.held
            else ""
        )
        credit = f", by {event.reported_by}" if event.reported_by else ""
        return [time_words(event.as_of), f"{note}{moment.ledger.brief(event, moment.election.sides)}{credit}"]

    return Sheet(title, [Column("ET", 9), Column("report")], events[::-1], cells, "No reports yet.")


def _scenario_sheet(moment: Moment, title: str, cases: Sequence[tuple[str, Scenario]]) -> Sheet[Any]:
    d, in_full = moment.election.sides.d, len(moment.election.bodies) <= _BODIES_IN_FULL

    def cells(case: tuple[str, Scenario]) -> list[str]:
        name, scenario = case
        bodies = [
            ROUGH
            if scenario.rough
            else f"{control_words(body)} {seats_words(body.d_seats) if in_full else body.d_seats[1]}"
            for body in scenario.bodies.values()
        ]
        return [name, *bodies, f"{scenario.ess:,.0f}"]

    rows = [cells(case) for case in cases]
    headers = [
        "",
        *(
            f"{body.title}: {d}, seats" if in_full else _short_titles(moment)[body]
            for body in moment.election.bodies
        ),
        "ESS",
    ]
    columns = [
        Column(header, max(len(header), *(len(row[at]) for row in rows)), at > 0)
        for at, header in enumerate(headers)
    ]
    return Sheet(title + f"\n{d} control and {d} seats" * (not in_full), columns, cases, cells)


def _race_column(moment: Moment) -> Column:
    return Column("race", max(4, *map(len, moment.election.position)))


def _body_column(moment: Moment) -> Column:
    return Column("body", max(4, *(len(body.title) for body in moment.election.bodies)))


def _short_titles(moment: Moment) -> dict[Body, str]:
    """Such as 'L. Assembly', unless two bodies would then look alike."""
    short = {body: re.sub(r"(?<=\w)\w{2,}(?= )", ".", body.title) for body in moment.election.bodies}
    return short if len(set(short.values())) == len(short) else {body: body.title for body in short}


def _names_column(moment: Moment) -> Column:
    election = moment.election
    named = any(race.d_name or race.r_name for race in election.races)
    return Column(f"{election.sides.d} v {election.sides.r}") if named else Column("", 0)


def _chance(header: str) -> Column:
    return Column(header, max(len(header), 4), numeric=True)


def _if_rough(moment: Moment) -> str:
    return " (ROUGH)" if moment.snapshot.rough else ""


def _names(race: Race) -> str:
    d_side, r_side = (surnames(race, side) for side in SIDES)
    return " v ".join(filter(None, (d_side + " (I)" * race.d_is_independent, r_side)))
