"""Pollster ratings: the error that is left once the difficulty of each poll is allowed for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from nightwatch.election.tables import Tables, read_tables
from nightwatch.forecast.baseline.track_records import YEARS, firm_key, from_raw_polls, from_tables
from nightwatch.forecast.polls import Column

_ENOUGH_POLLS, _ENOUGH_FOR_THE_BEST = 20, 5
_BEST = 0.25
_TOP_RATING = 2.0


@dataclass(frozen=True)
class Rating:
    """error: the mean miss, in points. excess: over what such polls usually miss by.

    rating: multiplies a poll's weight, and is 1 for no excess.
    """

    pollster: str
    polls: int
    error: float
    excess: float
    rating: float


@dataclass(frozen=True)
class Ratings:
    """As known on the eve of `cycle`, from so many `polls`. pollsters: the best first."""

    cycle: int
    polls: int
    pollsters: Sequence[Rating]
    unrated: float
    notes: Sequence[str]

    def of(self, pollsters: Column) -> Column:
        """The rating of each name, NaN where it has none."""
        known = {firm_key(rating.pollster): rating.rating for rating in self.pollsters}
        return pollsters.map({name: known.get(firm_key(name)) for name in set(pollsters)}).astype(float)


def ratings(
    cycle: int | None = None, *, data: Path | str | None = None, raw_polls: Path | str | None = None
) -> Ratings:
    """Rate pollsters on their late polls in the six years before `cycle`, the tables' latest by default.

    The polls and results are the tables', or those of `raw_polls`, a file laid out like FiveThirtyEight's.
    """
    tables = read_tables(Path(data) if data else None)
    return rate(tables, tables.latest_cycle if cycle is None else cycle, raw_polls)


def rate(tables: Tables, cycle: int, raw_polls: Path | str | None) -> Ratings:
    day = tables.cycle(cycle)["election_day"]
    polls, notes = from_raw_polls(Path(raw_polls), day) if raw_polls else from_tables(tables, cycle)
    polls = polls.assign(firm=polls["pollster"].map(firm_key), error=polls["error"].abs())
    if not (polls["firm"].value_counts() >= _ENOUGH_POLLS).any():
        alike = f"Pollsters are rated alike: none has {_ENOUGH_POLLS} late polls since {cycle - YEARS}."
        return Ratings(cycle, len(polls), [], 1.0, [*notes, alike])
    firms = (
        polls.assign(excess=_excess(polls))
        .groupby("firm")
        .agg(
            pollster=("pollster", "last"),
            polls=("error", "size"),
            error=("error", "mean"),
            excess=("excess", "mean"),
        )
    )
    established = firms["polls"] >= _ENOUGH_POLLS
    among_best = firms["excess"] <= firms.loc[established, "excess"].quantile(_BEST)
    firms = firms[established | (among_best & (firms["polls"] >= _ENOUGH_FOR_THE_BEST))].sort_values("excess")
    usual = polls["error"].mean()
    firms["rating"] = 1 / (1 + firms["excess"] / usual).clip(lower=1 / _TOP_RATING) if usual else 1.0
    rated = [Rating(*row) for row in firms.itertuples(index=False)]
    return Ratings(cycle, len(polls), rated, rated[-1].rating, notes)


def _excess(polls: pd.DataFrame) -> Column:
    """What a regression on office, sponsor, sampling error and days leaves of each poll's miss."""
    offices = pd.get_dummies(polls["office"])
    x = np.column_stack([offices, polls["partisan"], polls["variance"] ** 0.5, polls["days"]]).astype(float)
    excess: Column = polls["error"] - x @ np.linalg.lstsq(x, polls["error"].to_numpy(float))[0]
    return excess
