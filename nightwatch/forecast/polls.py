"""The polls known on the eve, checked and put on the two-party scale, for every model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nightwatch.election.tables import Tables

SIGN = {"D": 1.0, "R": -1.0, "": 0.0}
SMALL_SAMPLE = 300
USUAL_SAMPLE = 600
_SAMPLE_RANGE = (200, 5000)
_OLDEST = 4 * 365
# Two shares that were each rounded up can pass 100 by a little.
_ROUNDING = 0.5
_POPULATION_RANK = {"lv": 0, "v": 1, "rv": 2, "": 3, "a": 4}

type Column = pd.Series[Any]


@dataclass(frozen=True)
class PollNote:
    """What is wrong with a row of polls.csv, and whether the model went without it."""

    line: int
    race: str
    problem: str
    left_out: bool


@dataclass(frozen=True, eq=False)
class Polls:
    """A cycle's polls, in the table's order, and a note on each row that is faulty or left out.

    rows: the table's columns, and
      line; firm (the pollster, whatever its capitals); days (from its end to the election, 1 or more);
      margin (two-party); sample (n, with a blank or an extreme made usual); variance (of the margin,
      from sampling); flagged (small, or of adults); fault (blank for a sound row).
    """

    rows: pd.DataFrame
    notes: tuple[PollNote, ...]

    def cleaned(self) -> "Polls":
        """Without the faulty rows."""
        return self.without(self.rows["fault"])

    def without(self, problems: Column) -> "Polls":
        """Leave out, with a note, each row that `problems` has a reason for. The rest are blank or absent."""
        problems = problems.reindex(self.rows.index, fill_value="")
        notes = [*self.notes, *_notes(self.rows, problems, left_out=True)]
        return Polls(self.rows[problems == ""], _last_by_line(notes))


def two_party_margin(d: Any, r: Any) -> Any:
    """From shares or votes, as numbers, arrays or columns."""
    return 100 * (d - r) / (d + r)


def sample_size(n: Column) -> Column:
    return n.fillna(USUAL_SAMPLE).clip(*_SAMPLE_RANGE)


def sampling_variance(d_pct: Column, r_pct: Column, n: Column) -> Column:
    """Of the two-party margin, among the respondents who chose a side."""
    respondents = sample_size(n) * (d_pct + r_pct) / 100
    variance: Column = (100**2 - two_party_margin(d_pct, r_pct) ** 2) / respondents
    return variance


def eve_polls(tables: Tables, cycle: int) -> Polls:
    """Every poll of `cycle` that ended before election day. Faulty rows are noted and kept."""
    rows = tables.polls[tables.polls["cycle"] == cycle]
    day = tables.cycle(cycle)["election_day"]
    sampling = sampling_variance(rows["d_pct"], rows["r_pct"], rows["n"])
    rows = rows.assign(
        line=np.array([line_of(where) for where in rows["where"]], int),
        firm=[name.casefold() for name in rows["pollster"]],
        days=np.array([(day - end).days for end in rows["end"]], int),
        margin=two_party_margin(rows["d_pct"], rows["r_pct"]),
        sample=sample_size(rows["n"]),
        variance=sampling.where(rows["kind"] != "average", 1.0),
        flagged=(rows["n"] < SMALL_SAMPLE) | (rows["population"] == "a"),
    )
    late = reasons({"ends on election day or later": rows["days"] < 1})
    known = Polls(rows, ()).without(late)
    rows = known.rows.assign(fault=_faults(known.rows))
    odd = reasons({"population is not lv, rv, v or a": ~rows["population"].isin(list(_POPULATION_RANK))})
    kept = _notes(rows, rows["fault"].where(rows["fault"] != "", odd), left_out=False)
    return Polls(rows, _last_by_line([*known.notes, *kept]))


def line_of(where: str) -> int:
    """From a table's `where` column."""
    return int(where.rpartition(" ")[2])


def reasons(tests: dict[str, Column]) -> Column:
    """For each row, the first reason whose test it meets, or a blank."""
    index = next(iter(tests.values())).index
    return pd.Series(np.select([test.to_numpy(bool) for test in tests.values()], list(tests), ""), index)


def race_averages(rows: pd.DataFrame, column: str) -> Column:
    """By race, the mean of a column under the rows' `weight`."""
    by_race = rows.assign(weighted=rows[column] * rows["weight"]).groupby("race")
    return (by_race["weighted"].sum() / by_race["weight"].sum()).astype(float)


def best_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Likely voters before registered ones and adults, then the larger sample."""
    rank = rows["population"].map(_POPULATION_RANK).fillna(_POPULATION_RANK[""])
    return rows.iloc[np.lexsort((-rows["sample"].to_numpy(float), rank.to_numpy(float)))]


def _faults(rows: pd.DataFrame) -> Column:
    wrong = reasons(
        {
            "shares add up to more than 100": rows["d_pct"] + rows["r_pct"] > 100 + _ROUNDING,
            "starts after it ends": pd.to_datetime(rows["start"]) > pd.to_datetime(rows["end"]),
            "ends over four years before the election": rows["days"] > _OLDEST,
            "has a sample of nobody": rows["n"] < 1,
        }
    )
    # One survey is often published several ways, and is still one sample.
    repeats = best_first(rows[wrong == ""]).duplicated(["race", "firm", "sponsor", "start", "end"])
    return wrong.mask(rows.index.isin(repeats.index[repeats]), "same race, pollster and dates as another row")


def _notes(rows: pd.DataFrame, problems: Column, *, left_out: bool) -> list[PollNote]:
    return [
        PollNote(line, race, problem, left_out)
        for line, race, problem in zip(*map(list, (rows["line"], rows["race"], problems)), strict=True)
        if problem
    ]


def _last_by_line(notes: Iterable[PollNote]) -> tuple[PollNote, ...]:
    by_line = {note.line: note for note in notes}
    return tuple(by_line[line] for line in sorted(by_line))
