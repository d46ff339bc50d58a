"""Matplotlib figures as inline SVG, drawn at a size that a phone shows without shrinking the text."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

D_COLOUR, R_COLOUR, INK, MUTED, FAINT, ACCENT = (
    "#1f5fbf",
    "#c5302b",
    "#1c2128",
    "#5b6570",
    "#d9dde2",
    "#a8600a",
)
_WIDTH = 4.6
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nightwatch",
    # Dollar signs in a name would otherwise be read as mathematics.
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 10,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
}


@dataclass(frozen=True)
class Figure:
    title: str
    svg: Markup
    caption: str


def figure(title: str, draw: Callable[["Axes"], object], caption: str = "", height: float = 3.6) -> Figure:
    """`draw` fills the axes. `height` is in inches, of a figure 4.6 wide."""
    import matplotlib.figure

    with matplotlib.rc_context(_STYLE):
        canvas = matplotlib.figure.Figure((_WIDTH, height), layout="constrained")
        draw(canvas.add_subplot())
        canvas.savefig(
            drawn := io.StringIO(),
            format="svg",
            metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]),
        )
    svg = drawn.getvalue()
    return Figure(title, Markup(svg[svg.index("<svg") :]), caption)
