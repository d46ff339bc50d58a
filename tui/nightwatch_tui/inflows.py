"""Reports that arrive by themselves. Each source reads in its own thread, and the UI's thread stores."""

import time
from abc import ABC, abstractmethod
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from nightwatch.election.names import Names
from nightwatch.election.times import EASTERN
from nightwatch.election.words import plural
from nightwatch.errors import NightwatchError
from nightwatch.log.ap.changes import Reports, unmatched_words
from nightwatch.log.csv_format import CallLog
from nightwatch.log.sources import Source, read_source
from nightwatch.log.watching import FileWatcher
from nightwatch.update.logbook import Logbook

if TYPE_CHECKING:
    from nightwatch.log.ap.polling import Poller

_NEWS_SECONDS = 30
_NAMED = 12


class Inflow(ABC):
    """problems: what keeps reports out of the log. notes: what matched nothing, which may be as meant."""

    def __init__(self, logbook: Logbook, names: Names) -> None:
        self._logbook, self._names = logbook, names
        self._arrived: deque[Source | NightwatchError] = deque()
        self._problems: list[str] = []
        self._unmatched: dict[str, None] = {}
        self._source: str | None = None
        self._noted_at = 0.0
        self.notes: list[str] = []

    @property
    @abstractmethod
    def label(self) -> str: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None: ...

    @property
    def problems(self) -> list[str]:
        return self._problems

    @property
    def has_news(self) -> bool:
        return time.monotonic() - self._noted_at < _NEWS_SECONDS

    def store(self) -> None:
        """What cannot be stored, say on a full disk, is kept for the next call."""
        while self._arrived:
            arrival = self._arrived[0]
            if isinstance(arrival, NightwatchError):
                self._problems = [f"{arrival}. Nothing is taken back"]
            elif isinstance(arrival, Reports):
                self._store_reports(arrival)
            # A later save of a call log replaces this one, whereas a response may hold only some races.
            elif not any(isinstance(later, CallLog) for later in list(self._arrived)[1:]):
                followed = self._logbook.follow(arrival, self._source)
                # A file with no rows cannot show which earlier reading it continues.
                self._source = followed.source if arrival.rows else self._source
                self._problems = followed.problems
            self._arrived.popleft()

    def _store_reports(self, reports: Reports) -> None:
        self._logbook.take_feed(reports)
        self._problems = [str(error) for error in reports.bad]
        self._unmatched |= dict.fromkeys(reports.unmatched)
        if (notes := self._notes(reports)) != self.notes:
            self.notes, self._noted_at = notes, time.monotonic()

    def _notes(self, _: Reports) -> list[str]:
        return [unmatched_words(list(self._unmatched))] if self._unmatched else []


class WatchedFile(Inflow):
    def __init__(self, logbook: Logbook, path: Path, names: Names) -> None:
        super().__init__(logbook, names)
        self._path, self._watcher = path, FileWatcher(path, self._read)

    @property
    def label(self) -> str:
        return "file"

    def start(self) -> None:
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.stop()

    def _read(self) -> None:
        try:
            self._arrived.append(read_source(self._path, self._names))
        except NightwatchError as error:
            self._arrived.append(error)


class Feed(Inflow):
    def __init__(self, logbook: Logbook, poller: "Poller", names: Names) -> None:
        super().__init__(logbook, names)
        self._poller = poller
        self._unheard = set(names.election.position)

    @property
    def label(self) -> str:
        health = self._poller.health
        if health.failures:
            return "AP DOWN"
        return f"AP {health.heard_at.astimezone(EASTERN):%H:%M:%S}" if health.heard_at else "AP asking"

    @property
    def problems(self) -> list[str]:
        return list(filter(None, [self._poller.health.problem, *self._problems]))

    def start(self) -> None:
        self._poller.start(self._arrived.append)

    def stop(self) -> None:
        self._poller.stop()

    def _notes(self, reports: Reports) -> list[str]:
        self._unheard -= {report.race for report in reports.reports}
        if not (unheard := sorted(self._unheard)):
            return super()._notes(reports)
        listed = ", ".join(unheard[:_NAMED]) + (" and more" if len(unheard) > _NAMED else "")
        lacks = f"The AP feed lacks {plural(len(unheard), 'race')} at {self._poller.client.first.path}"
        return [f"{lacks}: {listed}.", *super()._notes(reports)]
