"""Simulated forecasts and logs, from well below real use to well above it."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from nightwatch.election.races import Body, Election, Race
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.frozen import Frozen
from nightwatch.forecast.saving import save_frozen
from nightwatch.log.csv_format import write_csv
from tests.forecasts import ward_keys
from tests.nights import call, feed_night, simulate_margins

SIZES = [(35, 4_000, 73), (500, 10_000, 73), (500, 40_000, 73), (5_000, 4_000, 73), (500, 10_000, 50_000)]
"""Races, draws and events."""

_REGIONS = 50


@dataclass(frozen=True)
class Case:
    frozen: Frozen
    calls: Path
    results: Path
    entry: str
    """A report that is not in `calls`, and would surprise nobody."""


def title(races, draws, events):
    return f"{races:,} races, {draws:,} draws, {events:,} events"


def make_case(races, draws, events, directory):
    rng, keys = np.random.default_rng(races + draws + events), ward_keys(races)
    national = rng.normal(4, 3, draws).astype(np.float32)
    regions = rng.normal(0, 2, (_REGIONS, draws)).astype(np.float32)
    mu = rng.normal(-4, 15, (races, 1)).astype(np.float32) + national + regions[np.arange(races) % _REGIONS]
    body = Body("council", 0, 0, races // 2 + 1, races // 2 + 1)
    election = Election(
        "a simulated election", date(2026, 11, 3), (body,), tuple(Race(key, body.name) for key in keys)
    )
    frozen = save_frozen(
        directory / "frozen.nc",
        election,
        Draws(mu, np.full_like(mu, 5), {"national": national}),
        model="simulated",
    )
    margins = simulate_margins(frozen, 6, rng)
    night = (
        feed_night(frozen, events, rng)
        if events > races
        else [call(key, margins[key], minute=at) for at, key in enumerate(keys[:events])]
    )
    (directory / "calls.csv").write_text(write_csv(night))
    (directory / "results.csv").write_text(
        "race,margin\n" + "".join(f"{key},{margins[key]:.2f}\n" for key in keys)
    )
    called = {event.race for event in night if event.winner}
    uncalled = min(set(keys) - called, key=lambda key: (abs(mu[election.position[key]].mean()), key))
    return Case(frozen, directory / "calls.csv", directory / "results.csv", f"{uncalled} too early")
