"""Every alert, the whole bulletin and the whole log."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from nightwatch.reporting.bulletin import bulletin
from nightwatch.reporting.sheets import log_sheet
from nightwatch_tui.styling import WARNING, lines, text
from nightwatch_tui.views.base import Scene, View
from nightwatch_tui.widgets.sheet_view import SheetView


class Log(View):
    TITLE = "Log"
    keys = "\u2191\u2193 log  PgUp PgDn text  ^Y copy bulletin"

    def __init__(self) -> None:
        super().__init__()
        self._words, self._table = Static(), SheetView()
        self._scroller = VerticalScroll(self._words, can_focus=False)

    def compose(self) -> ComposeResult:
        yield from (self._scroller, self._table)

    def show(self, scene: Scene) -> None:
        alerts = (text(("! ", WARNING), alert) for alert in scene.alerts)
        self._words.update(lines([*alerts, text(("Bulletin", "bold")), text(bulletin(scene.moment))]))
        self._table.show(log_sheet(scene.moment, scene.moment.ledger.events))

    def move(self, rows: int, *, pages: bool = False) -> bool:
        if pages and self._scroller.max_scroll_y:
            self._scroller.scroll_relative(y=rows * (self._scroller.size.height - 1), animate=False)
            return True
        return super().move(rows, pages=pages)
