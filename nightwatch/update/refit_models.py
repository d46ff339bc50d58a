"""The model that a fast refit samples, with the night as one Potential. Imported by the worker only."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from pymc.distributions.dist_math import normal_lcdf

from nightwatch.forecast.draws import Draws, Floats
from nightwatch.forecast.prior import LEVEL_SHARES, FittedPrior
from nightwatch.forecast.sampling import Fit, Plan, sample_until_sound
from nightwatch.update.approximation import Approximation
from nightwatch.update.evidence import Heard
from nightwatch.update.likelihood import (
    CALLED_D,
    CALLED_R,
    NOTHING,
    Array,
    Maths,
    Observation,
    log_likelihood,
)

PYTENSOR = Maths(pt, partial(normal_lcdf, 0, 1))
_FITTED_TUNE = 100
_WARM_UP_DRAWS = 500
_FITTED_TARGET_ACCEPT = 0.8


class FittedModel:
    """The prior fitted to the draws.

    NUTS samples u, where z = centre + axes @ u and the Normal approximation says that u is standard.
    That is an exact change of variables: a poor approximation costs time, not accuracy.
    """

    def __init__(self, prior: FittedPrior, soft_edge: float) -> None:
        self._prior, self._eve, self._soft_edge = prior, Approximation.of(prior, soft_edge), soft_edge
        size, levels, nu = prior.components, len(prior.noise), np.array(list(prior.heavy_tails.values()))
        with pm.Model(check_bounds=False) as model:
            # All data go in one flat array: nutpie compiles the access to each array anew in every process.
            data = pm.Data("data", self._data({})[0])
            u, scale = self._components(data[1 : size + 1], data[size + 1 : 2 * size + 1])
            tails_end, height = 1 + 2 * size + len(nu) * (size + 1), levels + 1 + size
            calls_end = tails_end + data[0].astype("int64") * height
            calls = data[tails_end:calls_end].reshape((height, -1))
            others = data[calls_end:].reshape((height + len(NOTHING), -1))
            observed = Observation(*(others[height + row] for row in range(len(NOTHING))))
            pm.Potential(
                "night",
                sum(
                    self._log_likelihood(seen, rows[levels] + u @ rows[levels + 1 : height], rows, scale)
                    for seen, rows in ((CALLED_D, calls), (observed, others))
                ),
            )
            if len(nu):
                tails = data[2 * size + 1 : tails_end].reshape((len(nu), size + 1))
                z = (tails[:, 0] + tails[:, 1:] @ u) / scale
                # Trades these components' Normal density for a Student-t's.
                pm.Potential("tails_prior", (z**2 / 2 - (nu + 1) / 2 * pt.log1p(z**2 / (nu - 2))).sum())
        self._compiled: Any = nutpie.compile_pymc_model(model)
        # The first fit loads what the libraries leave until first use, which doubles its time.
        self.fit({}, _WARM_UP_DRAWS, 0)

    def fit(self, heard: Heard, draws: int, seed: int) -> Fit:
        data, turned = self._data(heard)
        size, rng = turned.components, np.random.default_rng(seed)

        def as_draws(trace: Mapping[str, Floats]) -> Draws:
            u = trace["u"].reshape(-1, trace["u"].shape[-1])
            scale = np.ones(len(u))
            if turned.joint_tails:
                scale = np.exp(u[:, size])
                u, _ = self._given_scale(u[:, :size], scale[:, None], *data[1 : 2 * size + 1].reshape(2, -1))
            return self._with_heard_levels(turned.draws(u.T, scale, rng), heard, scale, rng)

        plan = Plan(draws, _FITTED_TUNE, _FITTED_TARGET_ACCEPT, seed, screen=True)
        return sample_until_sound(self._compiled.with_data(data=data), plan, as_draws)

    def _components(self, mean: Array, sd: Array) -> tuple[Array, Array]:
        """u under its prior, which is Normal(mean, sd) at a scale of 1; and the joint scale."""
        size, nu = self._prior.components, self._prior.joint_tails
        if nu is None:
            return pm.Normal("u", mean, sd, shape=size), 1.0
        free = pm.Flat("u", shape=size + 1)
        log_scale = free[size]
        u, precision = self._given_scale(free[:size], scale := pt.exp(log_scale), mean, sd)
        normal = -0.5 * (((u - mean) / (sd * scale)) ** 2 + pt.log(precision)).sum() - size * log_scale
        # The squared scale is inverse-gamma, which makes z a multivariate Student-t of variance 1.
        pm.Potential("joint_prior", normal - nu * log_scale - (nu - 2) / (2 * scale**2))
        return u, scale

    def _given_scale(self, standard: Array, scale: Array, mean: Array, sd: Array) -> tuple[Array, Array]:
        """u and its precision under the Normal approximation at another scale, which leaves no funnel."""
        news = scale**-2 if self._prior.noise_swells else 1.0
        precision = (sd * scale) ** -2 + (1 - sd**-2) * news
        return mean * (scale**-2 - news) / (sd**2 * precision) + standard / precision**0.5, precision

    def _log_likelihood(self, seen: Observation, mu: Array, rows: Array, scale: Array) -> Array:
        """Summed over races, whose levels of own noise head `rows` and are integrated out."""
        levels, swell = len(self._prior.noise), scale if self._prior.noise_swells else 1.0
        if levels == 1:
            return log_likelihood(seen, mu, rows[0] * swell, self._soft_edge, PYTENSOR).sum()
        each = log_likelihood(seen, mu, rows[:levels] * swell, self._soft_edge, PYTENSOR)
        return pt.logsumexp(each + np.log(LEVEL_SHARES)[:, None], axis=0).sum()

    def _with_heard_levels(
        self, draws: Draws, heard: Heard, scale: Floats, rng: np.random.Generator
    ) -> Draws:
        """Draw each heard race's level of noise given its evidence, as later reweighting assumes."""
        for race in sorted(heard) if len(self._prior.noise) > 1 else ():
            sd = self._prior.noise[:, race, None] * scale**self._prior.noise_swells
            odds = (
                log_likelihood(heard[race], draws.mu[race], sd, self._soft_edge)
                + np.log(LEVEL_SHARES)[:, None]
            )
            draws.sd[race] = np.choose((odds + rng.gumbel(size=odds.shape)).argmax(axis=0), sd)
        return draws

    def _data(self, heard: Heard) -> tuple[Floats, FittedPrior]:
        """The model's data, and the prior as a function of u."""
        prior, approximation = self._prior, self._eve.given(heard)
        variances, directions = np.linalg.eigh(approximation.covariance)
        scales = np.sqrt(variances)
        centre, axes = approximation.mean, directions * scales
        turned = replace(prior, mean=prior.mean + prior.loadings @ centre, loadings=prior.loadings @ axes)
        u_prior = [-(centre @ directions) / scales, 1 / scales]
        tails = np.column_stack([centre, axes])[list(prior.heavy_tails)]
        # A column per race: its sds, mean and loadings. Plain calls go apart, since they cost half as
        # much to evaluate, and one for R is the mirror image of one for D.
        columns = np.vstack([prior.noise, turned.mean[: len(prior.sd)], turned.loadings[: len(prior.sd)].T])
        for_d, for_r = (
            [race for race in sorted(heard) if heard[race] == call] for call in (CALLED_D, CALLED_R)
        )
        columns[len(prior.noise) :, for_r] *= -1
        rest = {race: seen for race, seen in heard.items() if seen not in (CALLED_D, CALLED_R)} or {
            0: NOTHING
        }
        calls, others = columns[:, for_d + for_r], np.vstack([columns[:, sorted(rest)], as_rows(rest)])
        return np.concatenate(
            [[calls.shape[1]], *u_prior, tails.ravel(), calls.ravel(), others.ravel()]
        ), turned


def as_rows(heard: Heard) -> Floats:
    """(field of Observation, race), in race order."""
    return np.ascontiguousarray(np.array([heard[race] for race in sorted(heard)], dtype=np.float64).T)
