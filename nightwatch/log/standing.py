"""Folding one race's events into what stands: one status and, separately, the newest count."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightwatch.log.events import FEED, TYPED, Event, Status, Winner

# Weakest first. A runoff ends the first round's counting, so it replaces a too-close listing.
_LISTINGS = (Status.TOO_EARLY, Status.TOO_CLOSE, Status.RUNOFF)


@dataclass(frozen=True)
class Standing:
    """report: the call or listing that stands. counts: the newest two, oldest first.

    overruled: a file's or feed's call that a typed one contradicts. held: reports that wait for a decision.
    outlier: a confirmed outlier stands here, so this race's evidence settles it and moves no other.
    """

    report: Event | None = None
    counts: tuple[Event, ...] = ()
    overruled: Event | None = None
    held: tuple[Event, ...] = ()
    outlier: bool = False

    @property
    def status(self) -> Status | None:
        return self.report.status if self.report else None

    @property
    def winner(self) -> Winner | None:
        return self.report.winner if self.report else None

    @property
    def count(self) -> Event | None:
        return self.counts[-1] if self.counts else None


def fold(events: Sequence[Event]) -> Standing:
    """What stands after a race's events, given in time order with the undone ones left out."""
    events = _without_old_counts(events)
    decisions = {
        event.refers_to: event for event in events if event.status in (Status.CONFIRM, Status.REJECT)
    }
    statuses: list[Event] = []
    counts: list[Event] = []
    held: list[Event] = []
    outliers: set[str] = set()
    for event in events:
        if event.status.refers:
            continue
        if event.status is Status.RETRACTED:
            gone = _withdrawn(event, statuses, counts, held)
            # Withdrawing a call or a listing leaves the count that came with it.
            keeps_counts = not event.refers_to and any(report.id in gone for report in statuses)
            for reports in (statuses, held) if keeps_counts else (statuses, held, counts):
                reports[:] = [report for report in reports if report.id not in gone]
            continue
        if event.held:
            decision = decisions.get(event.id)
            if decision is None:
                held.append(event)
            if decision is None or decision.status is Status.REJECT:
                continue
            if not decision.as_news:
                outliers.add(event.id)
        if event.status is not Status.COUNT:
            statuses.append(event)
        if event.has_count:
            counts.append(event)
    report = _strongest(statuses)
    same = [
        event
        for event in statuses
        if report and (event.status, event.winner) == (report.status, report.winner)
    ]
    outlier = any(event.id in outliers for event in (*same, *counts[-1:]))
    theirs = _strongest([event for event in statuses if event.source != TYPED])
    overruled = theirs if theirs and report and theirs.winner not in (None, report.winner) else None
    return Standing(report, tuple(counts[-2:]), overruled, tuple(held), outlier)


def retractable(standing: Standing) -> Event | None:
    """What a retraction would act on: the newest held report, or else the status, or else the count."""
    if standing.held and (standing.report is None or standing.held[-1].as_of >= standing.report.as_of):
        return standing.held[-1]
    return standing.report or standing.count


def _without_old_counts(events: Sequence[Event]) -> Sequence[Event]:
    """A feed sends hundreds of counts a race. Those before two that no retraction follows change nothing."""
    standing, count = 0, Status.COUNT
    for index in reversed(range(len(events))):
        if (event := events[index]).status is Status.RETRACTED:
            break
        standing += event.has_count and not event.held
        if standing == 2:
            return [*(old for old in events[:index] if old.status is not count or old.held), *events[index:]]
    return events


def _strongest(statuses: Sequence[Event]) -> Event | None:
    if calls := [event for event in statuses if event.winner]:
        typed = [call for call in calls if call.source == TYPED]
        return typed[-1] if typed and typed[-1].winner != calls[-1].winner else calls[-1]
    return max(reversed(statuses), key=lambda event: _LISTINGS.index(event.status), default=None)


def _withdrawn(retraction: Event, statuses: list[Event], counts: list[Event], held: list[Event]) -> set[str]:
    """The ids that a retraction removes, however many outlets made the report."""
    if retraction.refers_to:
        return {retraction.refers_to}
    if retraction.source == FEED:
        # The feed speaks for itself alone.
        return {event.id for event in (*statuses, *held) if event.source == FEED and event.winner}
    target = retractable(Standing(_strongest(statuses), tuple(counts[-1:]), held=tuple(held)))
    if target is None:
        return set()
    if target in held:
        return {event.id for event in held if (event.status, event.winner) == (target.status, target.winner)}
    # Calls that this one had replaced go with it: only an undo brings those back.
    return {event.id for event in statuses if event.status is target.status} if statuses else {target.id}
