"""A saved night that can be stepped through in either direction."""

import threading
from bisect import bisect_right
from datetime import datetime

from nightwatch.log.ledger import Ledger, in_time_order
from nightwatch.update.board import Board
from nightwatch.update.evidence import EvidenceFold, Heard
from nightwatch.update.history import row_by_row
from nightwatch.update.insights.moment import Moment
from nightwatch.update.posterior import Posterior, Sample
from nightwatch.update.snapshot import Snapshot


class Playback:
    """Replays in a background thread. Any row in `snapshots` can be visited, with the same numbers."""

    def __init__(self, board: Board, whole: Ledger) -> None:
        self.board, self.events = board, in_time_order(whole.events)
        self.snapshots: list[Snapshot] = [board.eve]
        # Each row's draws are known by their evidence, and fetched again from the refit cache.
        self._drawn_under: list[Heard] = [{}]
        self._posterior = board.updater.eve
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(whole,), daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self.board.close()
        if self._thread.is_alive():
            self._thread.join()

    def row_at(self, moment: datetime) -> int:
        """How many rows were in by then."""
        return bisect_right(self.events, moment, key=lambda event: event.as_of)

    def moment(self, row: int) -> Moment:
        ledger, heard = Ledger(self.events[:row]), self._drawn_under[row]
        evidence = EvidenceFold(self.board.frozen.election, self.board.settings)(ledger)
        known = (self._posterior, self.board.updater.eve, self.board.updater.posterior)
        if (
            base := next((posterior for posterior in known if posterior.sample.heard == heard), None)
        ) is not None:
            self._posterior = base.given(evidence)
        elif (draws := self.board.refitter.cache.get(heard)) is not None:
            sample = Sample(draws, heard, self.board.settings)
            self._posterior = Posterior.of(sample, self._posterior.rules, self.board.settings, evidence)
        else:
            self._posterior = self._posterior.given(evidence)
        return Moment(self.board, ledger, self._posterior, self.snapshots[row])

    def _run(self, whole: Ledger) -> None:
        for snapshot in row_by_row(self.board, whole):
            if self._stopped.is_set():
                return
            if snapshot.row:
                self._drawn_under.append(self.board.updater.posterior.sample.heard)
                self.snapshots.append(snapshot)
