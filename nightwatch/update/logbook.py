"""A log opened against a forecast: where entries and files are checked, judged and stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from nightwatch.election.words import plural
from nightwatch.errors import NightwatchError
from nightwatch.log.ap.changes import Reports
from nightwatch.log.ap.changes import changes as feed_changes
from nightwatch.log.csv_format import CallLog
from nightwatch.log.entry import parse_entry
from nightwatch.log.events import Event
from nightwatch.log.ledger import Ledger
from nightwatch.log.reconcile import Changes, reconcile
from nightwatch.log.sources import Source, read_source
from nightwatch.log.store import Binding, FeedTime, OvertakenError, Store, is_database
from nightwatch.update.board import Board

_ATTEMPTS = 200


@dataclass(frozen=True)
class Followed:
    """What was wrong with a file, and the name under which the log knows it."""

    problems: list[str]
    source: str


class Logbook:
    """With no `path`, or a call log or AP response for one, the events live in memory only."""

    def __init__(self, board: Board, path: Path | None, *, rebind: bool = False) -> None:
        self._board = board
        self._frozen = frozen = board.frozen
        self._binding = Binding(frozen.fingerprint, frozen.path.name)
        self.ledger = Ledger()
        self._feed_times: dict[str, FeedTime] = {}
        self.store = Store(path) if path and is_database(path) else None
        if self.store:
            found = self.store.binding()
            if not rebind:
                self.store.check_binding(found, self._binding)
            self.sync()
            self._rebinding = found is not None and found.fingerprint != frozen.fingerprint
        elif path:
            source = read_source(path, board.names, saved_at(path))
            if isinstance(source, Reports) and source.unmatched and not source.reports:
                raise NightwatchError(
                    f"no race in {path} is in the forecast; the first is {source.unmatched[0]}"
                )
            self.ingest(source)

    def bind(self) -> None:
        """Create the log if it is new, or record its move to this forecast."""
        if self.store:
            self.store.bind(self._binding)

    def sync(self, *, wait: bool = True) -> None:
        """Take in whatever other writers have appended."""
        events = self.store.read(len(self.ledger.events), wait=wait) if self.store else []
        if unknown := {event.race for event in events} - self._frozen.election.position.keys():
            raise NightwatchError(
                f"the log has reports on {', '.join(sorted(unknown)[:5])}, which {self._frozen.path} lacks"
            )
        for event in events:
            self.ledger.append(event)

    def understand(self, text: str) -> list[Event]:
        """The events that a typed line would add."""
        return self._board.judge.admit(
            parse_entry(text, self._board.names, self.ledger, datetime.now(UTC)), self.ledger
        )

    def add(self, text: str) -> list[Event]:
        """Store a typed line. Its events are on disk when this returns."""
        return self._append(lambda: self.understand(text))

    def ingest(self, source: Source, *, force: bool = False) -> list[Event]:
        """Store what is new or changed in a file: all of it, or nothing if any row or race is bad."""
        if isinstance(source, Reports):
            if source.bad:
                raise source.bad[0]
            return self.take_feed(source)
        log = source.checked()

        def plan() -> list[Event]:
            changes = reconcile(log, self.ledger, force=force)
            if changes.errors:
                raise changes.errors[0]
            if changes.vanished:
                raise NightwatchError(
                    f"{_vanished_words(log, changes)}. Pass --force to take them back, "
                    "or rename the file if it is a new batch"
                )
            return self._admit(changes)

        return self._append(plan)

    def follow(self, log: CallLog, source: str | None) -> Followed:
        """Like `ingest`, for a file that is being edited: its good rows apply while the bad ones wait."""
        changes: Changes

        def plan() -> list[Event]:
            nonlocal changes
            changes = reconcile(log, self.ledger, source=source)
            return self._admit(changes, changes.errors)

        self._append(plan)
        problems = [str(error) for error in changes.errors]
        if changes.vanished:
            problems.append(f"{_vanished_words(log, changes)}. They stand; 'ingest --force' takes them back")
        return Followed(problems, changes.source)

    def take_feed(self, feed: Reports) -> list[Event]:
        """Store, as one batch, what has changed in the races of an AP response that could be read."""
        newer: dict[str, FeedTime] = {}

        def plan() -> list[Event]:
            known = self.store.feed_times() if self.store else self._feed_times
            events, times = feed_changes(feed.reports, self.ledger, known)
            newer.clear()
            newer.update(times)
            return self._board.judge.admit(events, self.ledger) if events else []

        events = self._append(plan, newer)
        self._feed_times |= newer
        return events

    def _admit(self, changes: Changes, errors: list[NightwatchError] | None = None) -> list[Event]:
        # With nothing new there is no need for the judge, whose prior takes time to fit.
        return (
            self._board.judge.admit(changes.events, self.ledger, changes.rows, errors)
            if changes.events
            else []
        )

    def _append(
        self, plan: Callable[[], Sequence[Event]], feed_times: Mapping[str, FeedTime] | None = None
    ) -> list[Event]:
        # Planning can be slow, so it holds no lock, and is done again if another writer gets in first.
        for _ in range(_ATTEMPTS):
            self.sync()
            events = list(plan())
            if self.store:
                now = datetime.now(UTC)
                events = [replace(event, recorded_at=event.recorded_at or now) for event in events]
                if self._rebinding:
                    self.bind()
                    self._rebinding = False
                try:
                    self.store.append(
                        events, after=len(self.ledger.events), binding=self._binding, feed_times=feed_times
                    )
                except OvertakenError:
                    continue
            for event in events:
                self.ledger.append(event)
            return events
        raise NightwatchError("other writers kept the log busy, and nothing was added; try again")


def saved_at(path: Path) -> datetime:
    """When a file that serves as the log arrived, which is the time of its rows that give none."""
    return datetime.fromtimestamp(int(path.stat().st_mtime), UTC)


def _vanished_words(log: CallLog, changes: Changes) -> str:
    return f"{log.path} has lost {plural(len(changes.vanished), 'row')} since it was last read"
