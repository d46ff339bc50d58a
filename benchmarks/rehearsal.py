"""What the updater gains on the eve, on simulated nights of 2018 and 2022, for the races still uncalled.

python -m benchmarks.rehearsal [NIGHTS] [DIRECTORY that keeps 2018.nc and 2022.nc between runs]
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import nightwatch
from benchmarks.common import fresh_caches, print_results
from nightwatch import Settings
from nightwatch.election.tables import read_tables
from nightwatch.log.ledger import Ledger
from nightwatch.scoring import rules
from nightwatch.scoring.races import decided, score_races, summarise
from nightwatch.scoring.results import results_in
from nightwatch.scoring.simulation import Counting, drawn_world, night_of
from nightwatch.update.board import Board
from nightwatch.update.evidence import EvidenceFold, heard_in
from nightwatch.update.posterior import Posterior

CYCLES = (2018, 2022)
CALLS = (25, 50, 100, 200, 300, 400)
READINGS = {"plain": Settings(), "silence": Settings(complete_log=True)}
BANDS = (0.5, 0.8, 0.95, 0.99, 1)
HOURS = (1, 2, 3, 5, 10, 24)


def after_calls(election, events):
    """The log after each number of calls in modelled races, and the modelled races then uncalled."""
    ledger, uncalled = Ledger(), {race.key for race in election.races if race.modelled}
    calls = 0
    for event in events:
        ledger.append(event)
        if event.winner and event.race in uncalled:
            uncalled.remove(event.race)
            if (calls := calls + 1) in CALLS:
                yield calls, ledger, uncalled


def updated(board, evidence):
    """Reweighted, or refitted where that would be rough."""
    eve = board.updater.eve
    if (posterior := eve.given(evidence)).sound:
        return posterior
    sample = board.refitter.submit(heard_in(evidence)).result()
    return Posterior.of(sample, eve.rules, board.settings, evidence)


def score_night(board, results, events):
    """The uncalled races' scores, by number of calls and reading."""
    election, eve = board.frozen.election, score_races(board.updater.eve, results)
    for calls, ledger, uncalled in after_calls(election, events):
        yield calls, "eve", [one for one in eve if one.race.key in uncalled]
        for name, settings in READINGS.items():
            posterior = updated(board, EvidenceFold(election, settings)(ledger))
            if not posterior.sound:
                print(f"A refit after {calls} calls ({name}) was rough.", file=sys.stderr)
            yield calls, name, score_races(posterior, results, uncalled)


def print_scores(scored, nights):
    rows = []
    for truth, by_calls in scored.items():
        for calls, by_reading in by_calls.items():
            scores = [summarise(races) for races in by_reading.values()]
            figures = [
                " / ".join(f"{one.brier:.4f}" for one in scores),
                " / ".join(f"{one.crps:.2f}" for one in scores),
                " / ".join(f"{one.coverage['90']:.0%}" for one in scores),
            ]
            rows.append([truth, calls, round(scores[0].races / nights), *figures])
    print_results(["truth", "calls", "uncalled", "Brier: eve / plain / silence", "CRPS", "90% cover"], rows)


def print_reliability(scored):
    rows = []
    for truth, by_calls in scored.items():
        for stage in (CALLS[:4], CALLS[4:]):
            for name in READINGS:
                chances, d_won = map(
                    np.array, decided(one for calls in stage for one in by_calls[calls][name])
                )
                bands = rules.reliability(np.maximum(chances, 1 - chances), d_won == (chances > 0.5), BANDS)
                cells = {band.low: f"{band.chance:.1%}, {band.won:.1%} of {band.races}" for band in bands}
                rows.append([truth, f"{stage[0]} to {stage[-1]}", name, *map(cells.get, BANDS[:-1])])
    print_results(
        ["truth", "calls", "reading", *(f"favourite from {low}: said, won" for low in BANDS[:-1])], rows
    )


def waits(election, results, events):
    """For each called, modelled race: whether it votes by mail, its hours uncalled and its margin's size."""
    for event in events:
        race, result = election.race(event.race), results.races.get(event.race)
        if event.winner and race.modelled and result and result.margin is not None:
            hours = (event.as_of - race.closes).total_seconds() / 3600
            yield race.state in Counting().mail_states, hours, abs(result.margin)


def print_widths(simulated, real):
    """How often a race that is still uncalled lies outside the width that silence gives it."""
    settings, simulated = Settings(), np.array(simulated)
    groups = [simulated[simulated[:, 0] == 0], simulated[simulated[:, 0] == 1], np.array(real)]
    rows = []
    for hours in HOURS:
        width = max(settings.silence_width / hours, settings.close_width)
        margins = [group[group[:, 1] >= hours, 2] for group in groups]
        cells = [
            f"{np.mean(sizes > width):.0%} of {len(sizes)}; 95% within {np.quantile(sizes, 0.95):.0f}"
            if len(sizes)
            else ""
            for sizes in margins
        ]
        rows.append([hours, f"{width:g}", *cells])
    print_results(["hours", "width", "outside it: most states", "mail states", "as logged in 2026"], rows)


def main(nights=8, directory=None):
    tables, nights, simulated = read_tables(), int(nights), []
    scored = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    with fresh_caches() as scratch:
        for cycle in CYCLES:
            path = Path(directory or scratch) / f"{cycle}.nc"
            frozen = nightwatch.load_frozen(path) if path.exists() else nightwatch.freeze(cycle, path)
            with Board(frozen, Settings()) as board:
                for seed in range(nights):
                    print(f"{cycle}: night {seed + 1} of {nights}", file=sys.stderr)
                    rng = np.random.default_rng([cycle, seed])
                    truths = {
                        "certified": results_in(tables, cycle),
                        "drawn": drawn_world(frozen, rng).results,
                    }
                    for truth, results in truths.items():
                        events = night_of(frozen.election, results, rng)
                        simulated += waits(frozen.election, results, events) if truth == "certified" else []
                        for calls, reading, races in score_night(board, results, events):
                            scored[f"{cycle} {truth}"][calls][reading] += races
        forecast, log = nightwatch.demo_files()
        with nightwatch.Night(forecast) as night:
            real = list(waits(night.frozen.election, results_in(tables, 2026), night.ingest(log).events))
    print_scores(scored, nights)
    print_reliability(scored)
    print_widths(simulated, real)


if __name__ == "__main__":
    main(*sys.argv[1:])
