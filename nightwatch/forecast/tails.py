"""Telling heavy tails from Normal ones."""

import numpy as np
from scipy.special import gammaln

from nightwatch.forecast.draws import Floats

_DEGREES = (3.0, 4.0, 5.0, 7.0, 10.0, 15.0)
_SCALE_STEPS = 8
_LOG_EVIDENCE = 10.0
_STANDARD_ERRORS = 4.0
# The variance of the log of a squared scale, for a Student-t with about 25 degrees of freedom.
_LEAST_LINK = 0.08


def fit_student(
    squares: Floats, dimension: int = 1, evidence: float = _LOG_EVIDENCE
) -> tuple[Floats, Floats]:
    """The degrees of freedom and the variance of the Student-t that best fits each series.

    squares: (series, draw), the squared lengths of centred vectors with `dimension` entries.
    The degrees are infinite unless the log likelihood beats a Normal's by `evidence`.
    """
    count = squares.shape[1]
    plain = np.maximum(squares.mean(axis=1, dtype=np.float64) / dimension, 1e-12)
    degrees, variance = np.full(len(squares), np.inf), plain.copy()
    best = evidence - count * dimension / 2 * (np.log(2 * np.pi * plain) + 1)
    for nu in _DEGREES:
        spread = plain * (nu - 2)
        for _ in range(_SCALE_STEPS):
            weights = 1 / (spread[:, None].astype(squares.dtype) + squares)
            weighted = np.einsum("sd,sd->s", weights, squares) / weights.sum(axis=1)
            spread = np.maximum(nu * weighted.astype(np.float64) / dimension, 1e-12)
        constant = gammaln((nu + dimension) / 2) - gammaln(nu / 2) - dimension / 2 * np.log(np.pi * spread)
        decay = np.log1p(squares / spread[:, None].astype(squares.dtype)).sum(axis=1, dtype=np.float64)
        fit = count * constant - (nu + dimension) / 2 * decay
        better = fit > best
        degrees[better], variance[better], best[better] = nu, spread[better] / (nu - 2), fit[better]
    return degrees, variance


def swell_together(first: Floats, second: Floats) -> bool:
    """Whether two squared sizes, each (draw,), are large in the same draws, by much and beyond chance."""
    (first_variance, link), (_, second_variance) = np.cov(np.log(np.array([first, second]) + 1e-9))
    error = np.sqrt(first_variance * second_variance / len(first))
    return bool(link > max(_LEAST_LINK, _STANDARD_ERRORS * error))


def student_scales(
    degrees: float | Floats, squares: Floats, dimension: int, rng: np.random.Generator
) -> Floats:
    """The scale that stretched a Normal vector into a Student-t of variance 1, given its `squares`."""
    return np.asarray(np.sqrt((degrees - 2 + squares) / rng.chisquare(degrees + dimension, squares.shape)))


def student_weights(degrees: float, squares: Floats, dimension: int) -> Floats:
    """How much each vector counts toward the covariance of a Student-t of variance 1: the longest, least."""
    return np.asarray((degrees + dimension) / (degrees - 2 + squares))
