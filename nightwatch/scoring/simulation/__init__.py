"""Simulated nights, to practise on and to measure the updater with.

In memory, `drawn_world` or `real_world` gives the truth and `night_of` its events.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nightwatch.election.races import Election
from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError, check_seed
from nightwatch.files import check_writable, replacing
from nightwatch.forecast.frozen import Frozen
from nightwatch.log.csv_format import write_csv
from nightwatch.log.events import Count, Event
from nightwatch.log.identity import digest
from nightwatch.scoring.results import Results, read_results, results_in
from nightwatch.scoring.simulation.counting import Counting
from nightwatch.scoring.simulation.desk import night_of
from nightwatch.scoring.simulation.world import World, drawn_world, real_world
from nightwatch.update.night import Forecast, as_frozen

__all__ = ["Counting", "Rehearsal", "World", "drawn_world", "night_of", "real_world", "simulate"]


@dataclass(frozen=True)
class Rehearsal:
    """events: in time order. uncalled: the races in which the results name no winner."""

    election: Election
    world: World
    events: Sequence[Event]
    uncalled: Sequence[str]

    def as_csv(self) -> str:
        # Ids that follow from the reports make one seed write one file, which adds nothing if read twice.
        return write_csv(replace(event, id=f"s{digest(replace(event, id=''))}") for event in self.events)


def simulate(
    frozen: Forecast,
    output: Path | str | None = None,
    *,
    results: Path | str | None = None,
    certified: bool = False,
    calls_only: bool = False,
    seed: int = 0,
    force: bool = False,
) -> Rehearsal:
    """Make up a night's reports, each marked as simulated, and write them to `output` as a call-log CSV.

    The truth is a draw from the forecast, a `results` file, or the built-in `certified` results.
    `calls_only` leaves out counts and listings.
    """
    if results and certified:
        raise NightwatchError("choose a results file or the built-in certified results, not both")
    check_seed(seed)
    if output and Path(output).suffix.lower() != ".csv":
        raise NightwatchError(f"{output} is not the name of a call-log CSV; end it in .csv")
    if output:
        check_writable(Path(output), force=force)
    frozen, rng = as_frozen(frozen), np.random.default_rng(seed)
    election = frozen.election
    if results or certified:
        world = real_world(read_results(results, election) if results else _certified(frozen))
    else:
        world = drawn_world(frozen, rng)
    events = night_of(election, world.results, rng)
    if calls_only:
        events = [replace(event, count=Count()) for event in events if event.winner]
    called = {event.race for event in events if event.winner}
    rehearsal = Rehearsal(election, world, events, [key for key in election.position if key not in called])
    if output:
        with replacing(Path(output)) as scratch:
            scratch.write_text(rehearsal.as_csv(), encoding="utf-8")
    return rehearsal


def _certified(frozen: Frozen) -> Results:
    # An imported forecast may use our keys for other offices, so its year alone is not enough.
    if "cycle" not in frozen.provenance:
        raise NightwatchError(f"{frozen.path.name} was not made from the tables; give its results in a file")
    results = results_in(read_tables(), frozen.provenance["cycle"])
    if results.provisional:
        raise NightwatchError(
            f"the built-in results of {frozen.provenance['cycle']} are not certified; "
            "simulate from a draw, or give a results file"
        )
    return results
