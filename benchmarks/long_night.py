"""A compressed twelve-hour night on the 2026 forecast: memory, losses, and the end against a fresh replay.

python -m benchmarks.long_night [ROUNDS]
"""

import sys

import numpy as np

from benchmarks.common import fresh_caches, print_results
from nightwatch import demo_files, load_frozen
from tests.long_night import live_through, replayed_afresh, standing_calls
from tests.nights import Gap


def main(rounds=96):
    with fresh_caches() as scratch:
        night = live_through(
            load_frozen(demo_files()[0]), scratch, int(rounds), np.random.default_rng(1), restarts=1
        )
        with fresh_caches():
            fresh = replayed_afresh(night.frozen, scratch / "night.db")
    gap, standing = Gap.between(night.moment.posterior, fresh.posterior), standing_calls(fresh.ledger)
    lost = sum(event.id not in fresh.ledger.by_id for event in night.typed)
    peaks = (f"{part.max():.0f}" for part in np.array_split(night.megabytes, 8))
    rows = [
        [
            "events; workers killed; restarts",
            f"{len(fresh.ledger.events):,}; {night.kills}; {night.restarts}",
        ],
        ["typed events lost", f"{lost} of {len(night.typed)}"],
        [
            "calls missing or wrong",
            f"{len(dict(standing.items() ^ night.called.items()))} of {len(night.called)}",
        ],
        ["the desk's MB in each eighth of the night", ", ".join(peaks)],
        [
            "worst gap to a fresh replay: race; control; seats",
            f"{gap.worst_race:.3f}; {gap.control:.3f}; {gap.seats}",
        ],
    ]
    print_results(["", "measured"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
