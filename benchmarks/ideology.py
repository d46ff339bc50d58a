"""The whole ideology run from cold, against a plain PyMC model compiled for each specification.

python -m benchmarks.ideology [SPECIFICATIONS]

The plain way is timed on a few specifications (4 unless given; 25 is the whole multiverse) and scaled
to the number of fits in the run. It starts from an empty Numba cache too, and keeps it between fits.
"""

import json
import sys
import time
from functools import partial

import numpy as np

from benchmarks.common import fresh_caches, print_results, run, timed
from nightwatch.scoring.ideology.multiverse import SCORE, main_specification, multiverse
from nightwatch.scoring.poll_error.design import state_codes
from nightwatch.scoring.poll_error.fitting import DRAWS
from nightwatch.scoring.poll_error.study import read_study


def plain_contrast(design):
    """The median contrast, from the model as one would first write it."""
    import nutpie
    import pymc as pm

    races, office, states = design.races, design.office(design.races), state_codes(design.races)
    cycle = np.searchsorted(design.cycles, races["cycle"])
    with pm.Model() as model:
        level = pm.Normal("b", 0, design.cycle_sd, shape=len(design.cycles))[cycle]
        level += pm.ZeroSumNormal("d", 2, shape=(len(design.cycles), len(design.offices)))[cycle, office]
        sd = design.prior_sd * pm.math.where(design.pooled, pm.HalfNormal("s", 1), 1)
        slopes = pm.Deterministic("slopes", design.prior_mean + sd * pm.Normal("z", shape=len(design.terms)))
        total = pm.HalfNormal("S", 7, shape=len(design.offices))[office]
        shares = pm.Dirichlet("pi", np.full(3, 2.0))
        state = total * shares[0] ** 0.5 * pm.Normal("u", shape=int(states.max()) + 1)[states]
        pm.StudentT(
            "y",
            nu=pm.Gamma("nu", 2, 0.1) if design.heavy_tails else 1e5,
            mu=level + design.covariates(races) @ slopes + state,
            sigma=total * (shares[1] + shares[2] / races["polls"].to_numpy()) ** 0.5,
            observed=races["error"].to_numpy(),
        )
    trace = nutpie.sample(
        nutpie.compile_pymc_model(model),
        chains=4,
        draws=DRAWS // 2,
        tune=300,
        target_accept=0.95,
        seed=0,
        progress_bar=False,
    )
    draws = dict(zip((term.name for term in design.terms), trace.posterior["slopes"].values.T, strict=True))
    return float(np.median(draws[SCORE] if SCORE in draws else draws["centre"] - draws["left"]))


def main(count=4):
    with fresh_caches(numba=True):
        cold, printed = run(sys.executable, "-m", "nightwatch", "ideology", "--json")
    answer = json.loads(printed)
    ours = {one["specification"]: one["contrast"][1] for one in answer["multiverse"]}
    # Three of the steps are in the multiverse, and the other party takes one fit more.
    fits = len(ours) + len(answer["steps"]) - 3 + len(answer["relabelled_fits"]) + 1

    started = time.perf_counter()
    study = read_study(None, None)
    specifications = [one for one in multiverse(study, main_specification(study, "D")) if not one.too_few]
    reading, rows, seconds = time.perf_counter() - started, [], []
    with fresh_caches(numba=True):
        for at in np.unique(np.linspace(0, len(specifications) - 1, max(int(count), 2)).astype(int)):
            one = specifications[at]
            taken, contrast = timed(partial(plain_contrast, one.design))
            seconds.append(taken)
            rows.append([one.name, f"{taken:.1f}", f"{contrast:+.2f}", f"{ours[one.name]:+.2f}"])
    plain = reading + seconds[0] + (fits - 1) * np.mean(seconds[1:])
    print_results(["specification", "plain model, s", "its contrast", "ours"], rows)
    print_results(
        ["fits", "whole run from cold, s (aim: 90)", "a compile each, scaled, s", "ratio (target: 5)"],
        [[fits, f"{cold:.0f}", f"{plain:.0f}", f"{plain / cold:.1f}"]],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
