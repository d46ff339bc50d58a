"""Judging each report as it arrives, and holding out the absurd ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import exp, sqrt

from scipy.special import ndtr

from nightwatch.election.races import Election, Race
from nightwatch.election.reader import Row
from nightwatch.errors import NightwatchError
from nightwatch.forecast.prior import FittedPrior
from nightwatch.log.events import LEAST_CHANCE, Event, Status, Winner
from nightwatch.log.ledger import Ledger, in_time_order
from nightwatch.log.references import resolve
from nightwatch.log.standing import Standing, fold
from nightwatch.update.approximation import Approximation
from nightwatch.update.evidence import EvidenceFold, Heard, heard_in, observed_count, race_evidence
from nightwatch.update.likelihood import NOTHING, after_count, log_interval
from nightwatch.update.settings import Settings


class Judge:
    def __init__(self, election: Election, prior: FittedPrior, settings: Settings) -> None:
        self._election = election
        # What is recorded for good must not depend on which reading of silence was on screen.
        self._settings = replace(settings, complete_log=False, ignore_too_close=False)
        self._evidence = EvidenceFold(election, self._settings)
        self._approximation = Approximation.of(prior, settings.soft_edge)
        # The races changed since the approximation last heard the ledger; None if it may be another ledger.
        self._touched: set[str] | None = None

    def admit(
        self,
        events: Sequence[Event],
        ledger: Ledger,
        rows: Mapping[str, Row] | None = None,
        errors: list[NightwatchError] | None = None,
    ) -> list[Event]:
        """The events as they will be stored, each judged after those before it in time.

        `rows` gives errors their line. They are raised, or collected in `errors` if that is given.
        """
        staged, self._touched = ledger.copy(), None
        admitted: dict[str, list[Event]] = {}
        for event in in_time_order(events):
            try:
                admitted[event.id] = [
                    self._judged(resolved, staged)
                    for resolved in resolve(event, staged, self._election.sides)
                ]
            except NightwatchError as cause:
                error = rows[event.id].error(str(cause)) if rows and event.id in rows else cause
                if errors is None:
                    raise error from None
                errors.append(error)
            for stored in admitted.get(event.id, []):
                staged.append(stored)
                if self._touched is not None:
                    self._touched.add(stored.race)
        return [stored for event in events for stored in admitted.get(event.id, [])]

    def _judged(self, event: Event, ledger: Ledger) -> Event:
        if event.held is not None or event.status.refers:
            return event
        chance = self._chance(event, ledger)
        doubted = chance is not None and chance < self._settings.hold_below
        return replace(event, chance=chance, held=doubted)

    def _chance(self, event: Event, ledger: Ledger) -> float | None:
        """The lower of the chances of the report's status and of its count; None if it says nothing."""
        race = self._election.race(event.race)
        if event.status is Status.RETRACTED or (event.winner and event.winner.is_third):
            return None
        counted = observed_count(event.count, race, self._settings)
        # Most of a feed is early counts, which are not worth folding the race's history for.
        if event.status is Status.COUNT and counted == NOTHING:
            return None
        standing = ledger.standing(event.race)
        if not race.modelled:
            return self._certain_chance(event, race, standing)
        is_news = event.winner is not None or (event.status is Status.TOO_CLOSE and standing.winner is None)
        if counted == NOTHING and not is_news:
            return None
        self._approximation = self._approximation.given(self._heard(ledger))
        mean, sd = self._approximation.predictive(self._election.position[race.key])
        chances = []
        if counted != NOTHING:
            chances.append(2 * float(ndtr(-abs(counted.count - mean) / sqrt(sd**2 + 1 / counted.precision))))
        if is_news and (event.status, event.winner) == (standing.status, standing.winner):
            chances.append(1.0)
        elif is_news:
            alone = fold([event])
            seen = race_evidence(
                race, replace(alone, counts=alone.counts or standing.counts), self._settings
            ).seen
            mean, variance = after_count(seen, mean, sd)
            chances.append(
                exp(log_interval(seen.low, seen.high, mean, sqrt(variance + self._settings.soft_edge**2)))
            )
        # Four figures, which a spreadsheet can save again without changing them.
        return float(f"{max(min(chances), LEAST_CHANCE):.4g}")

    def _heard(self, ledger: Ledger) -> Heard:
        touched, self._touched = self._touched, set()
        if touched is None:
            return heard_in(self._evidence(ledger))
        heard = dict(self._approximation.heard)
        for key in touched:
            heard.pop(at := self._election.position[key], None)
            known = race_evidence(self._election.race(key), ledger.standing(key), self._settings)
            heard |= heard_in({at: known})
        return heard

    def _certain_chance(self, event: Event, race: Race, standing: Standing) -> float | None:
        if event.winner is None or not race.seats:
            return None
        expected = (
            Winner.D if self._approximation.prior.mean[self._election.position[race.key]] > 0 else Winner.R
        )
        return float(event.winner in (expected, standing.winner))
