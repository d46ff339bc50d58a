"""Commands that test forecasters on past cycles."""

from pathlib import Path

import nightwatch
from nightwatch.cli.options import Json


def backtest(
    *,
    cycle: int,
    model: tuple[str, ...] = ("bayes",),
    chances: Path | None = None,
    data: Path | None = None,
    draws: int = 2500,
    seed: int = 0,
    csv: Path | None = None,
    as_json: Json = False,
) -> None:
    """Forecast a past cycle from what its eve knew, score it, and compare forecasts.

    Parameters
    ----------
    cycle
        The election year. The tables must hold its polls and results.
    model
        A forecaster. Repeat it to compare others with the first.
    chances
        Other forecasts to compare: a table with race, and a column of chances of D for each.
    data
        A directory of your own tables, in place of the built-in ones.
    draws
        Draws in each of four chains.
    seed
        Seeds the sampler and the bootstrap.
    csv
        A directory in which to write the tables as CSV.
    """
    from nightwatch.cli.output import print_json, say
    from nightwatch.cli.sections import print_blocks
    from nightwatch.files import check_writable
    from nightwatch.reporting.backtest_sheets import backtest_parts, backtest_tables
    from nightwatch.reporting.spreadsheet import write_tables

    if csv:
        check_writable(csv / "backtest-scores.csv", force=True)
    test = nightwatch.backtest(
        cycle,
        model,
        data=data,
        chances=chances,
        draws=draws,
        seed=seed,
        progress=lambda step: say(step, stderr=True),
    )
    if csv:
        write_tables(csv, "backtest", backtest_tables(test))
    if as_json:
        print_json(test.as_json())
    else:
        print_blocks(backtest_parts(test))
