"""The fast refit against the full model, on the real night and on simulated ones.

python -m benchmarks.accuracy [SEED]
"""

import sys

import numpy as np

from benchmarks.common import fresh_caches, print_results
from nightwatch import Settings, demo_files, load_frozen
from nightwatch.update.board import Board
from nightwatch.update.snapshot import body_outlooks
from tests.nights import NIGHTS, Gap, refitted


def main(seed=2):
    frozen, rows = load_frozen(demo_files()[0]), []
    with (
        fresh_caches(),
        Board(frozen, Settings()) as fast,
        Board(frozen, Settings(exact=True)) as full,
        Board(frozen, Settings(exact=True, seed=1)) as full_again,
    ):
        for name, simulate in NIGHTS.items():
            events = simulate(frozen, np.random.default_rng(int(seed)))
            reference = refitted(full, events)
            gap = Gap.between(refitted(fast, events), reference)
            house = body_outlooks(reference)["house"].p_d
            noise = Gap.between(refitted(full_again, events), reference).worst_race
            figures = [f"{value:.3f}" for value in (gap.mean_race, gap.worst_race, noise, gap.control)]
            rows.append([name, len(events), f"{house:.2f}", gap.races, *figures, gap.seats])
    gaps = ["mean", "worst", "worst, two full refits", "control", "seats"]
    print_results(["night", "reports", "P(D House)", "races in doubt", *gaps], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
