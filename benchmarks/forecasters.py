"""How long `blend` and `baseline` take for every race of 2026, after imports.

python -m benchmarks.forecasters [RAW_POLLS.csv]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import sklearn.ensemble  # noqa: F401  Imports are not part of the targets.

from benchmarks.common import print_results, timed
from nightwatch.election.tables import read_tables
from nightwatch.forecast.forecaster import Request
from nightwatch.forecast.freezing import MODELS, freeze
from nightwatch.forecast.options import BaselineOptions, BlendOptions

CYCLE, RUNS = 2026, 3


def seconds(work):
    return f"{median(timed(work)[0] for _ in range(RUNS)):.2f} s"


def from_the_tables(model, options):
    return MODELS[model](Request(read_tables(), CYCLE, model, 2500, 0, options=options))


def main(raw_polls=None):
    cases = [
        ("blend", "", None, "1 s"),
        ("blend", "--house-effects", BlendOptions(house_effects=True), "1 s"),
        ("baseline", "", None, "5 s"),
        ("baseline", "--boost", BaselineOptions(boost=True), "5 s"),
    ]
    if raw_polls:
        cases.append(("baseline", "--raw-polls", BaselineOptions(raw_polls=Path(raw_polls)), "5 s"))
    with tempfile.TemporaryDirectory() as directory:
        to_file = partial(freeze, CYCLE, Path(directory) / "out.nc", force=True)
        rows = [
            [
                f"{model} {switch}",
                seconds(partial(from_the_tables, model, options)),
                seconds(partial(to_file, model=model, options=options)),
                target,
            ]
            for model, switch, options, target in cases
        ]
    print_results(["model", "tables to 10,000 draws", "with the frozen file written", "target"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
