"""From the tables to the arrays that the `bayes` model is built on, seeing only what the eve knew."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nightwatch.election.tables import GENERIC_BALLOT, Tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import CERTAIN_MARGIN, Floats
from nightwatch.forecast.polls import SIGN, Polls, eve_polls

GENERIC_WEEKS = 22
RACE_POLL_WEEKS = 10
_RECEIPTS_FLOOR = 50_000

type Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Design:
    """Everything the model sees. The field names are part of the frozen format.

    national_prior: (2,) mean and sd. poll_error_sds: (2,) shared by every poll, and a race's own.
    certain: (race,) the margin of a race that is not modelled, 0 for one that is.
    x, office, state: per modelled race. past_*: per earlier result, its margin net of the nation's.
    poll_*: per poll, where `poll_race` counts modelled races and is -1 for the generic ballot.
    """

    national_prior: Floats
    poll_error_sds: Floats
    certain: Floats
    x: Floats
    office: Indices
    state: Indices
    past_margin: Floats
    past_x: Floats
    past_office: Indices
    past_cycle: Indices
    past_cycle_state: Indices
    poll_margin: Floats
    poll_variance: Floats
    poll_race: Indices
    poll_week: Indices
    poll_pollster: Indices
    poll_sponsor: Floats


def build_design(tables: Tables, cycle: int, polls: Polls | None = None) -> Design:
    """`polls` defaults to all that the eve had, faulty or not, as the model was published."""
    now, past = modelled_races(tables, cycle)
    races, both = tables.races[tables.races["cycle"] == cycle], pd.concat([now, past])
    x, office = _covariates(both), as_codes(both["office"])
    recent = _recent(polls or eve_polls(tables, cycle), cycle, list(now["race"]))
    return Design(
        national_prior=_national_prior(tables, cycle),
        poll_error_sds=_poll_error_sds(tables, cycle),
        certain=np.where(races.index.isin(now.index), 0.0, certain_margins(races)),
        x=x[: len(now)],
        office=office[: len(now)],
        state=as_codes(now["state"]),
        past_margin=(past["margin"] - past["national_margin"]).to_numpy(float),
        past_x=x[len(now) :],
        past_office=office[len(now) :],
        past_cycle=as_codes(past["cycle"]),
        past_cycle_state=as_codes(past["cycle"].astype(str) + past["state"]),
        poll_margin=recent["margin"].to_numpy(float),
        poll_variance=recent["variance"].to_numpy(float),
        poll_race=pd.Index(now["race"]).get_indexer(pd.Index(recent["race"])).astype(np.int64),
        poll_week=recent["week"].to_numpy(np.int64),
        poll_pollster=as_codes(recent["firm"]),
        poll_sponsor=recent["sponsor"].map(SIGN).to_numpy(float)
        * (recent["race"] != GENERIC_BALLOT).to_numpy(),
    )


def modelled_races(tables: Tables, cycle: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The races to forecast, and the earlier ones to learn from, with their results."""
    modelled = (tables.races["ballot"] == "contested") & (tables.races["seat"] > 0)
    in_cycle = tables.races["cycle"] == cycle
    for where in tables.races.loc[
        in_cycle & tables.races["lean"].isna() & ~_unopposed(tables.races), "where"
    ]:
        raise NightwatchError(f"{where}: lean is blank, and a race of the cycle to forecast needs one")
    now = tables.races[modelled & in_cycle]
    past = _past_results(tables, tables.races[modelled], cycle)
    if now.empty:
        raise NightwatchError(f"races.csv has no contested race in {cycle}")
    return now, past


def count_codes(codes: Indices) -> int:
    return int(codes.max()) + 1


def as_codes(labels: "pd.Series[Any]") -> Indices:
    return pd.factorize(labels, sort=True)[0].astype(np.int64)


def _unopposed(races: pd.DataFrame) -> "pd.Series[bool]":
    return races["ballot"].isin(["d_only", "r_only"])


