"""Choosing the reader for whatever the draws came as."""

import csv
import zlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow
import pyarrow.parquet
import xarray as xr
from numpy.typing import ArrayLike

from nightwatch.election.names import Names
from nightwatch.election.reader import OTHER_SPREADSHEETS
from nightwatch.errors import NightwatchError
from nightwatch.forecast.importing import limits
from nightwatch.forecast.importing.arrays import read_array, read_trace
from nightwatch.forecast.importing.delimited import open_csv
from nightwatch.forecast.importing.frames import Table, from_frame, numbered, read_table
from nightwatch.forecast.importing.simulations import Simulations

type Source = Path | str | pd.DataFrame | xr.DataTree | xr.Dataset | xr.DataArray | ArrayLike


def read_simulations(draws: Source, names: Names, variable: str) -> Simulations:
    if isinstance(draws, str | Path):
        return _read_file(Path(draws), names, variable)
    if isinstance(draws, pd.DataFrame):
        return read_table(from_frame(draws, "the data frame"), names, variable)
    if isinstance(draws, xr.DataTree | xr.Dataset | xr.DataArray):
        return read_trace(draws, "the trace", names, variable)
    return read_array(draws, names)


def _read_file(path: Path, names: Names, variable: str) -> Simulations:
    if not path.is_file():
        raise NightwatchError(f"there is no file of draws at {path}")
    limits.check_bytes(str(path), path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm", ".zip", ".npy", ".rds", *OTHER_SPREADSHEETS):
        raise NightwatchError(f"{path}: draws are read from CSV (gzipped or not), Parquet or NetCDF")
    try:
        if suffix in (".nc", ".nc4", ".netcdf", ".h5"):
            with xr.open_datatree(path, engine="h5netcdf") as trace:
                return read_trace(trace, str(path), names, variable)
        table = _open_parquet(path) if suffix in (".parquet", ".pq") else open_csv(path, names)
        return read_table(table, names, variable)
    except UnicodeDecodeError:
        raise NightwatchError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    except (OSError, EOFError, zlib.error, csv.Error, pyarrow.ArrowException) as error:
        raise NightwatchError(f"cannot read {path}: {error}") from None


def _open_parquet(path: Path) -> Table:
    header, rows = pyarrow.parquet.read_schema(path).names, pyarrow.parquet.read_metadata(path).num_rows

    def load(places: Sequence[int], text: Sequence[int], most: int) -> pd.DataFrame | None:
        if rows > most:
            return None
        table = pyarrow.parquet.read_table(
            path,
            columns=[header[place] for place in places],
            read_dictionary=[header[place] for place in text],
        )
        return numbered(table.to_pandas(ignore_metadata=True), places)

    # pandas saves an unnamed index under such a name.
    return Table(str(path), ["" if label.startswith("__index_level") else label for label in header], load)
