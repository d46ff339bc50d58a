"""Seats and the national margin against the ranges that were forecast for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nightwatch.election.races import Body, Race
from nightwatch.forecast.draws import Floats
from nightwatch.log.events import Winner
from nightwatch.scoring import rules
from nightwatch.scoring.results import Results
from nightwatch.update.posterior import Posterior
from nightwatch.update.snapshot import LEVELS, body_outlooks


@dataclass(frozen=True)
class Total:
    """predicted: the 5%, 50% and 95% points. pit: the share of the forecast below `actual`."""

    predicted: tuple[float, ...]
    actual: float
    pit: float
    inside: bool
    provisional: bool


@dataclass(frozen=True)
class BodyResult:
    """d_seats: the least and the most that the results leave possible. undecided: seats with no winner.

    control: D, R or neither, and None while the undecided seats could change it.
    seats: D's seats in all if none is undecided; otherwise in the `races` modelled ones that have a winner.
    """

    body: Body
    p_d: float
    d_seats: tuple[int, int]
    undecided: int
    control: str | None
    races: int
    seats: Total | None
    provisional: bool


def body_results(eve: Posterior, results: Results) -> dict[str, BodyResult]:
    outlooks = body_outlooks(eve)
    return {
        body.name: _body_result(eve, results, index, outlooks[body.name].p_d)
        for index, body in enumerate(eve.rules.election.bodies)
    }


def national_total(eve: Posterior, results: Results) -> Total | None:
    simulated, result = eve.sample.draws.shared.get("national"), results.national
    if simulated is None or result is None or result.margin is None:
        return None
    return _total(simulated, result.margin, result.provisional)


def _body_result(eve: Posterior, results: Results, index: int, p_d: float) -> BodyResult:
    seat_rules, races = eve.rules, eve.rules.election.races
    body = seat_rules.election.bodies[index]
    members = [at for at in np.flatnonzero(seat_rules.body == index).tolist() if races[at].seats]
    won = {
        at: seat_rules.when_called(at, winner) for at in members if (winner := _winner(races[at], results))
    }
    d_seats, r_seats = sum(won.values(), seat_rules.held[index]).tolist()
    undecided = sum(races[at].seats for at in members if at not in won)
    provisional = _rest_on_provisional([races[at] for at in won], results)
    known = [at for at in won if races[at].modelled]
    seats = None
    if not undecided:
        seats = _total(eve.seats[index, 0], d_seats, provisional)
    elif known:
        simulated = np.sum([eve.race_seats(at)[0] for at in known], axis=0)
        seats = _total(simulated, sum(int(won[at][0]) for at in known), provisional)
    control = None
    if d_seats >= body.d_needs or r_seats >= body.r_needs:
        control = "D" if d_seats >= body.d_needs else "R"
    elif d_seats + undecided < body.d_needs and r_seats + undecided < body.r_needs:
        control = "neither"
    return BodyResult(
        body, p_d, (d_seats, d_seats + undecided), undecided, control, len(known), seats, provisional
    )


def _winner(race: Race, results: Results) -> Winner | None:
    result = results.races.get(race.key)
    return (result.winner if result else None) or {"d_only": Winner.D, "r_only": Winner.R}.get(race.ballot)


def _rest_on_provisional(races: Sequence[Race], results: Results) -> bool:
    return any(results.races[race.key].provisional for race in races if race.key in results.races)


def _total(simulated: Floats | np.ndarray, actual: float, provisional: bool) -> Total:
    low, middle, high = np.quantile(simulated, LEVELS, method="inverted_cdf").tolist()
    return Total(
        (low, middle, high), actual, float(rules.pit(simulated, actual)), low <= actual <= high, provisional
    )
