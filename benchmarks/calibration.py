"""Whether the updater's intervals and chances hold, on nights that meet or break its assumptions.

python -m benchmarks.calibration [NIGHTS] [NIGHTS for each broken assumption]
"""

import sys

from benchmarks.common import fresh_caches, print_results
from nightwatch import Settings, demo_files, load_frozen
from nightwatch.update.board import Board
from tests.calibration import Habits, calibrate

BROKEN = {
    "close races called last": Habits(reports=400, close_last=True),
    "counts lean D by 1.5": Habits(count_lean=1.5),
    "race noise is Student-t, 3 degrees": Habits(noise_degrees=3),
}
HEADERS = [
    "nights",
    "at",
    "national 90% covers",
    "its width",
    "seat PIT, p",
    "favourites at 90 to 99%: said, won",
    "worst band, z",
    "log score (eve)",
    "rough",
]


def cells(stage):
    (strong,) = (band for band in stage.favourites if band.low == 0.9)
    return [
        f"{stage.coverage:.1%} \u00b1 {100 * stage.coverage_error:.1f}",
        f"{stage.width:.1f}",
        f"{stage.uniform_p:.2f}",
        f"{strong.chance:.1%}, {strong.won:.1%}",
        f"{stage.worst_z:.1f}",
        f"{stage.log_score:.4f} ({stage.eve_log_score:.4f})",
        stage.rough,
    ]


def main(nights=500, broken_nights=100):
    cases = [("as assumed", Habits(), int(nights)), *((*case, int(broken_nights)) for case in BROKEN.items())]
    with fresh_caches(), Board(load_frozen(demo_files()[0]), Settings()) as board:
        low, _, high = board.eve.shared["national"]
        print(f"The eve's 90% interval for the national margin is {high - low:.1f} wide.")
        print_results(
            HEADERS,
            (
                [f"{count}, {name}", at, *cells(stage)]
                for seed, (name, habits, count) in enumerate(cases, start=1)
                if count
                for at, stage in calibrate(board, habits, count, seed).items()
            ),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
