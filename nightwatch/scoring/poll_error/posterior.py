"""A fitted model's draws, and the errors that it expects."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.forecast.draws import Floats
from nightwatch.scoring.poll_error.design import Design, state_codes
from nightwatch.update.snapshot import LEVELS

NORMAL_NU = 1e5
"""Degrees of freedom at which Student's t cannot be told from the Normal."""

type Triple = tuple[float, float, float]


def triple(draws: Floats) -> Triple:
    """The 5%, 50% and 95% points."""
    low, middle, high = np.quantile(draws, LEVELS).tolist()
    return low, middle, high


@dataclass(frozen=True)
class Estimates:
    """levels: the error of an average race, by cycle and office. scales: of what is left, by office.

    shares: how the square of that scale divides. nu: the degrees of freedom.
    """

    races: int
    coefficients: dict[str, Triple]
    levels: dict[str, Triple]
    scales: dict[str, Triple]
    shares: dict[str, Triple]
    nu: Triple


@dataclass(frozen=True, eq=False)
class Posterior:
    """slopes: (draw, term). levels: (draw, cycle, office). total: (draw, office), the scale of the rest.

    shares: (draw, 3), of its square: the state's, the race's and one poll's. nu: (draw,).
    """

    design: Design
    slopes: Floats
    levels: Floats
    total: Floats
    shares: Floats
    nu: Floats
    diagnostics: Diagnostics | None = None

    def judged(self, diagnostics: Diagnostics) -> "Posterior":
        return replace(self, diagnostics=diagnostics)

    @property
    def rough(self) -> bool:
        return self.diagnostics is None or not self.diagnostics.sound

    @property
    def coefficients(self) -> dict[str, Floats]:
        return {term.name: slope for term, slope in zip(self.design.terms, self.slopes.T, strict=True)}

    def estimates(self) -> Estimates:
        design = self.design
        offices = {office: at for at, office in enumerate(design.offices)}
        fitted = sorted(set(zip(design.races["cycle"], design.races["office"], strict=True)))
        return Estimates(
            races=len(design.races),
            coefficients={name: triple(draws) for name, draws in self.coefficients.items()},
            levels={
                f"{cycle} {office}": triple(self.levels[:, design.cycles.index(cycle), offices[office]])
                for cycle, office in fitted
            },
            scales={office: triple(self.total[:, at]) for office, at in offices.items()},
            shares={name: triple(self.shares[:, at]) for at, name in enumerate(("state", "race", "poll"))},
            nu=triple(self.nu),
        )

    def without(self, *names: str) -> "Posterior":
        """The same draws, in a world where these terms do nothing."""
        return replace(self, slopes=self.slopes * [term.name not in names for term in self.design.terms])

    def expected(self, races: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """(draw, race), short of the state's part. A new cycle gets its level from the prior."""
        design = self.design
        cycles = [*design.cycles, *sorted(set(races["cycle"]) - set(design.cycles))]
        unseen = rng.normal(size=(len(self.nu), len(cycles) - len(design.cycles), len(design.offices)))
        levels = np.concatenate([self.levels, unseen @ design.level_basis.T], axis=1)
        level = levels[:, pd.Index(cycles).get_indexer(pd.Index(races["cycle"])), design.office(races)]
        return level + self.slopes @ design.covariates(races).T

    def simulate(self, races: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """(draw, race): errors that might have been, with each state's part drawn afresh."""
        total, states = self.total[:, self.design.office(races)], state_codes(races)
        of_state, of_race, of_poll = self.shares.T[:, :, None]
        shared = np.sqrt(of_state) * rng.normal(size=(len(total), states.max() + 1))[:, states]
        own = np.sqrt(of_race + of_poll / races["polls"].to_numpy(float))
        noise = shared + own * rng.standard_t(self.nu[:, None], total.shape)
        simulated: Floats = self.expected(races, rng) + total * noise
        return simulated
