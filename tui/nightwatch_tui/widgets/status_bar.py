"""The top line: where we are, and how far the numbers can be trusted."""

from textual.widgets import Static

from nightwatch.election.words import time_words
from nightwatch.reporting.summary import ess_words
from nightwatch_tui.live import LiveSession
from nightwatch_tui.replay import ReplaySession
from nightwatch_tui.styling import MUTED, WARNING, text

_WORKER = {
    "off": "refit off",
    "starting": "compiling",
    "ready": "refit ready",
    "refitting": "refitting",
}


class StatusBar(Static):
    def show(self, session: LiveSession | ReplaySession) -> None:
        snapshot, refitter = session.moment.snapshot, session.board.refitter
        row = f"row {snapshot.row:,}" + (f"/{session.rows:,}" if isinstance(session, ReplaySession) else "")
        parts = [
            ("SIMULATED" * session.moment.ledger.simulated, WARNING),
            (session.label, "bold"),
            (f"{row} {time_words(snapshot.as_of)}" if snapshot.as_of else "the eve", ""),
            (ess_words(snapshot), WARNING if snapshot.rough else ""),
            (_WORKER[refitter.state], MUTED if refitter.state == "ready" else WARNING),
            (f"HELD {len(snapshot.held)}" * bool(snapshot.held), WARNING),
            ("ONE-SIDED" * snapshot.one_sided, WARNING),
            (f"{len(snapshot.missing)} missing" * bool(snapshot.missing), MUTED),
        ]
        shown = [text(part) for part in parts if part[0]]
        while len(shown) > 1 and sum(part.cell_length + 2 for part in shown) > self.app.size.width:
            shown.pop()
        content = text("  ").join(shown)
        if content != self.content:
            self.update(content, layout=False)
