"""The generic ballot, each district's polls, and what its incumbent did last time."""

import numpy as np
import pandas as pd

from nightwatch.election.tables import GENERIC_BALLOT
from nightwatch.forecast.baseline.pollsters import Ratings
from nightwatch.forecast.polls import USUAL_SAMPLE, Column, best_first, race_averages

_GENERIC_DECAY, _DISTRICT_DECAY = 0.05, 0.01
_PARTISAN_PENALTY = 0.2
_REGISTERED_SHIFT = -1.5
_FULL_SHARE, _FULL_WEIGHT = 0.75, 1.5


def poll_averages(polls: pd.DataFrame, ratings: Ratings) -> pd.DataFrame:
    """By polled race, the generic ballot among them: `margin`, the share `undecided`, and `poll_share`."""
    generic = _generic(polls[polls["race"] == GENERIC_BALLOT])
    rows = pd.concat([generic, polls[polls["race"] != GENERIC_BALLOT]])
    national = rows["race"] == GENERIC_BALLOT
    quality = (rows["sample"] / USUAL_SAMPLE) ** 0.5 * ratings.of(rows["pollster"]).fillna(ratings.unrated)
    rows = rows.assign(
        weight=np.exp(-np.where(national, _GENERIC_DECAY, _DISTRICT_DECAY) * rows["days"])
        * quality.where(rows["kind"] == "poll", 1.0)
        * (1 - _PARTISAN_PENALTY * (~national & (rows["sponsor"] != ""))),
        undecided=(1 - (rows["d_pct"] + rows["r_pct"]) / 100).clip(lower=0),
    )
    total = rows.groupby("race")["weight"].sum().astype(float)
    return pd.DataFrame(
        {
            "margin": race_averages(rows, "margin"),
            "undecided": race_averages(rows, "undecided"),
            "poll_share": _FULL_SHARE * (total / _FULL_WEIGHT).clip(upper=1),
        }
    )


def incumbent_surplus(races: pd.DataFrame, past: pd.DataFrame, cycle: int) -> Column:
    """By race, how far its House incumbent ran ahead of lean and nation two years before; NaN if unknown."""
    last = (
        past[(past["cycle"] == cycle - 2) & (past["office"] == "house")]
        .set_index("race")
        .reindex(races.index)
    )
    winner = last["winner"].where(last["winner"] != "", np.where(last["margin"] > 0, "D", "R"))
    # Districts are drawn again after each census, so the same key is then another place.
    same_lines = cycle % 10 != 2
    return last["surplus"].where((winner == races["incumbent"]) & same_lines)


def _generic(polls: pd.DataFrame) -> pd.DataFrame:
    """Each pollster's latest poll of voters, as if of likely voters. An average is used as it is."""
    polls = polls[(polls["population"] != "a") | (polls["kind"] == "average")]
    latest = best_first(polls).sort_values("days", kind="stable").drop_duplicates("firm")
    registered = (latest["population"] == "rv") & (latest["kind"] == "poll")
    return latest.assign(margin=latest["margin"] + _REGISTERED_SHIFT * registered)
