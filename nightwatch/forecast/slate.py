"""The races to forecast, and what earlier cycles show, for the forecasters that need no sampler."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nightwatch.election.tables import GENERIC_BALLOT, Tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.design import certain_margins, modelled_races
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
        modelled = self.races["modelled"].to_numpy(bool)
        # Laid out as the frozen file is, so that writing it needs no transposing.
        means = np.tile(certain_margins(self.races).astype(np.float32), (mu.shape[1], 1)).T
        means[modelled] = mu.clip(-CERTAIN_MARGIN, CERTAIN_MARGIN)
        sds = np.ones(len(modelled), np.float32)
        sds[modelled] = sd
        return Draws(means, np.broadcast_to(sds[:, None], means.shape), shared)


def eve_slate(tables: Tables, cycle: int, leans: Column | None = None) -> Slate:
    """`leans`, by race, replace those in the tables."""
    president, in_cycle = SIGN[tables.cycle(cycle)["president"]], tables.races["cycle"] == cycle
    if leans is not None:
        lean = tables.races["race"].map(leans).where(in_cycle).fillna(tables.races["lean"])
        tables = replace(tables, races=tables.races.assign(lean=lean))
    now, past = modelled_races(tables, cycle)
    races = tables.races[in_cycle]
    return Slate(
        cycle=cycle,
        races=races.assign(modelled=races.index.isin(now.index)).set_index("race"),
        president=president,
        polls=usable_polls(tables, cycle, now.set_index("race")),
        past=past.assign(surplus=past["margin"] - past["lean"] - past["national_margin"]),
        poll_errors=tables.poll_errors[tables.poll_errors["cycle"] < cycle],
    )


def usable_polls(tables: Tables, cycle: int, races: pd.DataFrame) -> Polls:
    """The sound polls of the generic ballot and of `races`, which are indexed by key."""
    polls = eve_polls(tables, cycle).cleaned()
    wanted = polls.rows["race"].isin([*races.index, GENERIC_BALLOT])
    return polls.without(reasons({"its race is not modelled": ~wanted}))
