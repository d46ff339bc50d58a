"""An Excel workbook's cells, as the text that a person sees in them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from nightwatch.errors import NightwatchError

SUFFIXES = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 50_000_000
MAX_CELLS = 5_000_000
# In a number format, quoted and escaped characters are shown as they are: 0.0"%" does not scale.
_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^]hH]*\]')

type Sheet = Iterator[list[str]]


def visible_sheets(path: Path, content: bytes) -> dict[str, Sheet]:
    """Each sheet's rows by the sheet's name. Rows are read only as they are asked for."""
    # Of the readers, this one tells 52.4% from 0.524, and a stray far-off cell costs it no memory.
    import openpyxl  # type: ignore[import-untyped,unused-ignore]

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            # It warns of features, such as drop-down lists, that it would lose if it saved the file.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return {
                sheet.title: _rows(path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"
            }
    except Exception:  # A damaged workbook raises almost anything.
        raise _damaged(path) from None
    raise NightwatchError(
        f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB; save the table as CSV"
    )


def _rows(path: Path, sheet: Any) -> Sheet:
    # The size that a sheet declares is often wrong, and would cut rows off.
    sheet.reset_dimensions()
    cells = 0
    try:
        for row in sheet.iter_rows():
            if (cells := cells + max(len(row), 1)) > MAX_CELLS:
                break
            yield ["" if cell.value is None else _text(cell.value, cell.number_format) for cell in row]
        else:
            return
    except Exception:
        raise _damaged(path) from None
    raise NightwatchError(f"{path} is over the limit of {MAX_CELLS:,} cells on a sheet")


def _damaged(path: Path) -> NightwatchError:
    return NightwatchError(f"{path} is not a whole .xlsx workbook, or has a password; save it again")


def _text(value: object, number_format: str) -> str:
    if isinstance(value, str | bool):
        return str(value)
    shown = _LITERALS.sub("", number_format).lower()
    if isinstance(value, int | float):
        return f"{100 * value:.13g}%" if "%" in shown else f"{value:.15g}"
    if isinstance(value, timedelta):
        value = datetime.min + value  # noqa: DTZ901
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value)  # noqa: DTZ901
    if not isinstance(value, datetime):
        return str(value)
    # A time is stored as a fraction of a day, and can come back a hair short of its second.
    moment = (value + timedelta(seconds=0.5)).replace(microsecond=0)
    # A bare time that a formula took past midnight lands on one of the calendar's first days.
    if moment.year > 1904:
        return f"{moment:%Y-%m-%d}" if moment.time() == time() and "h" not in shown else moment.isoformat()
    if "am/pm" in shown:
        return f"{moment:%I:%M:%S} {'AM' if moment.hour < 12 else 'PM'}"
    # Someone who types 9:40 has not said that it is morning, although the cell holds it so.
    return f"{moment:%H:%M:%S}" if "hh" in shown else f"{moment.hour}:{moment:%M:%S}"
