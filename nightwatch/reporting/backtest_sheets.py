"""A backtest as sheets to read, and as tables to export."""

from dataclasses import asdict

import pandas as pd

from nightwatch.election.words import plural
from nightwatch.reporting.score_sheets import Parts, number_or_dash
from nightwatch.reporting.score_words import if_provisional, provisional_words, total_words
from nightwatch.reporting.sheets import Column, Sheet, number_columns
from nightwatch.reporting.spreadsheet import flat_table
from nightwatch.scoring.backtest import Backtest
from nightwatch.scoring.comparison import Difference, Standing
from nightwatch.scoring.rules import COVERAGE_LEVELS
from nightwatch.scoring.scorecard import race_json


def backtest_parts(test: Backtest) -> Parts:
    standings, left_out = test.comparison.standings, test.comparison.left_out
    label, races = if_provisional(test.results.provisional), plural(standings[0].scores.races, "race")
    scores = number_columns("Brier", "log", "wrong", "CRPS", *(f"in {level}%" for level in COVERAGE_LEVELS))
    parts: Parts = [provisional_words(test.results)] if test.results.provisional else []
    parts += [
        Sheet(
            f"{test.election.day.year}, as forecast on its eve: {races}{label}",
            [Column("forecast"), *scores],
            standings,
            _score_cells,
        ),
        Sheet(
            f"Less {test.model}, with 90% intervals; below zero is better{label}",
            [Column("forecast"), *number_columns("Brier", "CRPS")],
            standings[1:],
            lambda one: [one.forecast, _range(one.brier_difference, 4), _range(one.crps_difference, 2)],
        ),
        "Lower scores are better. Polls-only falls back on the fundamentals in a race without polls.",
        "The intervals resample whole states. They leave out the error that all races share, so they do not "
        "show which forecast would do better in another year.",
    ]
    if left_out:
        parts.append(
            f"Left out of both tables, as some forecast lacks them: {plural(len(left_out), 'race')}."
        )
    for name, eve in test.eves.items():
        parts.append("\n".join([f"{name}:", *total_words(eve, test.election.sides)]))
    return parts


def backtest_tables(test: Backtest) -> dict[str, pd.DataFrame]:
    standings = [
        {"forecast": one.forecast, **asdict(one.scores)}
        | {name: asdict(gap) for name, gap in vars(one).items() if isinstance(gap, Difference)}
        for one in test.comparison.standings
    ]
    races = [
        {"forecast": name, **race_json(one)}
        for name, scored in test.comparison.by_race.items()
        for one in scored
    ]
    return {"scores": flat_table(standings), "races": flat_table(races)}


def _score_cells(one: Standing) -> list[str]:
    scores = one.scores
    return [
        one.forecast,
        number_or_dash(scores.brier, ".4f"),
        number_or_dash(scores.log_score, ".3f"),
        str(scores.wrong),
        number_or_dash(scores.crps, ".2f"),
        *(number_or_dash(share, ".1%") for share in scores.coverage.values()),
    ]


def _range(gap: Difference | None, digits: int) -> str:
    if gap is None:
        return "-"
    return f"{gap.estimate:+.{digits}f} ({gap.low:+.{digits}f} to {gap.high:+.{digits}f})"
