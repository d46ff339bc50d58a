"""From who wins each race to seats and control."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nightwatch.election.races import Body, Election
from nightwatch.forecast.draws import Floats
from nightwatch.log.events import Winner
from nightwatch.update.settings import Settings

type Seats = NDArray[np.int32]

_PLACES = {winner: place for place, winner in enumerate(Winner)}


@dataclass(frozen=True, eq=False)
class SeatRules:
    """body: (race,) each race's body, -1 for none. held: (body, side), D first. opposed: (race,).

    prizes: (race, outcome, side), the seats that each side gets if D wins (0) or R does (1).
    """

    election: Election
    body: NDArray[np.intp]
    prizes: Seats
    held: Seats
    opposed: NDArray[np.bool_]

    @classmethod
    def of(cls, election: Election, settings: Settings) -> "SeatRules":
        bodies = {body.name: index for index, body in enumerate(election.bodies)}
        aligned = settings.independents == "side"
        prizes = [
            [[race.seats * (aligned or not race.d_is_independent), 0], [0, race.seats]]
            for race in election.races
        ]
        return cls(
            election,
            np.array([bodies.get(race.body, -1) for race in election.races]),
            np.array(prizes, dtype=np.int32),
            np.array([[body.d_held, body.r_held] for body in election.bodies], dtype=np.int32),
            np.array([not race.unopposed for race in election.races]),
        )

    @cached_property
    def unopposed_seats(self) -> Seats:
        """(race, side), nothing for a race with both sides on the ballot."""
        sure = [[race.ballot == "d_only", race.ballot == "r_only"] for race in self.election.races]
        return np.asarray(np.einsum("ro,ros->rs", np.array(sure), self.prizes), dtype=np.int32)

    @cached_property
    def members(self) -> Floats:
        """(body, race), 1 where a race is in a body."""
        return np.asarray(self.body == np.arange(len(self.held))[:, None], dtype=np.float64)

    @cached_property
    def at_stake(self) -> Floats:
        """(race, 3): the most seats that D can get, the most for R, and the fewest for the two together."""
        return np.column_stack([self.prizes.max(axis=1), self.prizes.sum(axis=2).min(axis=1)]).astype(
            np.float64
        )

    def totals(self, d_wins: NDArray[np.bool_]) -> Seats:
        """(body, side, draw) from (race, draw)."""
        if_r = self.members @ self.prizes[:, 1]
        gains = self.members[:, None, :] * (self.prizes[:, 0] - self.prizes[:, 1]).T
        swing = gains.astype(np.float32) @ d_wins.astype(np.float32)
        return np.asarray((self.held + if_r)[:, :, None] + swing, dtype=np.int32)

    def when_called(self, race: int, winner: Winner) -> Seats:
        """(side,)"""
        return np.asarray(self._by_winner[race, _PLACES[winner]])

    def called_seats(self, winners: Mapping[int, Winner]) -> Floats:
        """(body, side) from each called race's winner."""
        races = list(winners)
        return (
            self.members[:, races] @ self._by_winner[races, [_PLACES[winner] for winner in winners.values()]]
        )

    @cached_property
    def _by_winner(self) -> Seats:
        """(race, Winner, side)"""
        seats = np.array([race.seats for race in self.election.races], dtype=np.int32)[:, None]
        return np.stack(
            [
                seats * [winner.side == "D", winner.side == "R"]
                if winner.is_third
                else self.prizes[:, int(winner is Winner.R)]
                for winner in Winner
            ],
            axis=1,
            dtype=np.int32,
        )

    def when_open(self, race: int, d_wins: NDArray[np.bool_]) -> Seats:
        """(side, draw)"""
        if_d, if_r = self.prizes[race, :, :, None]
        return np.asarray(if_r + (if_d - if_r) * d_wins, dtype=np.int32)


def control(body: Body, seats: Seats) -> Floats:
    """(3, ...) from (side, ...): 1 where D, R or neither has control."""
    d, r = seats[0] >= body.d_needs, seats[1] >= body.r_needs
    return np.array([d, r, ~(d | r)], dtype=np.float64)
