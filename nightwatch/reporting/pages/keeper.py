"""Keeping a night's page up to date from a thread of its own."""

import threading
from pathlib import Path

from nightwatch.errors import NightwatchError
from nightwatch.reporting.pages.document import check_page
from nightwatch.reporting.pages.night import NightPage
from nightwatch.update.insights.moment import Moment

# Lets the screen repaint first, and gathers a burst of entries into one write.
_SETTLE_SECONDS = 0.5
_RETRY_SECONDS = 5


class PageKeeper:
    """`problem` says why the page is out of date, if it is. A failure here never stops the night."""

    def __init__(self, path: Path, *, force: bool = False) -> None:
        self._path, self._force, self._page = check_page(path, force=force), force, NightPage()
        self.problem = ""
        self._newest: Moment | None = None
        self._added: Moment | None = None
        self._lock, self._stale, self._closed = threading.Lock(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self, moment: Moment) -> None:
        self.show(moment)
        self._thread.start()

    def show(self, moment: Moment) -> None:
        """The night as it stands. Returns at once."""
        self._newest = moment
        self._stale.set()

    def fill(self, moment: Moment) -> None:
        """An earlier moment for the slider. This does the work in the caller's thread."""
        with self._lock:
            if moment.snapshot.row not in self._page:
                self._page.add(moment)
                self._stale.set()

    def close(self) -> None:
        """Write the last state, marked as no longer live."""
        self._closed.set()
        self._stale.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        live = True
        while live:
            self._stale.wait(_RETRY_SECONDS if self.problem else None)
            self._closed.wait(_SETTLE_SECONDS)
            self._stale.clear()
            live = not self._closed.is_set()
            self._write(live)

    def _write(self, live: bool) -> None:
        try:
            with self._lock:
                if (newest := self._newest) and newest is not self._added:
                    self._page.add(newest)
                    self._added = newest
                self._page.write(self._path, live=live, force=self._force)
            self.problem = ""
        except Exception as error:  # A dead thread would leave colleagues reading old numbers unwarned.
            cause = error if isinstance(error, NightwatchError | OSError) else repr(error)
            self.problem = f"The page {self._path} is out of date: {cause}"
