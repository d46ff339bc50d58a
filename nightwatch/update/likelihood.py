"""The likelihood of one race's evidence, written once for NumPy and for PyTensor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtr

from nightwatch.forecast.draws import Floats

FAR = 10_000.0
"""Stands for an open end. Infinity would put NaN in the sampler's gradients."""
_CERTAIN = 8.5
"""The Normal tail beyond this many sds, under 1e-17, is lost in rounding."""

type Array = Any


class Observation(NamedTuple):
    """What is known of a margin m: low < m < high, and a count that is Normal(m, 1 / sqrt(precision))."""

    low: Array = -FAR
    high: Array = FAR
    count: Array = 0.0
    precision: Array = 0.0


NOTHING = Observation()
CALLED_D, CALLED_R = Observation(low=0.0), Observation(high=0.0)


@dataclass(frozen=True)
class Maths:
    """An array library, and its log of the standard Normal distribution function."""

    library: Any
    log_phi: Callable[[Array], Array]


def _log_phi(z: Array) -> Array:
    # A count usually puts its race far inside its call in every draw, and SciPy is slow to find that 0.
    return np.zeros_like(z) if np.all(z > _CERTAIN) else log_ndtr(z)


NUMPY = Maths(np, _log_phi)


def log_likelihood(seen: Observation, mu: Array, sd: Array, soft_edge: float, maths: Maths = NUMPY) -> Array:
    """log p(count) + log P(interval | count), for m ~ Normal(mu, sd), up to a constant per count.

    Taking the interval under the Normal that the count leaves counts the race's own noise once.
    """
    if isinstance(seen.precision, float) and not seen.precision:
        return log_interval(seen.low, seen.high, mu, maths.library.sqrt(sd**2 + soft_edge**2), maths)
    widening = 1 + sd**2 * seen.precision
    density = -0.5 * (seen.precision * (seen.count - mu) ** 2 / widening + maths.library.log(widening))
    mean, variance = after_count(seen, mu, sd)
    return density + log_interval(
        seen.low, seen.high, mean, maths.library.sqrt(variance + soft_edge**2), maths
    )


def after_count(seen: Observation, mu: Array, sd: Array) -> tuple[Array, Array]:
    """The margin's mean and variance once the count is known."""
    variance = sd**2 / (1 + sd**2 * seen.precision)
    return mu + variance * seen.precision * (seen.count - mu), variance


def log_interval(low: Array, high: Array, mean: Array, sd: Array, maths: Maths = NUMPY) -> Array:
    """log(Phi((high - mean) / sd) - Phi((low - mean) / sd)), mirrored into the lower tail where logs hold."""
    if isinstance(high, float) and high >= FAR:
        return maths.log_phi((mean - low) / sd)
    if isinstance(low, float) and low <= -FAR:
        return maths.log_phi((high - mean) / sd)
    half_width, distance = (high - low) / 2, abs(mean - (high + low) / 2)
    near, far = maths.log_phi((half_width - distance) / sd), maths.log_phi((-half_width - distance) / sd)
    return near + maths.library.log1p(-maths.library.exp(far - near))


def chance_of_d(seen: Observation, mu: Floats, sd: Floats) -> Floats:
    """P(m > 0) given the race's own evidence, for an interval that spans 0."""
    mean, variance = after_count(seen, mu, sd)
    spread = np.sqrt(variance)
    if seen.high >= FAR:
        return np.asarray(ndtr(mean / spread))
    return np.asarray(
        np.exp(log_interval(0, seen.high, mean, spread) - log_interval(seen.low, seen.high, mean, spread))
    )
