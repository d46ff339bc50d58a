"""Sampling the Bayesian forecasters."""

from dataclasses import asdict
from functools import partial

import numpy as np

from nightwatch.errors import NightwatchError
from nightwatch.forecast.design import build_design
from nightwatch.forecast.forecaster import CHAINS, Fitted, Request
from nightwatch.forecast.plus_design import build_plus_design
from nightwatch.forecast.polls import eve_polls


def fit_bayes(request: Request) -> Fitted:
    """A fit that does not converge is refused."""
    polls, progress = eve_polls(request.tables, request.cycle), request.progress
    if plus := request.model == "bayes-plus":
        polls = polls.cleaned()
    design = (build_plus_design if plus else build_design)(request.tables, request.cycle, polls)
    if progress:
        progress(
            f"Compiling the model for {len(design.x)} races and {len(design.poll_race)} polls, then sampling."
        )
    # Imported here so that bad input is reported before seconds are spent on them.
    import nutpie

    from nightwatch.forecast import bayes, bayes_plus
    from nightwatch.forecast.sampling import Plan, mixing, sample_until_sound

    names = bayes.SCALES + bayes_plus.SCALES * plus
    compiled = nutpie.compile_pymc_model(bayes_plus.model_for(design), var_names=bayes.REPORTED + names)
    plan = Plan(
        request.draws, bayes.TUNE, bayes.TARGET_ACCEPT, request.seed, progress_bar=progress is not None
    )
    fit = sample_until_sound(compiled, plan, partial(bayes.as_draws, design))
    if not fit.diagnostics.sound:
        raise NightwatchError(
            f"the fit did not converge in three tries ({fit.diagnostics}), so nothing was frozen; "
            "ask for more draws, or check the tables for wild values"
        )
    scales = {name: np.atleast_3d(fit.trace[name]).transpose(2, 0, 1) for name in names}
    provenance = {
        "poll_notes": [asdict(note) for note in polls.notes],
        "sampler": {"chains": CHAINS}
        | {name: getattr(fit.plan, name) for name in ("draws", "tune", "target_accept")},
        "diagnostics": asdict(fit.diagnostics),
        "scales": {
            name: dict(zip(("r_hat", "bulk_ess"), mixing(values), strict=True))
            for name, values in scales.items()
        },
    }
    return Fitted(fit.draws, asdict(design), provenance)
