"""Getting new draws for given evidence, from the cache or the worker, without blocking the caller."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from math import ceil
from typing import Literal

from nightwatch.errors import NightwatchError
from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.frozen import Frozen
from nightwatch.forecast.prior import FittedPrior
from nightwatch.update.cache import RefitCache, evidence_key
from nightwatch.update.evidence import Heard
from nightwatch.update.posterior import Sample
from nightwatch.update.settings import Settings
from nightwatch.update.worker_process import WorkerDiedError, WorkerProcess

type WorkerState = Literal["off", "starting", "ready", "refitting"]

_MOST_FALSE_STARTS = 3


class Refitter:
    """One worker process, driven from one background thread. It starts on `warm_up` or the first refit."""

    def __init__(self, frozen: Frozen, prior: Callable[[], FittedPrior], settings: Settings) -> None:
        if settings.exact and not (frozen.model in ("bayes", "bayes-plus") and frozen.inputs):
            raise NightwatchError(
                f"{frozen.path} holds draws but no model to sample again, so it cannot be --exact"
            )
        self._basis = partial(_design, frozen) if settings.exact else prior
        self._settings = settings
        # A refit must leave room above the ESS that would call for the next one.
        self._draws = max(settings.refit_draws, ceil(settings.min_ess / 2))
        self.cache = RefitCache(frozen.fingerprint, settings, self._draws)
        self._thread = ThreadPoolExecutor(1, "refit")
        self._lock = threading.Lock()
        self._closed = False
        self._false_starts = 0
        self.worker: WorkerProcess | None = None
        self.state: WorkerState = "off"
        self.restarted_at: float | None = None
        self.diagnostics: Diagnostics | None = None
        """Of the last fit that the worker made."""

    def warm_up(self) -> Future[WorkerProcess]:
        """Start and compile the worker now, so that the first refit does not wait for it."""
        self.state = "starting"
        return self._thread.submit(self._ready_worker)

    def revive(self) -> None:
        """Start the worker again if it has died, unless it keeps dying before it is ready."""
        idle = self.state in ("ready", "off") and not self._closed
        if idle and self.worker and not self.worker.alive and self._false_starts < _MOST_FALSE_STARTS:
            self.warm_up()

    def submit(self, heard: Heard) -> Future[Sample]:
        with self._lock:
            if not self._closed:
                return self._thread.submit(self._refit, heard)
        refused: Future[Sample] = Future()
        refused.set_exception(WorkerDiedError("the night was closed"))
        return refused

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self.worker:
                self.worker.kill()
        self._thread.shutdown()
        if self.worker:
            self.worker.close()

    def _refit(self, heard: Heard) -> Sample:
        if (cached := self.cache.get(heard)) is not None:
            return Sample(cached, heard, self._settings)
        try:
            draws, diagnostics = self._ask(heard)
        except WorkerDiedError:
            draws, diagnostics = self._ask(heard)
        self.diagnostics = diagnostics
        with self._lock:
            if diagnostics.sound and not self._closed:
                self._thread.submit(self.cache.put, heard, draws)
        return Sample(draws, heard, self._settings, sound=diagnostics.sound)

    def _ask(self, heard: Heard) -> tuple[Draws, Diagnostics]:
        worker = self._ready_worker()
        self.state = "refitting"
        try:
            seed = int(evidence_key(heard)[:7], 16) + self._settings.seed
            draws, diagnostics = worker.ask((heard, self._draws, seed))
        finally:
            self.state = "ready" if worker.alive else "off"
        return draws, diagnostics

    def _ready_worker(self) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise WorkerDiedError("the night was closed")
            if self.worker and not self.worker.alive:
                self.worker.close()
                self.worker, self.restarted_at = None, time.monotonic()
            worker = self.worker = self.worker or WorkerProcess()
        try:
            if not worker.ready:
                self.state, self._false_starts = "starting", self._false_starts + 1
                worker.ask((self._basis(), self._settings.soft_edge))
                worker.ready, self._false_starts = True, 0
        finally:
            self.state = "ready" if worker.ready else "off"
        return worker


def _design(frozen: Frozen) -> object:
    # The forecasters' code is slow to import, and only the full model needs it.
    from nightwatch.forecast.plus_design import design_from

    return design_from(frozen.inputs)
