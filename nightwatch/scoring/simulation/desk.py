"""A decision desk that watches each count, and calls a race once the votes still out cannot change it."""

from collections.abc import Iterator
from datetime import time, timedelta

import numpy as np

from nightwatch.election.races import Election, Race
from nightwatch.election.times import election_night
from nightwatch.log.events import SIMULATED, Count, Event, Status
from nightwatch.log.ledger import in_time_order
from nightwatch.scoring.results import Result, Results
from nightwatch.scoring.simulation.counting import GAP_SD, HOURS, Counting, Pace

_USUAL_CLOSE = time(20)
# A rout is called as the polls close, on a reading of the race that is this noisy.
_ROUT, _READING_SD = 35.0, 8.0
_SURE_SDS, _RECOUNT = 2.5, 0.3
_COUNTS_AT = (50, 80, 95, 99)
_LISTED_FROM, _LISTED_WITHIN, _LISTED_SHARE = 90, 4.0, 0.6
_FIRST_ROUND_OTHERS = 12.0
_RECOUNT_HOURS, _LATER_ROUND_HOURS = 24 * 14, 24 * 3


def night_of(
    election: Election, results: Results, rng: np.random.Generator, counting: Counting | None = None
) -> list[Event]:
    """Every report in time order. No call is wrong, and a race with no result has no report."""
    paces: dict[str, Pace] = {}
    events: list[Event] = []
    for race in election.races:
        if (result := results.races.get(race.key)) is None:
            continue
        if (state := race.state or race.key) not in paces:
            paces[state] = Pace.of(state, counting or Counting(), rng)
        closes = race.closes or election_night(election.day, _USUAL_CLOSE)
        for hours, status, count in _reports(race, result, paces[state], rng):
            winner = result.winner if status is Status.CALLED else None
            as_of = closes + timedelta(minutes=round(60 * hours))
            events.append(Event(race.key, status, as_of, winner, count, SIMULATED, source=SIMULATED))
    # Shuffled first, so that reports of the same minute are not in alphabetical order.
    place = dict(zip(election.position, rng.random(len(election.races)), strict=True))
    return in_time_order(sorted(events, key=lambda event: place[event.race]))


def count_of(margin: float, pct_in: float, others: float = 0) -> Count:
    """`others` is the percentage that goes to neither side."""
    scale = 1 - others / 100
    return Count(round(scale * (50 + margin / 2), 2), round(scale * (50 - margin / 2), 2), pct_in)


def _reports(
    race: Race, result: Result, pace: Pace, rng: np.random.Generator
) -> Iterator[tuple[float, Status, Count]]:
    """Each report's hours after the polls closed, its status and its count."""
    margin, winner = result.margin, result.winner
    if margin is None or race.unopposed or (winner and winner.is_third):
        if winner:
            yield 0 if race.unopposed else pace.hours * rng.uniform(1, 3), Status.CALLED, Count()
        return
    overturned = margin != 0 and result.d_won == (margin < 0)
    if not overturned and np.sign(margin) * rng.normal(margin, _READING_SD) > _ROUT:
        yield rng.uniform(0, 0.1), Status.CALLED, Count()
        return
    out, counted = pace.tally(margin, rng)
    pct_in = (100 * (1 - out)).round(1)
    sure = (np.sign(margin) * counted > _SURE_SDS * GAP_SD * out + _RECOUNT) & (not overturned)
    called = int(np.argmax(sure)) if sure.any() else int(np.searchsorted(HOURS, _RECOUNT_HOURS))
    last = min(called, int(np.searchsorted(HOURS, _LATER_ROUND_HOURS))) if overturned else called
    steps = {int(np.searchsorted(pct_in, level)): Status.COUNT for level in _COUNTS_AT}
    listed = int(np.searchsorted(pct_in, _LISTED_FROM))
    if listed < last and abs(counted[listed]) < _LISTED_WITHIN and rng.random() < _LISTED_SHARE:
        steps[listed] = Status.TOO_CLOSE
    # A later round is held only where nobody has a majority.
    others = _FIRST_ROUND_OTHERS * overturned
    for step in sorted(step for step in steps if step < last):
        yield HOURS[step], steps[step], count_of(float(counted[step]), float(pct_in[step]), others)
    count = count_of(float(counted[called]), float(pct_in[called]))
    if overturned:
        yield HOURS[last], Status.RUNOFF, Count()
    if winner:
        yield HOURS[called], Status.CALLED, Count() if overturned else count
