"""Simulated nights, and how far two answers to one are apart. The benchmarks use them too."""

from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from nightwatch import Night, Settings, demo_files
from nightwatch.log.events import SIMULATED, Count, Event, Status, Winner
from nightwatch.log.ledger import Ledger
from nightwatch.scoring.simulation import drawn_world
from nightwatch.scoring.simulation.desk import count_of
from nightwatch.update.evidence import count_sd, heard_in
from nightwatch.update.posterior import Posterior
from nightwatch.update.snapshot import body_outlooks, open_races

START = datetime(2026, 11, 4, 1, tzinfo=UTC)


def report(race, status, winner=None, count=(), minute=0, **fields):
    as_of = START + timedelta(minutes=minute)
    return Event(race, Status(status), as_of, winner and Winner(winner), Count(*count), **fields)


def simulate_margins(frozen, national, rng):
    """Each modelled race's margin in a world whose national margin is `national`."""
    world = drawn_world(frozen, rng, np.argmin(abs(frozen.draws.shared["national"] - national)))
    shift = national - world.shared["national"]
    return {race: float(np.clip(margin + shift, -98, 98)) for race, margin in world.margins.items()}


def call(race, margin, **fields):
    return report(race, "called", "D" if margin > 0 else "R", source=SIMULATED, **fields)


def count(race, margin, pct_in, rng, **fields):
    counted = float(np.clip(rng.normal(margin, count_sd(pct_in, Settings())), -99, 99))
    return report(race, "count", None, astuple(count_of(counted, pct_in)), source=SIMULATED, **fields)


def republican_wave(frozen, rng):
    """R+2 nationally, over three sds from the forecast, with half the races called."""
    return [
        call(race, margin) for race, margin in simulate_margins(frozen, -2, rng).items() if rng.random() < 0.5
    ]


def knife_edge(frozen, rng):
    """A House that ends one seat from a tie, with its 24 closest races uncalled or listed as too close."""
    margins = simulate_margins(frozen, 3.3, rng)
    house = sorted(
        (margins[key] for key in margins if frozen.election.race(key).body == "house"), reverse=True
    )
    needed = 218 - sum(race.ballot == "d_only" for race in frozen.election.races)
    line = (house[needed - 1] + house[needed]) / 2
    undecided = {
        race for race, margin in margins.items() if house[needed + 11] <= margin <= house[needed - 12]
    }
    calls = [call(race, margin - line) for race, margin in margins.items() if race not in undecided]
    listed = [race for race in margins if race in undecided and abs(margins[race] - line) < 2]
    return calls + [report(race, "too close", source=SIMULATED) for race in listed]


def hundreds_of_counts(frozen, rng):
    margins = {
        race: margin for race, margin in simulate_margins(frozen, 5, rng).items() if rng.random() < 0.7
    }
    counts = [count(race, margin, round(rng.uniform(95, 100), 1), rng) for race, margin in margins.items()]
    return counts + [
        call(race, margin) for race, margin in margins.items() if abs(margin) > 3 and rng.random() < 0.5
    ]


def real_2026(frozen, rng):
    with Night(frozen) as night:
        return list(night.ingest(demo_files()[1]).events)


NIGHTS = {night.__name__: night for night in (real_2026, republican_wave, knife_edge, hundreds_of_counts)}


def feed_night(frozen, events, rng):
    """A long night of running counts, in which each race is called once most of its vote is in."""
    margins = simulate_margins(frozen, 6, rng)
    keys, rounds, night = list(margins), -(-events // len(margins)), []
    for at in range(events):
        race, share = keys[at % len(keys)], (at // len(keys) + 1) / rounds
        fields = {"minute": 720 * at / events, "reported_by": SIMULATED}
        if at // len(keys) == int(0.8 * rounds) and abs(margins[race]) > 5:
            night.append(call(race, margins[race], **fields))
        else:
            night.append(count(race, margins[race], round(100 * share**0.2, 1), rng, **fields))
    return night


def refitted(board, events):
    """The posterior from a refit on exactly this night's evidence."""
    evidence = board.evidence(Ledger(events))
    sample = board.refitter.submit(heard_in(evidence)).result()
    return Posterior.of(sample, board.updater.eve.rules, board.settings, evidence)


@dataclass
class Gap:
    """Race errors are over the open races that the reference puts between 0.05 and 0.95."""

    races: int
    mean_race: float
    worst_race: float
    control: float
    seats: int

    @classmethod
    def between(cls, posterior, reference):
        in_doubt = open_races(reference) & (abs(reference.chances - 0.5) < 0.45)
        errors = abs(posterior.chances - reference.chances)[in_doubt]
        pairs = list(zip(body_outlooks(posterior).values(), body_outlooks(reference).values(), strict=True))
        return cls(
            len(errors),
            errors.mean(),
            errors.max(),
            max(abs(ours.p_d - theirs.p_d) for ours, theirs in pairs),
            max(abs(np.subtract(ours.d_seats, theirs.d_seats)).max() for ours, theirs in pairs),
        )
