"""The first tab: control, seats, the trace, the bulletin and the log."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from nightwatch.reporting.bulletin import bulletin
from nightwatch.reporting.sheets import log_sheet
from nightwatch.reporting.summary import shared_words
from nightwatch.update.insights.moment import Moment
from nightwatch_tui.styling import MUTED, lines, text
from nightwatch_tui.views.base import Scene, View
from nightwatch_tui.widgets.body_panel import BodyPanel
from nightwatch_tui.widgets.sheet_view import SheetView


class Overview(View):
    TITLE = "Overview"
    KEYS = "\u2191\u2193 history  ^Y copy bulletin"

    def __init__(self, bodies: Sequence[str]) -> None:
        super().__init__()
        self._panels = [BodyPanel(body) for body in bodies]
        self._shared, self._bulletin, self._log = Static(id="shared"), Static(id="bulletin"), SheetView()
        self._moment: Moment | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(*self._panels, id="bodies")
        yield self._shared
        yield Horizontal(self._bulletin, self._log, id="news")

    def show(self, scene: Scene) -> None:
        moment = scene.moment
        for panel in self._panels:
            panel.show(moment, scene.points, scene.rows)
        if moment is not self._moment:
            self._shared.update(lines(map(text, shared_words(moment.snapshot))), layout=self._moment is None)
            self._bulletin.update(
                text(("Bulletin", "bold"), (" (in full: F9)\n", MUTED), bulletin(moment)), layout=False
            )
            self._log.show(log_sheet(moment, moment.ledger.events, "Log"))
            self._moment = moment

    def move(self, rows: int, *, pages: bool = False) -> bool:
        return pages and super().move(rows, pages=True)
