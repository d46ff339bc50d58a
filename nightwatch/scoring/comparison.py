"""Several forecasts of the same races, and how far their differences could be luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nightwatch.errors import NightwatchError
from nightwatch.scoring import rules
from nightwatch.scoring.races import RaceScore, Scores, decided, summarise
from nightwatch.update.snapshot import LEVELS

RESAMPLES = 10_000


@dataclass(frozen=True)
class Difference:
    """A mean score less the first forecast's, so that negative is better.

    low, high: its 90% bootstrap interval. better: the share of resamples in which it is negative.
    """

    low: float
    estimate: float
    high: float
    better: float


@dataclass(frozen=True)
class Standing:
    """A difference is None for the first forecast, and where either has no such score."""

    forecast: str
    scores: Scores
    brier_difference: Difference | None
    crps_difference: Difference | None


@dataclass(frozen=True)
class Comparison:
    """by_race: each forecast of the races that all have. left_out: the first one's other races."""

    standings: Sequence[Standing]
    by_race: Mapping[str, Sequence[RaceScore]]
    left_out: Sequence[str]


def compare(forecasts: Mapping[str, Sequence[RaceScore]], seed: int = 0) -> Comparison:
    """Score the forecasts on the races that they have in common, each against the first."""
    keys = [{one.race.key for one in races} for races in forecasts.values()]
    if not (common := set.intersection(*keys)):
        raise NightwatchError(f"no race with a result is in every one of {', '.join(forecasts)}")
    by_race = {name: [one for one in races if one.race.key in common] for name, races in forecasts.items()}
    first, *others = by_race
    standings = [Standing(first, summarise(by_race[first]), None, None)]
    for name in others:
        brier, crps = (
            paired_bootstrap(rule(by_race[name]) - rule(by_race[first]), seed) for rule in (_brier, _crps)
        )
        standings.append(Standing(name, summarise(by_race[name]), brier, crps))
    return Comparison(standings, by_race, sorted(keys[0] - common))


def paired_bootstrap(differences: "pd.Series[float]", seed: int = 0) -> Difference | None:
    """From differences indexed by state and race. A state's races err together, so states are resampled."""
    by_state = differences.dropna().groupby("state").agg(["sum", "size"]).to_numpy(float)
    if len(by_state) < 2:
        return None
    chosen = np.random.default_rng(seed).integers(len(by_state), size=(RESAMPLES, len(by_state)))
    totals, races = by_state[chosen].sum(axis=1).T
    low, _, high = np.quantile(totals / races, LEVELS).tolist()
    return Difference(low, float(differences.mean()), high, float(np.mean(totals < 0)))


def _brier(races: Sequence[RaceScore]) -> "pd.Series[float]":
    known = [one for one in races if one.result.d_won is not None]
    return _by_state(known, rules.brier(*decided(known)).tolist())


def _crps(races: Sequence[RaceScore]) -> "pd.Series[float]":
    return _by_state(races, [one.margin.crps if one.margin else np.nan for one in races])


def _by_state(races: Sequence[RaceScore], scores: list[float]) -> "pd.Series[float]":
    labels = [[one.race.state for one in races], [one.race.key for one in races]]
    return pd.Series(scores, pd.MultiIndex.from_arrays(labels, names=["state", "race"]), float)
