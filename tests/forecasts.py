"""Simulated forecasts of other people's making. The import benchmark uses them too."""

from pathlib import Path

import numpy as np
import pandas as pd


def simulated_margins(draws, races, seed=0, *, tails=None, spread=8):
    """(draw, race): a national swing, one for each group of ten races, and own noise.

    tails: which of 'swing', 'own' and 'all' is a Student-t with 4 degrees of freedom.
    """
    rng = np.random.default_rng(seed)

    def stretch(kind, *shape):
        return np.sqrt(2 / rng.chisquare(4, shape)) if tails == kind else 1

    swing = rng.normal(0, 3.5, (draws, 1)) * stretch("swing", draws, 1)
    groups = rng.normal(0, 2.5, (draws, -(-races // 10))).repeat(10, axis=1)[:, :races]
    own = rng.normal(0, 4, (draws, races)) * stretch("own", draws, races)
    return np.linspace(-spread, spread, races) + (swing + groups + own) * stretch("all", draws, 1)


def ward_keys(races):
    return [f"Ward {number}" for number in range(1, races + 1)]


def write_races(keys, path="races.csv", body="council", **columns):
    pd.DataFrame({"race": keys, "body": body, **columns}).to_csv(path, index=False)
    return Path(path)
