"""The `bayes-plus` forecaster: the terms of `bayes`, and more. docs/backtest.md gives the reasons."""

from dataclasses import replace

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from nightwatch.forecast import bayes
from nightwatch.forecast.bayes import Groups, Tensor, Terms
from nightwatch.forecast.design import Design, count_codes
from nightwatch.forecast.likeness import KINDS
from nightwatch.forecast.plus_design import PlusDesign

SCALES = ["step_sd", "persistence", "likeness_sd", "own_error_sd", "state_error_sd", "ageing"]
DEGREES_OF_FREEDOM = 6
# The usual change between elections in the slopes of lean, incumbency and money, and in log noise.
_USUAL_STEPS = np.array([0.5, 1.5, 0.75, 0.1])


def model_for(design: Design) -> pm.Model:
    return build_model(design) if isinstance(design, PlusDesign) else bayes.build_model(design)


def build_model(design: PlusDesign) -> pm.Model:
    """The model, reporting what `bayes` does. `poll_error` is midway between generic and race polls'."""
    races = len(design.x)
    with pm.Model() as model:
        terms = bayes.build_terms(design)
        added, scale = _race_terms(design)
        past_state = terms.state_sd * pm.Normal("past_state_z", shape=count_codes(design.past_cycle_state))
        pm.StudentT(
            "results",
            nu=DEGREES_OF_FREEDOM,
            mu=terms.past_mean + past_state[design.past_cycle_state] + added[races:],
            sigma=terms.past_sd * scale[races:],
            observed=design.past_margin,
        )
        # Normal noise with this factor on its variance is Student-t, and still fits a frozen draw.
        tails = pm.Gamma("tails", DEGREES_OF_FREEDOM / 2, DEGREES_OF_FREEDOM / 2, shape=races)
        terms = replace(
            terms,
            fundamentals=terms.fundamentals + added[:races],
            noise=terms.noise * scale[:races] / pt.sqrt(tails),
        )
        _observe_polls(design, terms)
    return model


def _race_terms(design: PlusDesign) -> tuple[Tensor, Tensor]:
    """What is added to each race's mean, and the factor on its noise: modelled races, then earlier ones."""
    cycle = np.concatenate([np.full(len(design.x), len(design.cycle_gaps)), design.past_cycle])
    walk = _walk(design)
    x = np.vstack([design.x, design.past_x])
    changed = sum(walk[:, column][cycle] * x[:, column] for column in range(x.shape[1]))

    persistence = pm.Beta("persistence", [2, 3], [6, 7])
    # The part of a miss that carries over is no longer unknown.
    unknown = pt.exp(-0.5 * (design.has_carry @ persistence) ** 2)

    effects = pm.Normal("likeness_z", shape=count_codes(design.effect))
    sds = pm.HalfNormal("likeness_sd", [2, 2, 4])
    alike = sum(
        sds[kind] * design.effect_weight[:, column] * effects[design.effect[:, column]]
        for column, kind in enumerate(KINDS)
    )
    return changed + design.carry @ persistence + unknown * alike, unknown * pt.exp(walk[:, -1])[cycle]


def _walk(design: PlusDesign) -> Tensor:
    """(cycle, 4): the three slopes and the log noise, as changes from the last cycle with results."""
    size, earlier = len(_USUAL_STEPS), len(design.cycle_gaps) - 1
    sds = pm.LogNormal("step_sd", np.log(_USUAL_STEPS), 0.5) * np.sqrt(design.cycle_gaps)[:, None]
    known = pt.zeros((1, size))
    if earlier:
        # Results pin these down, so they are sampled as they are and not as standard steps.
        known = pt.concatenate([pm.Flat("earlier", shape=(earlier, size)), known])
        pm.Potential("steps", pm.logp(pm.Normal.dist(0, sds[:-1]), known[1:] - known[:-1]).sum())
    return pt.concatenate([known, sds[-1:] * pm.Normal("step_z", shape=size)])


def _observe_polls(design: PlusDesign, terms: Terms) -> None:
    own_sd = pm.HalfNormal("own_error_sd", 5, shape=2)
    one_poll_sd = pm.HalfNormal("one_poll_sd", 10, shape=2)
    state_sd = pm.HalfNormal("state_error_sd", 3)
    earlier = Groups(
        design.error,
        (own_sd**2)[design.error_statewide] + (one_poll_sd**2)[design.error_statewide] / design.error_polls,
        design.error_cycle_state,
        count_codes(design.error_cycle_state),
    )
    pm.Potential("earlier_errors", earlier.log_density(state_sd**2))

    # Race polls see the national margin and their shared bias only as a sum, so the sum is sampled.
    slope, sd = design.race_bias
    race_bias = pm.Normal("races_see", terms.national + slope * terms.bias, sd) - terms.national
    state_error = state_sd * pm.Normal("state_error_z", shape=count_codes(design.state))
    of_a_race = (design.poll_race >= 0).astype(float)
    errors = race_bias - terms.bias + state_error[design.state[design.poll_race]]
    if design.flattening.any() and of_a_race.any():
        # Measured from the polled races' mean lean, so that it moves them toward neither party.
        lean = design.x[:, 0] - design.x[np.unique(design.poll_race[design.poll_race >= 0]), 0].mean()
        errors -= pm.Normal("flattening", *design.flattening) * lean[design.poll_race]
    terms = replace(
        terms,
        poll_offset=terms.poll_offset + of_a_race * errors,
        poll_variance=terms.poll_variance
        + pm.HalfNormal("ageing", 1.5) ** 2 * (of_a_race * design.poll_week),
    )
    bayes.observe_polls(design, terms, (own_sd**2)[design.statewide])
    pm.Deterministic("poll_error", -(terms.bias + race_bias) / 2)
