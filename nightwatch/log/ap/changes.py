"""AP's reports, and the events by which they differ from what it said before."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from nightwatch.election.words import plural
from nightwatch.errors import NightwatchError
from nightwatch.log.events import FEED, Count, Event, Status, Winner
from nightwatch.log.ledger import Ledger
from nightwatch.log.store import FeedTime

_LISTED = 40


@dataclass(frozen=True)
class Report:
    """A race as AP had it. A `status` of called with no `winner` means that AP did not say for whom.

    as_of: when AP last changed the race. made_at: when it made the response.
    """

    race: str
    status: Status | None
    winner: Winner | None
    count: Count
    as_of: datetime
    made_at: datetime


@dataclass(frozen=True)
class Reports:
    """unmatched: AP's races that were passed over, in words. bad: those that could not be read."""

    origin: str
    reports: list[Report]
    unmatched: list[str]
    bad: list[NightwatchError]


def unmatched_words(unmatched: Sequence[str]) -> str:
    more = f"; and {len(unmatched) - _LISTED:,} more" if len(unmatched) > _LISTED else ""
    listed = "; ".join(unmatched[:_LISTED])
    return f"Passed over {plural(len(unmatched), 'AP race')} matching none in the forecast: {listed}{more}."


def changes(
    reports: Sequence[Report], ledger: Ledger, times: Mapping[str, FeedTime]
) -> tuple[list[Event], dict[str, FeedTime]]:
    """The new events, and the races' new `times`: how recent the newest report read on each one was.

    The events' own times would not do. A report that changes nothing leaves no event, and must still
    keep out an older one that differs.
    """
    events: list[Event] = []
    newer: dict[str, FeedTime] = {}
    for report in reports:
        # Undone events count, or else the next poll would bring back what the desk took back.
        said = [event for event in ledger.history(report.race) if event.source == FEED]
        time, known = (report.as_of, report.made_at), times.get(report.race)
        if (known and time < known) or (said and report.as_of < said[-1].as_of):
            continue
        events += _differences(report, said)
        if time != known:
            newer[report.race] = time
    return events, newer


def _differences(report: Report, said: Sequence[Event]) -> Iterator[Event]:
    event = partial(Event, report.race, as_of=report.as_of, reported_by="AP", source=FEED)
    statuses = [old for old in said if old.status is not Status.COUNT and not old.status.refers]
    last = statuses[-1] if statuses else None
    withdrawn = {old.refers_to for old in statuses}
    unsaid = report.status is Status.CALLED and report.winner is None
    changed = not unsaid and (report.status, report.winner) != (last and last.status, last and last.winner)
    # A new call replaces the old one by itself, unless the old one was held out.
    if changed and last and last.winner and (last.held or not report.winner):
        yield event(Status.RETRACTED)
        withdrawn |= {last.id} if last.held else set()
    # A runoff outranks the other listings, so it too must be withdrawn when AP drops it.
    for old in statuses if changed and report.status in (None, Status.TOO_CLOSE) else ():
        if old.status is Status.RUNOFF and old.id not in withdrawn:
            yield event(Status.RETRACTED, refers_to=old.id)
            withdrawn.add(old.id)
    counted = next((old.count for old in reversed(said) if old.has_count and old.id not in withdrawn), None)
    count = Count() if counted == report.count else report.count
    if changed and report.status:
        yield event(report.status, winner=report.winner, count=count)
    elif count.shares:
        yield event(Status.COUNT, count=count)
