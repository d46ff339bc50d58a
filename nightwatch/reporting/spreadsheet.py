"""Tables as CSV files for a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from nightwatch.election.cells import guarded
from nightwatch.files import check_writable, replacing


def write_tables(directory: Path | str, command: str, tables: Mapping[str, pd.DataFrame]) -> list[Path]:
    """Write each table as COMMAND-NAME.csv, a name that no log or input table has. Numbers stay numbers."""
    paths = {Path(directory) / f"{command}-{name}.csv": table for name, table in tables.items()}
    for path in paths:
        check_writable(path, force=True)
    for path, table in paths.items():
        with replacing(path) as scratch:
            table.rename(columns=_as_text).map(_as_text).to_csv(scratch, index=False, float_format="%.10g")
    return list(paths)


def _as_text[T](cell: T) -> T | str:
    return guarded(cell.strip()) if isinstance(cell, str) else cell
