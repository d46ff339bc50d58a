"""The eve against the calls alone, which can be scored before any result is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from nightwatch.election.races import SIDES, Election, Race, Side
from nightwatch.log.events import Winner
from nightwatch.log.ledger import Ledger
from nightwatch.scoring import rules


@dataclass(frozen=True)
class Call:
    """chance: what the eve gave this winner. surprise: minus the log of its chance when it first came."""

    race: Race
    winner: Winner
    as_of: datetime
    chance: float
    surprise: float

    @property
    def upset(self) -> bool:
        return self.chance < 0.5


@dataclass(frozen=True)
class CallScore:
    """The calls that stand for either side in opposed races, the least expected first.

    favourites, upsets: by the side that won. total_surprise: as the calls came, each after those before.
    eve_surprise: with each call taken against the eve alone. third_party: races called for neither side.
    """

    calls: Sequence[Call]
    favourites: Mapping[Side, int]
    upsets: Mapping[Side, int]
    expected_upsets: float
    total_surprise: float
    eve_surprise: float
    third_party: Sequence[str]


def score_calls(election: Election, eve: Mapping[str, float], ledger: Ledger) -> CallScore:
    """`eve` holds each race's chance of D."""
    calls, third_party = [], []
    for key, standing in ledger.standings.items():
        race, winner = election.race(key), standing.winner
        if winner and winner.is_third:
            third_party.append(key)
        elif winner and not race.unopposed:
            # Other outlets repeat a call, and only the first was news.
            first = next(
                event for event in ledger.history(key) if event.winner is winner and ledger.in_force(event)
            )
            chance = eve[key] if winner is Winner.D else round(1 - eve[key], 4)
            calls.append(Call(race, winner, first.as_of, chance, first.surprise or 0.0))
    calls.sort(key=lambda call: (call.chance, call.race.key))
    chances = [call.chance for call in calls]
    return CallScore(
        calls=calls,
        favourites={side: sum(call.winner == side and not call.upset for call in calls) for side in SIDES},
        upsets={side: sum(call.winner == side and call.upset for call in calls) for side in SIDES},
        expected_upsets=sum(min(chance, 1 - chance) for chance in chances),
        total_surprise=sum(call.surprise for call in calls),
        eve_surprise=float(rules.log_score(chances, [True] * len(calls)).sum()),
        third_party=sorted(third_party),
    )
