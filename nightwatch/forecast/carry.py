"""How far each race's district, and its incumbent, ran from the fundamentals last time."""

from typing import Any

import numpy as np
import pandas as pd

from nightwatch.election.cells import simplify
from nightwatch.forecast.draws import Floats

# A wider miss is more often a scandal or a faulty row than something that lasts.
_WIDEST_MISS = 15.0
_SENATE_TERM, _OTHER_TERM = 6, 2
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}

type _Person = tuple[str, ...]


def misses(past: pd.DataFrame, x: Floats) -> Floats:
    """Each result less a least-squares fit to its own cycle."""
    predictors = np.column_stack([x, pd.get_dummies(past["office"], dtype=float)])
    left = past["margin"].to_numpy(float, copy=True)
    for rows in past.groupby("cycle").indices.values():
        left[rows] -= predictors[rows] @ np.linalg.lstsq(predictors[rows], left[rows])[0]
    return left.clip(-_WIDEST_MISS, _WIDEST_MISS)


def carried_misses(races: pd.DataFrame, miss: Floats) -> Floats:
    """(race, 2): the district's miss two years ago, and the incumbent's latest. NaN where there is none.

    An unchanged lean is the sign of an unchanged district. An incumbent is followed by name, even to
    a new district, and where the tables give no name is taken to be the seat's last winner.
    """
    rows: list[dict[Any, Any]] = races.assign(miss=miss).to_dict("records")
    by_seat: dict[tuple[int, str], dict[str, Any]] = {}
    by_person: dict[_Person, dict[str, Any]] = {}
    carried = np.full((len(rows), 2), np.nan)
    for cycle, positions in sorted(races.groupby("cycle").indices.items()):
        for at in positions:
            row = rows[at]
            row["people"] = {side: _person(row, side) for side in "DR"}
            district = by_seat.get((row["cycle"] - 2, row["race"]))
            if district and district["lean"] == row["lean"]:
                carried[at, 0] = district["miss"]
            if side := row["incumbent"]:
                won = _last_win(row, by_seat)
                if won and not row["people"][side]:
                    row["people"][side] = won["people"][side]
                last = won or by_person.get(row["people"][side])
                if last and cycle - last["cycle"] <= _SENATE_TERM:
                    carried[at, 1] = last["miss"]
        for row in (rows[at] for at in positions):
            by_seat[row["cycle"], row["race"]] = row
            by_person |= {person: row for person in row["people"].values() if person}
    return carried


def _last_win(row: dict[str, Any], by_seat: dict[tuple[int, str], dict[str, Any]]) -> dict[str, Any] | None:
    """The seat's last race, if nothing says that someone other than the incumbent won it."""
    senate, side = row["office"] == "senate", row["incumbent"]
    last = by_seat.get((row["cycle"] - (_SENATE_TERM if senate else _OTHER_TERM), row["race"]))
    if not last or not (senate or last["lean"] == row["lean"]):
        return None
    winner = last["winner"] or ("D" if last["margin"] > 0 else "R")
    named = {row["people"][side], last["people"][side]} - {()}
    return last if winner == side and len(named) < 2 else None


def _person(row: dict[str, Any], side: str) -> _Person:
    """State, side, initial and surname, which outlast nicknames. Empty unless one candidate is named."""
    name = row[f"{side.lower()}_name"]
    words = [word for word in simplify(name).split() if word not in _SUFFIXES]
    return (row["state"], side, words[0][0], words[-1]) if words and "|" not in name else ()
