"""Races that a log has probably left out, and whether leaving them out tilts it."""

from dataclasses import dataclass

import numpy as np

from nightwatch.election.races import Election
from nightwatch.log.events import Status
from nightwatch.log.ledger import Ledger
from nightwatch.update.posterior import Posterior
from nightwatch.update.snapshot import Alert, AlertKind

_FEWEST_RACES = 10
_LEAST_GAP = 0.2
_LEAST_Z = 3.0


@dataclass(frozen=True)
class Gaps:
    missing: tuple[str, ...] = ()
    alerts: tuple[Alert, ...] = ()


class GapFinder:
    def __init__(self, election: Election) -> None:
        self._election = election
        self._keys = np.array(list(election.position))
        self._modelled = np.array([race.modelled for race in election.races])
        self._closes = np.array(
            [race.closes.timestamp() if race.closes else np.inf for race in election.races]
        )

    def __call__(self, ledger: Ledger, posterior: Posterior) -> Gaps:
        if ledger.as_of is None:
            return Gaps()
        settings, for_d = posterior.settings, posterior.chances > 0.5
        called, explained = np.zeros((2, len(self._keys)), dtype=bool)
        for key, standing in ledger.standings.items():
            if standing.winner:
                called[self._election.position[key]] = not standing.winner.is_third
            if standing.held or standing.status not in (None, Status.TOO_EARLY):
                explained[self._election.position[key]] = True
        overdue = self._closes + 3600 * settings.missing_after_hours <= ledger.as_of.timestamp()
        clear = np.maximum(posterior.chances, 1 - posterior.chances) >= settings.missing_chance
        missing = self._modelled & overdue & clear & ~explained
        alerts, d, r = [], self._election.sides.d, self._election.sides.r
        for index, body in enumerate(self._election.bodies):
            members = self._modelled & (posterior.rules.body == index)
            logged, left_out = for_d[members & called], for_d[members & missing]
            if _lean_apart(logged, left_out):
                flattered = d if logged.mean() > left_out.mean() else r
                text = (
                    f"One-sided log: {body.title} calls run {logged.sum()} {d} to {(~logged).sum()} {r}, "
                    f"but clear races still unlogged run {left_out.sum()} {d} to {(~left_out).sum()} {r}. "
                    f"The numbers may flatter {flattered} until the dull calls are in."
                )
                alerts.append(Alert(AlertKind.ONE_SIDED, text))
        return Gaps(tuple(self._keys[missing].tolist()), tuple(alerts))


def _lean_apart(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two sets of races differ in their share for D, by much and beyond chance."""
    if min(len(first), len(second)) < _FEWEST_RACES:
        return False
    gap, pooled = abs(first.mean() - second.mean()), np.concatenate([first, second]).mean()
    return bool(
        gap >= max(_LEAST_GAP, _LEAST_Z * np.sqrt(pooled * (1 - pooled) * (1 / len(first) + 1 / len(second))))
    )
