"""The tables that forecasts are made from: built in, or a user's in the same layout."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from nightwatch.election import cells
from nightwatch.election.columns import BUILT_IN, CYCLE, RACE, Column, race_key, read_table, table_path, words
from nightwatch.election.races import Body, Election, Race
from nightwatch.election.times import election_night, parse_clock, parse_date
from nightwatch.errors import NightwatchError

GENERIC_BALLOT = "US"


_NAN = float("nan")
_POPULATIONS = {"likely": "lv", "registered": "rv", "voter": "v", "adult": "a", "all adult": "a"}


def _population(text: str) -> str:
    """lv, rv, v or a, also from 'Likely voters' and the like. Any other text is kept."""
    word = cells.simplify(text).removesuffix("s").removesuffix(" voter")
    return _POPULATIONS.get(word, word if word in _POPULATIONS.values() else text.lower())


_COLUMNS: dict[str, Sequence[Column]] = {
    "cycles": [
        CYCLE,
        Column("election_day", parse_date),
        Column("president", cells.side),
        Column("national_margin", cells.margin, _NAN),
        *(Column(f"senate_{name}", cells.whole, _NAN, True) for name in ("held_d", "held_r", "d_needs")),
    ],
    "races": [
        CYCLE,
        RACE,
        Column("office", cells.simplify),
        Column("state", str.upper),
        Column("seat", cells.whole),
        Column("ballot", words("contested", "d_only", "r_only", "jungle")),
        Column("lean", cells.margin, _NAN),
        Column("incumbent", cells.side, ""),
        *(Column(name, str, "", True) for name in ("d_name", "r_name")),
        Column("d_is_independent", cells.flag, False, True),
        *(Column(name, cells.amount, _NAN) for name in ("d_receipts", "r_receipts")),
    ],
    "results": [
        CYCLE,
        RACE,
        Column("winner", cells.side, "", True),
        Column("margin", cells.margin, _NAN),
        Column("status", words("certified", "provisional"), "certified", True),
    ],
    "polls": [
        CYCLE,
        RACE,
        Column("kind", words("poll", "average"), "poll", True),
        Column("pollster", lambda name: " ".join(name.split())),
        Column("sponsor", cells.side, ""),
        Column("start", parse_date, None, True),
        Column("end", parse_date),
        Column("n", cells.amount, _NAN),
        Column("population", _population, "", True),
        *(Column(name, cells.percent) for name in ("d_pct", "r_pct")),
    ],
    "poll_errors": [
        CYCLE,
        Column("office", cells.simplify),
        Column("place", race_key, "", True),
        Column("error", cells.margin),
        Column("polls", cells.whole, _NAN, True),
    ],
    "states": [
        Column("state", str.upper),
        Column("last_poll_closes_et", parse_clock),
        Column("later_round", words("runoff", "ranked choice"), ""),
    ],
}
_UNIQUE = {"cycles": ["cycle"], "races": ["cycle", "race"], "results": ["cycle", "race"], "states": ["state"]}


@dataclass(frozen=True)
class Tables:
    """Each table as a frame, with a `where` column that gives every row's file and line."""

    cycles: pd.DataFrame
    races: pd.DataFrame
    results: pd.DataFrame
    polls: pd.DataFrame
    poll_errors: pd.DataFrame
    states: pd.DataFrame
    hashes: dict[str, str]

    @property
    def latest_cycle(self) -> int:
        return int(max(self.races["cycle"], default=0))

    def cycle(self, cycle: int) -> "pd.Series[Any]":
        known = sorted(set(self.races["cycle"]) & set(self.cycles["cycle"]))
        if cycle not in known:
            raise NightwatchError(f"the tables have no cycle {cycle}; they have {', '.join(map(str, known))}")
        return self.cycles[self.cycles["cycle"] == cycle].iloc[0]

    def election(self, cycle: int) -> Election:
        day: date = self.cycle(cycle)["election_day"]
        states = {row["state"]: row for row in self.states.to_dict("records")}
        races = []
        for row in self.races[self.races["cycle"] == cycle].to_dict("records"):
            if (state := states.get(row["state"])) is None:
                raise NightwatchError(f"{row['where']}: state '{row['state']}' is not in states.csv")
            races.append(
                Race(
                    key=row["race"],
                    body=row["office"],
                    seats=row["seat"],
                    state=row["state"],
                    ballot=row["ballot"],
                    d_name=row["d_name"],
                    r_name=row["r_name"],
                    d_is_independent=row["d_is_independent"],
                    later_round=state["later_round"],
                    closes=election_night(day, state["last_poll_closes_et"]),
                )
            )
        seats = pd.Series([race.seats for race in races]).groupby([race.body for race in races]).sum()
        bodies = tuple(self._body(cycle, str(name), int(count)) for name, count in seats.items())
        return Election(f"the {cycle} election", day, bodies, tuple(races))

    def _body(self, cycle: int, name: str, seats: int) -> Body:
        if name != "senate":
            return Body(name, 0, 0, seats // 2 + 1, seats // 2 + 1)
        row = self.cycle(cycle)
        numbers = row[["senate_held_d", "senate_held_r", "senate_d_needs"]]
        if numbers.isna().any():
            raise NightwatchError(f"{row['where']}: {cycle} needs {', '.join(numbers.index[numbers.isna()])}")
        d_held, r_held, d_needs = map(int, numbers)
        return Body(name, d_held, r_held, d_needs, d_held + r_held + seats + 1 - d_needs)


def read_tables(directory: Path | None = None) -> Tables:
    """Read and check the tables. A user's directory may leave out the two that rarely change."""
    directory = directory or BUILT_IN
    if not directory.is_dir():
        raise NightwatchError(f"{directory} is not a directory of tables")
    paths = {
        name: table_path(directory, name, or_built_in=name in ("states", "poll_errors")) for name in _COLUMNS
    }
    frames = {name: read_table(path, _COLUMNS[name], _UNIQUE.get(name, ())) for name, path in paths.items()}
    known = set(zip(frames["races"]["cycle"], frames["races"]["race"], strict=True))
    for name in ("results", "polls"):
        for cycle, race, where in frames[name][["cycle", "race", "where"]].itertuples(index=False):
            if race != GENERIC_BALLOT and (cycle, race) not in known:
                raise NightwatchError(f"{where}: races.csv has no race {race} in {cycle}")
    for poll in frames["polls"].query("d_pct + r_pct <= 1").head(1).itertuples():
        raise NightwatchError(f"{poll.where}: d_pct and r_pct look like fractions; write 48 for 48%")
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in paths.values()}
    return Tables(**frames, hashes=hashes)
