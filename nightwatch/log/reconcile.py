"""What must be appended to bring a log in line with a call-log file as it now reads."""

from collections import Counter
from dataclasses import dataclass, replace

from nightwatch.election.reader import Row
from nightwatch.errors import NightwatchError
from nightwatch.log.carrying import carry_over
from nightwatch.log.csv_format import CallLog, FileRow
from nightwatch.log.events import Event, Status
from nightwatch.log.identity import content, digest, identify
from nightwatch.log.ledger import Ledger

_FILE, _EDIT = "file:", "edit:"
_FEW_DELETIONS = 5


@dataclass(frozen=True)
class Changes:
    """events: undos for edited or deleted rows, then the new rows. rows: where each new one came from.

    vanished: rows left in force although the file lost them, since it lost most of what it had.
    source: the name under which the log knows this file.
    """

    events: list[Event]
    rows: dict[str, Row]
    errors: list[NightwatchError]
    vanished: list[Event]
    source: str


def reconcile(log: CallLog, ledger: Ledger, *, source: str | None = None, force: bool = False) -> Changes:
    """`source` says that this is the file read under that name; `force` allows deleting most of it."""
    log = identify(log)
    source = source or _source_of(log, ledger)
    editor = _EDIT + source.removeprefix(_FILE)
    items, bad = _match_to_log(log, ledger, source)
    present = {item.event.id for item in items}
    new = [item for item in items if item.event.id not in ledger.by_id]

    given = {item.event.id.partition("~")[0] for item in items if item.row.text("id")}
    gone = [
        event
        for event in ledger.events
        if event.id not in present
        and (event.source == source or event.id.partition("~")[0] in given)
        and not any(undo.source.startswith(_EDIT) for undo in ledger.undos_of(event))
    ]
    # A row that no longer reads is being edited, not deleted. With no race to go by, it could be any.
    unreadable, edited = {race for _, race in bad}, {item.event.race for item in new}
    gone = [e for e in gone if e.race not in unreadable and ("" not in unreadable or e.race in edited)]
    deleted = [event for event in gone if event.race not in edited]
    wholesale = not force and (not items or len(deleted) > max(_FEW_DELETIONS, len(items) - len(new)))
    if wholesale:
        gone = [event for event in gone if event.race in edited]

    restored = [
        undo
        for item in items
        if item.event.id in ledger.by_id
        for undo in ledger.undos_of(item.event)
        # An old export must not revive rows that were corrected after it was made.
        if undo.id not in present and undo.source.startswith(editor if item.row.text("id") else _EDIT)
    ]
    # A correction takes the time of what it corrects, so that a replay shows the night as corrected.
    undos = [
        Event(old.race, Status.UNDO, old.as_of, refers_to=old.id, source=editor) for old in (*gone, *restored)
    ]
    return Changes(
        events=undos + carry_over(items, gone, ledger),
        rows={item.event.id: item.row for item in new},
        errors=[error for error, _ in bad],
        vanished=deleted if wholesale else [],
        source=source,
    )


def _source_of(log: CallLog, ledger: Ledger) -> str:
    """The earlier reading that this file continues. One that shares only the name is another file."""
    name = f"{_FILE}{log.path.name}"
    earlier = [
        event for event in ledger.events if event.source == name or event.source.startswith(f"{name} (")
    ]
    marks = {(item.event.race, item.event.as_of if item.timed else item.event.status) for item in log.rows}
    shared = Counter(
        event.source
        for event in earlier
        if (event.race, event.as_of) in marks or (event.race, event.status) in marks
    )
    if shared:
        return shared.most_common(1)[0][0]
    # A short file can be edited beyond recognition, and still be about the very same races.
    if earlier and {event.race for event in earlier if event.source == earlier[-1].source} == {
        race for race, _ in marks
    }:
        return earlier[-1].source
    return f"{name} ({len({event.source for event in earlier}) + 1})" if earlier else name


def _match_to_log(
    log: CallLog, ledger: Ledger, source: str
) -> tuple[list[FileRow], list[tuple[NightwatchError, str]]]:
    """The rows as the log would hold them: with a source, their target's race, and a new id if edited."""
    items, bad = [], list(log.bad)
    reports = {item.event.id: item.event for item in log.rows if item.event.status is not Status.UNDO}
    above: dict[str, Event] = {}
    for item in log.rows:
        event = item.event if item.event.source else replace(item.event, source=source)
        try:
            if event.refers_to:
                # An undo's target comes first, which rules out a circle of undos.
                target = (
                    above.get(event.refers_to)
                    or reports.get(event.refers_to)
                    or ledger.by_id.get(event.refers_to)
                )
                event = _with_target(item.row, event, target)
            if item.row.text("id") and (stored := ledger.by_id.get(event.id)):
                event = _as_edit(item, event, stored)
        except NightwatchError as error:
            bad.append((error, event.race))
            continue
        above[item.event.id] = event
        items.append(FileRow(item.row, event, item.timed))
    return items, bad


def _with_target(row: Row, event: Event, target: Event | None) -> Event:
    if target is None:
        raise row.error(f"refers_to: no earlier row has the id {event.refers_to}")
    if target.race and event.race not in ("", target.race):
        raise row.error(f"refers_to: {event.refers_to} is about {target.race}, not {event.race}")
    return replace(event, race=event.race or target.race, refers_to=target.id)


def _as_edit(item: FileRow, event: Event, stored: Event) -> Event:
    if event.status.refers and not event.refers_to:
        event = replace(event, race=event.race or stored.race, refers_to=stored.refers_to)
    if content(item, event) == content(item, stored):
        return event
    if event.source != stored.source:
        raise item.row.error(
            f"the log already has the id {event.id}, for '{stored.race} {stored.status}' from {stored.source}"
        )
    return replace(event, id=f"{event.id}~{digest(content(item, event))}", chance=None, held=None)
