"""One body: its gauge, seats and trace."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from nightwatch.reporting.summary import control_words, seats_words
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.trace import Point
from nightwatch_tui import charts
from nightwatch_tui.styling import MUTED, WARNING, D, R, lines, text

_TEXT_ROWS = 5
_ROOMY = 16


class BodyPanel(Widget):
    def __init__(self, body: str) -> None:
        super().__init__()
        self._body = body
        self._shown: tuple[Moment, Sequence[Point], int] | None = None

    def show(self, moment: Moment, points: Sequence[Point], rows: int) -> None:
        self._shown = moment, points, rows
        self.refresh()

    def render(self) -> Content:
        width, height = self.content_size
        if self._shown is None or width < 10:
            return Content()
        moment, points, rows = self._shown
        now, eve = moment.snapshot.bodies[self._body], moment.board.eve.bodies[self._body]
        roomy = height >= _ROOMY
        chart_rows = max(height - _TEXT_ROWS - 3 * roomy, 2)
        heading = text(
            (f"{now.body.title} ", "bold"),
            (f"D {control_words(now)} ", f"bold {D}"),
            (f"R {control_words(now, 'R')} ", f"bold {R}"),
            f"neither {control_words(now, 'neither')} " * (now.p_neither >= 0.005),
            ("ROUGH " * moment.snapshot.rough, WARNING),
            (f"{charts.EVE_MARK} eve D {control_words(eve)}", MUTED),
        )
        called = " called {D} D, {R} R" if width >= 45 else " called {D}D {R}R"
        seats = text(f"D seats {seats_words(now.d_seats)}", (called.format(**now.called), MUTED))
        return lines(
            [
                heading,
                charts.gauge(now, eve, width),
                *[Content()] * roomy,
                seats,
                *charts.seat_histogram(now, eve, width, chart_rows // 2),
                *[Content(), charts.trace_caption(points)] * roomy,
                *charts.trace_chart(points, self._body, rows, width, chart_rows - chart_rows // 2),
            ]
        )
