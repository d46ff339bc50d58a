"""The optional last stage: gradient-boosted trees that correct the estimates, trained on earlier cycles."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Floats
from nightwatch.forecast.polls import SIGN

CLOSE = 10
_LEAST_RACES, _FOLDS = 100, 5
_GRID = 48


@dataclass(frozen=True)
class Fit:
    """R squared, as the squared correlation with the results: of all districts, and of those decided by
    under 10 points. None with too few."""

    all: float | None
    close: float | None

    @classmethod
    def of(cls, predicted: Floats, actual: Floats) -> "Fit":
        close = abs(actual) < CLOSE
        return cls(_r_squared(predicted, actual), _r_squared(predicted[close], actual[close]))


@dataclass(frozen=True, eq=False)
class Boosted:
    """held_out: (earlier race,) what trees that never saw a race's cycle, or else its state, made of it."""

    trees: Any
    held_out: Floats

    def means(self, races: pd.DataFrame, mu: Floats) -> Floats:
        """(race, scenario). Only the estimate varies by scenario, so the trees are read on a grid of it."""
        grid = np.linspace(mu.min(axis=1), mu.max(axis=1), _GRID, axis=1)
        x = np.column_stack([grid.ravel(), np.repeat(_features(races), _GRID, axis=0)])
        with threadpool_limits(1):
            corrected = grid + self.trees.predict(x).reshape(grid.shape)
        # A tree's step must not make a better night for a side worse for its candidate.
        corrected.sort(axis=1)
        return np.array([np.interp(*one) for one in zip(mu, grid, corrected, strict=True)])


def train(past: pd.DataFrame) -> Boosted:
    """`past` has each earlier race's `estimate` and `margin`."""
    groups = past["cycle"] if past["cycle"].nunique() > 1 else past["state"]
    if len(past) < _LEAST_RACES or groups.nunique() < 2:
        raise NightwatchError(
            f"boosting needs {_LEAST_RACES} earlier results, not all in one state; there are {len(past)}"
        )
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.model_selection import GroupKFold, cross_val_predict

    x, estimate = np.column_stack([past["estimate"], _features(past)]), past["estimate"].to_numpy()
    error = past["margin"].to_numpy() - estimate
    trees = HistGradientBoostingRegressor(
        max_depth=3, learning_rate=0.05, early_stopping=False, random_state=0
    )
    folds = GroupKFold(min(_FOLDS, groups.nunique()))
    # Threads only get in each other's way on so few rows.
    with threadpool_limits(1):
        held_out = cross_val_predict(trees, x, error, groups=groups, cv=folds)
        return Boosted(trees.fit(x, error), estimate + held_out)


def _features(races: pd.DataFrame) -> Floats:
    """(race, feature). Unknown receipts count as an even share."""
    money = (races["d_receipts"] / (races["d_receipts"] + races["r_receipts"])).fillna(0.5)
    known = [races[name] for name in ("lean", "incumbent_surplus", "poll_share")]
    return np.column_stack([*known, races["incumbent"].map(SIGN), races["office"] == "house", money]).astype(
        float
    )


def _r_squared(predicted: Floats, actual: Floats) -> float | None:
    if min(len(set(predicted)), len(set(actual))) < 3:
        return None
    return float(np.corrcoef(predicted, actual)[0, 1] ** 2)
