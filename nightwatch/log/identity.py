"""Giving a file's rows the ids by which a later reading knows them again."""

import hashlib
from dataclasses import replace

from nightwatch.errors import NightwatchError
from nightwatch.log.csv_format import CallLog, FileRow
from nightwatch.log.events import FEED, Event, Status


def content(item: FileRow, event: Event) -> tuple[object, ...]:
    """What a row says, free of how it was spelt. A time counts only if the file gave it."""
    when = event.as_of.timestamp() if item.timed else None
    said = (
        event.race,
        str(event.status),
        str(event.winner),
        tuple(vars(event.count).values()),
        event.as_news,
    )
    return (*said, event.reported_by, event.source_url, event.refers_to, when)


def digest(*parts: object) -> str:
    """Part of the log format: a different hash would make old rows look new."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:15]


def identify(log: CallLog) -> CallLog:
    """The same rows, each with an id, and each bare undo pointing at the row above that it takes back."""
    identified: dict[int, FileRow] = {}
    bad = list(log.bad)
    lines: dict[str, int] = {}
    previous: dict[str, Event] = {}
    undoable: list[Event] = []
    for item in sorted(log.rows, key=lambda item: item.event.as_of):
        event = item.event
        if event.status is Status.UNDO:
            event = _take_back(event, undoable)
        if not event.id:
            # Order matters among a race's rows at one time, so each is known by the one before it too.
            before = previous.get(event.race)
            tied = before.id if before and (before.as_of == event.as_of or event.status.refers) else ""
            # Two files can say 'PA-07 called D' of different moments, unless they give the time.
            origin = event.source or ("" if item.timed else log.path.name)
            event = replace(event, id=f"r{digest(content(item, event), tied, origin)}")
        if event.id in lines:
            error: NightwatchError = item.row.error(f"the id {event.id} is also on line {lines[event.id]}")
            bad.append((error, event.race))
            continue
        lines[event.id] = item.row.line
        previous[event.race] = previous[""] = event
        if event.status is not Status.UNDO:
            undoable.append(event)
        identified[item.row.line] = FileRow(item.row, event, item.timed)
    return CallLog(log.path, [identified[line] for line in sorted(identified)], bad)


def _take_back(undo: Event, undoable: list[Event]) -> Event:
    for index in reversed(range(len(undoable))):
        event = undoable[index]
        unnamed = event.race == undo.race if undo.race else event.source != FEED
        if event.id == undo.refers_to if undo.refers_to else unnamed:
            del undoable[index]
            return replace(undo, race=event.race, refers_to=event.id)
    return undo
