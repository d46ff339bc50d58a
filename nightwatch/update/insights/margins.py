"""Each race's margin, simulated from the weighted draws and the race's own evidence."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import log_ndtr, ndtri, ndtri_exp

from nightwatch.forecast.draws import Floats
from nightwatch.update.evidence import NO_EVIDENCE
from nightwatch.update.likelihood import NOTHING, after_count
from nightwatch.update.posterior import Posterior

SIMULATIONS = 4000


class Margins:
    def __init__(self, posterior: Posterior, simulations: int = SIMULATIONS) -> None:
        self._posterior = posterior
        # Evenly spaced levels in place of random ones take most of the noise out of the quantiles.
        self._levels = (np.arange(simulations) + 0.5) / simulations
        self._normals = ndtri(self._levels)

    @cached_property
    def _picked(self) -> np.ndarray:
        weights = self._posterior.weights.normalised
        return np.minimum(np.searchsorted(np.cumsum(weights), self._levels), len(weights) - 1)

    def table(self, races: Sequence[int]) -> Floats:
        """(race, simulation), as `of` gives them. Races with no evidence of their own are done at once."""
        posterior, count = self._posterior, len(self._levels)
        draws = posterior.sample.draws
        mu, sd = (
            np.broadcast_to(values, draws.mu.shape)[np.ix_(races, self._picked)]
            for values in (draws.mu, draws.sd)
        )
        orders = np.array([_shuffle(posterior.settings.seed, race, count) for race in races])
        table = (mu + sd * self._normals[orders]).clip(-100, 100)
        for row, race in enumerate(races):
            if race in posterior.evidence:
                table[row] = self.of(race)
        return np.asarray(table)

    def of(self, race: int) -> Floats:
        """(simulation,) The same simulation uses the same draw in every race."""
        posterior = self._posterior
        mu, sd = (values[self._picked] for values in np.broadcast_arrays(*posterior.sample.margin(race)))
        order = _shuffle(posterior.settings.seed, race, len(mu))
        seen = posterior.evidence.get(race, NO_EVIDENCE).seen
        mean, variance = after_count(seen, mu, sd)
        spread = np.sqrt(variance)
        if (seen.low, seen.high) == (NOTHING.low, NOTHING.high):
            return np.asarray(mean + spread * self._normals[order]).clip(-100, 100)
        # Inverting a truncated Normal, mirrored into the lower tail where logs hold.
        mirror = np.where(mean < (seen.low + seen.high) / 2, -1.0, 1.0)
        ends = mirror * (np.array([[seen.low], [seen.high]]) - mean) / spread
        levels = self._levels[order]
        log_level = np.logaddexp(
            log_ndtr(ends.min(axis=0)) + np.log1p(-levels), log_ndtr(ends.max(axis=0)) + np.log(levels)
        )
        return np.asarray(mean + mirror * spread * ndtri_exp(log_level)).clip(-100, 100)


@lru_cache(maxsize=10_000)
def _shuffle(seed: int, race: int, simulations: int) -> np.ndarray:
    """A race's own order of the levels, which makes its noise independent of the others'."""
    return np.random.default_rng([seed, race]).permutation(simulations).astype(np.int16)
