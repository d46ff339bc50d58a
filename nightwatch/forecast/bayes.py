"""The `bayes` forecaster, after Reda (2026). docs/method.md gives the model in full.

Effects that touch one group of observations only (a polled race's own noise and polling error, a
past cycle's state effects) are Normal, and are integrated out. The posterior of the rest is unchanged.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from nightwatch.forecast.design import GENERIC_WEEKS, Design, Indices, count_codes
from nightwatch.forecast.draws import Draws, Floats

type Tensor = Any

TUNE = 500
TARGET_ACCEPT = 0.9
REPORTED = ["mu", "sd", "national", "poll_error"]
SCALES = ["noise", "state_sd", "shift_sd", "drift_sd", "pollster_sd", "extra_noise"]


@dataclass(frozen=True)
class Terms:
    """The model's parts short of any race's own noise.

    fundamentals, noise: per modelled race. past_*: per earlier result, without its state effect.
    poll_*: per poll, without the race's margin and own polling error.
    """

    national: Tensor
    bias: Tensor
    fundamentals: Tensor
    noise: Tensor
    state_sd: Tensor
    past_mean: Tensor
    past_sd: Tensor
    poll_offset: Tensor
    poll_variance: Tensor


def build_terms(design: Design) -> Terms:
    """Add the priors to the model in context."""
    offices = max(count_codes(design.office), count_codes(design.past_office))
    national, bias = _national_and_bias(design)
    level = pm.Normal("level", 0, 3, shape=offices)
    slope = pm.Normal("slope", [5, 3, 2], [3, 3, 2], shape=(offices, 3))
    noise = pm.HalfNormal("noise", 10, shape=offices)
    state_sd = pm.HalfNormal("state_sd", 4)
    state = state_sd * pm.Normal("state_z", shape=count_codes(design.state))
    # The last row is the cycle to forecast.
    shift = pm.HalfNormal("shift_sd", 2) * pm.Normal(
        "shift_z", shape=(count_codes(design.past_cycle) + 1, offices)
    )
    coefficients = pt.concatenate([level[:, None], slope], axis=1).ravel()

    steps = pm.HalfNormal("drift_sd", 1) * pm.Normal("drift_z", shape=GENERIC_WEEKS - 1)
    drift = pt.concatenate([pt.zeros(1), steps.cumsum()])
    pollsters = max(count_codes(design.poll_pollster), 2)
    pollster = pm.HalfNormal("pollster_sd", 2) * pm.ZeroSumNormal("pollster_z", shape=pollsters)
    sponsor = pm.Normal("sponsor", 2, 2)
    extra_noise = pm.HalfNormal("extra_noise", [2, 3])
    generic = design.poll_race < 0
    return Terms(
        national=national,
        bias=bias,
        fundamentals=national
        + _by_office(design.x, design.office, offices) @ coefficients
        + shift[-1][design.office]
        + state[design.state],
        noise=noise[design.office],
        state_sd=state_sd,
        past_mean=_by_office(design.past_x, design.past_office, offices) @ coefficients
        + shift.ravel()[design.past_cycle * offices + design.past_office],
        past_sd=noise[design.past_office],
        poll_offset=national * generic
        + bias
        + drift[design.poll_week]
        + pollster[design.poll_pollster]
        + sponsor * design.poll_sponsor,
        poll_variance=design.poll_variance + (extra_noise**2)[(~generic).astype(np.int64)],
    )


def build_model(design: Design) -> pm.Model:
    """The model, reporting `mu` and `sd` per modelled race, `national` and `poll_error`."""
    with pm.Model() as model:
        terms = build_terms(design)
        past = Groups(
            design.past_margin - terms.past_mean,
            terms.past_sd**2,
            design.past_cycle_state,
            count_codes(design.past_cycle_state),
        )
        pm.Potential("results", past.log_density(terms.state_sd**2))
        observe_polls(design, terms, design.poll_error_sds[1] ** 2)
        pm.Deterministic("poll_error", -terms.bias)
    return model


def observe_polls(design: Design, terms: Terms, own_error_variance: Tensor) -> None:
    """Add the polls' likelihood, and each race's `mu` and `sd` given its polls, to the model in context."""
    # Group 0 holds the generic ballot, which has no effect of its own.
    group, zero = design.poll_race + 1, pt.zeros(1)
    polls = Groups(
        design.poll_margin - terms.poll_offset - pt.concatenate([zero, terms.fundamentals])[group],
        terms.poll_variance,
        group,
        len(design.x) + 1,
    )
    own_variance = terms.noise**2 + own_error_variance
    pm.Potential("polls", polls.log_density(pt.concatenate([zero, own_variance])))

    # What a race's polls say of its own noise: a conjugate Normal update, nil if it has none.
    gain = terms.noise**2 / (1 + own_variance * polls.precision[1:])
    pm.Deterministic("mu", terms.fundamentals + gain * polls.pull[1:])
    pm.Deterministic("sd", terms.noise * pt.sqrt(1 - gain * polls.precision[1:]))


def as_draws(design: Design, posterior: Mapping[str, Floats]) -> Draws:
    """Draws for every race, from arrays of (chain, draw, ...) that cover the modelled ones."""
    flat = {
        name: posterior[name].reshape(-1, *posterior[name].shape[2:]).astype(np.float32) for name in REPORTED
    }
    mu = np.repeat(design.certain.astype(np.float32)[:, None], len(flat["mu"]), axis=1)
    sd = np.ones_like(mu)
    mu[design.certain == 0], sd[design.certain == 0] = flat.pop("mu").T, flat.pop("sd").T
    return Draws(mu, sd, flat)


class Groups:
    """Normal residuals in groups, each group sharing one Normal effect that is integrated out."""

    def __init__(self, residual: Tensor, variance: Tensor, group: Indices, groups: int) -> None:
        self.precision = pt.zeros(groups)[group].inc(1 / variance)
        self.pull = pt.zeros(groups)[group].inc(residual / variance)
        self._without_effects = (residual**2 / variance + pt.log(variance)).sum()

    def log_density(self, effect_variance: Tensor) -> Tensor:
        widening = 1 + effect_variance * self.precision
        explained = effect_variance * self.pull**2 / widening
        return -0.5 * (self._without_effects + (pt.log(widening) - explained).sum())


def _by_office(x: Floats, office: Indices, offices: int) -> Floats:
    """(race, offices * 4): a constant and the covariates, in the columns of the race's office."""
    with_constant = np.column_stack([np.ones(len(x)), x])
    return (np.eye(offices)[office][:, :, None] * with_constant[:, None, :]).reshape(len(x), -1)


def _national_and_bias(design: Design) -> tuple[Tensor, Tensor]:
    """Polls see only the sum of the two, a thin ridge; sample along it and across it instead."""
    (mean, national_sd), bias_sd = design.national_prior, design.poll_error_sds[0]
    length = np.hypot(national_sd, bias_sd)
    seen, unseen = pm.Normal("seen"), pm.Normal("unseen")
    national = mean + national_sd * (national_sd * seen - bias_sd * unseen) / length
    bias = bias_sd * (bias_sd * seen + national_sd * unseen) / length
    return pm.Deterministic("national", national), bias
