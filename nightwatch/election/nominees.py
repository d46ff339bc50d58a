"""The nominees' records and money, and the dated lists that name them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from nightwatch.election import cells
from nightwatch.election.columns import CYCLE, RACE, Column, read_table
from nightwatch.election.reader import other_headers, read_rows
from nightwatch.election.tables import Tables
from nightwatch.election.times import parse_date
from nightwatch.errors import NightwatchError

SPENDING_FLOOR = 10_000
"""Dollars added before spending is logged. A column that never reaches this is not read as spending."""

_NAN = float("nan")
_KEY = ["cycle", "race", "side"]
_NOT_MONEY = {"id", "icpsr", "fips", "zip", "population", "vote", "votes", "voters", "turnout", "receipts"}
_CAMPS = {"left": "left", "right": "right", "centre": "centre", "center": "centre"}
_KINDS = {"roster": "roster", "endorsement": "endorsement", "programme": "programme", "program": "programme"}
_SIDE = Column("side", cells.side)
_LIST = Column("list", lambda key: cells.simplify(key).replace(" ", "_"))
_NOMINEES = [
    CYCLE,
    RACE,
    _SIDE,
    Column("several", cells.flag, False, True),
    *(Column(name, cells.flag, _NAN, True) for name in ("holds_seat", "served_before")),
    *(Column(name, cells.between(-1, 1), _NAN, True) for name in ("nominate", "nominate_today")),
    Column("nominate_dated", parse_date, None, True),
    Column("party_direct", cells.amount, _NAN, True),
]
_LISTS = [
    CYCLE,
    _LIST,
    Column("name", str, "", True),
    _SIDE,
    Column("camp", cells.one_of(_CAMPS, "left, centre or right"), ""),
    Column("kind", cells.one_of(_KINDS, "roster, endorsement or programme"), "", True),
    Column("dated_by", parse_date),
]
_LABELS = [CYCLE, RACE, _SIDE, _LIST]


@dataclass(frozen=True, eq=False)
class Nominees:
    """Each table as a frame, empty if there is no such file.

    labels: with the name, camp, kind and date of each one's list.
    spending: the columns of `records` that hold a user's further spending.
    passed_over: the other columns that a user added.
    """

    records: pd.DataFrame
    lists: pd.DataFrame
    labels: pd.DataFrame
    spending: tuple[str, ...]
    passed_over: tuple[str, ...]


def read_nominees(tables: Tables, records: Path, lists: Path, labels: Path) -> Nominees:
    """Read nominees.csv, lists.csv and labels.csv, and check them against the races and each other."""
    if lists.exists() != labels.exists():
        found, absent = (lists, labels) if lists.exists() else (labels, lists)
        raise NightwatchError(f"{found} needs {absent.name} beside it")
    spending, passed_over = _further_columns(records) if records.exists() else ([], [])
    further = [Column(name, cells.amount, _NAN) for name in spending]
    people = _read(records, [*_NOMINEES, *further], _KEY)
    listed = _read(lists, _LISTS, ["cycle", "list"])
    listed["name"] = listed["name"].where(listed["name"] != "", listed["list"])
    named = _read(labels, _LABELS, [*_KEY, "list"])
    for table in (people, named):
        for row in _unmatched(table, tables.races, ["cycle", "race"]):
            raise NightwatchError(f"{row['where']}: races.csv has no race {row['race']} in {row['cycle']}")
    for row in _unmatched(named, listed, ["cycle", "side", "list"]):
        raise NightwatchError(
            f"{row['where']}: {lists.name} has no dated list '{row['list']}' "
            f"for side {row['side']} in {row['cycle']}"
        )
    wrong_wing = (listed["side"] + listed["camp"]).isin(["Dright", "Rleft"])
    for row in listed[wrong_wing].to_dict("records"):
        raise NightwatchError(
            f"{row['where']}: the camp is {row['camp']}, but a list for D is left or centre, "
            "and one for R is right or centre"
        )
    named = named.merge(listed.drop(columns="where"), on=["cycle", "side", "list"])
    return Nominees(people, listed, named, tuple(spending), tuple(passed_over))


def hindsight(nominees: Nominees, tables: Tables, cycles: Collection[int]) -> list[str]:
    """In words, each list or score of these cycles that is not known to date from before election day."""
    days = {cycle: tables.cycle(cycle)["election_day"] for cycle in cycles}
    found = []
    for row in nominees.lists.to_dict("records"):
        labels = nominees.labels
        races = list(labels.loc[(labels["cycle"] == row["cycle"]) & (labels["list"] == row["list"]), "race"])
        if races and row["cycle"] in days and row["dated_by"] >= days[row["cycle"]]:
            more = f" and {len(races) - 3} more" if len(races) > 3 else ""
            found.append(
                f"{row['where']}: the list '{row['name']}' ({row['list']}), which labels "
                f"{', '.join(races[:3])}{more}, is dated {row['dated_by']}, "
                f"not before election day, {days[row['cycle']]}"
            )
    for cycle, day in days.items():
        scored = nominees.records[(nominees.records["cycle"] == cycle) & nominees.records["nominate"].notna()]
        late = [row for row in scored.to_dict("records") if (row["nominate_dated"] or day) >= day]
        for row in late[:1]:
            more = f" (and {len(late) - 1} more)" if len(late) > 1 else ""
            found.append(
                f"{row['where']}: the DW-NOMINATE score of {row['race']} {row['side']}{more} has no "
                f"nominate_dated before election day, {day}"
            )
    return found


def _read(path: Path, columns: Sequence[Column], unique: Sequence[str]) -> pd.DataFrame:
    if path.exists() and not (table := read_table(path, columns, unique)).empty:
        return table
    return pd.DataFrame(columns=[*(column.name for column in columns), "where"]).astype({"cycle": int})


def _unmatched(table: pd.DataFrame, known: pd.DataFrame, key: list[str]) -> list[dict[Any, Any]]:
    matched = pd.MultiIndex.from_frame(table[key]).isin(pd.MultiIndex.from_frame(known[key]))
    return table[~matched].to_dict("records")


def _further_columns(path: Path) -> tuple[list[str], list[str]]:
    """The columns that a user added: those that hold dollars, and the rest."""
    ours = [column.name for column in _NOMINEES]
    # This reading refuses a misspelt column of ours, which the next would take for the user's.
    read_rows(path, _KEY, ours)
    added = [name for name in other_headers(path, _KEY, [*ours, "where"]) if cells.simplify(name)]
    rows = read_rows(path, _KEY, [*ours, *added])
    spending = [name for name in added if _holds_dollars(name, [row.optional(name, str) for row in rows])]
    return spending, [name for name in added if name not in spending]


def _holds_dollars(name: str, texts: Sequence[str | None]) -> bool:
    """Most cells are enough, so that one mistyped amount is reported and does not drop its column."""
    filled, amounts = list(filter(None, texts)), []
    for text in filled:
        with suppress(NightwatchError):
            amounts.append(cells.amount(text))
    named_otherwise = _NOT_MONEY & set(cells.simplify(name).split())
    return not named_otherwise and 2 * len(amounts) > len(filled) and max(amounts) >= SPENDING_FLOOR
