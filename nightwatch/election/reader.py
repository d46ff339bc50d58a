"""The one reader of tables, as text or workbooks, whatever editor or spreadsheet saved them."""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path

from rapidfuzz import fuzz, process

from nightwatch.election import workbook
from nightwatch.election.cells import could_be_fraction, is_bare_fraction, simplify
from nightwatch.election.times import days_come_first
from nightwatch.errors import NightwatchError

MAX_BYTES = 100_000_000
MAX_ROWS = 1_048_576
"""As many as a spreadsheet holds, since one may save every blank row that it has."""
SUFFIXES = (".csv", ".tsv", ".txt", *workbook.SUFFIXES)
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_HEADER_LENGTH = 100_000
_DELIMITERS = ",;\t|"
_TITLE_LINES = 20
_BLANKS = {"", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none"}

type _Records = Iterator[tuple[int, list[str]]]
type _Reading = tuple[list[list[str]], Callable[[int], _Records]]
"""One way to see a file: its top rows, and the numbered rows that follow any number of those."""


@dataclass(frozen=True)
class Row:
    """A row's cells by column. `fault` says why they cannot be trusted, if so.

    in_percent: the columns in which most of the table's cells have a percent sign.
    """

    path: Path
    line: int
    cells: Mapping[str, str]
    fault: str
    in_percent: frozenset[str]

    def text(self, column: str) -> str:
        if self.fault:
            raise self.error(self.fault)
        return self.cells.get(column, "")

    def optional[T](self, column: str, parse: Callable[[str], T]) -> T | None:
        if (text := self.text(column)).lower() in _BLANKS:
            return None
        try:
            # A spreadsheet shows 52.4% as 0.524 in a cell that has lost its format.
            if column in self.in_percent and is_bare_fraction(text):
                raise could_be_fraction(text)
            return parse(text)
        except NightwatchError as error:
            raise self.error(f"{column}: {error}") from None

    def required[T](self, column: str, parse: Callable[[str], T]) -> T:
        if (value := self.optional(column, parse)) is None:
            raise self.error(f"{column} is blank")
        return value

    def error(self, cause: str) -> NightwatchError:
        return NightwatchError(f"{self.path}, line {self.line}: {cause}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this row's file and line on any error raised inside."""
        try:
            yield
        except NightwatchError as error:
            raise self.error(str(error)) from None


def read_rows(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    stand_ins: Mapping[str, str] | None = None,
) -> list[Row]:
    """The rows below the header, which is the first line to name every `required` column.

    `stand_ins` are like `aliases`, but count only for a column that is otherwise absent, and only as spelt.
    """
    spellings = {_squash(name): name for name in (*required, *optional)}
    spellings |= {_squash(alias): name for alias, name in (aliases or {}).items()}
    in_workbook = path.suffix.lower() in workbook.SUFFIXES
    found = _with_header(path, required, spellings)
    name = _only_sheet(path, list(found)) if in_workbook else next(iter(found))
    header, records = found[name]
    columns = _name_columns(path, header, spellings, stand_ins or {})
    rows = []
    for line, record in records:
        cells = [cell.strip() for cell in record]
        if any(cells) and cells != header:
            named = {column: cells[index] for index, column in columns.items() if index < len(cells)}
            rows.append((line, named, "" if in_workbook else _fault(cells, header, name)))
    in_percent = frozenset(
        column for column in columns.values() if _mostly_percent([row.get(column, "") for _, row, _ in rows])
    )
    return [Row(path, *row, in_percent) for row in rows]


def other_headers(path: Path, required: Sequence[str], known: Sequence[str]) -> list[str]:
    """The columns that a user has added to the `known` ones."""
    spellings = {_squash(name): name for name in known}
    header, _ = next(iter(_with_header(path, required, spellings).values()))
    return [cell for cell in header if _column(cell, spellings) is None]


def column_has_days_first(
    rows: Sequence[Row], column: str, near: date | None = None, *, beside: Sequence[str] = ()
) -> bool:
    """The date columns `beside` this one are taken to be written the same way."""
    try:
        return days_come_first((row.cells.get(name, "") for name in (column, *beside) for row in rows), near)
    except NightwatchError as error:
        raise NightwatchError(f"{rows[0].path}, column {column}: {error}") from None


def read_bytes(path: Path) -> bytes:
    """A file that is within the limit on size."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            # A pipe has no size to check beforehand.
            if path.stat().st_size <= MAX_BYTES and len(content := file.read(MAX_BYTES + 1)) <= MAX_BYTES:
                return content
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise NightwatchError(f"{path} is not a whole gzip file") from None
    except OSError as error:
        raise NightwatchError(f"cannot read {path}: {error.strerror}") from None
    raise NightwatchError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB")


def _sheets(path: Path) -> dict[str, _Reading]:
    def reading(rows: workbook.Sheet) -> _Reading:
        top = list(islice(rows, _TITLE_LINES))
        return top, lambda skipped: enumerate(chain(top[skipped:], rows), skipped + 1)

    return {name: reading(rows) for name, rows in workbook.visible_sheets(path, read_bytes(path)).items()}


def _delimited(path: Path) -> dict[str, _Reading]:
    """The text as each delimiter would split it."""
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise NightwatchError(f"{path} is a kind of spreadsheet that is not read; save it as .xlsx or CSV")
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise NightwatchError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    if text.count("\n") > MAX_ROWS:
        raise NightwatchError(f"{path} is over the limit of {MAX_ROWS:,} rows")

    def records(delimiter: str, skipped: int) -> _Records:
        lines = islice(io.StringIO(text), skipped, None)
        reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), skipped + 1
        try:
            for record in reader:
                yield line, record
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise NightwatchError(f"{path}, line {line}: {error}; is a quote left open?") from None

    # Line by line, so that a stray quote in a title cannot swallow the header.
    top = [line[:_HEADER_LENGTH] for line in text.split("\n", _TITLE_LINES)[:_TITLE_LINES]]
    return {
        mark: (
            [next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for line in top],
            partial(records, mark),
        )
        for mark in _DELIMITERS
    }


def _squash(name: str) -> str:
    return simplify(name.replace("%", " pct ")).replace(" ", "")


def _with_header(
    path: Path, required: Sequence[str], spellings: Mapping[str, str]
) -> dict[str, tuple[list[str], _Records]]:
    """The header and what follows it, in each reading that has one. The best header comes first."""
    readings = _sheets(path) if path.suffix.lower() in workbook.SUFFIXES else _delimited(path)
    fewest_missing, found = list(required), []
    for name, (top, below) in readings.items():
        for number, cells in enumerate(top, start=1):
            named = {_column(cell, spellings) for cell in cells} - {None}
            if not (missing := [column for column in required if column not in named]):
                found.append((-len(named), number, name, [cell.strip() for cell in cells], below(number)))
                break
            fewest_missing = min(fewest_missing, missing, key=len)
    if found:
        found.sort(key=lambda reading: reading[:2])
        return {name: (header, records) for *_, name, header, records in found}
    if not any(cell.strip() for top, _ in readings.values() for cells in top for cell in cells):
        raise NightwatchError(f"{path} is empty")
    raise NightwatchError(f"{path} has no header row naming {', '.join(fewest_missing)}")


def _column(cell: str, spellings: Mapping[str, str]) -> str | None:
    """'D %' is d_pct, and 'Margin (%)' is margin."""
    return spellings.get(_squash(cell)) or spellings.get(_squash(cell.replace("%", "")))


def _only_sheet(path: Path, names: Sequence[str]) -> str:
    # Not the sheet that was left open: a click on another tab would then rewrite a watched log.
    chosen = [name for name in names if _squash(name) == _squash(path.stem)] or names
    if len(chosen) > 1:
        raise NightwatchError(
            f"{path} has this table on several sheets ({', '.join(chosen)}); "
            f"name the one to read '{path.stem}', or hide the others"
        )
    return chosen[0]


def _name_columns(
    path: Path, header: Sequence[str], spellings: Mapping[str, str], stand_ins: Mapping[str, str]
) -> dict[int, str]:
    columns: dict[int, str] = {}
    unknown, named = [], {_column(cell, spellings) for cell in header}
    others = {_squash(alias): name for alias, name in stand_ins.items() if name not in named}
    for index, cell in enumerate(header):
        if (name := _column(cell, spellings) or others.get(_squash(cell))) is None:
            unknown.append(cell)
        elif name in columns.values():
            raise NightwatchError(f"{path} has two columns for {name}")
        else:
            columns[index] = name
    # Users' own columns are passed over, but a misspelt one of ours would drop its values unseen.
    absent = {spelling: name for spelling, name in spellings.items() if name not in columns.values()}
    for cell in unknown:
        if close := process.extractOne(_squash(cell), list(absent), scorer=fuzz.ratio, score_cutoff=82):
            raise NightwatchError(f"{path}: is the column '{cell}' meant to be {absent[close[0]]}? Rename it")
    return columns


def _mostly_percent(column: Sequence[str]) -> bool:
    marked = "".join(column).count("%")
    return marked > 0 and 2 * marked > sum(cell.lower() not in _BLANKS for cell in column)


def _fault(cells: Sequence[str], header: Sequence[str], delimiter: str) -> str:
    if any(cells[len(header) :]):
        return f"more cells than the header has columns; quote any text that holds '{delimiter}'"
    swallowed = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    if any(line.count(delimiter) >= min(len(header) - 1, 3) for line in swallowed):
        return "a quote is left open, and swallows the rows below it"
    return ""
