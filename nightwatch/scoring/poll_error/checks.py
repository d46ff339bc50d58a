"""Whether the model's simulated errors look like real ones, before and after it sees the data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import kurtosis

from nightwatch.forecast.draws import Floats
from nightwatch.scoring.poll_error.posterior import Posterior, Triple, triple
from nightwatch.scoring.poll_error.study import Study

_INTERVALS = (50, 80, 90)
_OF_A_CYCLE: dict[str, Callable[[Floats], Floats]] = {
    "mean error": lambda errors: errors.mean(axis=-1),
    "spread (sd)": lambda errors: errors.std(axis=-1),
    "median miss": lambda errors: np.median(np.abs(errors), axis=-1),
}


@dataclass(frozen=True)
class PriorCheck:
    """A figure for one cycle's races: as the priors expect it, and across the cycles before the study."""

    statistic: str
    prior: Triple
    history: Triple | None
    earlier_cycles: int


@dataclass(frozen=True)
class Comparison:
    """chance: of a simulated value at least as high as the observed one."""

    observed: float
    simulated: Triple
    chance: float

    @classmethod
    def of(cls, observed: float, simulated: Floats) -> "Comparison":
        return cls(float(observed), triple(simulated), float(np.mean(simulated >= observed)))


@dataclass(frozen=True)
class PosteriorCheck:
    """largest_miss, kurtosis (in excess of the Normal's): of the errors less what the model expects."""

    errors: str
    coverage: dict[str, float]
    largest_miss: Comparison
    kurtosis: Comparison


def prior_checks(study: Study, prior: Posterior, rng: np.random.Generator) -> list[PriorCheck]:
    races, past = prior.design.races, study.tables.poll_errors
    simulated = prior.simulate(races, rng)
    cycles = [simulated[:, races["cycle"] == cycle] for cycle in prior.design.cycles]
    past = past[
        (past["cycle"] < races["cycle"].min()) & (past["cycle"] % 2 == 0) & (past["office"] != "generic")
    ]
    history = [errors.to_numpy(float) for _, errors in past.groupby("cycle")["error"]]
    return [
        PriorCheck(
            name,
            triple(np.concatenate([statistic(errors) for errors in cycles])),
            triple(np.array([statistic(errors) for errors in history])) if history else None,
            len(history),
        )
        for name, statistic in _OF_A_CYCLE.items()
    ]


def posterior_check(posterior: Posterior, rng: np.random.Generator) -> PosteriorCheck:
    races = posterior.design.races
    errors, simulated = races["error"].to_numpy(float), posterior.simulate(races, rng)
    expected = posterior.expected(races, rng).mean(axis=0)
    misses, simulated_misses = errors - expected, simulated - expected
    return PosteriorCheck(
        errors="Student-t" if posterior.design.heavy_tails else "Normal",
        coverage=coverage(errors, simulated),
        largest_miss=Comparison.of(np.abs(misses).max(), np.abs(simulated_misses).max(axis=1)),
        kurtosis=Comparison.of(kurtosis(misses), np.asarray(kurtosis(simulated_misses, axis=1))),
    )


def coverage(errors: Floats, simulated: Floats) -> dict[str, float]:
    """The share of (race,) errors inside each central interval of (draw, race) simulations."""
    from_middle = np.abs(np.mean(simulated <= errors, axis=0) - 0.5)
    return {str(level): float(np.mean(from_middle <= level / 200)) for level in _INTERVALS}
