"""Importing 40,000 simulated draws of 500 races, and fitting the refit's prior at the limits.

python -m benchmarks.importing
"""

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from benchmarks.common import NIGHTWATCH, fresh_caches, print_results, run, timed
from nightwatch import load_frozen
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.prior import fit_prior
from tests.forecasts import simulated_margins, ward_keys, write_races

DRAWS, RACES, TARGET_SECONDS = 40_000, 500, 20


def main():
    rows = []
    with fresh_caches() as directory:
        races, output = write_races(ward_keys(RACES), directory / "races.csv"), directory / "frozen.nc"
        frame = pd.DataFrame(simulated_margins(DRAWS, RACES).round(2), columns=ward_keys(RACES))
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame), directory / "draws.csv")
        frame.to_parquet(directory / "draws.parquet")
        for name, read in {"draws.csv": pd.read_csv, "draws.parquet": pd.read_parquet}.items():
            path = directory / name
            seconds, _ = run(NIGHTWATCH, "import-draws", path, "--races", races, "-o", output, "--force")
            reading, _ = timed(lambda read=read, path=path: read(path))
            rows.append(
                [
                    f"import-draws {name}",
                    f"{seconds:.1f}",
                    TARGET_SECONDS,
                    f"{seconds / reading:.0f} x pandas reading it",
                ]
            )
        wide = load_frozen(output).draws
    rng = np.random.default_rng(0)
    mu = rng.standard_normal((5000, 100), np.float32) @ rng.standard_normal((100, 10_000), np.float32)
    for draws in (wide, Draws(mu, np.full_like(mu, 5), {})):
        seconds, prior = timed(lambda draws=draws: fit_prior(draws))
        size = f"{draws.count:,} draws of {len(draws.mu):,} races"
        rows.append([f"fit_prior, {size}", f"{seconds:.1f}", "", f"{prior.components} components"])
    print_results(["what", "seconds", "target", "note"], rows)


if __name__ == "__main__":
    main()
