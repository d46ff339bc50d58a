"""Draws from a table: wide, with a column per race, or long, with a row per draw and race."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nightwatch.election.cells import simplify
from nightwatch.election.names import Names
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Floats
from nightwatch.forecast.importing import limits
from nightwatch.forecast.importing.simulations import Simulations, is_draw_number, key_for, line_up, listed

_RACE_COLUMNS = ("race", "race id", "contest", "seat", "district", "state")
_VALUE_COLUMNS = ("margin", "share", "percent", "pct", "value")


@dataclass(frozen=True)
class Table:
    """A table whose rows are not loaded yet.

    load: from the places of the columns wanted, those of them that hold text, and the most rows allowed,
    a frame with those places as columns and row numbers as index; None if there are too many rows.
    """

    source: str
    header: Sequence[str]
    load: Callable[[Sequence[int], Sequence[int], int], pd.DataFrame | None]
    row_word: str = "row"

    def error(self, row: object, cause: str) -> NightwatchError:
        return NightwatchError(f"{self.source}, {self.row_word} {row}: {cause}")


def header_score(header: Sequence[str], names: Names) -> int:
    """How much a row looks like a header: the races that it names, and any columns of a long table."""
    named = {key_for(label, names) for label in header} - {None}
    return len(named) + 2 * (_race_column(header) is not None) + any(map(is_draw_number, header))


def from_frame(frame: pd.DataFrame, source: str) -> Table:
    if any(frame.index.names):
        frame = frame.reset_index()

    def load(places: Sequence[int], _: Sequence[int], most: int) -> pd.DataFrame | None:
        return numbered(frame.iloc[:, list(places)], places) if len(frame) <= most else None

    return Table(source, [str(label) for label in frame.columns], load)


def numbered(frame: pd.DataFrame, places: Sequence[int]) -> pd.DataFrame:
    return frame.set_axis(list(places), axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1))


def read_table(table: Table, names: Names, variable: str) -> Simulations:
    if len(table.header) > limits.MAX_COLUMNS:
        raise NightwatchError(f"{table.source} is over the limit of {limits.MAX_COLUMNS:,} columns")
    names_races = any(key_for(label, names) in names.election.position for label in table.header)
    if not names_races and (race := _race_column(table.header)) is not None:
        return _long(table, names, race, variable)
    places, notes = line_up(table.source, table.header, names)
    if (frame := table.load(list(places.values()), [], limits.most_draws(len(places)))) is None:
        raise limits.too_many_draws(table.source, len(places))
    limits.check_draws(table.source, len(frame), len(places))
    values = np.array([_numbers(table, frame, place) for place in places.values()])
    return Simulations(table.source, list(places), values, notes=notes)


def _race_column(header: Sequence[str]) -> int | None:
    labels = [simplify(label) for label in header]
    return next((labels.index(name) for name in _RACE_COLUMNS if name in labels), None)


def _long(table: Table, names: Names, race: int, variable: str) -> Simulations:
    ids = [place for place, label in enumerate(table.header) if is_draw_number(label)]
    # A bare index or id beside a draw number counts rows, not draws.
    ids = [place for place in ids if simplify(table.header[place]) not in ("index", "id")] or ids
    if not ids:
        raise NightwatchError(
            f"{table.source} has a column of races but none named draw; give it the columns draw, race and "
            "margin, or else a column for each race and a row for each draw"
        )
    value = _value_column(table, [race, *ids], variable)
    if (frame := table.load([*ids, race, value], [race], limits.MAX_VALUES)) is None:
        raise NightwatchError(
            f"{table.source} is over the limit of {limits.MAX_VALUES:,} rows; keep fewer draws"
        )
    for place in (*ids, race):
        if (blank := frame[place].isna()).any():
            raise table.error(blank.idxmax(), f"{table.header[place]} is blank")
    codes, labels = pd.factorize(frame[race])
    keys = [key_for(label, names) or str(label).strip() for label in labels[: limits.MAX_COLUMNS]]
    if len(keys) < len(labels):
        raise NightwatchError(f"{table.source} is over the limit of {limits.MAX_RACES:,} races")
    places, notes = line_up(table.source, list(dict.fromkeys(keys)), names)
    order = {key: index for index, key in enumerate(places)}
    rows = np.array([order.get(key, -1) for key in keys], dtype=np.int32)[codes]
    if (rows < 0).any():
        frame, rows = frame[rows >= 0], rows[rows >= 0]
    draws = frame.groupby(ids, sort=True).ngroup().to_numpy()
    limits.check_draws(table.source, total := int(draws.max(initial=-1)) + 1, len(places))
    values = np.full((len(places), total), np.nan, dtype=np.float32)
    values[rows, draws] = _numbers(table, frame, value)
    gaps = np.isnan(values)
    if values.size - np.count_nonzero(gaps) < len(frame):
        again = int(pd.Index(draws * len(places) + rows).duplicated().argmax())
        raise table.error(frame.index[again], f"this draw already has a row for {list(places)[rows[again]]}")
    if gaps.any():
        key, draw = np.unravel_index(gaps.argmax(), gaps.shape)
        raise table.error(
            frame.index[int((draws == draw).argmax())], f"this draw has no row for {list(places)[key]}"
        )
    return Simulations(table.source, list(places), values, table.header[value], notes)


def _value_column(table: Table, taken: Sequence[int], variable: str) -> int:
    others = {place: simplify(label) for place, label in enumerate(table.header) if place not in taken}
    others = {place: label for place, label in others.items() if label and not is_draw_number(label)}
    wanted = (simplify(variable),) if variable else _VALUE_COLUMNS
    found = [place for place, label in others.items() if label in wanted] or (
        [] if variable else list(others)
    )
    if len(found) != 1:
        raise NightwatchError(
            f"{table.source}: say with --variable which column holds the draws; "
            f"it has {listed([table.header[place] for place in others]) or 'no other'}"
        )
    return found[0]


def _numbers(table: Table, frame: pd.DataFrame, place: int) -> Floats:
    written = column = frame[place]
    if not pd.api.types.is_numeric_dtype(column):
        # These values stay under 1,000, so a comma can only be a decimal mark.
        text = column.astype("str").str.strip("% \t\u00a0").str.replace(",", ".").str.replace("\u2212", "-")
        column = pd.to_numeric(text, errors="coerce")
    values = column.to_numpy(np.float32, na_value=np.nan)
    if not (finite := np.isfinite(values)).all():
        cell = written.iloc[first := int(finite.argmin())]
        cause = " is blank" if pd.isna(cell) else f": '{cell}' is not a number"
        raise table.error(frame.index[first], f"{table.header[place]}{cause}")
    return values
