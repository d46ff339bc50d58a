"""The published recipe (Reda, 2026), written from its description, to measure nightwatch against.

Every race-level effect is a parameter, each row recomputes everything, and each refit builds, compiles
and samples the full model with the evidence as constants. Priors, evidence and likelihood are ours, so
both sides solve the same problem.

    python -m benchmarks.recipe EVE.npz     replays the 2026 log, and prints one JSON line a row
"""

import json
import sys
import time
from dataclasses import dataclass

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from arviz_stats.base import array_stats
from scipy.special import ndtr

from benchmarks.common import demo_evidence
from nightwatch import Settings, demo_files, load_frozen
from nightwatch.forecast import bayes
from nightwatch.forecast.design import Design, count_codes
from nightwatch.forecast.draws import Draws
from nightwatch.update.evidence import heard_in
from nightwatch.update.likelihood import Observation, log_likelihood
from nightwatch.update.refit_models import PYTENSOR

SETTINGS = Settings()


def build_model(design, heard):
    """The model as its description gives it, with nothing integrated out."""
    polled = np.unique(design.poll_race[design.poll_race >= 0])
    with pm.Model() as model:
        terms = bayes.build_terms(design)
        past_state = terms.state_sd * pm.Normal("past_state_z", shape=count_codes(design.past_cycle_state))
        pm.Normal(
            "results",
            terms.past_mean + past_state[design.past_cycle_state],
            terms.past_sd,
            observed=design.past_margin,
        )
        pm.Deterministic("poll_error", -terms.bias)
        own_noise = terms.noise[polled] * pm.Normal("own_z", shape=len(polled))
        mu = pm.Deterministic("mu", terms.fundamentals[polled].inc(own_noise))
        sd = pm.Deterministic("sd", terms.noise[polled].set(0.01))
        own_error = design.poll_error_sds[1] * pm.Normal("own_error_z", shape=len(polled))
        measured = pt.concatenate([pt.zeros(1), mu[polled].inc(own_error)])[design.poll_race + 1]
        pm.Normal(
            "polls", measured + terms.poll_offset, pt.sqrt(terms.poll_variance), observed=design.poll_margin
        )
        if heard:
            races = np.searchsorted(np.flatnonzero(design.certain == 0), list(heard))
            seen = Observation(*np.array(list(heard.values())).T)
            pm.Potential(
                "night", log_likelihood(seen, mu[races], sd[races], SETTINGS.soft_edge, PYTENSOR).sum()
            )
    return model


def refit(design, heard, seed=0, draws=1000):
    compiled = nutpie.compile_pymc_model(build_model(design, heard), var_names=bayes.REPORTED)
    trace = nutpie.sample(compiled, draws=draws, chains=4, target_accept=0.9, seed=seed, progress_bar=False)
    return bayes.as_draws(design, {name: trace.posterior[name].values for name in bayes.REPORTED})


def national_ess(draws):
    return float(array_stats.ess(draws.shared["national"].reshape(4, -1).astype(float)))


@dataclass
class Recipe:
    election: object
    draws: Draws
    drawn_under: dict

    def __post_init__(self):
        self.mu, self.sd = self.draws.mu.astype(float), self.draws.sd.astype(float)
        self.uniforms = np.random.default_rng(0).random(self.mu.shape)
        races, bodies = self.election.races, self.election.bodies
        self.seats = np.array(
            [[race.seats * (race.body == body.name) for race in races] for body in bodies], float
        )

    def snapshot(self, evidence):
        log_weights = self._log_likelihood(heard_in(evidence)) - self._log_likelihood(self.drawn_under)
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        chances = ndtr(self.mu / self.sd)
        for race, known in evidence.items():
            if known.winner:
                chances[race] = known.winner == "D"
        seats = self.seats @ (self.uniforms < chances)

        def points(values):
            return np.quantile(values, [0.05, 0.5, 0.95], weights=weights, method="inverted_cdf").tolist()

        return {
            "ess": 1 / (weights @ weights),
            "races": (chances @ weights).tolist(),
            "bodies": {
                body.name: {
                    "p_d": (won + body.d_held >= body.d_needs) @ weights,
                    "d_seats": points(won + body.d_held),
                }
                for body, won in zip(self.election.bodies, seats, strict=True)
            },
            "shared": {name: points(values) for name, values in self.draws.shared.items()},
        }

    def _log_likelihood(self, heard):
        total = np.zeros(self.draws.count)
        for race, seen in heard.items():
            total += log_likelihood(seen, self.mu[race], self.sd[race], SETTINGS.soft_edge)
        return total


def save_draws(path, draws):
    np.savez(path, mu=draws.mu, sd=draws.sd, **draws.shared)


def load_draws(path):
    arrays = dict(np.load(path))
    return Draws(arrays.pop("mu"), arrays.pop("sd"), arrays)


def replay(eve):
    frozen = load_frozen(demo_files()[0])
    recipe = Recipe(frozen.election, eve, {})
    for row, evidence in enumerate(demo_evidence(frozen)):
        started, method = time.perf_counter(), "reweight"
        snapshot = recipe.snapshot(evidence)
        if snapshot["ess"] < SETTINGS.min_ess:
            heard, method = heard_in(evidence), "refit"
            recipe = Recipe(frozen.election, refit(Design(**frozen.inputs), heard, seed=row), heard)
            snapshot = recipe.snapshot(evidence)
        yield snapshot | {"row": row, "method": method, "seconds": time.perf_counter() - started}


if __name__ == "__main__":
    for line in replay(load_draws(sys.argv[1])):
        print(json.dumps(line), flush=True)
