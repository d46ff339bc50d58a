"""One-off commands on the real 2026 files, each in a new process.

python -m benchmarks.cold_start
"""

from statistics import median

from benchmarks.common import NIGHTWATCH, fresh_caches, print_results, run
from nightwatch import demo_files
from nightwatch.election.columns import BUILT_IN

REPEATS = 5


def status_twice(*, numba=False):
    """Seconds with a refit to make, and then with that refit in the cache."""
    with fresh_caches(numba=numba) as scratch:
        return [run(NIGHTWATCH, "status", *demo_files(), "--snapshots", scratch)[0] for _ in range(2)]


def typical(*arguments):
    return median(run(NIGHTWATCH, *arguments)[0] for _ in range(REPEATS))


def main():
    refitting, cached = zip(*(status_twice() for _ in range(REPEATS)), strict=True)
    rows = [
        ("`--help`", typical("--help"), 0.5),
        ("`status` that needs a refit", median(refitting), 8),
        ("the same, the very first time on a machine", status_twice(numba=True)[0], ""),
        ("`status` with a cached refit", median(cached), 2),
        ("`score` without a log", typical("score", demo_files()[0], BUILT_IN / "results.csv"), 3),
    ]
    print_results(["", "seconds", "target"], [[name, f"{took:.2f}", target] for name, took, target in rows])


if __name__ == "__main__":
    main()
