"""Gauges, histograms and traces drawn in characters. Shape and labels carry them; colour only helps."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil

import numpy as np
from textual.content import Content

from nightwatch.election.races import Sides
from nightwatch.election.words import time_words
from nightwatch.update.insights.trace import Point
from nightwatch.update.snapshot import BodyOutlook
from nightwatch_tui.styling import MUTED, WARNING, D, R, text

EVE_MARK, REFIT_MARK, ROUGH_MARK = "\u25c6", "\u25b2", "~"
_BLOCKS = " \u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_BRAILLE_BLANK = 0x2800
# The bit of each dot in a Braille cell, by row from the top and then by column.
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_NEGLIGIBLE = 0.001


def gauge(now: BodyOutlook, eve: BodyOutlook, width: int) -> Content:
    """D's chance solid from the left, R's shaded from the right, and D's chance on the eve marked."""
    d, r = round(now.p_d * width), round(now.p_r * width)
    cells = [("\u2588", D)] * d + [("\u00b7", MUTED)] * (width - d - r) + [("\u2591", R)] * min(r, width - d)
    cells[min(int(eve.p_d * width), width - 1)] = (EVE_MARK, "bold")
    return text(*_runs(cells))


def seat_histogram(
    now: BodyOutlook, eve: BodyOutlook, sides: Sides, width: int, height: int
) -> list[Content]:
    """D's seats, split where D has enough, over a range that also holds the eve's."""
    needs = now.body.d_needs
    likely = np.concatenate(
        [np.flatnonzero(one.seat_chances >= _NEGLIGIBLE * one.seat_chances.max()) for one in (now, eve)]
    )
    low, high = min(likely.min(), needs - 1), max(likely.max() + 1, needs + 1)
    per_bar = ceil((high - low) / max(width - 3, 1))
    below, above = ceil((needs - low) / per_bar), ceil((high - needs) / per_bar)
    starts = needs + per_bar * np.arange(-below, above)
    bars = [float(now.seat_chances[max(start, 0) : max(start + per_bar, 0)].sum()) for start in starts]
    labels = str(max(starts[0], 0)), str(needs), str(starts[-1] + per_bar - 1)
    return split_bars(bars[:below], bars[below:], labels, sides, width, height)


def split_bars(
    for_r: Sequence[float],
    for_d: Sequence[float],
    labels: tuple[str, str, str],
    sides: Sides,
    width: int,
    height: int,
) -> list[Content]:
    """Bars on either side of a line, and under them an axis with the left, middle and right labels."""
    stretch, tallest = max((width - 1) // (len(for_r) + len(for_d)), 1), max([*for_r, *for_d])

    def blocks(bars: Sequence[float], row: int) -> str:
        eighths = (max(round(8 * height * bar / tallest), bar > _NEGLIGIBLE) - 8 * row for bar in bars)
        return "".join(_BLOCKS[max(0, min(filled, 8))] * stretch for filled in eighths)

    rows = [
        text((blocks(for_r, row), R), "\u2502", (blocks(for_d, row), D)) for row in reversed(range(height))
    ]
    line, end = stretch * len(for_r), stretch * (len(for_r) + len(for_d)) + 1
    middle = f"{sides.r}\u25c2{labels[1]}\u25b8{sides.d}"
    start = max(0, min(line - len(sides.r) - 1 - len(labels[1]) // 2, width - len(middle)))
    left = labels[0] if len(labels[0]) < start else ""
    right = labels[2].rjust(end - start - len(middle)) if len(labels[2]) < end - start - len(middle) else ""
    return [*rows, text((left.ljust(start), MUTED), middle, (right, MUTED))]


def trace_chart(points: Sequence[Point], body: str, rows: int, width: int, height: int) -> list[Content]:
    """The chance of D control row by row, and under it an axis that marks refits."""
    margin = 5
    width = max(width - margin, 1)
    across = np.array([point.row for point in points]) * (2 * width - 1) / max(rows, 1)
    columns = np.arange(int(across[-1]) + 1)
    up = np.interp(columns, across, [point.p_d[body] for point in points])
    # While one side has led all night, the other half of the scale would only be empty.
    chances = [point.p_d[body] for point in points]
    bottom, top = 0.5 * (min(chances) > 0.5), 1 - 0.5 * (max(chances) < 0.5)
    levels = ((top - up) / (top - bottom) * (4 * height - 1)).round().astype(int).tolist()
    dots = np.zeros((height, width), dtype=int)
    for column, (level, previous) in enumerate(zip(levels, [levels[0], *levels], strict=False)):
        for step in range(min(level, previous), max(level, previous) + 1):
            dots[step // 4, column // 2] |= _DOTS[step % 4, column % 2]
    scale = {0: top, height - 1: bottom} | ({height // 2: (top + bottom) / 2} if height % 2 else {})
    labels = {row: f"{chance:.0%}" for row, chance in scale.items()}
    chart = [
        text(
            (f"{labels.get(row, ''):>4}\u2502", MUTED),
            ("".join(chr(_BRAILLE_BLANK + bits) if bits else " " for bits in cells), D),
        )
        for row, cells in enumerate(dots.tolist())
    ]
    axis = [("\u2500", MUTED)] * width
    for point, position in zip(points, across, strict=True):
        if point.refit or point.rough:
            axis[int(position) // 2] = (ROUGH_MARK if point.rough else REFIT_MARK, WARNING)
    return [*chart, text((" eve\u2514", MUTED), *_runs(axis))]


def trace_caption(points: Sequence[Point], sides: Sides) -> Content:
    until = f" to {time_words(points[-1].as_of)}" if points[-1].as_of else ""
    return text((f"{sides.d} control, row by row{until}; {REFIT_MARK} refit, {ROUGH_MARK} rough", MUTED))


def _runs(cells: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Neighbouring cells of one style as one span, since every span is slow to paint."""
    return [
        ("".join(character for character, _ in run), style)
        for style, run in groupby(cells, key=lambda cell: cell[1])
    ]
