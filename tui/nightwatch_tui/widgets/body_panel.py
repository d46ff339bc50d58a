"""One body: its gauge, seats and trace."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from nightwatch.reporting.summary import control_words, seats_words
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.trace import Point
from nightwatch.update.snapshot import Snapshot
from nightwatch_tui import charts
from nightwatch_tui.styling import MUTED, WARNING, D, R, lines, text

_TEXT_ROWS = 5
_ROOMY, _WIDE = 16, 45
_LEAST_TITLE = 8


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
        sides = moment.election.sides
        d_called, r_called = now.called["D"], now.called["R"]
        seats = _fitted(
            width,
            text(f"{sides.d} seats {seats_words(now.d_seats)}"),
            f" called {d_called} {sides.d}, {r_called} {sides.r}" if width >= _WIDE else "",
            f" called {d_called}{sides.d} {r_called}{sides.r}",
            f" called {d_called}\u2013{r_called}",
        )
        was = control_words(eve)
        heading = _fitted(
            width,
            control_heading(moment.snapshot, self._body, width),
            f"{charts.EVE_MARK} eve {sides.d} {was}",
            f"{charts.EVE_MARK} {was}",
        )
        return lines(
            [
                heading,
                charts.gauge(now, eve, width),
                *[Content()] * roomy,
                seats,
                *charts.seat_histogram(now, eve, sides, width, chart_rows // 2),
                *[Content(), charts.trace_caption(points, sides)] * roomy,
                *charts.trace_chart(points, self._body, rows, width, chart_rows - chart_rows // 2),
            ]
        )


def control_heading(snapshot: Snapshot, body: str, width: int) -> Content:
    """A body's name and chances. The name gives way first, since half a number would be a wrong number."""
    now, sides = snapshot.bodies[body], snapshot.sides
    parts = [
        text((f"{sides.d} {control_words(now)} ", f"bold {D}")),
        text(("ROUGH " * snapshot.rough, WARNING)),
    ]
    for more in (
        text((f"{sides.r} {control_words(now, 'R')} ", f"bold {R}")),
        text(f"neither {control_words(now, 'neither')} " * (now.p_neither >= 0.005)),
    ):
        if sum(part.cell_length for part in (*parts, more)) + min(len(now.body.title), _LEAST_TITLE) <= width:
            parts.insert(-1, more)
    chances = text().join(parts)
    title = text((now.body.title, "bold")).truncate(max(width - chances.cell_length, 1), ellipsis=True)
    return title + " " + chances


def _fitted(width: int, start: Content, *endings: str) -> Content:
    """`start`, and the first of the endings that fits whole."""
    ending = next((words for words in endings if words and start.cell_length + cell_len(words) <= width), "")
    return start + text((ending, MUTED))
