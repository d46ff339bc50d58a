"""The polled races to study: each one's polls, result and error."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from nightwatch.election import cells
from nightwatch.election.columns import BUILT_IN, table_path
from nightwatch.election.nominees import Nominees, hindsight, read_nominees
from nightwatch.election.reader import read_rows
from nightwatch.election.tables import Tables, read_tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.polls import SIGN, eve_polls
from nightwatch.scoring.poll_error.covariates import all_terms, with_covariates
from nightwatch.scoring.results import YEAR, read_results

WINDOW = 21
MIN_RACES = 10
MAX_RACES = 2000
_POPULATIONS = {"lv": 0, "rv": 1, "v": 2, "a": 3}
_KEY = ["cycle", "race"]


@dataclass(frozen=True)
class Basis:
    """What an answer rests on.

    provisional: how many of its results are. without_result: polled races, as '2026 PA-07'.
    left_out: provisional counts in the tables, which only `results` brings into the main fit.
    held_at_mean: by cycle, the terms that have no source in it.
    post_hoc: each label that was not known before its election. spending, passed_over: a user's columns.
    """

    races_by_cycle: dict[int, int]
    provisional: int
    without_result: tuple[str, ...]
    left_out: tuple[str, ...]
    held_at_mean: dict[int, tuple[str, ...]]
    post_hoc: tuple[str, ...]
    spending: tuple[str, ...]
    passed_over: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Study:
    """results: cycle, race, margin, provisional, and `counted`: whether the main fit takes it."""

    tables: Tables
    nominees: Nominees
    results: pd.DataFrame
    cycles: tuple[int, ...]

    def polled(self, window: int = WINDOW, *, unsponsored: bool = False) -> pd.DataFrame:
        """A row per race with a poll in the last `window` days, whether or not it has a result."""
        polls = self._polls[self._polls["days"] <= window]
        averages = _poll_averages(polls[polls["sponsor"] == ""] if unsponsored else polls)
        races = _two_way(self.tables.races, self.nominees).merge(averages, on=_KEY)
        races = races.merge(self.results, on=_KEY, how="left").sort_values(_KEY, ignore_index=True)
        races["error"] = races["margin"] - races["polled"]
        races[["provisional", "counted"]] = races[["provisional", "counted"]].eq(True)
        return with_covariates(races, self.nominees)

    @cached_property
    def races(self) -> pd.DataFrame:
        return self.polled()

    @property
    def counted(self) -> pd.DataFrame:
        return self.races[self.races["counted"]]

    @cached_property
    def offices(self) -> tuple[str, ...]:
        return tuple(
            sorted(set(self.tables.races.loc[self.tables.races["cycle"].isin(self.cycles), "office"]))
        )

    @cached_property
    def cycle_sd(self) -> float:
        """How far a whole cycle's polls are usually off, judged from the elections before ours."""
        errors, first = self.tables.poll_errors, self.counted["cycle"].min()
        # Odd years hold a few special elections, whose mean says little about a cycle.
        earlier = errors[(errors["cycle"] < first) & (errors["cycle"] % 2 == 0)]
        wide = earlier[earlier["office"].isin(["generic", "senate"])]
        means = (earlier if wide.empty else wide).groupby(["cycle", "office"])["error"].mean()
        if not (scale := float(np.sqrt((means**2).mean()))) > 0:
            raise NightwatchError(f"poll_errors.csv needs errors from before {first}, to set the prior")
        return scale

    @cached_property
    def basis(self) -> Basis:
        races = self.races
        names = races["cycle"].astype(str) + " " + races["race"]
        terms = {term.name: term.words for term in all_terms(self.nominees)}
        known = races[list(terms)].notna().groupby(races["cycle"]).any().rename(columns=terms)
        lacking = {int(cycle): tuple(known.columns[~known.loc[cycle] & known.any()]) for cycle in known.index}
        return Basis(
            races_by_cycle={int(str(cycle)): len(rows) for cycle, rows in self.counted.groupby("cycle")},
            provisional=int(self.counted["provisional"].sum()),
            without_result=tuple(names[races["error"].isna()]),
            left_out=tuple(names[races["error"].notna() & ~races["counted"]]),
            held_at_mean={cycle: words for cycle, words in lacking.items() if words},
            post_hoc=tuple(hindsight(self.nominees, self.tables, self.cycles)),
            spending=self.nominees.spending,
            passed_over=self.nominees.passed_over,
        )

    @cached_property
    def _polls(self) -> pd.DataFrame:
        polls = pd.concat(eve_polls(self.tables, cycle).rows for cycle in self.cycles)
        return polls[polls["kind"] == "poll"]


