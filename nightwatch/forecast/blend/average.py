"""Weighting polls into an average."""

import numpy as np
import pandas as pd

from nightwatch.forecast.polls import USUAL_SAMPLE, Column

_DECAY = 0.05
_LIKELY_VOTERS, _FLAGGED = 1.5, 0.5
_SAME_TIME_DAYS = 14
_POLLS_FOR_AN_EFFECT = 3


def weigh(polls: pd.DataFrame, *, house_effects: bool) -> pd.DataFrame:
    """Add `weight`, which sums to one in each race, `house_effect`, and the margin `adjusted` for it."""
    quality = np.select([polls["flagged"], polls["population"] == "lv"], [_FLAGGED, _LIKELY_VOTERS], 1.0)
    weight = polls["n"].astype(float).fillna(USUAL_SAMPLE) ** 0.5 * np.exp(-_DECAY * polls["days"]) * quality
    effect = _house_effects(polls) if house_effects and len(polls) else 0.0
    return polls.assign(
        weight=weight / weight.groupby(polls["race"]).transform("sum"),
        house_effect=effect,
        adjusted=polls["margin"] - effect,
    )


def _house_effects(polls: pd.DataFrame) -> Column:
    """For each poll, its pollster's mean gap to the others; 0 with too few to compare, or for an average."""
    single = polls[polls["kind"] == "poll"]
    gaps = pd.Series(np.nan, polls.index)
    for _, race in single.groupby("race"):
        gaps[race.index] = _gaps(race)
    by_firm = gaps.groupby([polls["firm"], polls["kind"]])
    return by_firm.transform("mean").where(by_firm.transform("count") >= _POLLS_FOR_AN_EFFECT, 0.0)


def _gaps(race: pd.DataFrame) -> np.ndarray:
    """(poll,) its margin less that of other pollsters' polls of the same race and time; NaN with none."""
    days, firms, margins = race["days"].to_numpy(), pd.factorize(race["firm"])[0], race["margin"].to_numpy()
    # A poll at a time, since a matrix of pairs would grow with the square of a long table.
    others = (
        margins[(abs(days - day) <= _SAME_TIME_DAYS) & (firms != firm)]
        for day, firm in zip(days, firms, strict=True)
    )
    return np.asarray(margins - [found.mean() if len(found) else np.nan for found in others])
