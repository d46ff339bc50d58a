"""The states as tiles, each with its number."""

from collections.abc import Mapping

from textual.content import Content
from textual.widget import Widget

from nightwatch.election.words import chance_words, change_in_points
from nightwatch.reporting.state_grid import GRID
from nightwatch.update.insights.races import StateShare
from nightwatch_tui.styling import MUTED, lines, text

_FULL_COLOUR_CHANGE = 0.3
_NEUTRAL = 0.02


class TileMap(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._changes = "", False
        self._shares: Mapping[str, StateShare] = {}

    def show(self, title: str, shares: Mapping[str, StateShare], *, changes: bool) -> None:
        self._title, self._shares, self._changes = title, shares, changes
        self.refresh()

    def render(self) -> Content:
        width = max(min((self.content_size.width + 1) // len(GRID[0]) - 1, 12), 6)
        tall = self.content_size.height > 3 * len(GRID)
        rows = [text((self._title, "bold"))]
        for states in GRID:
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
        name = state.strip(".")
        if tall:
            return [name.center(width), figure.center(width)], style
        return [f"{name:2}{figure.removesuffix('%'):>4}".center(width)], style
