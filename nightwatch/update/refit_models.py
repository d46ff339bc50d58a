"""The model that a fast refit samples, with the night as one Potential. Imported by the worker only."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from pymc.distributions.dist_math import normal_lcdf

from nightwatch.forecast.draws import Floats
from nightwatch.forecast.sampling import Fit, Plan, sample_until_sound
from nightwatch.update.approximation import Approximation
from nightwatch.update.evidence import Heard
from nightwatch.update.likelihood import CALLED_D, CALLED_R, NOTHING, Maths, Observation, log_likelihood
from nightwatch.update.prior import FittedPrior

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
        self._prior, self._eve = prior, Approximation.of(prior, soft_edge)
        size, nu = prior.components, np.array(list(prior.heavy_tails.values()))
        with pm.Model(check_bounds=False) as model:
            # All data go in one flat array: nutpie compiles the access to each array anew in every process.
            data = pm.Data("data", self._data({})[0])
            u = pm.Normal("u", data[1 : size + 1], data[size + 1 : 2 * size + 1], shape=size)
            tails_end = 1 + 2 * size + len(nu) * (size + 1)
            calls_end = tails_end + data[0].astype("int64") * (2 + size)
            calls = data[tails_end:calls_end].reshape((2 + size, -1))
            others = data[calls_end:].reshape((2 + size + len(NOTHING), -1))
            observed = Observation(*(others[2 + size + row] for row in range(len(NOTHING))))
            pm.Potential(
                "night",
                sum(
                    log_likelihood(seen, rows[1] + u @ rows[2 : 2 + size], rows[0], soft_edge, PYTENSOR).sum()
                    for seen, rows in ((CALLED_D, calls), (observed, others))
                ),
            )
            if len(nu):
                tails = data[2 * size + 1 : tails_end].reshape((len(nu), size + 1))
                z = tails[:, 0] + tails[:, 1:] @ u
                # Trades these components' Normal density for a Student-t's.
                pm.Potential("tails_prior", (z**2 / 2 - (nu + 1) / 2 * pt.log1p(z**2 / (nu - 2))).sum())
        self._compiled: Any = nutpie.compile_pymc_model(model)
        # The first fit loads what the libraries leave until first use, which doubles its time.
        self.fit({}, _WARM_UP_DRAWS, 0)

    def fit(self, heard: Heard, draws: int, seed: int) -> Fit:
        data, turned = self._data(heard)
        plan = Plan(draws, _FITTED_TUNE, _FITTED_TARGET_ACCEPT, seed, screen=True)
        return sample_until_sound(
            self._compiled.with_data(data=data),
            plan,
            lambda trace: turned.draws(trace["u"].reshape(-1, turned.components).T),
        )

    def _data(self, heard: Heard) -> tuple[Floats, FittedPrior]:
        """The model's data, and the prior as a function of u."""
        prior, approximation = self._prior, self._eve.given(heard)
        variances, directions = np.linalg.eigh(approximation.covariance)
        scales = np.sqrt(variances)
        centre, axes = approximation.mean, directions * scales
        turned = replace(prior, mean=prior.mean + prior.loadings @ centre, loadings=prior.loadings @ axes)
        u_prior = [-(centre @ directions) / scales, 1 / scales]
        tails = np.column_stack([centre, axes])[list(prior.heavy_tails)]
        # A column per race: its sd, mean and loadings. Plain calls go apart, since they cost half as
        # much to evaluate, and one for R is the mirror image of one for D.
        columns = np.vstack([prior.sd, turned.mean[: len(prior.sd)], turned.loadings[: len(prior.sd)].T])
        for_d, for_r = (
            [race for race in sorted(heard) if heard[race] == call] for call in (CALLED_D, CALLED_R)
        )
        columns[1:, for_r] *= -1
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
