"""A table that builds only the rows in view, so that 470 races repaint as fast as ten."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from nightwatch.reporting.sheets import Sheet
from nightwatch_tui.styling import MUTED, lines, text

_LEAST_FOR_NAMES = 20


class SheetView(Widget):
    """With `mark`, it has a cursor, and a gutter that shows what `mark` says of each row."""

    def __init__(
        self, *, mark: Callable[[Any], str] | None = None, mark_width: int = 1, classes: str | None = None
    ) -> None:
        super().__init__(classes=classes)
        self.sheet: Sheet[Any] | None = None
        self.cursor = self._top = 0
        self._mark, self._mark_width = mark, mark_width

    @property
    def selected(self) -> Any:
        return self.sheet.items[self.cursor] if self.sheet and self.sheet.items else None

    def show(self, sheet: Sheet[Any] | None) -> None:
        self.sheet = sheet
        self.move(0)
        self.refresh(layout=self.has_class("fitted"))

    def move(self, rows: int) -> None:
        if self._mark:
            self.cursor = max(0, min(self.cursor + rows, len(self.sheet.items) - 1 if self.sheet else 0))
        else:
            self._top += rows
        self.refresh()

    @property
    def page(self) -> int:
        return max(self.content_size.height - len(self._title(self.content_size.width)) - 1, 1)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._title(width)) + 1 + len(self.sheet.items) if self.sheet else 0

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.move(3)

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.move(-3)

    def render(self) -> Content:
        if self.sheet is None:
            return Content()
        title, items = self._title(self.content_size.width), self.sheet.items
        if not items:
            return lines([*title, text((self.sheet.empty, MUTED))])
        # Only now is the height known.
        if self._mark:
            self._top = max(min(self._top, self.cursor), self.cursor - self.page + 1)
        self._top = max(0, min(self._top, len(items) - self.page))
        shown = range(self._top, min(self._top + self.page, len(items)))
        if len(shown) < len(items):
            position = text((f"  {shown[0] + 1}\u2013{shown[-1] + 1} of {len(items):,}", MUTED))
            if title[-1].cell_length + position.cell_length <= self.content_size.width:
                title[-1] += position
        gutter = " " * (self._mark_width + 2) if self._mark else ""
        rows = [self._row(gutter, [column.header for column in self.sheet.columns], f"underline {MUTED}")]
        for index in shown:
            here = self._mark is not None and index == self.cursor
            if self._mark:
                gutter = f"{'>' if here else ' '}{self._mark(items[index]):{self._mark_width}} "
            rows.append(self._row(gutter, self.sheet.cells(items[index]), "reverse" if here else ""))
        return lines([*title, *rows])

    def _title(self, width: int) -> list[Content]:
        return list(text((self.sheet.title, "bold")).wrap(max(width, 10))) if self.sheet else []

    def _row(self, gutter: str, cells: Sequence[str], style: str) -> Content:
        assert self.sheet
        row, width = gutter, self.content_size.width
        needed = len(gutter) + sum((column.width or _LEAST_FOR_NAMES) + 2 for column in self.sheet.columns)
        gap = "  " if needed <= width + 2 else " "
        for column, cell in zip(self.sheet.columns, cells, strict=True):
            cell = cell.replace("\n", " ")
            if column.width:
                padding = " " * (column.width - cell_len(cell))
                cell = padding + cell if column.numeric else cell + padding
                # Half a number would be a wrong number, so a column that does not fit is left out whole.
                if cell_len(row) + cell_len(cell) > width:
                    break
            row += (cell + gap) * (column.width != 0)
        return text((row.rstrip(), style)).truncate(width, ellipsis=True)
