"""A table read into a frame of typed columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from nightwatch.election import cells
from nightwatch.election.reader import SUFFIXES, Row, column_has_days_first, read_rows
from nightwatch.election.times import parse_date
from nightwatch.errors import NightwatchError

BUILT_IN = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Column:
    name: str
    parse: Callable[[str], Any] = str
    blank: Any = ...
    """What a blank cell stands for. Left out, a blank is an error."""
    may_be_absent: bool = False


def race_key(text: str) -> str:
    if match := re.fullmatch(r"([A-Z]{2})[\s_\u2010-\u2014-]*(\d{1,2}|AL|S2?)", text.upper()):
        return f"{match[1]}-{'00' if match[2] == 'AL' else match[2].zfill(2 * match[2].isdigit())}"
    return text.upper()


def words(*words: str) -> Callable[[str], str]:
    return cells.one_of({cells.simplify(word): word for word in words}, f"one of {', '.join(words)}")


CYCLE, RACE = Column("cycle", cells.whole), Column("race", race_key)


def table_path(directory: Path, name: str, *, or_built_in: bool = False) -> Path:
    """The table's file in any format and letter case, or where its CSV would be."""
    found = sorted(
        path for path in directory.glob("*") if path.stem.lower() == name and path.suffix.lower() in SUFFIXES
    )
    if len(found) > 1:
        raise NightwatchError(
            f"{directory} has both {found[0].name} and {found[1].name}; keep only the one to be read"
        )
    return found[0] if found else (BUILT_IN if or_built_in else directory) / f"{name}.csv"


def read_table(path: Path, columns: Sequence[Column], unique: Sequence[str] = ()) -> pd.DataFrame:
    """The columns, and `where`: each row's file and line. No two rows may agree on all of `unique`."""
    rows = read_rows(
        path,
        required=[column.name for column in columns if not column.may_be_absent],
        optional=[column.name for column in columns if column.may_be_absent],
    )
    dates = [column.name for column in columns if column.parse is parse_date]
    frame = pd.DataFrame({column.name: _read_column(rows, column, dates) for column in columns})
    frame["where"] = [f"{path}, line {row.line}" for row in rows]
    if key := list(unique):
        for where, *values in frame.loc[frame.duplicated(key), ["where", *key]].itertuples(index=False):
            raise NightwatchError(f"{where}: {' '.join(map(str, values))} is listed twice")
    return frame


def _read_column(rows: Sequence[Row], column: Column, dates: Sequence[str]) -> list[Any]:
    parse = column.parse
    if parse is parse_date:
        november = date(2000, 11, 1) if column.name == "election_day" else None
        parse = partial(
            parse_date, day_first=column_has_days_first(rows, column.name, november, beside=dates)
        )
    parse = cache(parse)
    if column.blank is ...:
        return [row.required(column.name, parse) for row in rows]
    values = (row.optional(column.name, parse) for row in rows)
    return [column.blank if value is None else value for value in values]
