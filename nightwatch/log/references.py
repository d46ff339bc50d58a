"""Working out which events a bare undo, redo, confirm or reject is about."""

from collections.abc import Iterator
from dataclasses import replace

from nightwatch.election.races import Sides
from nightwatch.errors import AmbiguousError, NightwatchError
from nightwatch.log.events import TYPED, Event, Status, brief_words
from nightwatch.log.ledger import Ledger
from nightwatch.log.vocabulary import entry_key


def resolve(event: Event, ledger: Ledger, sides: Sides) -> list[Event]:
    """The event as it will be stored: once for each event that it refers to."""
    if event.refers_to or not event.status.refers:
        return [event]
    return _pointed_at(
        event, _to_undo(event, ledger) if event.status is Status.UNDO else _to_decide(event, ledger, sides)
    )


def redo(undo: Event, ledger: Ledger) -> list[Event]:
    """Take back the last typed undo."""

    def wanted(event: Event) -> bool:
        target = ledger.by_id.get(event.refers_to)
        undid_a_report = (
            event.status is Status.UNDO and target is not None and target.status is not Status.UNDO
        )
        return undid_a_report and event.source == TYPED and undo.race in ("", event.race)

    if not (targets := _last_entry(ledger.newest(wanted))):
        raise NightwatchError("there is no undo to take back")
    return _pointed_at(undo, targets)


def _to_undo(undo: Event, ledger: Ledger) -> list[Event]:
    def wanted(event: Event) -> bool:
        # Naming the race reaches any source. A bare undo never reaches the feed or another file.
        mine = event.race == undo.race if undo.race else event.source in (undo.source, TYPED)
        return mine and event.status is not Status.UNDO

    if targets := _last_entry(ledger.newest(wanted)):
        return targets
    if undo.race:
        raise NightwatchError(f"there is nothing to undo in {undo.race}")
    raise NightwatchError(
        "there is no entry of your own to undo; name the race to undo another's, as in 'pa7 undo'"
    )


def _last_entry(newest: Iterator[Event]) -> list[Event]:
    """The first of these events, with the rest of its line if it was typed with others."""
    last = next(newest, None)
    if last is None:
        return []
    entry = [last]
    for event in newest if last.source == TYPED and last.recorded_at else ():
        if (event.source, event.recorded_at) != (TYPED, last.recorded_at):
            break
        entry.insert(0, event)
    return entry


def _to_decide(decision: Event, ledger: Ledger, sides: Sides) -> list[Event]:
    waiting = [event for event in ledger.held if decision.race in ("", event.race)]
    if not waiting:
        raise NightwatchError(
            f"no report{' on ' + decision.race if decision.race else ''} is waiting to be confirmed"
        )
    if len({event.race for event in waiting}) > 1:
        verb = decision.status
        choices = {
            f"{entry_key(held.race, sides)} {verb}": f"{verb} {brief_words(held, sides)}" for held in waiting
        }
        raise AmbiguousError(decision.status, choices)
    last = waiting[-1]
    return [event for event in waiting if (event.status, event.winner) == (last.status, last.winner)]


def _pointed_at(event: Event, targets: list[Event]) -> list[Event]:
    return [
        replace(event, race=target.race, refers_to=target.id, id=f"{event.id}.{index}" if index else event.id)
        for index, target in enumerate(targets)
    ]
