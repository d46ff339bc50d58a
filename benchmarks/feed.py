"""A simulated AP feed of 500 races: one full response, and a whole night of updates."""

import json
import time
from dataclasses import replace
from statistics import mean, median

import numpy as np

import nightwatch
from benchmarks.common import fresh_caches, print_results
from nightwatch.election.races import Race
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.saving import save_frozen
from tests.ap import contest, response

RACES, UPDATES, REPEATS = 500, 100, 3
NO_REFITS = nightwatch.Settings(min_ess=0, max_pareto_k=100)


def five_hundred_races(path):
    """The 2026 forecast, with governors' races that borrow the draws of its Senate races."""
    frozen = nightwatch.load_frozen(nightwatch.demo_files()[0])
    races, draws = frozen.election.races, frozen.draws
    senate = [at for at, race in enumerate(races) if race.body == "senate"][: RACES - len(races)]
    governors = [Race(f"{races[at].state}-G", "governors", state=races[at].state) for at in senate]
    body = replace(frozen.election.bodies[0], name="governors", d_needs=16, r_needs=16)
    election = replace(frozen.election, races=(*races, *governors), bodies=(*frozen.election.bodies, body))
    rows = [*range(len(races)), *senate]
    return save_frozen(path, election, Draws(draws.mu[rows], draws.sd[rows], draws.shared), model="simulated")


def write_response(path, election, margins, update):
    """Every count grows with each update, and the closer a race is the later it is called."""
    eevp, races = 99 * update / UPDATES, []
    for race, margin in zip(election.races, margins.tolist(), strict=True):
        winner = ("D" if margin > 0 else "R") if eevp >= max(98 - 3 * abs(margin), 5) else ""
        votes = [round(eevp * 20 * (100 + sign * margin)) for sign in (1, -1)]
        races.append(contest(race.key, winner, votes, minute=update, eevp=eevp))
    path.write_text(json.dumps(response(*races, minute=update)))
    return path


def seconds(work, *arguments):
    """By the clock, and of this process's CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - clock, time.process_time() - cpu


def apply(night, path):
    night.ingest(path)
    night.snapshot(wait=False)


def opened(frozen, log):
    """As the UI has it by the time that polls close."""
    night = nightwatch.Night(frozen, log, NO_REFITS)
    night.logbook.understand("pa7 d")
    night.snapshot()
    return night


def main():
    with fresh_caches() as scratch:
        frozen, reply, rows = five_hundred_races(scratch / "500.nc"), scratch / "ap.json", []
        noise = np.random.default_rng(1).standard_normal(RACES)
        margins = np.clip(frozen.draws.mu[:, 0] + frozen.draws.sd[:, 0] * noise, -99, 99)

        def report(task, times, events, average=median):
            rows.append([task, f"{events:,}", *(f"{average(kind):.2f}" for kind in zip(*times, strict=True))])

        write_response(reply, frozen.election, margins, UPDATES)
        times = []
        for repeat in range(REPEATS):
            with opened(frozen, scratch / f"full-{repeat}.db") as night:
                times.append(seconds(apply, night, reply))
        report("A full response, every race called at 99% in (target: 1 s)", times, len(night.ledger.events))

        with opened(frozen, scratch / "night.db") as night:
            times = [
                seconds(apply, night, write_response(reply, frozen.election, margins, update))
                for update in range(1, UPDATES + 1)
            ]
        report("An update, first tenth of the night", times[:10], RACES, mean)
        report("An update, ninth tenth", times[80:90], RACES, mean)
        report("An update, once counts are used (95% in)", times[96:], RACES, mean)
        report("The whole night", times, events := len(night.ledger.events), sum)
        report(
            "Opening its log again", [seconds(lambda: opened(frozen, scratch / "night.db").close())], events
        )

        lines = nightwatch.export(scratch / "night.db").splitlines()
        for count in (events // 10, events):
            # The first twelve columns are what someone's own call log would have.
            calls = scratch / f"{count}.csv"
            calls.write_text("\n".join(",".join(line.split(",")[:12]) for line in lines[: count + 1]))
            with opened(frozen, calls.with_suffix(".db")) as night:
                report("The night as a CSV", [seconds(apply, night, calls)], count)
    print_results(["Task", "Events", "Seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
