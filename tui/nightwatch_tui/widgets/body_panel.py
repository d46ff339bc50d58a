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

_TEXT_ROWS = 4
_ROOMY, _WIDE = 16, 45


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
        sides = moment.election.sides
        d_called, r_called = now.called["D"], now.called["R"]
        seats = _fitted(
            width,
            text(f"{sides.d} seats {seats_words(now.d_seats)}"),
            f" called {d_called} {sides.d}, {r_called} {sides.r}" if width >= _WIDE else "",
            f" called {d_called}{sides.d} {r_called}{sides.r}",
            f" called {d_called}\u2013{r_called}",
        )
        title, chances = (
            text((f"{now.body.title} ", "bold")),
            _chances(moment.snapshot, self._body, width),
        )
        on_eve = (
            f"{charts.EVE_MARK} eve {sides.d} {control_words(eve)}",
            f"{charts.EVE_MARK} {control_words(eve)}",
        )
        if title.cell_length + chances.cell_length <= width + 1:
            heading = [_fitted(width, title + chances, *on_eve)]
        else:
            heading = [_fitted(width, title, *on_eve), chances]
        chart_rows = max(height - _TEXT_ROWS - len(heading) - 3 * roomy, 2)
        return lines(
            [
                *heading,
                charts.gauge(now, eve, width),
                *[Content()] * roomy,
                seats,
                *charts.seat_histogram(now, eve, sides, width, chart_rows // 2),
                *[Content(), charts.trace_caption(points, sides)] * roomy,
                *charts.trace_chart(points, self._body, rows, width, chart_rows - chart_rows // 2),
            ]
        )


def body_line(snapshot: Snapshot, body: str, width: int) -> Content:
    """A body that has no room for a panel."""
    now = snapshot.bodies[body]
    title, seats = text((f"{now.body.title} ", "bold")), f" {snapshot.sides.d} seats"
    start = title + _chances(snapshot, body, width - title.cell_length)
    return _fitted(width, start, f"{seats} {seats_words(now.d_seats)}", f"{seats} {now.d_seats[1]}")


def _chances(snapshot: Snapshot, body: str, width: int) -> Content:
    """As many of a body's chances as fit whole, since half a number would be a wrong number."""
    now, sides = snapshot.bodies[body], snapshot.sides
    chances = [
        text((f"{sides.d} {control_words(now)} ", f"bold {D}")),
        text((f"{sides.r} {control_words(now, 'R')} ", f"bold {R}")),
        text(f"neither {control_words(now, 'neither')} " * (now.p_neither >= 0.005)),
    ]
    rough = text(("ROUGH " * snapshot.rough, WARNING))
    while chances and sum(part.cell_length for part in (*chances, rough)) > width + 1:
        chances.pop()
    return text().join([*chances, rough])


def _fitted(width: int, start: Content, *endings: str) -> Content:
    """`start`, and the first of the endings that fits whole."""
    ending = next((words for words in endings if words and start.cell_length + cell_len(words) <= width), "")
    return start + text((ending, MUTED))
