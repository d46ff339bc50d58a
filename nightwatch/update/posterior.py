"""Draws weighted by evidence. Values here never change, so a what-if is just another one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from nightwatch.forecast.draws import Draws, Floats
from nightwatch.forecast.frozen import Frozen
from nightwatch.log.events import Winner
from nightwatch.update.evidence import NO_EVIDENCE, Evidence, Heard, RaceEvidence, differing, heard_in
from nightwatch.update.likelihood import NOTHING, Observation, chance_of_d, log_likelihood
from nightwatch.update.seats import SeatRules, Seats
from nightwatch.update.settings import Settings
from nightwatch.update.weights import Weights


class Sample:
    """Draws made under `heard`, with all that can be worked out before any weighting.

    chances: (race, draw), each race's chance of D with no evidence of its own.
    uniforms: (race, draw). D wins where these fall below its chance, the same in every scenario.
    """

    def __init__(self, draws: Draws, heard: Heard, settings: Settings, *, sound: bool = True) -> None:
        self.draws, self.heard, self.sound = draws, heard, sound
        self.chances: Floats = ndtr(draws.mu / draws.sd)
        # Denormal numbers would slow every later product several times over.
        self.chances[self.chances < 1e-12] = 0
        self.uniforms = np.random.default_rng(settings.seed).random(draws.mu.shape, dtype=np.float32)
        self.shared_order = {name: np.argsort(values) for name, values in draws.shared.items()}

    def margin(self, race: int) -> tuple[Floats, Floats]:
        """One race's mu and sd, at the precision that far tails need."""
        return self.draws.mu[race].astype(np.float64), self.draws.sd[race].astype(np.float64)


@dataclass(frozen=True, eq=False)
class Posterior:
    """own_chances: (draw,) for each open race with evidence of its own. seats: (body, side, draw)."""

    sample: Sample
    rules: SeatRules
    settings: Settings
    evidence: Evidence
    heard: Heard
    weights: Weights
    own_chances: Mapping[int, Floats]
    seats: Seats

    @classmethod
    def of(cls, sample: Sample, rules: SeatRules, settings: Settings, evidence: Evidence) -> "Posterior":
        seats = rules.totals(sample.uniforms < sample.chances)
        flat = Weights(np.zeros(sample.draws.count))
        return cls(sample, rules, settings, {}, sample.heard, flat, {}, seats).given(evidence)

    @classmethod
    def on_the_eve(cls, frozen: Frozen, settings: Settings) -> "Posterior":
        return cls.of(
            Sample(frozen.draws, {}, settings), SeatRules.of(frozen.election, settings), settings, {}
        )

    def given(self, evidence: Evidence) -> "Posterior":
        """The same draws under other evidence. Only the races that differ are worked out again."""
        heard, weights = heard_in(evidence), self.weights
        for race in differing(self.heard, heard):
            now, before = (
                self._log_likelihood(race, known.get(race, NOTHING)) for known in (heard, self.heard)
            )
            weights = weights.add(now - before)
        own_chances, seats = dict(self.own_chances), self.seats.copy()
        after = replace(
            self, evidence=evidence, heard=heard, weights=weights, own_chances=own_chances, seats=seats
        )
        for race in differing(self.evidence, evidence):
            known = evidence.get(race, NO_EVIDENCE)
            own_chances.pop(race, None)
            if known.winner is None and known.seen != NOTHING:
                own_chances[race] = chance_of_d(known.seen, *self.sample.margin(race))
            if (body := self.rules.body[race]) >= 0:
                seats[body] += after.race_seats(race) - self.race_seats(race)
        return after

    @property
    def sound(self) -> bool:
        return (
            self.sample.sound
            and self.weights.ess >= min(self.settings.min_ess, self.sample.draws.count - 0.5)
            and self.weights.pareto_k <= self.settings.max_pareto_k
        )

    @cached_property
    def winners(self) -> dict[int, Winner]:
        return {race: known.winner for race, known in self.evidence.items() if known.winner}

    @cached_property
    def chances(self) -> Floats:
        """(race,) the chance of D."""
        weights = self.weights.normalised
        chances = (self.sample.chances @ weights.astype(np.float32)).astype(np.float64)
        for race, known in self.evidence.items():
            if known.winner:
                chances[race] = known.winner == "D"
            elif race in self.own_chances:
                chances[race] = self.own_chances[race] @ weights
        return np.clip(chances, 0, 1)

    def chance_per_draw(self, race: int) -> Floats:
        """(draw,) for an open race."""
        return self.own_chances.get(race, self.sample.chances[race])

    def d_wins(self, race: int) -> NDArray[np.bool_]:
        """(draw,) for an open race."""
        return np.asarray(self.sample.uniforms[race] < self.chance_per_draw(race))

    def race_seats(self, race: int) -> Seats:
        """(side, draw), or (side, 1) once the race is called."""
        known: RaceEvidence = self.evidence.get(race, NO_EVIDENCE)
        if known.winner:
            return self.rules.when_called(race, known.winner)[:, None]
        return self.rules.when_open(race, self.d_wins(race))

    def _log_likelihood(self, race: int, seen: Observation) -> Floats:
        if seen == NOTHING:
            return np.zeros(1)
        return np.asarray(log_likelihood(seen, *self.sample.margin(race), self.settings.soft_edge))
