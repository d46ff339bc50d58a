"""`blend`: a weighted poll average mixed with fundamentals, with no sampler."""

from dataclasses import asdict, replace

import numpy as np

from nightwatch.forecast.blend.explanation import race
from nightwatch.forecast.blend.model import Blend, build_blend, mix, overconfidence
from nightwatch.forecast.forecaster import Fitted, Request
from nightwatch.forecast.options import BlendOptions
from nightwatch.forecast.polls import Column
from nightwatch.forecast.slate import Slate, eve_slate

__all__ = ["fit_blend", "fundamentals_only", "polls_only", "race"]


def fit_blend(request: Request) -> Fitted:
    slate, blend = _build(request)
    options = _options(request)
    blend = replace(blend, notes=(*blend.notes, *overconfidence(slate, blend.races, options)))
    return _simulate(request, slate, blend, *mix(blend.races, options))


def polls_only(request: Request) -> Fitted:
    """A reference: a polled race is its average, with the error that earlier averages had.

    A race that nobody polled can only fall back on its fundamentals.
    """
    slate, blend = _build(request)
    races = blend.races
    sd = slate.own_poll_error().where(races["average"].notna(), races["past_error"])
    return _simulate(request, slate, blend, races["average"].fillna(races["fundamentals"]), sd)


def fundamentals_only(request: Request) -> Fitted:
    """A reference: lean and the generic ballot, with their past error, and no poll of any race."""
    slate, blend = _build(request)
    return _simulate(request, slate, blend, blend.races["fundamentals"], blend.races["past_error"])


def _options(request: Request) -> BlendOptions:
    return request.options if isinstance(request.options, BlendOptions) else BlendOptions()


def _build(request: Request) -> tuple[Slate, Blend]:
    slate = eve_slate(request.tables, request.cycle)
    return slate, build_blend(slate, _options(request))


def _simulate(request: Request, slate: Slate, blend: Blend, estimate: Column, sd: Column) -> Fitted:
    rng = np.random.default_rng(request.seed)
    systematic = rng.normal(0, _options(request).systematic_sd, request.total_draws)
    national = {} if blend.generic is None else {"national": blend.generic + systematic}
    draws = slate.draws(estimate.to_numpy()[:, None] + systematic, sd, national | {"poll_error": systematic})
    return Fitted(
        draws, provenance={"notes": blend.notes, "poll_notes": list(map(asdict, slate.polls.notes))}
    )
