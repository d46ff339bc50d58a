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
from nightwatch_tui.widgets.body_panel import BodyPanel, body_line
from nightwatch_tui.widgets.sheet_view import SheetView

_LEAST_PANEL_WIDTH = 40
_MOST_LISTED = 4


class Overview(View):
    TITLE = "Overview"
    keys = "\u2191\u2193 history  ^Y copy bulletin"

    def __init__(self, bodies: Sequence[str]) -> None:
        super().__init__()
        self._bodies, self._first = bodies, 0
        self._panels = [BodyPanel(body) for body in bodies]
        self.keys += "  ^S other bodies" * (len(bodies) > 2)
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
            self._bulletin.update(
                text(("Bulletin", "bold"), (" (in full: F9)\n", MUTED), bulletin(moment)), layout=False
            )
            self._log.show(log_sheet(moment, moment.ledger.events, "Log"))
            first, self._moment = self._moment is None, moment
            self._arrange(layout=first)

    def on_resize(self) -> None:
        self._arrange(layout=True)

    def switch(self) -> None:
        self._first += self._room
        if self._first >= len(self._bodies):
            self._first = 0
        self._arrange(layout=True)

    @property
    def _room(self) -> int:
        return max(self.app.size.width // _LEAST_PANEL_WIDTH, 1)

    def _arrange(self, *, layout: bool) -> None:
        """Panels for as many bodies as fit, and a line for each of the next few."""
        if self._moment is None:
            return
        snapshot, first = self._moment.snapshot, max(min(self._first, len(self._bodies) - self._room), 0)
        in_turn = [*self._bodies[first:], *self._bodies[:first]]
        for body, panel in zip(self._bodies, self._panels, strict=True):
            panel.display = body in in_turn[: self._room]
        others = in_turn[self._room :]
        listed = others[: _MOST_LISTED - (len(others) > _MOST_LISTED)]
        rows = [body_line(snapshot, body, self.app.size.width - 2) for body in listed]
        if len(rows) < len(others):
            rows.append(text((f"and {len(others) - len(rows)} more bodies", MUTED)))
        self._shared.update(lines([*rows, *map(text, shared_words(snapshot, snapshot.sides))]), layout=layout)

    def move(self, rows: int, *, pages: bool = False) -> bool:
        return pages and super().move(rows, pages=True)
