"""From a ledger to snapshots."""

import time
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Self

from nightwatch.election.names import Names
from nightwatch.forecast.frozen import Frozen
from nightwatch.forecast.prior import fit_prior
from nightwatch.log.events import Event
from nightwatch.log.ledger import Ledger
from nightwatch.update.alerts import SIMULATED_ALERT, RaceAlerts, swing_alerts
from nightwatch.update.evidence import EvidenceFold
from nightwatch.update.holdout import Judge
from nightwatch.update.missing import GapFinder
from nightwatch.update.posterior import Posterior
from nightwatch.update.refitter import Refitter
from nightwatch.update.settings import Settings
from nightwatch.update.snapshot import (
    Alert,
    AlertKind,
    BodyOutlook,
    Snapshot,
    body_outlooks,
    race_chances,
    shared_points,
)
from nightwatch.update.updater import Updater


class Board:
    """The numbers for one forecast under one set of settings. Close it to end its refit process."""

    def __init__(self, frozen: Frozen, settings: Settings) -> None:
        self.frozen, self.settings = frozen, settings
        self.prior = cache(partial(fit_prior, frozen.draws))
        self.refitter = Refitter(frozen, self.prior, settings)
        self.live = False
        self._begin(Updater(Posterior.on_the_eve(frozen, settings), self.refitter))

    def twin(self) -> "Board":
        """A board back at the eve, for another thread. It shares our refit process: do not close it."""
        twin = copy(self)
        # The full model would keep the live numbers waiting behind old ones.
        twin._begin(
            Updater(self.updater.eve, self.refitter, may_refit=not (self.settings.exact and self.live))
        )
        return twin

    def _begin(self, updater: Updater) -> None:
        frozen, settings, self.updater = self.frozen, self.settings, updater
        self.evidence = EvidenceFold(frozen.election, settings)
        self._alerts = RaceAlerts(frozen.election, settings)
        self._gaps = GapFinder(frozen.election)
        # Kept from one Moment to the next, so that the comparison with the last batch is incremental too.
        self.before_batch: Posterior | None = None
        self._before: Mapping[str, BodyOutlook] | None = None
        self.eve = self.latest = self._snapshot(Ledger(), None, time.perf_counter(), refitted=False)

    @cached_property
    def names(self) -> Names:
        return Names(self.frozen.election)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.frozen.election, self.prior(), self.settings)

    def go_live(self) -> None:
        """Compile the refit now, in the background, since someone will be waiting when it is needed."""
        self.live = True
        self.refitter.warm_up()

    def update(self, ledger: Ledger, *, wait: bool = True) -> Snapshot:
        """The snapshot after the ledger's newest events. Without `wait`, it is rough while a refit runs."""
        started = time.perf_counter()
        self._before = self.latest.bodies
        self.updater.update(self.evidence(ledger))
        return self._publish(ledger, started, self.updater.collect(wait=wait))

    def jump(self, ledger: Ledger, *, wait: bool = True) -> Snapshot:
        """The snapshot for a ledger that was not followed row by row, using any cached refit that serves."""
        started = time.perf_counter()
        self._before = None
        self.updater.update(self.evidence(ledger))
        resumed = self.updater.resume()
        return self._publish(ledger, started, self.updater.collect(wait=wait) or resumed)

    def collect(self, ledger: Ledger, *, wait: bool = False) -> Snapshot | None:
        """The latest snapshot again, if a refit has since ended."""
        started, was_refitting = time.perf_counter(), self.updater.refitting
        self.refitter.revive()
        refitted = self.updater.collect(wait=wait)
        if not refitted and was_refitting == self.updater.refitting:
            return None
        return self._publish(ledger, started, refitted)

    def close(self) -> None:
        self.refitter.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _publish(self, ledger: Ledger, started: float, refitted: bool) -> Snapshot:
        self.latest = self._snapshot(ledger, ledger.events[-1] if ledger.events else None, started, refitted)
        return self.latest

    def _snapshot(self, ledger: Ledger, event: Event | None, started: float, refitted: bool) -> Snapshot:
        posterior = self.updater.posterior
        bodies, gaps = body_outlooks(posterior), self._gaps(ledger, posterior)
        sides = self.frozen.election.sides
        alerts = [
            *swing_alerts(self._before or bodies, bodies, self.settings, sides),
            *self._alerts(ledger),
            *gaps.alerts,
            *[Alert(AlertKind.SIMULATED, SIMULATED_ALERT)] * ledger.simulated,
        ]
        if not posterior.sound and not self.updater.refitting:
            alerts.insert(
                0, Alert(AlertKind.ROUGH, f"Rough numbers, not to be quoted: {self.updater.failure}.")
            )
        snapshot = Snapshot(
            row=len(ledger.events),
            as_of=ledger.as_of,
            method="refit" if refitted else "reweight",
            ess=posterior.weights.ess,
            seconds=0.0,
            pareto_k=posterior.weights.pareto_k,
            rough=not posterior.sound,
            held=tuple(ledger.held),
            raised=tuple(alerts),
            bodies=bodies,
            shared=shared_points(posterior),
            races=race_chances(posterior),
            missing=gaps.missing,
            event=event,
            election=self.frozen.election,
        )
        return replace(snapshot, seconds=time.perf_counter() - started)
