"""Polling AP through the night, and backing off when it fails."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import httpx

from nightwatch.election.names import Names
from nightwatch.election.times import EASTERN
from nightwatch.errors import NightwatchError
from nightwatch.log.ap.changes import Reports
from nightwatch.log.ap.client import Client, FetchError, first_request, key_from_environment
from nightwatch.log.ap.reports import read_reports, seats_of

LEAST_SECONDS = 5
_LONGEST_BACKOFF = 60
_LONGEST_WAIT = 600


@dataclass(frozen=True)
class Health:
    """heard_at: when the last good reply came. problem: what is wrong now, if anything."""

    heard_at: datetime | None = None
    failures: int = 0
    problem: str = ""


class Poller:
    """Asks `address` for a forecast's races `every` so many seconds, from a thread of its own."""

    def __init__(self, names: Names, address: str, every: float) -> None:
        if not LEAST_SECONDS <= every <= _LONGEST_WAIT:
            raise NightwatchError(f"--ap-every must be from {LEAST_SECONDS} to {_LONGEST_WAIT} seconds")
        first = first_request(address, names.election.day_at(datetime.now(UTC)), seats_of(names))
        self.client, self.health = Client(first, key_from_environment()), Health()
        self._names, self._every, self._next = names, every, first
        self._stopped = threading.Event()

    def start(self, deliver: Callable[[Reports], None]) -> None:
        threading.Thread(target=self._run, args=(deliver,), daemon=True).start()

    def stop(self) -> None:
        """Returns at once. A request that is under way ends by itself."""
        self._stopped.set()

    def ask(self, connection: httpx.Client, deliver: Callable[[Reports], None]) -> float:
        """Make one request. Returns the seconds to wait before the next."""
        asked, now = self._next, datetime.now(UTC)
        try:
            response = self.client.fetch(connection, asked)
            # The day that was asked for is the forecast's, unless the user's own address names another.
            asked_day = self.client.first.path.endswith(f"/{response.day}")
            reports = read_reports(response, self._names, now, any_day=asked_day)
        except NightwatchError as error:
            return self._back_off(str(error), error.wait if isinstance(error, FetchError) else 0)
        deliver(replace(reports, unmatched=[self.client.masked(label) for label in reports.unmatched]))
        following = (
            self.client.following(response.next_request) if response.next_request else self.client.first
        )
        # A race that could not be read comes again only in a full response.
        self._next = following if following and (response.truncated or not reports.bad) else self.client.first
        astray = "AP's next link leads to another server, so every race is asked for each time instead"
        self.health = Health(now, problem="" if following else astray)
        return 0 if response.truncated and self._next not in (asked, self.client.first) else self._every

    def _back_off(self, cause: str, asked_for: float) -> float:
        failures, heard_at = self.health.failures + 1, self.health.heard_at
        wait = min(LEAST_SECONDS * 2 ** min(failures, 10), _LONGEST_BACKOFF)
        wait = max(wait, self._every, min(asked_for, _LONGEST_WAIT))
        again = datetime.now(EASTERN) + timedelta(seconds=wait)
        problem = f"AP feed down: {cause}. Next try {again:%H:%M:%S} ET"
        self.health = Health(heard_at, failures, self.client.masked(problem))
        # The link itself may be at fault, and a full response misses nothing.
        self._next = self.client.first
        return wait

    def _run(self, deliver: Callable[[Reports], None]) -> None:
        wait = 0.0
        while not self._stopped.is_set():
            try:
                with self.client.connect() as connection:
                    while not self._stopped.wait(wait):
                        wait = self.ask(connection, deliver)
            except Exception as error:
                # A dead thread would look like a quiet night, and its traceback could show the key.
                wait = self._back_off(f"an unexpected {type(error).__name__}", 0)
                self._stopped.wait(wait)
                wait = 0
