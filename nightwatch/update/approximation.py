"""A Normal approximation to the night's posterior, by expectation propagation.

It never collapses as weights do and needs no sampler, so it judges new reports the same way in every
command. It also shows a refit the shape of what it is about to sample.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nightwatch.forecast.draws import Floats
from nightwatch.forecast.prior import FittedPrior
from nightwatch.update.evidence import Heard, differing
from nightwatch.update.likelihood import Observation, log_likelihood

type Site = tuple[float, float]
"""The Normal factor that stands in for one race's likelihood: its precision, and precision times mean."""

_NO_SITE = (0.0, 0.0)
_STEP = 0.05


@dataclass(frozen=True, eq=False)
class Approximation:
    """The prior's components z given `heard`: mean (component,), covariance (component, component)."""

    prior: FittedPrior
    soft_edge: float
    heard: Heard
    sites: Mapping[int, Site]
    mean: Floats
    covariance: Floats
    swept: int = 0
    """How many races were heard when every site was last fitted again."""

    @classmethod
    def of(cls, prior: FittedPrior, soft_edge: float) -> "Approximation":
        return cls(prior, soft_edge, {}, {}, np.zeros(prior.components), np.eye(prior.components))

    def given(self, heard: Heard) -> "Approximation":
        sites, mean, covariance = dict(self.sites), self.mean.copy(), self.covariance.copy()
        # Early sites go stale as the night moves. Sweeping at each half more keeps the cost per report flat.
        sweep = sorted(heard) if len(heard) > 1.5 * self.swept else []
        after = Approximation(
            self.prior, self.soft_edge, heard, sites, mean, covariance, len(sweep) or self.swept
        )
        for race in differing(self.heard, heard) + sweep:
            new = after._site(race, heard[race]) if race in heard else _NO_SITE
            precision, pull = np.subtract(new, sites.get(race, _NO_SITE))
            loading = self.prior.loadings[race]
            direction = covariance @ loading
            shrink = 1 + precision * (loading @ direction)
            mean += direction * ((pull - precision * (loading @ mean)) / shrink)
            covariance -= np.outer(direction * (precision / shrink), direction)
            sites[race] = new
        return after

    def predictive(self, race: int) -> tuple[float, float]:
        """The mean and sd of a race's margin, given the other races alone."""
        shift, variance = self._without_own_site(race)
        return float(self.prior.mean[race] + shift), float(np.sqrt(variance + self.prior.sd[race] ** 2))

    def _without_own_site(self, race: int) -> tuple[float, float]:
        loading = self.prior.loadings[race]
        shift, variance = loading @ self.mean, loading @ self.covariance @ loading
        precision, pull = self.sites.get(race, _NO_SITE)
        shrink = 1 - precision * variance
        return (shift - pull * variance) / shrink, variance / shrink

    def _site(self, race: int, seen: Observation) -> Site:
        shift, variance = self._without_own_site(race)
        means = self.prior.mean[race] + shift + np.array([-_STEP, 0, _STEP])
        below, at, above = log_likelihood(
            seen, means, np.sqrt(variance + self.prior.sd[race] ** 2), self.soft_edge
        )
        slope = (above - below) / (2 * _STEP)
        curvature = np.clip((2 * at - above - below) / _STEP**2, 0, 0.999 / max(variance, 1e-9))
        shrink = 1 - curvature * variance
        return curvature / shrink, (slope + shift * curvature) / shrink
