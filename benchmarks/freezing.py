"""Effective draws per second of `freeze`, against the same model sampled as it was published.

python -m benchmarks.freezing
"""

import statistics

import numpy as np
from arviz_stats.base import array_stats

import nightwatch
from benchmarks import recipe
from benchmarks.common import fresh_caches, print_results, timed
from nightwatch.election.tables import read_tables
from nightwatch.forecast.design import build_design
from nightwatch.forecast.forecaster import CHAINS

CYCLE, SEEDS, DRAWS = 2026, (1, 2, 3), 2500


def worst_ess(draws):
    """Bulk ESS of the mu that mixes worst."""
    mu = draws.mu[np.ptp(draws.mu, axis=1) > 0].astype(float)
    return float(array_stats.ess(mu.reshape(len(mu), CHAINS, -1)).min())


def main():
    with fresh_caches() as scratch:
        # Each is timed from the tables to its draws. Ours also checks the fit and writes the file.
        ways = {
            "as published": lambda seed, draws: recipe.refit(
                build_design(read_tables(), CYCLE), {}, seed, draws
            ),
            "freeze": lambda seed, draws: (
                nightwatch.freeze(CYCLE, scratch / "out.nc", seed=seed, draws=draws, force=True).draws
            ),
        }
        rates, rows = {}, []
        for name, fit in ways.items():
            fit(0, 500)  # Fills Numba's cache.
            runs = [timed(lambda fit=fit, seed=seed: fit(seed, DRAWS)) for seed in SEEDS]
            seconds, ess = zip(*((seconds, worst_ess(draws)) for seconds, draws in runs), strict=True)
            rates[name] = statistics.median(np.divide(ess, seconds))
            rows.append(
                [name, *(f"{statistics.median(part):,.0f}" for part in (seconds, ess)), f"{rates[name]:.1f}"]
            )
    print_results(
        [f"{CHAINS} x {DRAWS:,} draws, median of {len(SEEDS)}", "seconds", "worst ESS", "ESS a second"], rows
    )
    ratio = rates["freeze"] / rates["as published"]
    print(f"\nfreeze gives {ratio:.1f}x the effective draws a second (target 2x)")


if __name__ == "__main__":
    main()
