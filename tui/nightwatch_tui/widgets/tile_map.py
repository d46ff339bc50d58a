"""States or races as tiles, each with its number."""

from collections.abc import Mapping

from rich.cells import cell_len, set_cell_size
from textual.content import Content
from textual.widget import Widget

from nightwatch.election.words import chance_words, change_in_points
from nightwatch.reporting.state_grid import GRID
from nightwatch.update.insights.races import StateShare
from nightwatch_tui.styling import MUTED, lines, text

_FULL_COLOUR_CHANGE = 0.3
_NEUTRAL = 0.02
_FIGURE = 4


class TileMap(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._changes, self._on_grid = "", False, True
        self._shares: Mapping[str, StateShare] = {}

    def show(self, title: str, shares: Mapping[str, StateShare], *, changes: bool, on_grid: bool) -> None:
        """Off the grid of states, the first of `shares` are the ones kept if not all fit."""
        self._title, self._shares, self._changes, self._on_grid = title, shares, changes, on_grid
        self.refresh()

    def render(self) -> Content:
        across, down = self.content_size
        if self._on_grid:
            grid, width, title = GRID, max(min((across + 1) // len(GRID[0]) - 1, 12), 6), self._title
        else:
            width = min(max(map(cell_len, self._shares), default=0) + _FIGURE + 1, max(across, 6))
            per_row = max((across + 1) // (width + 1), 1)
            kept = sorted(
                list(self._shares)[: per_row * max(down - 1, 1)], key=lambda name: -self._shares[name].eve
            )
            grid = [kept[start : start + per_row] for start in range(0, len(kept), per_row)]
            title = self._title + f"; the closest {len(kept)}" * (len(kept) < len(self._shares))
        tall = down > 3 * len(grid)
        rows = [text((title, "bold"))]
        for states in grid:
            tiles = [self._tile(state, width, tall) for state in states]
            rows += [
                text(" ").join(text((tile[line], style)) for tile, style in tiles) for line in range(1 + tall)
            ]
            rows += [Content()] * tall
        return lines(rows)

    def _tile(self, state: str, width: int, tall: bool) -> tuple[list[str], str]:
        share, figure, style = self._shares.get(state), "", MUTED
        if share:
            lean = (share.now - share.eve) / _FULL_COLOUR_CHANGE if self._changes else 2 * share.now - 1
            style = f"on $side-{'d' if lean > 0 else 'r'} {8 + round(42 * min(abs(lean), 1))}%"
            style = style if abs(lean) > _NEUTRAL else "on $foreground 8%"
            figure = (
                change_in_points(share.eve, share.now)
                if self._changes
                else chance_words(share.now, certain=share.settled)
            )
        name = state.strip(".") if self._on_grid else set_cell_size(state, width - _FIGURE - 1)
        if tall:
            return [set_cell_size(name.strip().center(width), width), figure.center(width)], style
        return [set_cell_size(f"{name:2}{figure.removesuffix('%'):>{_FIGURE}}".center(width), width)], style
