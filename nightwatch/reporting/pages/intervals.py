"""Estimates with their intervals, a row each."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from nightwatch.election.words import plain
from nightwatch.reporting.pages.figures import INK, MUTED, Figure, figure
from nightwatch.scoring.poll_error.posterior import Triple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABEL_WIDTH = 24
_INCHES_A_LINE, _INCHES_A_ROW, _INCHES_OF_AXIS = 0.22, 0.24, 0.75


def draw_intervals(axes: "Axes", rows: Sequence[tuple[str, Triple]], colours: Sequence[str] = ()) -> None:
    """The first row is at the top, at y = 0."""
    axes.axvline(0, color=MUTED, linewidth=0.8)
    for at, (_, (low, middle, high)) in enumerate(rows):
        colour = colours[at] if colours else INK
        axes.plot([low, high], [at, at], color=colour, linewidth=1.6)
        axes.plot(middle, at, "o", color=colour, markersize=4.5)
    axes.set_yticks(range(len(rows)), [_label(name) for name, _ in rows], fontsize=9, linespacing=1.15)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def interval_figure(
    title: str, rows: Sequence[tuple[str, Triple]], axis: str, caption: str, colours: Sequence[str] = ()
) -> Figure:
    def draw(axes: "Axes") -> None:
        draw_intervals(axes, rows, colours)
        axes.set_xlabel(axis)

    return figure(title, draw, caption, height_for(rows))


def coefficient_figure(
    title: str, coefficients: Mapping[str, Triple], words: Mapping[str, str], caption: str
) -> Figure:
    rows = [(words[name], points) for name, points in coefficients.items()]
    return interval_figure(title, rows, "points of margin", f"Medians and 90% intervals. {caption}")


def height_for(rows: Sequence[tuple[str, Triple]]) -> float:
    wraps = any("\n" in _label(name) for name, _ in rows)
    return _INCHES_OF_AXIS + len(rows) * (_INCHES_A_ROW + wraps * _INCHES_A_LINE / 2)


def _label(name: str) -> str:
    return fill(plain(name), _LABEL_WIDTH, max_lines=2, placeholder="...")
