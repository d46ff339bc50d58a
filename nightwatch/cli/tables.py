"""Snapshots as readable tables."""

from collections.abc import Sequence
from typing import Any

from nightwatch.cli.output import print_table, say
from nightwatch.election.words import chance_words, margin_words, plural, time_words
from nightwatch.forecast.frozen import Frozen
from nightwatch.log.events import brief_words
from nightwatch.reporting.sheets import Sheet
from nightwatch.reporting.summary import change_words, control_words, ess_words, seats_words, shared_words
from nightwatch.update.night import Effect
from nightwatch.update.snapshot import Snapshot


def print_status(snapshot: Snapshot) -> None:
    moment = (
        f"After {plural(snapshot.row, 'row')}, as of {time_words(snapshot.as_of, snapshot.election)} ET"
        if snapshot.as_of
        else "The eve"
    )
    say(f"{moment}. {ess_words(snapshot)}, Pareto k {snapshot.pareto_k:.2f}, by {snapshot.method}.", "")
    sides = snapshot.sides
    outcomes = {"D": sides.d, "R": sides.r}
    if any(body.p_neither for body in snapshot.bodies.values()):
        outcomes["neither"] = "neither"
    print_table(
        [
            "",
            *(f"{outcome} control" for outcome in outcomes.values()),
            f"{sides.d} seats (90%)",
            f"{sides.d} needs",
            "called",
        ],
        (
            [
                outlook.body.title,
                *(control_words(outlook, outcome) for outcome in outcomes),
                seats_words(outlook.d_seats),
                str(outlook.body.d_needs),
                f"{outlook.called['D']} {sides.d}, {outlook.called['R']} {sides.r}",
            ]
            for outlook in snapshot.bodies.values()
        ),
    )
    say("", *shared_words(snapshot, sides))
    if snapshot.missing:
        say(f"Probably missing from the log: {plural(len(snapshot.missing), 'race')}")
    print_alerts(snapshot)


def print_import(frozen: Frozen) -> None:
    """How well an imported forecast, and the prior that its refits use, reproduce the draws."""
    report, election = frozen.provenance["import"], frozen.election
    tails = (
        f"heavy tails kept in {', '.join(report['heavy_tails'])}" if report["heavy_tails"] else "Normal tails"
    )
    say(
        f"Froze {frozen.draws.count:,} draws of {plural(len(election.races), 'race')} to {frozen.path}: "
        f"scale {report['scale']}, {plural(report['factors'], 'shared factor')}, {tails}.",
        *report["notes"],
        "",
    )
    fits = report["frozen"], report["refit"]
    rows = []
    for body in election.bodies:
        found = [report["given"][body.name], *(fit["bodies"][body.name] for fit in fits)]
        rows += [
            [f"{body.title}: {election.sides.d} control", *(chance_words(one["p_d"]) for one in found)],
            [
                f"{body.title}: {election.sides.d} seats (90%)",
                *(seats_words(one["d_seats"]) for one in found),
            ],
        ]
    for name in ("chances", "correlations"):
        gaps = [fit[name] for fit in fits if fit[name]["where"]]
        rows += [
            [f"Gap in races' {name}: mean", "", *(f"{gap['mean']:.3f}" for gap in gaps)],
            ["  worst", "", *(f"{gap['worst']:.3f} {gap['where']}" for gap in gaps)],
        ] * bool(gaps)
    print_table(["", "your draws", "frozen", "in a refit"], rows)
    say("")


def print_effect(effect: Effect) -> None:
    say(*change_words(effect.before, effect.after, effect.after.sides), ess_words(effect.after))
    print_alerts(effect.after)


def print_replay(snapshots: Sequence[Snapshot]) -> None:
    eve = snapshots[0]
    bodies = [f"{outlook.body.title}\n{eve.sides.d}, seats" for outlook in eve.bodies.values()]
    national = ["national"] if "national" in eve.shared else []
    print_table(
        ["row", "ET", "report", *bodies, *national, "ESS"],
        (
            [
                str(snapshot.row),
                time_words(snapshot.as_of, snapshot.election) if snapshot.as_of else "",
                brief_words(snapshot.event, eve.sides) + " HELD" * bool(snapshot.event.held)
                if snapshot.event
                else "the eve",
                *(f"{control_words(outlook)} {outlook.d_seats[1]}" for outlook in snapshot.bodies.values()),
                *(margin_words(snapshot.shared[name][1], sides=eve.sides) for name in national),
                ("refit " if snapshot.method == "refit" else "") + ess_words(snapshot).removeprefix("ESS "),
            ]
            for snapshot in snapshots
        ),
        left=(1, 2),
    )
    say("")
    print_status(snapshots[-1])


def print_sheet(sheet: Sheet[Any]) -> None:
    say(sheet.title, style="bold")
    if sheet.items:
        left = [index for index, column in enumerate(sheet.columns) if not column.numeric]
        print_table([column.header for column in sheet.columns], map(sheet.cells, sheet.items), left=left)
    else:
        say(sheet.empty)
    say("")


def print_alerts(snapshot: Snapshot) -> None:
    say(*(f"! {alert}" for alert in snapshot.alerts), style="bold")
