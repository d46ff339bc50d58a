"""A live night as the UI sees it: entries, other writers, a watched file, the AP feed and refits."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from nightwatch.errors import NightwatchError
from nightwatch.update.history import history
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.trace import Point
from nightwatch.update.night import Night, Receipt
from nightwatch_tui.inflows import Feed, Inflow, WatchedFile

if TYPE_CHECKING:
    from nightwatch.log.ap.polling import Poller
    from nightwatch.reporting.pages.keeper import PageKeeper

# A batch of over this many rows, and over a tenth of the log, leaves a gap in the trace worth filling in.
_TRACE_GAP, _TRACE_POINTS = 10, 100


class LiveSession:
    """Only the UI's thread changes the night. Other threads hand it finished work."""

    def __init__(
        self,
        night: Night,
        watch: Path | None = None,
        poller: "Poller | None" = None,
        page: "PageKeeper | None" = None,
    ) -> None:
        self._night, self.board, self._page = night, night.board, page
        self._inflows: list[Inflow] = []
        if watch:
            self._inflows.append(WatchedFile(night.logbook, watch, self.board.names))
        if poller:
            self._inflows.append(Feed(night.logbook, poller, self.board.names))
        self._log_problem = ""
        night.logbook.bind()
        self.moment = night.moment(wait=False)
        self._points = {point.row: point for point in map(Point.of, (self.board.eve, self.moment.snapshot))}
        self._tracing: Moment | None = None

    @property
    def label(self) -> str:
        return "+".join(["LIVE", *(inflow.label for inflow in self._inflows)])

    @property
    def points(self) -> list[Point]:
        return [point for _, point in sorted(self._points.copy().items())]

    @property
    def rows(self) -> int:
        return self.moment.snapshot.row

    @property
    def problems(self) -> list[str]:
        found = [problem for inflow in self._inflows for problem in inflow.problems]
        found = list(
            filter(
                None,
                [
                    self._log_problem,
                    *found,
                    self._night.archive.problem,
                    self._page.problem if self._page else "",
                ],
            )
        )
        # What merely did not match must not hide an alert all night, on a screen with room for one.
        quiet = not self.moment.snapshot.alerts
        return found + [note for inflow in self._inflows if quiet or inflow.has_news for note in inflow.notes]

    def start(self) -> None:
        self.board.go_live()
        if self._page:
            self._page.start(self.moment)
        self._fill_trace()
        for inflow in self._inflows:
            inflow.start()

    def enter(self, text: str) -> Receipt:
        return self._night.add(text)

    def poll(self) -> None:
        """Take in saves, replies, others' entries and finished refits. `moment` is replaced if any came."""
        self._log_problem = ""
        for inflow in self._inflows:
            try:
                inflow.store()
            except NightwatchError as error:
                self._log_problem = str(error)
        try:
            snapshot = self._night.snapshot(wait=False)
        except NightwatchError as error:
            self._log_problem = str(error)
            return
        if snapshot is not (before := self.moment.snapshot):
            self.moment = Moment.of(self.board, self._night.ledger)
            self._points[snapshot.row] = Point.of(snapshot)
            if self._page:
                self._page.show(self.moment)
            if snapshot.row - before.row > max(_TRACE_GAP, snapshot.row / 10):
                self._fill_trace()

    def close(self) -> None:
        self._tracing = None
        for inflow in self._inflows:
            inflow.stop()
        if self._page:
            self._page.close()
        self._night.close()

    def _fill_trace(self) -> None:
        def fill(now: Moment) -> None:
            for past in history(self.board.twin(), now.ledger, _TRACE_POINTS):
                if self._tracing is not now:
                    return
                self._points.setdefault(past.snapshot.row, Point.of(past.snapshot))
                if self._page:
                    self._page.fill(past)

        self._tracing = self.moment
        threading.Thread(target=fill, args=(self.moment,), daemon=True).start()
