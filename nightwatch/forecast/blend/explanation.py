"""One race under `blend`, step by step."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from math import hypot, isnan
from pathlib import Path
from statistics import NormalDist
from typing import Any

import pandas as pd

from nightwatch.election.names import Names
from nightwatch.election.races import Race
from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.blend.model import build_blend, mix, overconfidence
from nightwatch.forecast.options import BlendOptions
from nightwatch.forecast.polls import PollNote
from nightwatch.forecast.slate import eve_slate

_LEAST_CHANCE = 0.0001


@dataclass(frozen=True)
class WeightedPoll:
    """line: in polls.csv. margin: as published, before its `house_effect` is taken off."""

    line: int
    pollster: str
    sponsor: str
    end: date
    n: int | None
    population: str
    margin: float
    house_effect: float
    flagged: bool
    weight: float


@dataclass(frozen=True)
class Outlook:
    """A Normal margin under one assumption. margin: its 5%, 50% and 95% points. chance: of D."""

    assumption: str
    margin: tuple[float, ...]
    sd: float
    chance: float


@dataclass(frozen=True)
class RaceForecast:
    """polls: the heaviest first. terms: the parts of `fundamentals`. notes: what dropped out."""

    race: Race
    day: date
    outlook: Outlook
    polls: Sequence[WeightedPoll]
    poll_average: float | None
    effective_polls: float
    poll_weight: float
    terms: Mapping[str, float]
    fundamentals: float
    sensitivity: Sequence[Outlook]
    notes: Sequence[str]
    poll_notes: Sequence[PollNote]


def race(
    name: str,
    *,
    cycle: int | None = None,
    data: Path | str | None = None,
    options: BlendOptions | None = None,
) -> RaceForecast:
    """Explain one race, named as in a typed entry, under `blend`. `cycle` is the latest by default."""
    tables, options = read_tables(Path(data) if data else None), options or BlendOptions()
    cycle = tables.latest_cycle if cycle is None else cycle
    election = tables.election(cycle)
    found = Names(election).find(name)
    if not found.modelled:
        why = "has only one side on the ballot" if found.unopposed else "is a jungle primary or fills no seat"
        raise NightwatchError(f"{found.key} {why}, so it is taken as certain and has no forecast")
    slate = eve_slate(tables, cycle)
    blend = build_blend(slate, options)
    row = blend.races.loc[[found.key]]
    polls = blend.polls[blend.polls["race"] == found.key].sort_values(
        "weight", ascending=False, kind="stable"
    )
    polled = not polls.empty
    return RaceForecast(
        race=found,
        day=election.day,
        outlook=_outlook("as forecast", row, options),
        polls=[_weighted(poll) for poll in polls.to_dict("records")],
        poll_average=float(row["average"].iloc[0]) if polled else None,
        effective_polls=1 / float((polls["weight"] ** 2).sum()) if polled else 0.0,
        poll_weight=float(row["poll_weight"].iloc[0]),
        terms={str(term): float(values[found.key]) for term, values in blend.terms.items()},
        fundamentals=float(row["fundamentals"].iloc[0]),
        sensitivity=_sensitivity(row, options, polled=polled),
        notes=[*blend.notes, *overconfidence(slate, row, options)],
        poll_notes=[note for note in slate.polls.notes if note.race == found.key],
    )


def _weighted(poll: Mapping[Hashable, Any]) -> WeightedPoll:
    values = {field.name: poll[field.name] for field in fields(WeightedPoll)}
    values["n"] = None if isnan(poll["n"]) else round(poll["n"])
    return WeightedPoll(**values)


def _sensitivity(row: pd.DataFrame, options: BlendOptions, *, polled: bool) -> list[Outlook]:
    outlooks = [_outlook(f"systematic sd {sd:g}", row, replace(options, systematic_sd=sd)) for sd in (1, 3.5)]
    if polled:
        outlooks += [
            _outlook(f"polls 2 better for {side}", row.assign(average=row["average"] + shift), options)
            for side, shift in (("D", 2), ("R", -2))
        ]
        outlooks += [
            _outlook(f"poll weight {weight:g}", row.assign(poll_weight=weight), options)
            for weight in (0.5, 1)
        ]
    return outlooks


def _outlook(assumption: str, row: pd.DataFrame, options: BlendOptions) -> Outlook:
    estimate, own_sd = (float(values.iloc[0]) for values in mix(row, options))
    margin = NormalDist(estimate, hypot(own_sd, options.systematic_sd))
    points = tuple(min(max(margin.inv_cdf(level), -100), 100) for level in (0.05, 0.5, 0.95))
    return Outlook(
        assumption, points, margin.stdev, min(max(1 - margin.cdf(0), _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    )
