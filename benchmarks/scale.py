"""Each command that reads a forecast, and its Python function, at each size.

python -m benchmarks.scale [the numbers of the sizes to run, from 0]
"""

import subprocess
import sys
from collections import deque
from functools import partial

import nightwatch
from benchmarks.common import NIGHTWATCH, PeakMemory, fresh_caches, print_results, timed
from benchmarks.sizes import SIZES, make_case, title

QUESTIONS = ["bulletin", "races", "states", "movers", "effects", "stakes", "readings", "what-if", "preview"]
_MOST_REPLAYED = 5_000


def tasks(case, night, scratch):
    """Each task's name, its command's arguments, and the same in Python with the forecast loaded."""
    frozen, log, other = case.frozen, scratch / "command.db", scratch / "python.db"
    on_log, saved, page = [frozen.path, log], ["--snapshots", scratch], scratch / "page.html"
    for name in ("ingest, and any refit", "ingest, nothing new"):
        yield name, ["ingest", *on_log, case.calls, *saved], lambda: night.effect(night.ingest(case.calls))
    yield "status", ["status", *on_log, *saved], partial(nightwatch.status, frozen, other)
    yield "export", ["export", log], partial(nightwatch.export, other)
    yield "add", ["add", *on_log, case.entry, *saved], lambda: night.effect(night.add(case.entry))
    supposed = case.entry.replace("too early", "d")
    for name in QUESTIONS:
        ask = getattr(nightwatch, {"states": "state_shares", "what-if": "what_if"}.get(name, name))
        entries = {"what-if": [[supposed]], "preview": [supposed]}.get(name, [])
        yield (
            name,
            [name, *on_log, *[supposed] * len(entries)],
            lambda a=ask, e=entries: a(night.moment(), *e),
        )
    if len(night.ledger.events) <= _MOST_REPLAYED:
        yield (
            "replay",
            ["replay", *on_log, "--json", *saved],
            lambda: deque(nightwatch.replay(frozen, other), 0),
        )
    yield "score", ["score", frozen.path, case.results], partial(nightwatch.score, frozen, case.results)
    yield (
        "score --log",
        ["score", frozen.path, case.results, "--log", log],
        partial(nightwatch.score, frozen, case.results, other),
    )
    yield "report", ["report", *on_log, "-o", page], partial(nightwatch.report, frozen, other, page)
    yield "simulate", ["simulate", frozen.path], partial(nightwatch.simulate, frozen)


def command(arguments):
    """Its seconds, and the most memory that it and its worker held."""
    process = subprocess.Popen([NIGHTWATCH, *map(str, arguments)], stdout=subprocess.DEVNULL)
    with PeakMemory(process.pid) as peak:
        seconds, code = timed(process.wait)
    assert code == 0, arguments
    return seconds, peak.bytes


def measure(size):
    column, most = {}, 0
    with fresh_caches() as scratch:
        case = make_case(*size, scratch)
        with nightwatch.Night(case.frozen, scratch / "python.db") as night:
            for name, arguments, function in tasks(case, night, scratch):
                (seconds, memory), (inside, _) = command(arguments), timed(function)
                column[name], most = (
                    f"{seconds:.1f} / {inside:.{3 if inside < 0.1 else 1}f}",
                    max(most, memory),
                )
                print(title(*size), name, column[name], file=sys.stderr)
    return column | {"most memory, GB": f"{most / 1e9:.1f}"}


def main(*chosen):
    sizes = [SIZES[int(at)] for at in chosen] or SIZES
    columns = [measure(size) for size in sizes]
    print_results(
        ["seconds: command / Python", *(title(*size) for size in sizes)],
        [[name, *(column.get(name, "") for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
