"""Running nutpie until ArviZ finds the fit sound."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import nutpie
import pyarrow
from arviz_stats.base import array_stats
from numpy.typing import NDArray

from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.forecast.draws import Draws, Floats
from nightwatch.forecast.forecaster import CHAINS

_RETRY_ACCEPTANCE = (0.95, 0.99)
_SUSPECTS_PER_SIGN = 3


@dataclass(frozen=True)
class Plan:
    """How to sample. With `screen`, ArviZ sees only the races that cheap statistics rank worst."""

    draws: int
    tune: int
    target_accept: float
    seed: int
    screen: bool = False
    progress_bar: bool = False


@dataclass(frozen=True)
class Fit:
    """`trace` holds each stored variable as (chain, draw, ...)."""

    draws: Draws
    diagnostics: Diagnostics
    trace: Mapping[str, Floats]
    plan: Plan


def sample_until_sound(compiled: Any, plan: Plan, as_draws: Callable[[Mapping[str, Floats]], Draws]) -> Fit:
    """Sample, then retry with more care and more draws. The last fit is returned even if unsound."""
    fit = _sample(compiled, plan, as_draws)
    for acceptance in _RETRY_ACCEPTANCE:
        if fit.diagnostics.sound:
            break
        plan = replace(
            plan, draws=2 * plan.draws, tune=2 * plan.tune, target_accept=acceptance, seed=plan.seed + 1
        )
        fit = _sample(compiled, plan, as_draws)
    return fit


def diagnose(draws: Draws, divergent_share: float, *, screen: bool = False) -> Diagnostics:
    races = draws.mu[np.ptp(draws.mu, axis=1) > 0].reshape(-1, CHAINS, draws.count // CHAINS)
    shared = np.reshape(list(draws.shared.values()), (-1, *races.shape[1:]))
    r_hat, bulk_ess = mixing(np.concatenate([shared, races[_suspects(races)] if screen else races]))
    return Diagnostics(r_hat, bulk_ess, divergent_share)


def mixing(values: Floats) -> tuple[float, float]:
    """The worst R-hat and bulk ESS in (quantity, chain, draw); NaN if a chain is stuck or too short."""
    values = values.astype(np.float64)
    return float(np.max(array_stats.rhat(values))), float(np.min(array_stats.ess(values)))


def _sample(compiled: Any, plan: Plan, as_draws: Callable[[Mapping[str, Floats]], Draws]) -> Fit:
    # A blocking call would swallow Ctrl-C and hand back half a trace.
    result = nutpie.sample(
        compiled,
        chains=CHAINS,
        draws=plan.draws,
        tune=plan.tune,
        target_accept=plan.target_accept,
        seed=plan.seed,
        progress_bar=plan.progress_bar,
        # Building a DataTree would add a sixth to a fast refit.
        return_raw_trace=True,
        blocking=False,
    ).wait()
    variables, statistics = result.get_arrow_trace()
    trace = {
        name: _after_tuning(variables, name, plan).reshape(CHAINS, plan.draws, *shape)
        for name, shape in compiled.shapes.items()
    }
    draws = as_draws(trace)
    divergent_share = float(_after_tuning(statistics, "diverging", plan).mean())
    return Fit(draws, diagnose(draws, divergent_share, screen=plan.screen), trace, plan)


def _after_tuning(chains: Sequence[Any], name: str, plan: Plan) -> Floats:
    """One column of nutpie's Arrow batches, as (chain, flattened values)."""
    columns = (pyarrow.array(chain.column(name)).slice(plan.tune) for chain in chains)
    return np.stack(
        [(column.flatten() if column.type.num_fields else column).to_numpy(False) for column in columns]
    )


def _suspects(values: Floats) -> NDArray[np.intp]:
    """The rows of (race, chain, draw) whose half-chains differ most in mean or spread, or move slowest.

    ArviZ takes 3 ms a race, several times a whole fast refit. Ranks matter little for margins this
    close to Normal, so these moments find the races that it would judge worst.
    """
    half = values.shape[2] // 2
    halves = values[:, :, : 2 * half].reshape(len(values), 2 * CHAINS, half)
    centred = halves - halves.mean(axis=(1, 2), keepdims=True)
    variance = np.einsum("rcd,rcd->r", centred, centred)
    signs = (
        centred.mean(axis=2).var(axis=1),
        np.abs(centred).mean(axis=2).var(axis=1),
        np.einsum("rcd,rcd->r", centred[:, :, 1:], centred[:, :, :-1]),
    )
    return np.unique([np.argsort(sign / variance)[-_SUSPECTS_PER_SIGN:] for sign in signs])
