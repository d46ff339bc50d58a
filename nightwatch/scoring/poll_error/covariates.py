"""What was known of each race before the vote, and the prior on what each thing does to the error."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nightwatch.election.nominees import SPENDING_FLOOR, Nominees
from nightwatch.election.races import SIDES, Side

CENTRE = "centre"
WING: dict[Side, str] = {"D": "left", "R": "right"}
CAMP_SD = 3.0
_RECEIPTS_FLOOR = 50_000
_KEY = ["cycle", "race"]

type Values = pd.Series[Any]
type ListChoice = Callable[[pd.DataFrame], Values]
"""Which rows of lists.csv count."""


@dataclass(frozen=True)
class Term:
    """A column of the races, and the Normal prior on its coefficient.

    With no `sd`, the term is one of those whose scale is learnt together.
    `sign` is -1 where a positive coefficient stands for a move toward R.
    """

    name: str
    words: str
    sd: float | None = 2.0
    mean: float = 0.0
    sign: float = 1.0


SPONSOR = Term("sponsor", "a sponsored poll's tilt", mean=2.0, sign=-1.0)


def camp_terms(side: Side) -> list[Term]:
    return [
        Term(camp, f"{side} on a {camp} list", CAMP_SD, sign=own_sign(side)) for camp in (WING[side], CENTRE)
    ]


def own_sign(side: Side) -> float:
    """Turns an error into how far this side's nominee beat the polls."""
    return 1.0 if side == "D" else -1.0


def blocks(nominees: Nominees, side: Side = "D") -> dict[str, list[Term]]:
    """The covariates, in the order in which the ideology test adds them."""
    # Among Republicans these lists define the buckets.
    caucuses = [Term("hfc", "R in the Freedom Caucus"), Term("rmsp", "R in Main Street")] * (side == "D")
    return {
        "lean": [Term("lean", "lean, per 10 points")],
        "incumbency": [
            Term(f"{who.lower()}_{name}", f"{who} {words}")
            for who in SIDES
            for name, words in (("holds_seat", "holds the seat"), ("served_before", "served before"))
        ],
        "opponent" if side == "D" else "R receipts": [*caucuses, Term("r_receipts", "R receipts, per sd")],
        "party support": [
            Term("d_receipts", "D receipts, per sd", None),
            Term("red_to_blue", "D in Red to Blue", None),
            *(
                Term(f"{who.lower()}_{name}", f"{who} {name.replace('_', ' ')}, per sd", None)
                for name in ("party_direct", *nominees.spending)
                for who in SIDES
            ),
        ],
    }


def all_terms(nominees: Nominees, side: Side = "D") -> list[Term]:
    return [
        SPONSOR,
        *camp_terms(side),
        *(term for block in blocks(nominees, side).values() for term in block),
    ]


def with_covariates(races: pd.DataFrame, nominees: Nominees) -> pd.DataFrame:
    """Add a column for each term, NaN where it is not known, and each side's DW-NOMINATE scores."""
    columns: dict[str, Values] = {"lean": races["lean"] / 10}
    for side in SIDES:
        who, records = side.lower(), nominees.records[nominees.records["side"] == side]
        own = races[_KEY].merge(records, on=_KEY, how="left").set_index(races.index)
        holds = own["holds_seat"].astype(float).fillna((races["incumbent"] == side).astype(float))
        columns[f"{who}_holds_seat"] = holds
        columns[f"{who}_served_before"] = own["served_before"].astype(float) * (1 - holds)
        columns[f"{who}_receipts"] = _dollars(races[f"{who}_receipts"], _RECEIPTS_FLOOR, races["cycle"])
        for name in ("party_direct", *nominees.spending):
            columns[f"{who}_{name}"] = _dollars(own[name], SPENDING_FLOOR, races["cycle"])
        for name in ("nominate", "nominate_today"):
            columns[f"{who}_{name}"] = own[name].astype(float)
    listed: dict[str, Side] = {"hfc": "R", "rmsp": "R", "red_to_blue": "D"}
    for key, side in listed.items():
        columns[key] = _named(races, nominees, side, nominees.lists["list"] == key)
    return with_camps(races.assign(**columns), nominees, "D")


def with_camps(
    races: pd.DataFrame, nominees: Nominees, side: Side, choice: ListChoice | None = None
) -> pd.DataFrame:
    """Set the columns for this side's wing and centre: 1 for a nominee on a chosen list of that camp."""
    lists = nominees.lists
    chosen = choice(lists) if choice else True
    camps = (WING[side], CENTRE)
    return races.assign(**{c: _named(races, nominees, side, (lists["camp"] == c) & chosen) for c in camps})


def _named(races: pd.DataFrame, nominees: Nominees, side: Side, chosen: Values) -> Values:
    """1 or 0, or NaN in a cycle that has none of the chosen lists: no list is not a list of nobody."""
    lists = nominees.lists.loc[chosen & (nominees.lists["side"] == side), ["cycle", "list"]]
    labels = nominees.labels.merge(lists)
    named = pd.MultiIndex.from_frame(races[_KEY]).isin(pd.MultiIndex.from_frame(labels[_KEY]))
    return pd.Series(named, races.index, float).where(races["cycle"].isin(lists["cycle"]))


def _dollars(dollars: Values, floor: float, cycle: Values) -> Values:
    """Logged, and standardised within each cycle, since campaigns cost more every time."""
    logged = pd.Series(np.log10(dollars.astype(float) + floor), dollars.index)
    by_cycle = logged.groupby(cycle)
    spread = by_cycle.transform("std")
    return (logged - by_cycle.transform("mean")) / spread.where(spread > 1e-9)
