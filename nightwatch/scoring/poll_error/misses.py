"""The races and states in which the polls missed most."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from nightwatch.forecast.draws import Floats
from nightwatch.scoring.poll_error.checks import Comparison
from nightwatch.scoring.poll_error.posterior import Triple, triple


@dataclass(frozen=True)
class RaceError:
    """polled: the polls' mean margin. expected: the error by the model. No result leaves two fields None."""

    cycle: int
    race: str
    d_name: str
    r_name: str
    polls: int
    polled: float
    margin: float | None
    error: float | None
    expected: Triple
    provisional: bool


@dataclass(frozen=True)
class StateError:
    """error: the mean over the state's races with a result, beside what the model expects of that mean."""

    cycle: int
    state: str
    races: int
    error: Comparison
    provisional: bool


def race_errors(races: pd.DataFrame, simulated: Floats) -> list[RaceError]:
    """The largest miss first, and races without a result last. simulated: (draw, race)."""
    rows = races.astype(object).where(races.notna(), None).to_dict("records")
    found = [
        RaceError(
            expected=triple(draws),
            **{field.name: row[field.name] for field in fields(RaceError) if field.name != "expected"},
        )
        for row, draws in zip(rows, simulated.T, strict=True)
    ]
    return sorted(found, key=lambda race: np.inf if race.error is None else -abs(race.error))


def state_errors(races: pd.DataFrame, simulated: Floats) -> list[StateError]:
    """The largest mean miss first. simulated: (draw, race)."""
    known = races.reset_index(drop=True).dropna(subset="error")
    found = [
        StateError(
            int(rows["cycle"].iloc[0]),
            rows["state"].iloc[0],
            len(rows),
            Comparison.of(rows["error"].mean(), simulated[:, rows.index].mean(axis=1)),
            bool(rows["provisional"].any()),
        )
        for _, rows in known.groupby(["cycle", "state"])
    ]
    return sorted(found, key=lambda state: -abs(state.error.observed))
