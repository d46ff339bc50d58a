"""Sampling the Bayesian forecaster."""

from dataclasses import asdict
from functools import partial

import numpy as np

from nightwatch.errors import NightwatchError
from nightwatch.forecast.design import build_design
from nightwatch.forecast.forecaster import CHAINS, Fitted, Request


def fit_bayes(request: Request) -> Fitted:
    """A fit that does not converge is refused."""
    design, progress = build_design(request.tables, request.cycle), request.progress
    if progress:
        progress(
            f"Compiling the model for {len(design.x)} races and {len(design.poll_race)} polls, then sampling."
        )
    # Imported here so that bad input is reported before seconds are spent on them.
    import nutpie

    from nightwatch.forecast import bayes
    from nightwatch.forecast.sampling import Plan, mixing, sample_until_sound

    compiled = nutpie.compile_pymc_model(bayes.build_model(design), var_names=bayes.REPORTED + bayes.SCALES)
    plan = Plan(
        request.draws, bayes.TUNE, bayes.TARGET_ACCEPT, request.seed, progress_bar=progress is not None
    )
    fit = sample_until_sound(compiled, plan, partial(bayes.as_draws, design))
    if not fit.diagnostics.sound:
        raise NightwatchError(
            f"the fit did not converge in three tries ({fit.diagnostics}), so nothing was frozen; "
            "ask for more draws, or check the tables for wild values"
        )
    scales = {name: np.atleast_3d(fit.trace[name]).transpose(2, 0, 1) for name in bayes.SCALES}
    provenance = {
        "sampler": {"chains": CHAINS}
        | {name: getattr(fit.plan, name) for name in ("draws", "tune", "target_accept")},
        "diagnostics": asdict(fit.diagnostics),
        "scales": {
            name: dict(zip(("r_hat", "bulk_ess"), mixing(values), strict=True))
            for name, values in scales.items()
        },
    }
    return Fitted(fit.draws, asdict(design), provenance)
