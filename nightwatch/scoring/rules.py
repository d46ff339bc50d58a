"""Scores of chances and of margins. Lower is better for each rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scoringrules
from numpy.typing import ArrayLike

from nightwatch.forecast.draws import Floats

COVERAGE_LEVELS = (50, 80, 90)
LEAST_CHANCE = 0.0001
"""Chances are published no nearer than this to 0 or 1, and the log score takes them so."""

_RELIABILITY_EDGES = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1)
_PIT_BINS = 10


@dataclass(frozen=True)
class Band:
    """The races given a chance from `low` to `high`: their mean chance, and the share that D won."""

    low: float
    high: float
    races: int
    chance: float
    won: float


def brier(chances: ArrayLike, d_won: ArrayLike) -> Floats:
    """(race,)"""
    return np.asarray(scoringrules.brier_score(np.asarray(d_won, float), np.asarray(chances, float)))


def log_score(chances: ArrayLike, d_won: ArrayLike) -> Floats:
    """(race,) minus the log of the chance given to the winner."""
    published = np.clip(np.asarray(chances, float), LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.asarray(scoringrules.log_score(np.asarray(d_won, float), published))


def wrong(chances: ArrayLike, d_won: ArrayLike) -> np.ndarray:
    """(race,) True where the favourite lost. An even chance has no favourite."""
    chances = np.asarray(chances, float)
    return np.where(np.asarray(d_won, bool), chances < 0.5, chances > 0.5)


def crps(simulated: Floats, actual: ArrayLike) -> Floats:
    """(race,) in points, from sorted simulations of shape (race, simulation)."""
    # Compiling the library's Numba version would take far longer than the sum.
    with scoringrules.config_context(numba=False):
        return np.asarray(
            scoringrules.crps_ensemble(np.asarray(actual, float), simulated, sorted_ensemble=True)
        )


def pit(simulated: Floats, actual: ArrayLike) -> Floats:
    """(race,) the share of simulations below what happened, with ties counted half."""
    actual = np.asarray(actual, float)[..., None]
    return np.asarray(((simulated < actual).mean(axis=-1) + (simulated <= actual).mean(axis=-1)) / 2)


def coverage(pits: ArrayLike) -> Mapping[str, float]:
    """The share of outcomes inside each central interval."""
    distance = np.abs(np.asarray(pits, float) - 0.5)
    return {str(level): float(np.mean(distance <= level / 200)) for level in COVERAGE_LEVELS}


def pit_counts(pits: ArrayLike) -> list[int]:
    """Outcomes in each tenth of their forecast distribution. Equal counts mean calibration."""
    return [int(count) for count in np.histogram(np.asarray(pits, float), _PIT_BINS, (0, 1))[0]]


def reliability(
    chances: ArrayLike, d_won: ArrayLike, edges: Sequence[float] = _RELIABILITY_EDGES
) -> list[Band]:
    """The bands of chance that hold any race."""
    chances, d_won = np.asarray(chances, float), np.asarray(d_won, float)
    bands = np.digitize(chances, edges[1:-1])
    members = {band: bands == band for band in np.unique(bands).tolist()}
    return [
        Band(
            edges[band],
            edges[band + 1],
            int(held.sum()),
            float(chances[held].mean()),
            float(d_won[held].mean()),
        )
        for band, held in members.items()
    ]
