"""The whole study of poll error, from the tables to the answer."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.scoring.poll_error import checks
from nightwatch.scoring.poll_error.checks import Comparison, PosteriorCheck, PriorCheck
from nightwatch.scoring.poll_error.covariates import all_terms
from nightwatch.scoring.poll_error.design import Design
from nightwatch.scoring.poll_error.fitting import DRAWS, Progress, check_sampling, fit_all
from nightwatch.scoring.poll_error.misses import RaceError, StateError, race_errors, state_errors
from nightwatch.scoring.poll_error.posterior import Estimates, Posterior, Triple, triple
from nightwatch.scoring.poll_error.study import MIN_RACES, Basis, Study, read_study

_MAIN, _NORMAL, _PRIOR = "the main fit", "Normal errors", "the priors alone"
_BEFORE, _ADDED = "earlier cycles", "with the new cycle"


@dataclass(frozen=True)
class NewCycle:
    """The latest cycle as the earlier ones predict it, and the fit before and after it is added.

    races: how many were polled. results: how many have a margin, of which some may be `provisional`.
    predicted_mean: of every polled race's error. mean_error, coverage: of those with a result.
    """

    cycle: int
    races: int
    results: int
    provisional: int
    predicted_mean: Triple
    mean_error: Comparison | None
    coverage: dict[str, float] | None
    before: Estimates
    added: Estimates | None
    race_errors: list[RaceError]
    state_errors: list[StateError]


@dataclass(frozen=True)
class PollError(Estimates):
    """The main fit, of certified results and any that were given as `results`. Errors favour D if positive.

    terms: each coefficient in words. rough: the fits that fell short of the sampler's standard.
    """

    terms: dict[str, str]
    basis: Basis
    cycle_sd: float
    prior_checks: list[PriorCheck]
    posterior_checks: list[PosteriorCheck]
    race_errors: list[RaceError]
    state_errors: list[StateError]
    new_cycle: NewCycle | None
    diagnostics: Diagnostics | None
    rough: tuple[str, ...]


def poll_error(
    data: Path | str | None = None,
    results: Path | str | None = None,
    *,
    post_hoc: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
    progress: Progress | None = None,
) -> PollError:
    """Fit the poll-error model, check it, and set the latest cycle against its prediction.

    data: a directory of tables, in place of the built-in ones. results: a file for the new cycle.
    post_hoc: take labels dated on or after election day, and mark the answer. draws: in each of four chains.
    """
    check_sampling(draws, seed)
    study = read_study(data, results, post_hoc=post_hoc)
    main = Design(study.counted, all_terms(study.nominees), study.offices, study.cycle_sd)
    designs = {_MAIN: main, _NORMAL: replace(main, heavy_tails=False), _PRIOR: replace(main, observed=False)}
    around = _around_new_cycle(study)
    designs |= {
        name: replace(main, races=races) for name, races in around.items() if not races.equals(main.races)
    }
    fits = fit_all(designs, draws, seed, progress)
    fit, rng = fits[_MAIN], np.random.default_rng(seed)
    simulated = fit.simulate(main.races, rng)
    return PollError(
        **vars(fit.estimates()),
        terms={term.name: term.words for term in main.offered},
        basis=study.basis,
        cycle_sd=study.cycle_sd,
        prior_checks=checks.prior_checks(study, fits[_PRIOR], rng),
        posterior_checks=[checks.posterior_check(fits[name], rng) for name in (_MAIN, _NORMAL)],
        race_errors=race_errors(main.races, simulated),
        state_errors=state_errors(main.races, simulated),
        new_cycle=_new_cycle(study, fits.get(_BEFORE, fit), fits.get(_ADDED, fit), rng) if around else None,
        diagnostics=fit.diagnostics,
        rough=tuple(name for name, posterior in fits.items() if posterior.rough),
    )


def _around_new_cycle(study: Study) -> dict[str, pd.DataFrame]:
    """The races to fit without the latest cycle and with it, if there are enough before it."""
    races = study.races
    new = races["cycle"] == races["cycle"].max()
    before = races["counted"] & ~new
    if before.sum() < MIN_RACES:
        return {}
    return {_BEFORE: races[before], _ADDED: races[before | (new & races["error"].notna())]}


def _new_cycle(study: Study, before: Posterior, added: Posterior, rng: np.random.Generator) -> NewCycle:
    races = study.races[study.races["cycle"] == study.races["cycle"].max()]
    simulated, known = before.simulate(races, rng), races["error"].notna().to_numpy()
    errors, of_known = races["error"].to_numpy(float)[known], simulated[:, known]
    return NewCycle(
        cycle=int(races["cycle"].max()),
        races=len(races),
        results=len(errors),
        provisional=int(races["provisional"].sum()),
        predicted_mean=triple(simulated.mean(axis=1)),
        mean_error=Comparison.of(errors.mean(), of_known.mean(axis=1)) if len(errors) else None,
        coverage=checks.coverage(errors, of_known) if len(errors) else None,
        before=before.estimates(),
        added=added.estimates() if len(errors) else None,
        race_errors=race_errors(races, simulated),
        state_errors=state_errors(races, simulated),
    )
