"""Tables as CSV files for a spreadsheet."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from nightwatch.election.cells import guarded
from nightwatch.files import check_writable, replacing


def flat_table(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A column for each nested value, and three for an interval."""
    table = pd.json_normalize([_spread(row) for row in rows], sep="_")
    # A row with no interval leaves an empty column under the bare name.
    return table.drop(columns=[name for name in table if f"{name}_middle" in table])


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


def _spread(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _spread(inner) for key, inner in value.items()}
    is_interval = isinstance(value, list | tuple)
    return dict(zip(("low", "middle", "high"), value, strict=True)) if is_interval else value
