"""Other people's chances of D, in a file with a `race` column and a column for each forecast."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from nightwatch.election import cells
from nightwatch.election.names import Names
from nightwatch.election.races import Election
from nightwatch.election.reader import Row, other_headers, read_rows
from nightwatch.errors import NightwatchError
from nightwatch.scoring import rules
from nightwatch.scoring.races import RaceScore, decided
from nightwatch.scoring.results import Results, rows_of_cycle

_NUMERIC = re.compile(r"[\W\d]*\d[\W\d]*(e-\d+)?", re.IGNORECASE)
_ENOUGH_RACES, _MOSTLY = 20, 0.75


def read_chances(path: Path, election: Election) -> dict[str, dict[str, float]]:
    """Each column of numbers, as chances by race. A blank is no forecast."""
    columns = [name for name in other_headers(path, ["race"], ["race", "cycle"]) if cells.simplify(name)]
    names, rows = Names(election), dict[str, Row]()
    for row in rows_of_cycle(path, read_rows(path, ["race"], ["cycle", *columns]), election):
        name = row.required("race", str)
        with row.blamed():
            key = names.find(name).key
        if key in rows:
            raise row.error(f"{key} is listed twice, first on line {rows[key].line}")
        rows[key] = row
    numeric = [name for name in columns if any(_NUMERIC.fullmatch(row.text(name)) for row in rows.values())]
    if not numeric:
        raise NightwatchError(f"{path} has no chances: beside race, give each forecast a column of numbers")
    return {f"{name} (outside)": _chances(rows, name) for name in numeric}


def score_chances(
    name: str, chances: Mapping[str, float], election: Election, results: Results
) -> Sequence[RaceScore]:
    """The modelled races that have both a chance and a result."""
    races = [
        RaceScore(race, chances[race.key], results.races[race.key], None)
        for race in election.races
        if race.modelled and race.key in chances and race.key in results.races
    ]
    if not races:
        raise NightwatchError(f"'{name}' has no chance for any contested race that has a result")
    lost = rules.wrong(*decided(races))
    if len(lost) >= _ENOUGH_RACES and lost.mean() > _MOSTLY:
        raise NightwatchError(
            f"the favourite in '{name}' lost {lost.sum()} of {len(lost)} races; give D's chance, not R's"
        )
    return races


def _chances(rows: Mapping[str, Row], column: str) -> dict[str, float]:
    """Bare numbers are percentages if most of those that could tell are above 1."""
    read = {key: row.optional(column, cells.percent) for key, row in rows.items()}
    values = {key: value for key, value in read.items() if value is not None}
    bare = {key: value for key, value in values.items() if "%" not in rows[key].text(column)}
    above = [key for key, value in bare.items() if value > 1]
    percent = 2 * len(above) > sum(value not in (0, 1) for value in bare.values())
    if above and not percent:
        raise rows[above[0]].error(
            f"{column}: {bare[above[0]]:g} is above 1, where most of the column is in fractions; "
            "write a % after each percentage"
        )
    return {key: value if key in bare and not percent else value / 100 for key, value in values.items()}
