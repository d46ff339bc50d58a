"""Keeping a posterior sound as evidence arrives: reweight first, and refit when that is not enough."""

from concurrent.futures import Future

from nightwatch.update.evidence import Evidence, Heard, differing, heard_in
from nightwatch.update.posterior import Posterior, Sample
from nightwatch.update.refitter import Refitter


class Updater:
    """`posterior` always reflects the latest evidence; it is rough until `collect` brings a refit in."""

    def __init__(self, eve: Posterior, refitter: Refitter, *, may_refit: bool = True) -> None:
        self.eve = self.posterior = eve
        self.refitter, self._may_refit = refitter, may_refit
        self.failure = "" if may_refit else "no refit was made for this earlier moment"
        """Why the last refit brought nothing sound, if so."""
        self._earlier: list[Posterior] = []
        self._pending: Future[Sample] | None = None
        self._tried: Heard | None = None

    @property
    def refitting(self) -> bool:
        return self._pending is not None

    def update(self, evidence: Evidence) -> None:
        """Reweight. If the draws were made under a report that has gone, earlier draws may serve better."""
        current = self.posterior
        self.posterior = current.given(evidence)
        if any(race in current.sample.heard for race in differing(current.heard, self.posterior.heard)):
            for index in reversed(range(len(self._earlier))):
                earlier = self._earlier[index] = self._earlier[index].given(evidence)
                if earlier.sound:
                    self.posterior, self._earlier = earlier, self._earlier[:index]
                    break

    def resume(self) -> bool:
        """After a restart, take up a cached refit if one serves. True if that happened."""
        if not self.posterior.sound:
            evidence = self.posterior.evidence
            for draws, heard in self.refitter.cache.near(heard_in(evidence)):
                if (cached := self._on(Sample(draws, heard, self.eve.settings), evidence)).sound:
                    self._adopt(cached)
                    return True
        return False

    def collect(self, *, wait: bool) -> bool:
        """Ask for a refit if one is due, and take in any that is done. True if the draws were replaced."""
        replaced = False
        while self._may_refit:
            if self._pending is None and not self.posterior.sound and self.posterior.heard != self._tried:
                self._tried = self.posterior.heard
                self._pending = self.refitter.submit(self._tried)
            if self._pending is None or not (wait or self._pending.done()):
                break
            pending, self._pending = self._pending, None
            replaced |= self._take(pending)
        return replaced

    def _take(self, pending: Future[Sample]) -> bool:
        try:
            sample = pending.result()
        except OSError as error:
            self.failure = f"the refit process failed twice ({error})"
            return False
        if sample.sound:
            self.failure, self._tried = "", None
        else:
            self.failure = f"the refit did not converge ({self.refitter.diagnostics})"
        refitted = self._on(sample, self.posterior.evidence)
        # The report that called for this refit may have been undone while it ran.
        if self.posterior.sound and (sample.heard != self.posterior.heard or not sample.sound):
            return False
        self._adopt(refitted)
        return True

    def _on(self, sample: Sample, evidence: Evidence) -> Posterior:
        return Posterior.of(sample, self.eve.rules, self.eve.settings, evidence)

    def _adopt(self, posterior: Posterior) -> None:
        # Only the frozen draws and the last refit are kept, so memory stays flat through the night.
        self._earlier = [*self._earlier[:1], self.posterior]
        self.posterior = posterior
