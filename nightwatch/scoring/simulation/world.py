"""The truth behind a simulated night."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nightwatch.forecast.frozen import Frozen
from nightwatch.scoring.results import Result, Results


@dataclass(frozen=True)
class World:
    """results: what each race really did. shared: the true national margin and the like, where known."""

    results: Results
    shared: Mapping[str, float]

    @property
    def margins(self) -> dict[str, float]:
        return {key: one.margin for key, one in self.results.races.items() if one.margin is not None}


def drawn_world(frozen: Frozen, rng: np.random.Generator, draw: int | None = None) -> World:
    """One of the forecast's draws, any by default, with each race's own noise added."""
    draws = frozen.draws
    draw = int(rng.integers(draws.count)) if draw is None else draw
    margins = rng.normal(draws.mu[:, draw], draws.sd[:, draw]).clip(-100, 100).tolist()
    shared = {name: float(values[draw]) for name, values in draws.shared.items()}
    races = {
        race.key: Result(margin) if race.modelled else Result(None, Result(margin).winner)
        for race, margin in zip(frozen.election.races, margins, strict=True)
    }
    national = Result(shared["national"]) if "national" in shared else None
    return World(Results("a simulated election", races, national), shared)


def real_world(results: Results) -> World:
    national = results.national.margin if results.national else None
    return World(results, {} if national is None else {"national": national})
