"""Districts' leans from precincts' presidential votes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import us

from nightwatch.election import cells
from nightwatch.election.columns import RACE, Column, read_table
from nightwatch.election.words import plural
from nightwatch.errors import NightwatchError
from nightwatch.forecast.polls import two_party_margin

# Fractions are often rounded to two places.
_ROUNDING = 0.015
_NAMED = 5
_VOTES = ["d_votes", "r_votes"]
_PRECINCT = Column("precinct", lambda name: " ".join(name.upper().split()))


@dataclass(frozen=True)
class DistrictLean:
    race: str
    d_votes: float
    r_votes: float
    margin: float
    lean: float


@dataclass(frozen=True)
class Leans:
    """national: the margin that leans are measured from. notes: votes that reached no district."""

    national: float
    districts: Sequence[DistrictLean]
    notes: Sequence[str]


def leans(precincts: Path | str, overlaps: Path | str, *, national: float | None = None) -> Leans:
    """Share each precinct's votes among districts, and take the nation's margin from each district's.

    precincts: a CSV of precinct,d_votes,r_votes. overlaps: a CSV of precinct,race,fraction.
    national: the nation's two-party margin, needed unless the files cover all 50 states.
    """
    if national is not None and not -100 <= national <= 100:
        raise NightwatchError(f"national must be a margin between -100 and 100, not {national}")
    columns = [_PRECINCT, *(Column(name, cells.amount) for name in _VOTES)]
    votes = read_table(Path(precincts), columns, ["precinct"]).set_index("precinct")
    shares = _read_overlaps(Path(overlaps), votes.index, Path(precincts))
    shared = votes.loc[shares["precinct"], _VOTES].mul(shares["fraction"].to_numpy(), axis=0)
    districts = shared.groupby(shares["race"].to_numpy()).sum()
    for race in districts.index[districts.sum(axis=1) == 0]:
        raise NightwatchError(f"{overlaps}: {race} gets no votes, so it has no lean")
    if national is None:
        national = _national_margin(votes, districts.index)
    margins = two_party_margin(districts["d_votes"], districts["r_votes"])
    rows = districts.assign(margin=margins, lean=margins - national).itertuples()
    return Leans(national, [DistrictLean(*row) for row in rows], _unplaced(votes, shares))


def read_leans(path: Path, races: "pd.Series[str]", cycle: int) -> "pd.Series[float]":
    """A CSV of race,lean, by race. Each must be among `races`."""
    table = read_table(path, [RACE, Column("lean", cells.margin)], ["race"])
    for race, where in table.loc[~table["race"].isin(races), ["race", "where"]].itertuples(index=False):
        raise NightwatchError(f"{where}: races.csv has no race {race} in {cycle}")
    if len(table) > 1 and (table["lean"].abs() <= 1).all():
        raise NightwatchError(f"{path}: the leans look like fractions; write 4.8 for D+4.8")
    return table.set_index("race")["lean"].astype(float)


def _read_overlaps(path: Path, known: "pd.Index[str]", precincts: Path) -> pd.DataFrame:
    shares = read_table(path, [_PRECINCT, RACE, Column("fraction", _fraction)], ["precinct", "race"])
    if shares.empty:
        raise NightwatchError(f"{path} has no overlaps")
    for row in shares[~shares["precinct"].isin(known)].to_dict("records"):
        raise NightwatchError(f"{row['where']}: {precincts} has no precinct '{row['precinct']}'")
    total = shares.groupby("precinct")["fraction"].cumsum()
    for row in shares[total > 1 + _ROUNDING].to_dict("records"):
        raise NightwatchError(f"{row['where']}: the fractions of '{row['precinct']}' add up to more than 1")
    return shares


def _fraction(text: str) -> float:
    return cells.percent(text) / 100 if text.endswith("%") else cells.between(0, 1)(text)


def _national_margin(votes: pd.DataFrame, races: "pd.Index[str]") -> float:
    margin = float(two_party_margin(*votes[_VOTES].sum()))
    if not {state.abbr for state in us.STATES} <= {race.partition("-")[0] for race in races}:
        raise NightwatchError(
            "these districts do not cover the nation; give its two-party margin with --national, "
            f"or --national={margin:.2f} to measure leans from these precincts' own total"
        )
    return margin


def _unplaced(votes: pd.DataFrame, shares: pd.DataFrame) -> list[str]:
    left = 1 - shares.groupby("precinct")["fraction"].sum().reindex(votes.index, fill_value=0)
    lost = (left * votes[_VOTES].sum(axis=1))[left > _ROUNDING]
    if not lost.any():
        return []
    most = ", ".join(lost.nlargest(_NAMED).index) + ", ..." * (len(lost) > _NAMED)
    return [
        f"No district gets {plural(round(lost.sum()), 'vote')} from {plural(len(lost), 'precinct')}: {most}"
    ]
