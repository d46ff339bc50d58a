"""From baselines and polls to each race's mean margin in a scenario."""

from typing import Any

import numpy as np
import pandas as pd

from nightwatch.forecast.draws import Floats


def inputs(races: pd.DataFrame, surplus: "pd.Series[float]", averages: pd.DataFrame) -> pd.DataFrame:
    """The races with `incumbent_surplus`, `polled` (the margin), `undecided` and `poll_share`, or 0."""
    polls = averages.reindex(races.index).fillna(0.0).rename(columns={"margin": "polled"})
    return races.assign(incumbent_surplus=surplus.fillna(0.0)).join(polls)


def once_decided(margin: Any, undecided: Any, their_margin: Any) -> Any:
    """A two-party margin after the undecided, a share of all respondents, have split by `their_margin`."""
    return (1 - undecided) * margin + undecided * their_margin


def means(races: pd.DataFrame, national: Floats, miss: Floats, undecided_margin: Floats) -> Floats:
    """(race, scenario), from `inputs` and three of shape (scenario,). `miss` is shared by all polls."""
    lean, surplus, polled, undecided, share = (
        races[name].to_numpy(float)[:, None]
        for name in ("lean", "incumbent_surplus", "polled", "undecided", "poll_share")
    )
    polls = once_decided(polled, undecided, undecided_margin) + miss
    return np.asarray(share * polls + (1 - share) * (lean + national + surplus))
