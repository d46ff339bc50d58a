"""A large CSV of draws, gzipped or not."""

import csv
import gzip
import io
import re
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import IO, cast

import pandas as pd

from nightwatch.election.names import Names
from nightwatch.errors import NightwatchError
from nightwatch.forecast.importing import limits
from nightwatch.forecast.importing.frames import Table, header_score

_DELIMITERS = ",;\t|"
_TITLE_LINES = 20
_LONGEST_LINE = 500_000
_BLOCK = 1 << 22
_CELLS_AT_ONCE = 4_000_000
# Blank rows are not draws, so a file may run this far past the limit before it is refused unread.
_SPARE_LINES = 1000


def open_csv(path: Path, names: Names) -> Table:
    """The header is the line near the top that names the most races, under whichever delimiter does."""
    with io.TextIOWrapper(_open(path), encoding="utf-8-sig") as text:
        top = [text.readline(_LONGEST_LINE) for _ in range(_TITLE_LINES)]
    if not "".join(top).strip():
        raise NightwatchError(f"{path} is empty")
    readings = [
        (
            number,
            mark,
            [cell.strip() for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True))],
        )
        for number, line in enumerate(top, start=1)
        for mark in _DELIMITERS
        if line.strip() and (mark in line or mark == ",") and not _all_fractions(line)
    ]
    scores = [header_score(header[: limits.MAX_COLUMNS], names) for *_, header in readings]
    if not any(scores):
        raise NightwatchError(
            f"{path} has no header row naming the races (such as {names.election.races[0].key}), "
            "or naming the columns draw, race and margin"
        )
    number, mark, header = readings[scores.index(max(scores))]
    decimal = "," if mark != "," and re.search(r"\d,\d", "".join(top[number:])) else "."
    return Table(str(path), header, partial(_load, path, number, mark, decimal, len(header)), "line")


def _all_fractions(line: str) -> bool:
    """A row of draws, which need not be searched for races' names."""
    return len(re.findall(r"\d\.\d", line)) > 50


def _open(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _has_more_lines(path: Path, most: int) -> bool:
    lines = size = 0
    with _open(path) as file:
        while lines <= most and (block := file.read(_BLOCK)):
            lines, size = lines + block.count(b"\n"), size + len(block)
            limits.check_bytes(str(path), size)
    return lines > most


def _load(
    path: Path,
    above: int,
    mark: str,
    decimal: str,
    width: int,
    places: Sequence[int],
    text: Sequence[int],
    most: int,
) -> pd.DataFrame | None:
    if _has_more_lines(path, most + _SPARE_LINES):
        return None
    parts = []
    with (
        _open(path) as file,
        io.TextIOWrapper(file, encoding="utf-8-sig") as lines,
        warnings.catch_warnings(),
    ):
        # pandas only warns when it drops the cells by which the first row outruns the header.
        warnings.simplefilter("error", pd.errors.ParserWarning)
        for _ in range(above):
            lines.readline()
        try:
            for part in pd.read_csv(
                lines,
                sep=mark,
                decimal=decimal,
                names=range(width),
                index_col=False,
                dtype=dict.fromkeys(text, "category"),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=_CELLS_AT_ONCE // width,
            ):
                parts.append(part[list(places)].dropna(how="all"))
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            if "EOF inside string" in str(error):
                raise NightwatchError(f"{path}: a quote is left open") from None
            line = re.search(r"in line (\d+)", str(error))
            raise NightwatchError(
                f"{path}, line {above + (int(line[1]) if line else 1)}: more cells than the header has"
            ) from None
    if not parts:
        return pd.DataFrame(columns=list(places))
    frame = pd.concat(parts)
    return frame.set_axis(frame.index + above + 1)
