"""The model, compiled once for every specification. docs/polls-and-ideology.md gives it in full.

A specification is nothing but data: its races are rows, its terms and priors are columns, and a switch
makes the errors Normal. The model has room to spare, and a parameter that no column uses keeps its prior.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt

from nightwatch.forecast.draws import Draws, Floats
from nightwatch.forecast.sampling import Plan, sample_until_sound
from nightwatch.scoring.poll_error.design import Design, state_codes
from nightwatch.scoring.poll_error.posterior import NORMAL_NU, Posterior

_TUNE = 300
_TARGET_ACCEPT = 0.95
_SWITCHES, _PER_RACE = 2, 4


@dataclass(frozen=True)
class Room:
    """How many parameters of each kind the compiled model has."""

    offices: int
    fixed: int
    pooled: int
    states: int

    @classmethod
    def of(cls, designs: Iterable[Design]) -> "Room":
        """Rounded up, so that similar studies share a model, and Numba's cache of it."""
        needs = [
            (
                len(design.offices),
                len(design.cycles) * len(design.offices) + np.sum(~design.pooled),
                np.sum(design.pooled),
                state_codes(design.races).max() + 1,
            )
            for design in designs
        ]
        steps = np.array([2, 20, 16, 128])
        return cls(*(steps * np.ceil(np.max(needs, axis=0).clip(1) / steps)).astype(int).tolist())


@cache
def compiled_model(room: Room) -> Any:
    width = _PER_RACE + room.fixed + room.pooled
    with pm.Model(check_bounds=False) as model:
        # One flat array, since nutpie compiles the access to each array anew in every process.
        data = pm.Data("data", np.r_[1.0, 0.0, np.zeros(2 * width)])
        weight, added_nu, columns = data[0], data[1], data[_SWITCHES:].reshape((width, -1))
        error, inverse_polls = columns[0], columns[1]
        office, state = columns[2].astype("int64"), columns[3].astype("int64")

        standard = pm.Normal("standard", shape=room.fixed + room.pooled + room.states)
        pooled_sd = pm.HalfNormal("pooled_sd", 1)
        total = pm.HalfNormal("total", 7, shape=room.offices)[office]
        shares = pm.Dirichlet("shares", np.full(3, 2.0))
        nu = pm.Gamma("nu", 2, 0.1) + added_nu

        fixed, pooled = standard[: room.fixed], standard[room.fixed : room.fixed + room.pooled]
        mean = pt.concatenate([fixed, pooled_sd * pooled]) @ columns[_PER_RACE:]
        mean += total * pt.sqrt(shares[0]) * standard[room.fixed + room.pooled :][state]
        variance = total**2 * (shares[1] + shares[2] * inverse_polls)
        # Student's t, written out so that its gamma functions are worked once and not for every race.
        constant = pt.gammaln((nu + 1) / 2) - pt.gammaln(nu / 2) - pt.log(nu) / 2
        misfit = pt.log(variance) + (nu + 1) * pt.log1p((error - mean) ** 2 / (nu * variance))
        pm.Potential("errors", weight * (error.shape[0] * constant - misfit.sum() / 2))
    return nutpie.compile_pymc_model(model)


def fit(design: Design, room: Room, draws: int, seed: int) -> Posterior:
    races, covariates = design.races, design.covariates(design.races)
    in_cycle = races["cycle"].to_numpy()[:, None] == design.cycles
    levels = (in_cycle[:, :, None] * design.level_basis[design.office(races), None]).reshape(len(races), -1)
    scaled = covariates * design.prior_sd
    fixed, fixed_axes = _uncorrelated(np.hstack([levels, scaled[:, ~design.pooled]]), room.fixed)
    pooled, pooled_axes = _uncorrelated(scaled[:, design.pooled], room.pooled)
    error = races["error"] - covariates @ design.prior_mean
    rows = np.column_stack(
        [error, 1 / races["polls"], design.office(races), state_codes(races), fixed, pooled]
    )
    data = np.r_[float(design.observed), 0.0 if design.heavy_tails else NORMAL_NU, rows.T.ravel()]

    def read(trace: Mapping[str, Floats]) -> Posterior:
        flat = {name: values.reshape(-1, *values.shape[2:]) for name, values in trace.items()}
        standard, count = flat["standard"], levels.shape[1]
        turned = standard[:, : room.fixed] @ fixed_axes
        slopes = np.empty((len(standard), len(design.terms)))
        slopes[:, ~design.pooled] = turned[:, count:]
        slopes[:, design.pooled] = flat["pooled_sd"][:, None] * (
            standard[:, room.fixed : room.fixed + room.pooled] @ pooled_axes
        )
        return Posterior(
            design,
            slopes=design.prior_mean + design.prior_sd * slopes,
            levels=turned[:, :count].reshape(len(standard), len(design.cycles), -1) @ design.level_basis.T,
            total=flat["total"][:, : len(design.offices)],
            shares=flat["shares"],
            nu=flat["nu"] + data[1],
        )

    result = sample_until_sound(
        compiled_model(room).with_data(data=data),
        Plan(draws, _TUNE, _TARGET_ACCEPT, seed),
        lambda trace: _to_diagnose(read(trace)),
    )
    return read(result.trace).judged(result.diagnostics)


def _uncorrelated(columns: Floats, room: int) -> tuple[Floats, Floats]:
    """(race, room) columns at right angles, and the (room, column) axes that turn their coefficients back.

    Standard Normal coefficients stay so when turned, and NUTS needs fewer steps for uncorrelated ones.
    """
    axes = np.zeros((room, count := columns.shape[1]))
    axes[:count] = np.linalg.eigh(columns.T @ columns)[1].T
    return columns @ axes.T, axes


def _to_diagnose(posterior: Posterior) -> Draws:
    """Every quantity that is reported, in the form that the sampler checks."""
    means = np.vstack([posterior.slopes.T, posterior.levels.reshape(len(posterior.nu), -1).T])
    scales = [*posterior.total.T, *posterior.shares.T, posterior.nu]
    return Draws(means, np.ones_like(means), {str(at): values for at, values in enumerate(scales)})
