"""Fitting `baseline`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nightwatch.election.tables import GENERIC_BALLOT, Tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.baseline import boosting, scenarios
from nightwatch.forecast.baseline.districts import read_leans
from nightwatch.forecast.baseline.estimates import incumbent_surplus, poll_averages
from nightwatch.forecast.baseline.pollsters import Ratings, rate
from nightwatch.forecast.forecaster import Fitted, Request
from nightwatch.forecast.options import BaselineOptions
from nightwatch.forecast.polls import SIGN, Column
from nightwatch.forecast.slate import Slate, eve_slate, usable_polls

# Assumptions: the sd of the share of the undecided who break one way, nationwide and in one race.
_SHARED_BREAK_SD, _OWN_BREAK_SD = 0.05, 0.1


def fit_baseline(request: Request) -> Fitted:
    options = request.options if isinstance(request.options, BaselineOptions) else BaselineOptions()
    tables, cycle = request.tables, request.cycle
    keys = tables.races.loc[tables.races["cycle"] == cycle, "race"]
    leans = read_leans(Path(options.leans), keys, cycle) if options.leans else None
    slate, ratings = eve_slate(tables, cycle, leans), rate(tables, cycle, options.raw_polls)
    averages = poll_averages(slate.polls.rows, ratings)
    if GENERIC_BALLOT not in averages.index:
        raise NightwatchError(
            f"polls.csv has no generic-ballot poll of voters (race US) before the {cycle} election"
        )
    generic, undecided = (float(averages[name][GENERIC_BALLOT]) for name in ("margin", "undecided"))
    surplus = incumbent_surplus(slate.modelled, slate.past, cycle)
    races, past = scenarios.inputs(slate.modelled, surplus, averages), _hindcast(tables, slate, options)

    rng = np.random.default_rng(request.seed)
    miss = rng.normal(0, _generic_error(slate), request.total_draws)
    breaks = rng.normal(options.undecided_break, _SHARED_BREAK_SD, request.total_draws).clip(0, 1)
    their_margin = _undecided_margin(breaks, slate.president)
    national = scenarios.once_decided(generic, undecided, their_margin) + miss
    mu = scenarios.means(races, national, miss, their_margin)

    provenance: dict[str, Any] = {
        "generic_ballot": generic,
        "poll_notes": list(map(asdict, slate.polls.notes)),
    }
    if options.boost:
        boosted = boosting.train(past)
        mu, house = boosted.means(races, mu), (past["office"] == "house").to_numpy()
        actual = past["margin"].to_numpy()[house]
        provenance["r_squared"] = {
            stage: asdict(boosting.Fit.of(predicted[house], actual))
            for stage, predicted in {
                "boosted": boosted.held_out,
                "plain": past["estimate"].to_numpy(),
            }.items()
        }
    provenance["notes"] = [*ratings.notes, *_notes(slate, ratings, surplus, leans)]
    shared = {"national": national, "poll_error": national - generic}
    return Fitted(slate.draws(mu, _own_sd(slate, races, past), shared), provenance=provenance)


def _undecided_margin(against_president: Any, president: float) -> Any:
    return -president * 100 * (2 * against_president - 1)


def _hindcast(tables: Tables, slate: Slate, options: BaselineOptions) -> pd.DataFrame:
    """Earlier races, with the `estimate` that each would have had given the true national margin."""
    cycles = []
    for cycle in sorted(set(slate.past["cycle"])):
        races = slate.past[slate.past["cycle"] == cycle].set_index("race")
        averages = poll_averages(usable_polls(tables, cycle, races).rows, Ratings(cycle, 0, [], 1.0, []))
        races = scenarios.inputs(races, incumbent_surplus(races, slate.past, cycle), averages)
        national = races["national_margin"].to_numpy()[:1]
        their_margin = _undecided_margin(options.undecided_break, SIGN[tables.cycle(cycle)["president"]])
        generic = scenarios.once_decided(averages["margin"], averages["undecided"], their_margin)
        miss = national - generic.get(GENERIC_BALLOT, national)
        cycles.append(races.assign(estimate=scenarios.means(races, national, miss, their_margin)[:, 0]))
    return pd.concat(cycles, ignore_index=True)


def _generic_error(slate: Slate) -> float:
    errors = slate.poll_errors.loc[slate.poll_errors["office"] == "generic", "error"]
    if errors.empty:
        raise NightwatchError(f"poll_errors.csv needs generic-ballot errors from before {slate.cycle}")
    return float((errors**2).mean() ** 0.5)


def _own_sd(slate: Slate, races: pd.DataFrame, past: pd.DataFrame) -> Column:
    """By race: the past errors of baselines and of polls, and the doubt about its own undecided."""
    baseline = slate.typical_error(past["surplus"] - past["incumbent_surplus"], past["office"])
    polls = slate.own_poll_error() ** 2 + (200 * _OWN_BREAK_SD * races["undecided"]) ** 2
    return (races["poll_share"] ** 2 * polls + ((1 - races["poll_share"]) * baseline) ** 2) ** 0.5


def _notes(slate: Slate, ratings: Ratings, surplus: Column, leans: Column | None) -> Iterator[str]:
    polls, races = slate.polls.rows, slate.modelled
    single = polls.loc[polls["kind"] == "poll", "pollster"]
    if ratings.pollsters and (unrated := ratings.of(single).isna().sum()):
        yield f"{unrated:,} of {len(single):,} polls are by unrated pollsters, who get the worst rating."
    if (polls["kind"] == "average").any():
        yield "Aggregators' averages are used as they are, with no rating or likely-voter shift."
    incumbents = (races["incumbent"] != "").sum()
    if lacking := incumbents - surplus.count():
        yield (
            f"The incumbent's record dropped out for {lacking} of {incumbents} incumbents: it needs their "
            f"party's contested House win in {slate.cycle - 2}, on the same lines."
        )
    if leans is not None:
        yield f"The leans file covers {races.index.isin(leans.index).sum()} of {len(races)} modelled races."