def certain_margins(races: pd.DataFrame) -> Floats:
    for_d = np.where(_unopposed(races), races["ballot"] == "d_only", races["lean"] > 0)
    return np.where(for_d, CERTAIN_MARGIN, -CERTAIN_MARGIN)


def _past_results(tables: Tables, races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    results = tables.results[(tables.results["cycle"] < cycle) & (tables.results["status"] == "certified")]
    past = (
        races.merge(results[["cycle", "race", "winner", "margin"]], on=["cycle", "race"])
        .merge(tables.cycles[["cycle", "national_margin"]], on="cycle")
        .dropna(subset=["lean", "margin", "national_margin"])
    )
    if past.empty:
        raise NightwatchError(
            f"the model learns from certified results, and the tables have none before {cycle}"
        )
    if (past["margin"].abs() <= 1).all():
        raise NightwatchError("the margins in results.csv look like fractions; write 4.8 for D+4.8")
    return past


def _covariates(races: pd.DataFrame) -> Floats:
    """(race, 3): lean in tens of points, incumbency, and the log ratio of receipts."""
    lean, incumbent = races["lean"].to_numpy(float) / 10, races["incumbent"].map(SIGN).to_numpy(float)
    ratio = (races["d_receipts"] + _RECEIPTS_FLOOR) / (races["r_receipts"] + _RECEIPTS_FLOOR)
    money = np.log(ratio.to_numpy(float)).clip(-5, 5)
    known = ~np.isnan(money)
    predictors = np.column_stack([lean, incumbent, pd.get_dummies(races["office"], dtype=float)])
    imputed = (predictors @ np.linalg.lstsq(predictors[known], money[known])[0]).clip(-5, 5)
    return np.column_stack([lean, incumbent, np.where(known, money, imputed)])


def _national_prior(tables: Tables, cycle: int) -> Floats:
    """The last margin plus the usual swing against the president's party at this point of a term."""
    cycles = tables.cycles.set_index("cycle")
    margins = cycles.loc[cycles.index < cycle, "national_margin"].dropna()
    if cycle - 2 not in margins.index:
        raise NightwatchError(f"cycles.csv needs the national_margin of {cycle - 2} to forecast {cycle}")
    against = -cycles["president"].map(SIGN)
    swings = ((margins - margins.set_axis(margins.index + 2)) * against).dropna()
    swings = swings[swings.index % 4 == cycle % 4]
    if len(swings) < 3:
        raise NightwatchError(
            f"cycles.csv needs three earlier elections like {cycle}, each with the one before it"
        )
    return np.array([margins[cycle - 2] + against[cycle] * swings.mean(), swings.std()])


def _poll_error_sds(tables: Tables, cycle: int) -> Floats:
    errors = tables.poll_errors[tables.poll_errors["cycle"] < cycle]
    means = errors[errors["office"].isin(["generic", "senate"])].groupby(["cycle", "office"])["error"].mean()
    senate = errors[errors["office"] == "senate"]
    own = (senate["error"] - senate.groupby("cycle")["error"].transform("mean")).std()
    if not own > 0:
        raise NightwatchError(f"poll_errors.csv needs Senate errors from before {cycle}")
    return np.array([np.sqrt((means**2).mean()), own])


def _recent(polls: Polls, cycle: int, races: list[str]) -> pd.DataFrame:
    rows = polls.rows[polls.rows["race"].isin([*races, GENERIC_BALLOT])]
    rows = rows.assign(week=rows["days"] // 7)
    weeks = np.where(rows["race"] == GENERIC_BALLOT, GENERIC_WEEKS, RACE_POLL_WEEKS)
    recent: pd.DataFrame = rows[rows["week"] < weeks]
    if recent.empty:
        raise NightwatchError(f"polls.csv has no poll from the last weeks before the {cycle} election")
    return recent