def read_study(data: Path | str | None, results: Path | str | None, *, post_hoc: bool = False) -> Study:
    """Read and check everything. `results` takes the place of whatever the tables hold for its cycle."""
    tables, nominees = _read_directory(Path(data or BUILT_IN))
    cycles = sorted(set(tables.polls.merge(tables.races, on=_KEY)["cycle"]))
    if not cycles:
        raise NightwatchError("polls.csv has no poll of any race")
    known = tables.results.dropna(subset="margin")
    for cycle, rows in known.groupby("cycle"):
        if len(rows) > 1 and (rows["margin"].abs() <= 1).all():
            raise NightwatchError(
                f"{rows['where'].iloc[0]}: the margins of {cycle} look like fractions; write 4.8 for D+4.8"
            )
    certified = known["status"] == "certified"
    known = known[[*_KEY, "margin"]].assign(provisional=~certified, counted=certified)
    if results is not None:
        new = _cycle_of(Path(results), cycles)
        known = pd.concat([known[known["cycle"] != new], _given(Path(results), tables, new)])
        cycles = [cycle for cycle in cycles if cycle <= new]
    study = Study(tables, nominees, known, tuple(cycles))
    if results is not None and not (study.counted["cycle"] == cycles[-1]).any():
        raise NightwatchError(
            f"{results} has no margin for any race of {cycles[-1]} that was polled in its last {WINDOW} days"
        )
    if not MIN_RACES <= len(study.counted) <= MAX_RACES:
        raise NightwatchError(
            f"the model takes {MIN_RACES} to {MAX_RACES:,} contested races with a certified margin "
            f"and a poll in the last {WINDOW} days, and the tables have {len(study.counted):,}"
        )
    if study.basis.post_hoc and not post_hoc:
        raise NightwatchError(
            f"{'; '.join(study.basis.post_hoc)}. A label given after the vote may follow from the result. "
            "Remove it, or pass --post-hoc for a run that is marked as such"
        )
    return study


def _read_directory(directory: Path) -> tuple[Tables, Nominees]:
    """A directory that holds only nominees or lists is read together with the built-in races."""
    paths = [table_path(directory, name) for name in ("nominees", "lists", "labels")]
    has_races = any(table_path(directory, name).exists() for name in ("cycles", "races", "results", "polls"))
    if has_races or not any(path.exists() for path in paths):
        tables = read_tables(directory)
    else:
        tables = read_tables()
        paths = [path if path.exists() else BUILT_IN / path.name for path in paths]
    return tables, read_nominees(tables, *paths)


def _cycle_of(path: Path, cycles: list[int]) -> int:
    """The latest polled cycle that the file names, or else the latest of all."""
    named = {row.optional("cycle", cells.whole) for row in read_rows(path, ["race"], ["cycle"], {}, YEAR)}
    return max((cycle for cycle in cycles if cycle in named), default=cycles[-1])


def _given(path: Path, tables: Tables, cycle: int) -> pd.DataFrame:
    rows = [
        (cycle, race, result.margin, result.provisional, True)
        for race, result in read_results(path, tables.election(cycle)).races.items()
        if result.margin is not None
    ]
    return pd.DataFrame(rows, columns=[*_KEY, "margin", "provisional", "counted"]).astype({"margin": float})


def _two_way(races: pd.DataFrame, nominees: Nominees) -> pd.DataFrame:
    """Contested races of one Democrat against one Republican."""
    crowded = nominees.records.loc[nominees.records["several"].astype(bool), _KEY]
    several = pd.MultiIndex.from_frame(races[_KEY]).isin(pd.MultiIndex.from_frame(crowded))
    several |= (races["d_name"] + races["r_name"]).str.contains("|", regex=False).to_numpy(bool)
    return races[(races["ballot"] == "contested") & ~races["d_is_independent"] & ~several]


def _poll_averages(polls: pd.DataFrame) -> pd.DataFrame:
    """Per race: `polled`, the plain mean of its polls; how many `polls`; and their mean `sponsor`."""
    survey = [*_KEY, "firm", "end"]
    polls = polls.assign(
        rank=polls["population"].map(_POPULATIONS).fillna(len(_POPULATIONS)),
        sponsor=polls["sponsor"].map(SIGN).astype(float),
    )
    preferred = polls[polls["rank"] == polls.groupby(survey)["rank"].transform("min")]
    # Versions of one survey that are equally good are averaged, so that the rows' order cannot matter.
    surveys = preferred.groupby(survey)[["margin", "sponsor"]].mean()
    return (
        surveys.groupby(_KEY)
        .agg(polled=("margin", "mean"), polls=("margin", "size"), sponsor=("sponsor", "mean"))
        .reset_index()
    )
