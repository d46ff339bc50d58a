"""Snapshots as readable tables."""

from collections.abc import Sequence
from typing import Any

from nightwatch.cli.output import print_table, say
from nightwatch.election.words import margin_words, plural, time_words
from nightwatch.log.events import brief_words
from nightwatch.reporting.sheets import Sheet
from nightwatch.reporting.summary import change_words, control_words, ess_words, seats_words, shared_words
from nightwatch.update.night import Effect
from nightwatch.update.snapshot import Snapshot


def print_status(snapshot: Snapshot) -> None:
    moment = (
        f"After {plural(snapshot.row, 'row')}, as of {time_words(snapshot.as_of)} ET"
        if snapshot.as_of
        else "The eve"
    )
    say(f"{moment}. {ess_words(snapshot)}, Pareto k {snapshot.pareto_k:.2f}, by {snapshot.method}.", "")
    outcomes = ["D", "R", *(["neither"] if any(body.p_neither for body in snapshot.bodies.values()) else [])]
    print_table(
        ["", *(f"{outcome} control" for outcome in outcomes), "D seats (90%)", "D needs", "called"],
        (
            [
                outlook.body.title,
                *(control_words(outlook, outcome) for outcome in outcomes),
                seats_words(outlook.d_seats),
                str(outlook.body.d_needs),
                "{D} D, {R} R".format(**outlook.called),
            ]
            for outlook in snapshot.bodies.values()
        ),
    )
    say("", *shared_words(snapshot))
    if snapshot.missing:
        say(f"Probably missing from the log: {plural(len(snapshot.missing), 'race')}")
    print_alerts(snapshot)


def print_effect(effect: Effect) -> None:
    say(*change_words(effect.before, effect.after), ess_words(effect.after))
    print_alerts(effect.after)


def print_replay(snapshots: Sequence[Snapshot]) -> None:
    eve = snapshots[0]
    bodies = [f"{outlook.body.title}\nD, seats" for outlook in eve.bodies.values()]
    national = ["national"] if "national" in eve.shared else []
    print_table(
        ["row", "ET", "report", *bodies, *national, "ESS"],
        (
            [
                str(snapshot.row),
                time_words(snapshot.as_of) if snapshot.as_of else "",
                brief_words(snapshot.event) + " HELD" * bool(snapshot.event.held)
                if snapshot.event
                else "the eve",
                *(f"{control_words(outlook)} {outlook.d_seats[1]}" for outlook in snapshot.bodies.values()),
                *(margin_words(snapshot.shared[name][1]) for name in national),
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
