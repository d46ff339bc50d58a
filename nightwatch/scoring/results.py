"""The results of one election, certified or not, whole or in part."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from nightwatch.election import cells
from nightwatch.election.names import Names, side_columns, split_words
from nightwatch.election.races import Election, Race
from nightwatch.election.reader import Row, read_rows
from nightwatch.election.tables import Tables
from nightwatch.election.words import side_words
from nightwatch.errors import NightwatchError
from nightwatch.log.csv_format import read_winner
from nightwatch.log.events import Count, Winner

CLEAR_LEAD = 0.5
"""A provisional lead under this many points names no winner."""

# Where no later round is on record, one may still have overturned a margin as small as this.
_REVERSIBLE = 5.0
_COLUMNS = ("margin", "d_votes", "r_votes", "d_pct", "r_pct", "winner", "status", "cycle")
YEAR = dict.fromkeys(["year", "election year"], "cycle")
_LEAD = re.compile(r"(?P<side>[^\W\d][^+]*?)\s*\+\s*(?P<size>[\d.,]+\s*%?)")
_is_provisional = cells.one_of(
    dict.fromkeys(["certified", "official", "final"], False)
    | dict.fromkeys(["provisional", "uncertified", "unofficial", "preliminary", "partial"], True),
    "certified or provisional",
)


@dataclass(frozen=True)
class Result:
    """margin: two-party points. declared: the winner, if the results name one."""

    margin: float | None
    declared: Winner | None = None
    provisional: bool = False

    @cached_property
    def winner(self) -> Winner | None:
        """The declared winner, since a later round can overturn the margin; or else the clear leader."""
        if self.declared or not self.margin or (self.provisional and abs(self.margin) < CLEAR_LEAD):
            return self.declared
        return Winner.D if self.margin > 0 else Winner.R

    @cached_property
    def d_won(self) -> bool | None:
        """None if neither of the two sides is known to have won."""
        return None if self.winner is None or self.winner.is_third else self.winner is Winner.D


@dataclass(frozen=True)
class Results:
    """races: by key, only those with a margin or a winner. national: the national margin, if known."""

    source: str
    races: Mapping[str, Result]
    national: Result | None = None

    @property
    def provisional(self) -> int:
        return sum(result.provisional for result in self.races.values())


def read_results(path: Path | str, election: Election) -> Results:
    """Read a results file. Of one that holds several cycles, only the election's own is read."""
    path, names = Path(path), Names(election)
    rows = read_rows(path, ["race"], _COLUMNS, {}, YEAR | side_columns(names.side_spellings))
    found: dict[str, tuple[Row, Result]] = {}
    for row in rows_of_cycle(path, rows, election):
        name = row.required("race", str)
        word = "" if names.races(split_words(name)) else cells.simplify(name)
        if word in ("total", "totals"):
            continue
        with row.blamed():
            race = None if word in ("us", "national") else names.find(name)
        key = race.key if race else ""
        if key in found:
            raise row.error(f"{key or name} is listed twice, first on line {found[key][0].line}")
        found[key] = row, _result(row, race, names)
    _check_scale(path, [pair for key, pair in found.items() if key and election.race(key).modelled])
    known = {
        key: result for key, (_, result) in found.items() if result.declared or result.margin is not None
    }
    national = known.pop("", None)
    if not known:
        raise NightwatchError(
            f"{path} has no results: give each race a margin, d_votes and r_votes, or a winner"
        )
    return Results(path.name, known, national)


def results_in(tables: Tables, cycle: int) -> Results:
    """The results that the tables hold for a cycle."""
    national = national_result(tables, cycle)
    races = {
        row["race"]: Result(
            None if math.isnan(row["margin"]) else row["margin"],
            Winner(row["winner"]) if row["winner"] else None,
            row["status"] == "provisional",
        )
        for row in tables.results[tables.results["cycle"] == cycle].to_dict("records")
        if row["winner"] or not math.isnan(row["margin"])
    }
    if not races:
        raise NightwatchError(f"the tables have no results for {cycle}")
    return Results("results.csv", races, national)


def national_result(tables: Tables, cycle: int) -> Result | None:
    margin = float(tables.cycle(cycle)["national_margin"])
    return None if math.isnan(margin) else Result(margin)


def rows_of_cycle(path: Path, rows: Sequence[Row], election: Election) -> list[Row]:
    cycles = [row.optional("cycle", cells.whole) for row in rows]
    named = sorted({found for found in cycles if found is not None})
    held, cycle = f"{path} has results for {', '.join(map(str, named))}", election.day.year
    if not election.dated and len(named) > 1:
        raise NightwatchError(f"{held}, and the forecast was imported with no --day to tell which is its own")
    if not election.dated:
        return list(rows)
    if named and cycle not in named:
        raise NightwatchError(f"{held}, but none for {cycle}")
    if len(named) > 1 and None in cycles:
        raise rows[cycles.index(None)].error("cycle is blank, and the file holds several")
    return [row for row, found in zip(rows, cycles, strict=True) if found in (cycle, None)]


def _result(row: Row, race: Race | None, names: Names) -> Result:
    sides = names.election.sides
    declared = row.optional("winner", partial(read_winner, race=race.key if race else "", names=names))
    provisional = bool(row.optional("status", _is_provisional))
    if race and race.unopposed:
        # Its figures may be those of two candidates on the one side.
        if declared is (Winner.R if race.ballot == "d_only" else Winner.D):
            raise row.error(f"the forecast has nobody standing for {declared.words(sides)} in {race.key}")
        return Result(None, declared, provisional)
    shares = [row.optional(column, cells.percent) for column in ("d_pct", "r_pct")]
    votes = [row.optional(column, cells.whole) for column in ("d_votes", "r_votes")]
    with row.blamed():
        margin = Count(d_votes=votes[0], r_votes=votes[1]).margin
    if margin is None:
        margin = row.optional("margin", partial(_margin, names=names))
    if margin is None:
        with row.blamed():
            margin = Count(shares[0], shares[1]).margin
    result = Result(margin, declared, provisional)
    if race is None or margin is None:
        return result
    if abs(margin) == 100 and race.modelled:
        lacking = side_words(race, "R" if margin > 0 else "D", sides)
        raise row.error(
            f"{race.key} has no votes for {lacking}; put them in that side's column, or give a winner alone"
        )
    if declared and result.d_won == (margin < 0) and not race.later_round and abs(margin) > _REVERSIBLE:
        raise row.error(
            f"{race.key} has {declared.words(sides)} as its winner but a margin of {margin:+.1f}; "
            f"a margin is positive where {sides.d} is ahead and negative where {sides.r} is"
        )
    return result


def _margin(text: str, names: Names) -> float | None:
    """-4.8, or as people read it: R+4.8."""
    if (word := cells.simplify(text)) in ("unopposed", "uncontested"):
        return None
    if word in ("even", "tie", "tied"):
        return 0.0
    if lead := _LEAD.fullmatch(text):
        return cells.percent(lead["size"]) * (1 if names.side(lead["side"]) == "D" else -1)
    return cells.margin(text)


def _check_scale(path: Path, found: Sequence[tuple[Row, Result]]) -> None:
    bare = [
        result.margin
        for row, result in found
        if result.margin and re.fullmatch(r"[+-]?[^%+]+", row.text("margin")) and not row.text("d_votes")
    ]
    if len(bare) > 1 and sum(abs(margin) <= 1 for margin in bare) >= 0.9 * len(bare):
        raise NightwatchError(
            f"{path}: the margins look like fractions; write 4.8 for D+4.8, or 0.4% for a lead that small"
        )
