"""Polls and fundamentals mixed into a Normal margin for each race."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nightwatch.election.tables import GENERIC_BALLOT
from nightwatch.forecast.blend.average import weigh
from nightwatch.forecast.blend.fundamentals import fundamentals
from nightwatch.forecast.options import BlendOptions
from nightwatch.forecast.polls import Column, race_averages
from nightwatch.forecast.slate import Slate

_RISING_DAYS, _RISING_WEIGHTS = (7, 180), (0.95, 0.5)


@dataclass(frozen=True, eq=False)
class Blend:
    """polls: weighted. terms: the fundamentals' parts, by race. generic: that ballot's average, if polled.

    races: by modelled race, its `average` (NaN with no poll), `fundamentals`, their `past_error` and the
    `poll_weight`. notes: what dropped out.
    """

    polls: pd.DataFrame
    terms: pd.DataFrame
    generic: float | None
    races: pd.DataFrame
    notes: tuple[str, ...]


def build_blend(slate: Slate, options: BlendOptions) -> Blend:
    polls = weigh(slate.polls.rows, house_effects=options.house_effects)
    averages = race_averages(polls, "adjusted")
    generic = float(averages[GENERIC_BALLOT]) if GENERIC_BALLOT in averages else None
    terms, notes = fundamentals(slate, generic, options)
    newest = polls.groupby("race")["days"].min().reindex(terms.index)
    races = pd.DataFrame(
        {
            "average": averages.reindex(terms.index),
            "fundamentals": terms.sum(axis=1),
            "past_error": slate.typical_error(slate.past["surplus"], slate.past["office"]),
            "poll_weight": np.where(newest.isna(), 0.0, _poll_weight(newest, options)),
        }
    )
    return Blend(polls, terms, generic, races, tuple(notes))


def mix(races: pd.DataFrame, options: BlendOptions) -> tuple[Column, Column]:
    """Each race's estimate, and the sd of the error that is its own."""
    weight, polled = races["poll_weight"], races["average"].notna()
    estimate = weight * races["average"].fillna(0) + (1 - weight) * races["fundamentals"]
    variance = (weight * options.poll_sd) ** 2 + ((1 - weight) * options.fundamentals_sd) ** 2
    return estimate, (variance.where(polled, races["past_error"] ** 2) + options.late_sd**2) ** 0.5


def overconfidence(slate: Slate, races: pd.DataFrame, options: BlendOptions) -> list[str]:
    """A sentence, if polled races are given far less error than earlier poll averages had."""
    polled = races.index[races["average"].notna()]
    if polled.empty or not (slate.poll_errors["office"] != "generic").sum() > 1:
        return []
    if (past := slate.own_poll_error()[polled].mean()) < 2 * options.poll_sd:
        return []
    return [
        f"blend is too sure of polled races: it gives a poll average an sd of {options.poll_sd:g}, "
        f"and earlier ones missed by about {past:.0f}."
    ]


def _poll_weight(newest: Column, options: BlendOptions) -> np.ndarray | float:
    if options.combine == "rising":
        return np.interp(newest, _RISING_DAYS, _RISING_WEIGHTS)
    if options.combine == "conjugate":
        # With this weight, the mean and variance that `mix` gives are those of the Normal posterior.
        return options.fundamentals_sd**2 / (options.fundamentals_sd**2 + options.poll_sd**2)
    return options.poll_weight
