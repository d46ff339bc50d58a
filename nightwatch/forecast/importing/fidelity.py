"""How well a frozen forecast reproduces the draws that it was made from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nightwatch.election.races import Body, Election
from nightwatch.election.words import chance_words
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Draws, Floats

_SIMULATIONS, _SIMULATED_VALUES = 20_000, 20_000_000
# The gaps allowed, beyond what the number of draws explains.
_CHANCE, _SHAPE, _CORRELATION, _SEATS = 0.03, 0.05, 0.08, 0.04
_STANDARD_ERRORS = 3.5
_IN_DOUBT = 0.01
_CLOSEST = 600
_SHAPE_LEVELS = np.array([0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98])


@dataclass(frozen=True)
class Gap:
    """Absolute differences from the given draws, and where the worst one is."""

    mean: float
    worst: float
    where: str


@dataclass(frozen=True)
class Seats:
    """The chance of D control, and D's seats at the 5%, 50% and 95% points."""

    p_d: float
    d_seats: tuple[int, ...]


@dataclass(frozen=True)
class Fidelity:
    """chances: over the races in doubt. correlations: over pairs of the closest races."""

    chances: Gap
    correlations: Gap
    bodies: dict[str, Seats]


class Reference:
    """The given margins (race, draw), summed up once for comparing with."""

    def __init__(self, source: str, election: Election, margins: Floats) -> None:
        self._source, self._election, self._count = source, election, margins.shape[1]
        self.simulations = min(_SIMULATIONS, _SIMULATED_VALUES // len(margins))
        self._chances = (margins > 0).mean(axis=1)
        modelled = np.flatnonzero([race.modelled for race in election.races])
        sample = margins[modelled, :: -(-self._count // _SIMULATIONS)]
        closest = np.sort(
            np.argsort(np.abs(sample.mean(axis=1)) / sample.std(axis=1), kind="stable")[:_CLOSEST]
        )
        self._closest, self._sampled = modelled[closest], sample.shape[1]
        self._points = np.quantile(sample[closest], _SHAPE_LEVELS, axis=1).astype(np.float32)
        self._shape, self._correlations = (
            self._shape_of(sample[closest]),
            self._correlations_of(sample[closest]),
        )
        self._totals = self._totals_of(margins)
        self.bodies = self._seats(self._totals)

    def check(self, draws: Draws, rng: np.random.Generator) -> Fidelity:
        """Compare margins simulated from `draws` with the given ones, and refuse a gap that would mislead."""
        repeats = -(-self.simulations // draws.count)
        margins = rng.standard_normal((len(draws.mu), repeats, draws.count), dtype=np.float32)
        margins *= draws.sd[:, None]
        margins += draws.mu[:, None]
        margins = margins.reshape(len(margins), -1)
        noise = _STANDARD_ERRORS * np.sqrt(1 / self._sampled + 1 / margins.shape[1])
        chances = self._check_chances((margins > 0).mean(axis=1), noise)
        self._check_shapes(close := margins[self._closest], noise)
        correlations = self._check_correlations(close, noise)
        self._check_totals(totals := self._totals_of(margins), noise)
        return Fidelity(chances, correlations, self._seats(totals))

    def _check_chances(self, found: Floats, noise: float) -> Gap:
        gaps, either = np.abs(found - self._chances), (found + self._chances) / 2
        if (excess := gaps - _CHANCE - noise * np.sqrt(either * (1 - either))).max() > 0:
            race = int(excess.argmax())
            raise self._refusal(
                f"{self._key(race)} would have a chance of {chance_words(found[race])}, "
                f"not {chance_words(self._chances[race])}"
            )
        in_doubt = gaps[np.abs(either - 0.5) < 0.5 - _IN_DOUBT]
        return _gap(in_doubt if len(in_doubt) else gaps, gaps.max(), self._key(int(gaps.argmax())))

    def _check_shapes(self, close: Floats, noise: float) -> None:
        gaps = np.abs(self._shape_of(close) - self._shape).max(axis=0)
        gaps[np.abs(self._chances[self._closest] - 0.5) > 0.5 - _IN_DOUBT] = 0
        if gaps.max() > _SHAPE + noise / 2:
            raise self._refusal(
                f"the margin in {self._key(self._closest[gaps.argmax()])} is far from bell-shaped"
            )

    def _check_correlations(self, close: Floats, noise: float) -> Gap:
        if len(close) < 2:
            return Gap(0.0, 0.0, "")
        found = self._correlations_of(close)
        gaps = np.abs(found - self._correlations)
        worst = np.unravel_index(gaps.argmax(), gaps.shape)
        pair = " and ".join(self._key(self._closest[index]) for index in worst)
        # There are far more pairs than races, so chance alone gives a wider worst gap.
        if gaps[worst] > _CORRELATION + 1.5 * noise:
            raise self._refusal(
                f"{pair} would have a correlation of {found[worst]:.2f}, not {self._correlations[worst]:.2f}"
            )
        return _gap(gaps[np.triu_indices(len(gaps), 1)], gaps[worst], pair)

    def _check_totals(self, totals: Sequence[np.ndarray], noise: float) -> None:
        for body, given, found in zip(self._election.bodies, self._totals, totals, strict=True):
            size = max(given.max(), found.max()) + 1
            was, now = (np.bincount(seats, minlength=size).cumsum() / len(seats) for seats in (given, found))
            seats = int(np.abs(was - now).argmax())
            if abs(was[seats] - now[seats]) > _SEATS + noise / 2:
                raise self._refusal(
                    f"the chance of more than {seats} {self._election.sides.d} seats in {body.in_sentence} "
                    f"would be {chance_words(1 - now[seats])}, not {chance_words(1 - was[seats])}"
                )

    def _shape_of(self, close: Floats) -> Floats:
        return np.array([(close <= points[:, None]).mean(axis=1) for points in self._points])

    def _correlations_of(self, close: Floats) -> Floats:
        # Cut at the given draws' outer quantiles, since with heavy tails a few draws would decide the rest.
        cut = np.clip(close, self._points[0, :, None] - 1e-3, self._points[-1, :, None] + 1e-3)
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(np.atleast_2d(np.corrcoef(cut, dtype=np.float32)))

    def _totals_of(self, margins: Floats) -> list[np.ndarray]:
        races, bodies = self._election.races, self._election.bodies
        seats = np.array(
            [[race.seats * (race.body == body.name) for race in races] for body in bodies], np.float32
        )
        won = (seats @ (margins > 0).astype(np.float32)).astype(np.int64)
        return [body.d_held + total for body, total in zip(bodies, won, strict=True)]

    def _seats(self, totals: Sequence[np.ndarray]) -> dict[str, Seats]:
        return {
            body.name: _seats(body, total) for body, total in zip(self._election.bodies, totals, strict=True)
        }

    def _key(self, race: int) -> str:
        return self._election.races[race].key

    def _refusal(self, gap: str) -> NightwatchError:
        return NightwatchError(
            f"{self._source} cannot be represented: {gap}. Races must be shared swings plus own noise, "
            "each roughly bell-shaped; a mix of distinct scenarios or a strong skew is not"
        )


def _gap(gaps: Floats, worst: float, where: str) -> Gap:
    return Gap(round(float(gaps.mean()), 4), round(float(worst), 4), where)


def _seats(body: Body, totals: np.ndarray) -> Seats:
    points = np.quantile(totals, (0.05, 0.5, 0.95), method="inverted_cdf")
    return Seats(round(float((totals >= body.d_needs).mean()), 4), tuple(points.tolist()))
