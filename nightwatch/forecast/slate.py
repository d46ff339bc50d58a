"""The races to forecast, and what earlier cycles show, for the forecasters that need no sampler."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nightwatch.election.tables import GENERIC_BALLOT, Tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import CERTAIN_MARGIN, Draws, Floats
from nightwatch.forecast.polls import SIGN, Column, Polls, eve_polls, reasons

# An office with fewer earlier errors than this is judged by those of all offices.
_ENOUGH_ERRORS = 10


@dataclass(frozen=True, eq=False)
class Slate:
    """One cycle as its eve knew it.

    races: all of them, by key, with `modelled`. president: +1 for a Democrat, -1 for a Republican.
    polls: the sound ones, of modelled races and the generic ballot.
    past: earlier modelled races with a certified `margin`, and its `surplus` over lean and nation.
    poll_errors: those of earlier cycles.
    """

    cycle: int
    races: pd.DataFrame
    president: float
    polls: Polls
    past: pd.DataFrame
    poll_errors: pd.DataFrame

    @property
    def modelled(self) -> pd.DataFrame:
        return self.races[self.races["modelled"]]

    def typical_error(self, errors: Column, offices: Column) -> Column:
        """For each modelled race, the root mean square of the earlier errors in its office."""
        squares = (errors**2).groupby(offices)
        known = squares.mean()[squares.size() >= _ENOUGH_ERRORS]
        return self.modelled["office"].map(known).astype(float).fillna((errors**2).mean()) ** 0.5

    def own_poll_error(self) -> Column:
        """For each modelled race, how far earlier poll averages missed, apart from their cycle's miss."""
        errors = self.poll_errors[self.poll_errors["office"] != "generic"]
        own = errors["error"] - errors.groupby("cycle")["error"].transform("mean")
        if not own.any():
            raise NightwatchError(f"poll_errors.csv needs the errors of races before {self.cycle}")
        return self.typical_error(own, errors["office"])

    def draws(self, mu: Floats, sd: Column, shared: dict[str, Floats]) -> Draws:
        """From mu (modelled race, draw) and sd (modelled race,). The other races are certain."""
        races, modelled = self.races, self.races["modelled"].to_numpy(bool)
        for_d = (races["ballot"] == "d_only") | ((races["ballot"] != "r_only") & (races["lean"] > 0))
        means = np.repeat(np.where(for_d, CERTAIN_MARGIN, -CERTAIN_MARGIN)[:, None], mu.shape[1], axis=1)
        means[modelled] = mu.clip(-CERTAIN_MARGIN, CERTAIN_MARGIN)
        sds = np.ones(len(races))
        sds[modelled] = sd
        return Draws(means, np.broadcast_to(sds[:, None], means.shape), shared)


def eve_slate(tables: Tables, cycle: int, leans: Column | None = None) -> Slate:
    """`leans`, by race, replace those in the tables."""
    president = SIGN[tables.cycle(cycle)["president"]]
    listed = tables.races.assign(
        modelled=(tables.races["ballot"] == "contested") & (tables.races["seat"] > 0)
    )
    races = listed[listed["cycle"] == cycle].set_index("race")
    if leans is not None:
        races["lean"] = leans.reindex(races.index).fillna(races["lean"])
    for where in races.loc[races["lean"].isna() & ~races["ballot"].isin(["d_only", "r_only"]), "where"]:
        raise NightwatchError(f"{where}: lean is blank, and a race of the cycle to forecast needs one")
    if not races["modelled"].any():
        raise NightwatchError(f"races.csv has no contested race in {cycle}")
    errors = tables.poll_errors[tables.poll_errors["cycle"] < cycle]
    past = _past(tables, listed[listed["modelled"]], cycle)
    return Slate(cycle, races, president, usable_polls(tables, cycle, races[races["modelled"]]), past, errors)


def usable_polls(tables: Tables, cycle: int, races: pd.DataFrame) -> Polls:
    """The sound polls of the generic ballot and of `races`, which are indexed by key."""
    polls = eve_polls(tables, cycle).cleaned()
    wanted = polls.rows["race"].isin([*races.index, GENERIC_BALLOT])
    return polls.without(reasons({"its race is not modelled": ~wanted}))


def _past(tables: Tables, races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    results = tables.results[(tables.results["cycle"] < cycle) & (tables.results["status"] == "certified")]
    past = (
        races.merge(results[["cycle", "race", "winner", "margin"]], on=["cycle", "race"])
        .merge(tables.cycles[["cycle", "national_margin"]], on="cycle")
        .dropna(subset=["lean", "margin", "national_margin"])
    )
    if past.empty:
        raise NightwatchError(
            f"the model takes its errors from certified results, and the tables have none before {cycle}"
        )
    if (past["margin"].abs() <= 1).all():
        raise NightwatchError("the margins in results.csv look like fractions; write 4.8 for D+4.8")
    return past.assign(surplus=past["margin"] - past["lean"] - past["national_margin"])
