"""The whole ideology test, from the tables to the answer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nightwatch.election import cells
from nightwatch.election.races import Side
from nightwatch.errors import NightwatchError
from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.scoring.ideology.buckets import (
    Balance,
    Buckets,
    Nominee,
    PlainComparison,
    balance,
    compare,
    nominees_in,
)
from nightwatch.scoring.ideology.contrast import Contrast, contrast_of
from nightwatch.scoring.ideology.drift import Drift, drift
from nightwatch.scoring.ideology.multiverse import Specification, main_specification, multiverse, steps
from nightwatch.scoring.ideology.relabelling import (
    NoEffect,
    Relabelled,
    relabelled_specifications,
    relabelling,
)
from nightwatch.scoring.poll_error.covariates import camp_terms, with_camps
from nightwatch.scoring.poll_error.fitting import DRAWS, Progress, check_sampling, fit_all
from nightwatch.scoring.poll_error.posterior import Triple
from nightwatch.scoring.poll_error.study import Basis, Study, read_study

_OTHER_SIDE = "the other party"


@dataclass(frozen=True)
class OtherSide(PlainComparison):
    """The main test for the other party's nominees."""

    contrast: Triple | None


@dataclass(frozen=True)
class CycleComparison(PlainComparison):
    """The latest cycle alone. provisional: how many of its results are."""

    cycle: int
    provisional: int


@dataclass(frozen=True)
class Ideology(PlainComparison):
    """Positive contrasts mean that centre nominees beat their polls by more than the wing's did.

    not_fitted: why, by specification. relabelled_fits: by how many were relabelled.
    terms: each covariate in words. rough: the fits that fell short of the sampler's standard.
    """

    contrast: Triple | None
    basis: Basis
    steps: list[Contrast]
    multiverse: list[Contrast]
    not_fitted: dict[str, str]
    coefficients: dict[str, Triple]
    terms: dict[str, str]
    balance: list[Balance]
    relabelling: list[Relabelled]
    relabelled_fits: dict[int, Contrast]
    no_effect: NoEffect | None
    drift: list[Drift]
    other_side: OtherSide
    new_cycle: CycleComparison | None
    nominees: list[Nominee]
    diagnostics: Diagnostics | None
    rough: tuple[str, ...]


def ideology(
    data: Path | str | None = None,
    results: Path | str | None = None,
    *,
    side: str = "D",
    post_hoc: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Ideology:
    """Test whether nominees on centre lists beat their polls by more than those on their party's wing.

    data: a directory of tables, or of lists alone. results: a file for the new cycle, which joins the test.
    side: whose nominees. post_hoc: take labels dated on or after election day, and mark the answer.
    draws: in each of four chains of the main fit.
    """
    check_sampling(draws, seed)
    party, study = cells.side(side), read_study(data, results, post_hoc=post_hoc)
    main, other = (main_specification(study, one) for one in (party, "R" if party == "D" else "D"))
    _check_buckets(study, main.buckets)
    rng = np.random.default_rng(seed)
    universes, stages = list(multiverse(study, main)), steps(study, main)
    picks = {} if main.too_few else relabelled_specifications(main, rng)
    wanted = {one.name: one for one in (*universes, *stages.values(), *picks.values())} | {_OTHER_SIDE: other}
    designs = {name: one.design for name, one in wanted.items() if not one.too_few}
    fits = fit_all(designs, draws, seed, progress) if designs else {}

    def fitted(one: Specification, name: str = "") -> Contrast:
        return contrast_of(one, fits[one.name], name)

    fit = fits.get(main.name)
    curve, no_effect = relabelling(main.buckets, fit, rng) if fit else ([], None)
    return Ideology(
        **vars(compare(main.buckets, rng)),
        contrast=fitted(main).contrast if fit else None,
        basis=study.basis,
        steps=[fitted(one, name) for name, one in stages.items() if fit],
        multiverse=[fitted(one) for one in universes if not one.too_few],
        not_fitted={one.name: one.too_few for one in universes if one.too_few},
        coefficients=fit.estimates().coefficients if fit else {},
        terms={term.name: term.words for term in main.design.offered},
        balance=balance(
            main.buckets, [term for term in main.design.offered if term not in camp_terms(party)]
        ),
        relabelling=curve,
        relabelled_fits={count: fitted(one) for count, one in picks.items()},
        no_effect=no_effect,
        drift=drift(study, party),
        other_side=OtherSide(
            **vars(compare(other.buckets, rng)),
            contrast=None if other.too_few else contrast_of(other, fits[_OTHER_SIDE]).contrast,
        ),
        new_cycle=_new_cycle(study, party, rng),
        nominees=nominees_in(main.buckets, study.nominees),
        diagnostics=fit.diagnostics if fit else None,
        rough=tuple(name for name, posterior in fits.items() if posterior.rough),
    )


def _check_buckets(study: Study, buckets: Buckets) -> None:
    lists, side = study.nominees.lists, buckets.side
    lists = lists[(lists["side"] == side) & lists["cycle"].isin(study.basis.races_by_cycle)]
    cycles = ", ".join(map(str, study.basis.races_by_cycle))
    for camp in buckets.names[:2]:
        if buckets.counts[camp]:
            continue
        keys = ", ".join(dict.fromkeys(lists.loc[lists["camp"] == camp, "list"]))
        if not keys:
            cause = f"lists.csv has no {camp} list for side {side} in {cycles}"
        elif buckets.counts["both"]:
            cause = f"every nominee on a {camp} list ({keys}) is on a list of the other camp too"
        else:
            cause = (
                f"labels.csv puts no {side} nominee of a polled race with a result on a {camp} list ({keys})"
            )
        raise NightwatchError(f"the {camp} bucket is empty: {cause}")


def _new_cycle(study: Study, side: Side, rng: np.random.Generator) -> CycleComparison | None:
    known, cycle = study.races.dropna(subset="error"), int(study.races["cycle"].max())
    races = known[known["cycle"] == cycle]
    if len(races) in (0, len(known)):
        return None
    alone = compare(Buckets(with_camps(races, study.nominees, side), side), rng)
    return CycleComparison(**vars(alone), cycle=cycle, provisional=int(races["provisional"].sum()))
