"""The races one by one, and by state."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from nightwatch.election.cells import simplify
from nightwatch.election.names import STATE_NAMES, split_words
from nightwatch.election.races import D_AND_R, Race, Sides
from nightwatch.errors import NightwatchError
from nightwatch.log.events import Event, Status
from nightwatch.log.standing import Standing
from nightwatch.update.alerts import status_words
from nightwatch.update.insights.margins import Margins
from nightwatch.update.insights.moment import Moment
from nightwatch.update.snapshot import LEVELS

_BINS = 60


@dataclass(frozen=True, eq=False)
class RaceState:
    """eve, now: the chance of D. missing: probably called long ago, but not logged."""

    race: Race
    standing: Standing
    eve: float
    now: float
    missing: bool
    simulate: Callable[[], np.ndarray] = field(repr=False)

    @property
    def settled(self) -> bool:
        return self.standing.winner is not None or self.race.unopposed

    @property
    def status(self) -> str:
        return self.status_words(D_AND_R)

    def status_words(self, sides: Sides) -> str:
        if self.standing.held:
            return "held"
        if self.standing.status:
            return status_words(self.standing, sides)
        if self.race.unopposed:
            return "unopposed"
        if self.standing.count:
            return "count"
        return "missing" if self.missing else "open"

    @property
    def surprise(self) -> float | None:
        """Of the most surprising report that stands."""
        reports = (self.standing.report, self.standing.count, *self.standing.held)
        return max(
            (event.surprise for event in reports if event and event.surprise is not None), default=None
        )

    @property
    def has_margin(self) -> bool:
        return self.race.modelled and not (self.standing.winner and self.standing.winner.is_third)

    @cached_property
    def margin(self) -> tuple[float, ...] | None:
        """The 5%, 50% and 95% points. Worked out on first use, since a screen shows few races at once."""
        return tuple(np.quantile(self.simulate(), LEVELS).round(1).tolist()) if self.has_margin else None


@dataclass(frozen=True)
class RaceDetail:
    """edges, chances: a histogram of the margin. history: each event, and whether it is in force."""

    state: RaceState
    edges: list[float]
    chances: list[float]
    history: list[tuple[Event, bool]]


@dataclass(frozen=True)
class StateShare:
    """The share of a state's seats in one body that D can expect: for a single race, its chance."""

    eve: float
    now: float
    settled: bool


ORDERS: dict[str, Callable[[RaceState], float | str]] = {
    "closest": lambda state: 1 if state.settled else abs(state.now - 0.5),
    "race": lambda state: state.race.key,
    "eve": lambda state: -state.eve,
    "now": lambda state: -state.now,
    "change": lambda state: -abs(state.now - state.eve),
    "margin": lambda state: -state.margin[1] if state.margin else 200 - state.now,
    "status": lambda state: state.status,
    "surprise": lambda state: -(state.surprise or 0),
}


def races(moment: Moment, matching: str = "", sort: str = "closest") -> list[RaceState]:
    """The races that match every word of `matching`: a state, race, body, status or part of a name."""
    if sort not in ORDERS:
        raise NightwatchError(f"cannot sort by '{sort}'; choose from {', '.join(ORDERS)}")
    margins, missing, standings = (
        Margins(moment.posterior),
        set(moment.snapshot.missing),
        moment.ledger.standings,
    )
    silent = Standing()
    states = [
        RaceState(
            race,
            standings.get(race.key, silent),
            moment.board.eve.races[race.key],
            moment.snapshot.races[race.key],
            race.key in missing,
            partial(margins.of, index),
        )
        for index, race in enumerate(moment.election.races)
    ]
    if words := split_words(matching):
        named = moment.board.names.races(words)
        states = [
            state
            for state in states
            if (state.race in named if named else _matches(state, words, moment.election.sides))
        ]
    return sorted(states, key=lambda state: (ORDERS[sort](state), state.race.key))


def race_detail(moment: Moment, race: str) -> RaceDetail:
    key = moment.board.names.find(race).key
    (state,) = races(moment, key)
    history = [(event, moment.ledger.in_force(event)) for event in moment.ledger.history(key)]
    if not state.has_margin:
        return RaceDetail(state, [], [], history)
    margins = state.simulate()
    low, high = np.quantile(margins, [0.002, 0.998])
    # Whole multiples of the step, so that no bar straddles a tie.
    step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5) if (high - low) / step <= _BINS)
    edges = step * np.arange(np.floor(low / step), np.floor(high / step) + 2)
    return RaceDetail(
        state, edges.round(1).tolist(), (np.histogram(margins, edges)[0] / len(margins)).tolist(), history
    )


def state_shares(moment: Moment) -> dict[str, dict[str, StateShare]]:
    """By body, then by state."""
    grouped: dict[str, dict[str, list[RaceState]]] = {
        body.name: defaultdict(list) for body in moment.election.bodies
    }
    for state in races(moment, sort="race"):
        if state.race.seats and state.race.state and state.race.body in grouped:
            grouped[state.race.body][state.race.state].append(state)
    return {
        body: {name: _share(members) for name, members in states.items()} for body, states in grouped.items()
    }


def _share(members: Sequence[RaceState]) -> StateShare:
    eve, now = np.average(
        [(one.eve, one.now) for one in members], axis=0, weights=[one.race.seats for one in members]
    )
    return StateShare(round(float(eve), 4), round(float(now), 4), all(one.settled for one in members))


def _matches(state: RaceState, words: Sequence[str], sides: Sides) -> bool:
    race, status = state.race, state.status_words(sides)
    labels = [
        *split_words(race.key),
        *split_words(race.body),
        *split_words(race.state),
        *status.lower().split(),
    ]
    labels += ["missing"] * state.missing + ["open"] * (
        not state.settled and state.standing.status is not Status.RUNOFF
    )
    place = STATE_NAMES.get(race.state, race.state)
    names = simplify(f"{race.d_name} {race.r_name} {place} {race.key} {race.body} {status}").split()
    # One or two letters are a state or a side; more may be the start of a longer word.
    return all(
        word in labels or (len(word) > 2 and any(name.startswith(word) for name in names)) for word in words
    )
