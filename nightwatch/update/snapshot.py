"""The state of the night at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any, Literal

import numpy as np

from nightwatch.election.races import Body, Election, Sides
from nightwatch.election.times import EASTERN
from nightwatch.forecast.draws import Floats
from nightwatch.log.events import Event, brief_words
from nightwatch.update.posterior import Posterior
from nightwatch.update.seats import control

LEVELS = (0.05, 0.5, 0.95)
_LEAST = 0.0001
"""The smallest chance given to anything still possible."""


class AlertKind(Enum):
    """The most urgent first."""

    ROUGH = auto()
    BIG_MOVE = auto()
    HELD = auto()
    CONFLICT = auto()
    ONE_SIDED = auto()
    SIMULATED = auto()


@dataclass(frozen=True)
class Alert:
    kind: AlertKind
    text: str


@dataclass(frozen=True, eq=False)
class BodyOutlook:
    """d_seats: the 5%, 50% and 95% points. seat_chances: (seat,) the chance of each D total from 0 up.

    decided: only one outcome is left, whatever happens in the uncalled races.
    """

    body: Body
    p_d: float
    p_r: float
    p_neither: float
    mcse: float
    d_seats: tuple[int, ...]
    called: Mapping[str, int]
    decided: bool
    seat_chances: Floats

    @property
    def d_mean(self) -> float:
        return float(self.seat_chances @ np.arange(len(self.seat_chances)))

    def as_json(self) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in ("p_d", "p_r", "p_neither", "mcse")},
            "d_seats": list(self.d_seats),
            "d_mean": round(self.d_mean, 2),
            "called": dict(self.called),
            "decided": self.decided,
        }


@dataclass(frozen=True, eq=False)
class Snapshot:
    """docs/formats.md describes each field. `event` is the row that led here, if there was one."""

    row: int
    as_of: datetime | None
    method: Literal["reweight", "refit"]
    ess: float
    seconds: float
    pareto_k: float
    rough: bool
    held: tuple[Event, ...]
    raised: tuple[Alert, ...]
    bodies: Mapping[str, BodyOutlook]
    shared: Mapping[str, tuple[float, ...]]
    races: Mapping[str, float]
    missing: tuple[str, ...]
    event: Event | None
    election: Election = field(repr=False)

    @property
    def sides(self) -> Sides:
        return self.election.sides

    @property
    def alerts(self) -> tuple[str, ...]:
        return tuple(alert.text for alert in self.raised)

    def alerts_of(self, kind: AlertKind) -> list[str]:
        return [alert.text for alert in self.raised if alert.kind is kind]

    @property
    def one_sided(self) -> bool:
        return bool(self.alerts_of(AlertKind.ONE_SIDED))

    def as_json(self) -> dict[str, Any]:
        return {
            "row": self.row,
            "as_of": self.as_of and self.as_of.astimezone(EASTERN).isoformat(),
            "event": self.event and brief_words(self.event),
            "method": self.method,
            "ess": round(self.ess, 1),
            "seconds": round(self.seconds, 4),
            "pareto_k": round(self.pareto_k, 2),
            "rough": self.rough,
            "held": [event_json(event) for event in self.held],
            "alerts": list(self.alerts),
            "bodies": {name: body.as_json() for name, body in self.bodies.items()},
            "shared": {name: list(points) for name, points in self.shared.items()},
            "races": dict(self.races),
            "missing": list(self.missing),
            "one_sided": self.one_sided,
        }


def event_json(event: Event) -> dict[str, Any]:
    return {
        "id": event.id,
        "race": event.race,
        "status": str(event.status),
        "winner": event.winner and str(event.winner),
        "report": brief_words(event),
        "chance": event.chance,
        "surprise": event.surprise,
        "held": bool(event.held),
    }


def open_races(posterior: Posterior) -> np.ndarray:
    """(race,) True where a race is neither called nor unopposed."""
    return np.asarray(posterior.rules.opposed & ~_called(posterior))


def _called(posterior: Posterior) -> np.ndarray:
    called = np.zeros(len(posterior.rules.body), dtype=bool)
    called[list(posterior.winners)] = True
    return called


def race_chances(posterior: Posterior) -> dict[str, float]:
    chances = np.where(
        open_races(posterior), np.clip(posterior.chances, _LEAST, 1 - _LEAST), posterior.chances
    )
    return dict(zip(posterior.rules.election.position, chances.round(4).tolist(), strict=True))


def shared_points(posterior: Posterior) -> dict[str, tuple[float, ...]]:
    sample = posterior.sample
    return {
        name: tuple(
            round(point, 2)
            for point in posterior.weights.quantiles(values, sample.shared_order[name], LEVELS)
        )
        for name, values in sample.draws.shared.items()
    }


def body_outlooks(posterior: Posterior) -> dict[str, BodyOutlook]:
    rules, weights = posterior.rules, posterior.weights.normalised
    called = rules.called_seats(posterior.winners).astype(int)
    uncalled = rules.members * ~_called(posterior)
    sure = rules.held + called + uncalled @ rules.unopposed_seats
    at_stake = (uncalled * rules.opposed) @ rules.at_stake
    outlooks = {}
    for index, body in enumerate(rules.election.bodies):
        outcomes = control(body, posterior.seats[index])
        chances = outcomes @ weights
        possible = _possible(body, sure[index], at_stake[index])
        seat_chances = np.bincount(posterior.seats[index, 0], weights)
        d_called, r_called = called[index].tolist()
        p_d, p_r, p_neither = _published(chances, possible)
        outlooks[body.name] = BodyOutlook(
            body=body,
            p_d=p_d,
            p_r=p_r,
            p_neither=p_neither,
            mcse=round(float(np.linalg.norm(weights * (outcomes[0] - chances[0]))), 4),
            d_seats=tuple(np.searchsorted(np.cumsum(seat_chances), LEVELS).tolist()),
            called={"D": d_called, "R": r_called},
            decided=sum(possible) == 1,
            seat_chances=seat_chances,
        )
    return outlooks


def _possible(body: Body, sure: Floats, at_stake: Floats) -> tuple[bool, bool, bool]:
    """Whether D, R and neither can still have control, from sure seats (side,) and the open races' stakes."""
    d_most, r_most = sure + at_stake[:2]
    # Neither wins only if all the seats that must go to a side fit under both thresholds.
    taken = sure.sum() + at_stake[2]
    short = sure[0] < body.d_needs and sure[1] < body.r_needs and taken <= body.d_needs + body.r_needs - 2
    return bool(d_most >= body.d_needs), bool(r_most >= body.r_needs), bool(short)


def _published(chances: Floats, possible: tuple[bool, ...]) -> list[float]:
    """Chances that sum to one, with none at zero for want of a draw."""
    rounded = np.maximum(chances, _LEAST * np.array(possible)).round(4)
    rounded[rounded.argmax()] += 1 - rounded.sum()
    return [round(float(chance), 4) for chance in rounded]
