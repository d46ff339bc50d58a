"""From a forecaster's own scale to margins in points."""

from typing import Literal

import numpy as np

from nightwatch.election.cells import SIDE_WORDS, simplify
from nightwatch.election.names import Names
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Floats
from nightwatch.forecast.importing.simulations import Simulations

type Scale = Literal["margin", "share", "percent", "fraction"]

# A tie on each scale, and the points of margin in one of its units.
_SCALES: dict[Scale, tuple[float, float]] = {
    "margin": (0, 1),
    "share": (0.5, 200),
    "percent": (50, 2),
    "fraction": (0, 100),
}
_CHOICES = (
    "--scale margin (a lead of 4 points is 4), fraction (0.04), "
    "share (0.52 of the two-party vote) or percent (52)"
)
# Normal and Student-t simulations stray past the ends of a scale, so it is judged without their extremes.
_STRAYS = 0.01
_WIDEST_TYPICAL, _WIDEST = 110, 200
_NARROWEST = 1.5


def as_margins(given: Simulations, scale: Scale | None, names: Names) -> tuple[Floats, Scale]:
    """The values as margins (key, draw), and the scale that they were on."""
    if scale is not None and scale not in _SCALES:
        raise NightwatchError(f"there is no scale '{scale}'; choose {_CHOICES}")
    _check_side(given, names)
    sample = given.values[:, :: max(given.values.shape[1] // 4000, 1)]
    if np.isin(sample, (-1, 0, 1)).all():
        raise NightwatchError(
            f"{given.source} holds only who wins each race; margins or vote shares are needed"
        )
    low, middle, high = np.quantile(sample, [_STRAYS, 0.5, 1 - _STRAYS], axis=1)
    span = f"{given.source} runs from about {low.min():.3g} to {high.max():.3g}"
    scale = scale or _evident(low, middle, high, simplify(given.quantity).split())
    if scale is None:
        raise NightwatchError(f"{span}, which could be on more than one scale; say {_CHOICES}")
    tie, points = _SCALES[scale]
    widest = int(np.abs(middle - tie).argmax())
    if abs(middle[widest] - tie) * points > _WIDEST_TYPICAL:
        raise NightwatchError(
            f"{given.source}: {given.keys[widest]} is typically {middle[widest]:.3g}, which is no {scale}; "
            f"say {_CHOICES}"
        )
    if points < 100 and max(-low.min(), high.max()) < _NARROWEST:
        raise NightwatchError(f"{span}, too little for --scale {scale}; is it share or fraction?")
    margins = (given.values - np.float32(tie)) * np.float32(points)
    return np.clip(margins, -_WIDEST, _WIDEST, out=margins), scale


def _evident(low: Floats, middle: Floats, high: Floats, called: list[str]) -> Scale | None:
    """The one scale that each race's quantiles, and what the values are called, leave possible."""
    small, is_margin = max(-low.min(), high.max()) < _NARROWEST, bool({"margin", "lead"} & set(called))
    if not small and (is_margin or middle.min() < 0 or np.mean(low < 0) > 0.5):
        return "margin"
    if is_margin or middle.min() < 0:
        return None
    if {"share", "percent", "pct"} & set(called):
        return "share" if small else "percent"
    # As fractions, these would be leads of 50 points in a forecast with no race in doubt.
    return "share" if small and ((low < 0.5) & (high > 0.5)).any() and (low[high > low] > 0).all() else None


def _check_side(given: Simulations, names: Names) -> None:
    spellings = SIDE_WORDS | names.side_spellings
    if [spellings[word] for word in simplify(given.quantity).split() if word in spellings][:1] == ["R"]:
        sides = names.election.sides
        raise NightwatchError(
            f"{given.source}: '{given.quantity}' seems to measure {sides.in_sentence('R')}, "
            f"but higher values must favour {sides.in_sentence('D')}"
        )
