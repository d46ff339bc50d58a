"""What every tab has in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import Event as Flag
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Container

from nightwatch.reporting.sheets import Sheet
from nightwatch.update.insights.moment import Moment, SupersededError
from nightwatch.update.insights.trace import Point
from nightwatch_tui.widgets.sheet_view import SheetView

# Long enough for the entry's own repaint to go first.
_HEAD_START_SECONDS = 0.08

type Sheets = Sequence[Sheet[Any] | None]


@dataclass(frozen=True)
class Scene:
    """Everything that a tab may show. rows: the length of the trace's axis."""

    moment: Moment
    points: Sequence[Point]
    rows: int
    alerts: Sequence[str]
    what_ifs: tuple[str, ...]


class View(Container):
    TITLE: ClassVar[str]
    keys: str = "\u2191\u2193 scroll"

    def show(self, scene: Scene) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """Another tab is taking its place."""

    def switch(self) -> None:
        """Ctrl+S: the next order or variant, where a tab has them."""

    def move(self, rows: int, *, pages: bool = False) -> bool:
        """Scroll, if there is anything to scroll."""
        for table in self.query(SheetView):
            table.move(rows * table.page if pages else rows)
        return True


class WorkingView(View):
    """A tab whose sheets take time, and are worked out in a thread. Until then the old ones are faded."""

    _asked: tuple[Moment, tuple[str, ...]] | None = None
    _flag: Flag | None = None

    def compose(self) -> ComposeResult:
        yield SheetView()

    def work_out(self, moment: Moment, what_ifs: Sequence[str]) -> Iterator[Sheets]:
        """A sheet for each of the tab's tables, and again whenever a better answer is ready."""
        raise NotImplementedError

    def show(self, scene: Scene) -> None:
        if self._asked == (scene.moment, scene.what_ifs):
            return
        self.leave()
        self._asked, self._flag = (scene.moment, scene.what_ifs), Flag()
        for table in self.query(SheetView):
            table.show(
                table.sheet and replace(table.sheet, title="Updating; these numbers are out of date\u2026")
            )
        if (first := self.query(SheetView).first()).sheet is None:
            first.show(Sheet("Working\u2026", [], [], list, ""))
        self.add_class("stale")
        moment = replace(scene.moment, superseded=self._flag)
        self.run_worker(partial(self._work, moment, scene.what_ifs), thread=True)

    def leave(self) -> None:
        if self._flag:
            self._flag.set()
            self._asked = None

    def on_unmount(self) -> None:
        self.leave()

    def _work(self, moment: Moment, what_ifs: Sequence[str]) -> None:
        if moment.superseded.wait(_HEAD_START_SECONDS):
            return
        try:
            for sheets in self.work_out(moment, what_ifs):
                self.call_later(self._done, moment, sheets)
        except SupersededError:
            return

    def _done(self, moment: Moment, sheets: Sheets) -> None:
        if not moment.superseded.is_set():
            self.remove_class("stale")
            for index, table in enumerate(self.query(SheetView)):
                table.show(sheets[index] if index < len(sheets) else None)
