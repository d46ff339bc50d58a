"""Every defensible way to put the question, each as a design for the one compiled model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any

import pandas as pd

from nightwatch.election.races import Side
from nightwatch.scoring.ideology.buckets import FEWEST, Buckets
from nightwatch.scoring.poll_error.covariates import (
    CAMP_SD,
    CENTRE,
    SPONSOR,
    WING,
    ListChoice,
    Term,
    all_terms,
    blocks,
    camp_terms,
    own_sign,
    with_camps,
)
from nightwatch.scoring.poll_error.design import Design
from nightwatch.scoring.poll_error.study import MIN_RACES, Study

SCORE = "score"
_WINDOWS = (42, 70)
_POLL_TERMS = "poll terms only"


@dataclass(frozen=True, eq=False)
class Specification:
    """too_few: why it cannot be fitted, or a blank. post_hoc: it uses what was known only after the vote."""

    name: str
    design: Design
    buckets: Buckets
    too_few: str = ""
    post_hoc: bool = False

    @classmethod
    def of(cls, name: str, design: Design, side: Side) -> "Specification":
        buckets = Buckets(design.races, side)
        small = f"{len(design.races)} races, and a fit needs {MIN_RACES}" * (len(design.races) < MIN_RACES)
        return cls(name, design, buckets, buckets.too_few or small)

    def varied(self, name: str, **changes: Any) -> "Specification":
        return self.of(name, replace(self.design, **changes), self.buckets.side)


def main_specification(study: Study, side: Side) -> Specification:
    races = with_camps(study.counted, study.nominees, side)
    design = Design(races, all_terms(study.nominees, side), study.offices, study.cycle_sd)
    return Specification.of("any list, all races", design, side)


def steps(study: Study, main: Specification) -> dict[str, Specification]:
    """The model as each block of covariates joins it. Those that the multiverse has too bear its names."""
    side = main.buckets.side
    terms = [SPONSOR, *camp_terms(side)]
    found = {_POLL_TERMS: main.varied(_POLL_TERMS, offered=terms)}
    *earlier, (last, _) = blocks(study.nominees, side).items()
    for block, added in earlier:
        terms = [*terms, *added]
        step = f"with {block}"
        found[step] = main.varied(f"no {last}" if block == earlier[-1][0] else step, offered=terms)
    return found | {f"with {last}": main}


def multiverse(study: Study, main: Specification) -> Iterator[Specification]:
    """The main specification comes first."""
    side, races = main.buckets.side, main.design.races
    samples = {
        "all races": races,
        "not holding the seat": races[races[f"{side.lower()}_holds_seat"] == 0],
        "House": races[races["office"] == "house"],
    }
    for definition, choice in _definitions(side, main.design.cycles).items():
        for sample, rows in samples.items():
            yield main.varied(f"{definition}, {sample}", races=with_camps(rows, study.nominees, side, choice))
    for cycle in main.design.cycles * (len(main.design.cycles) > 1):
        yield main.varied(f"{cycle} alone", races=races[races["cycle"] == cycle])
    other_polls = {f"{days}-day window": study.polled(days) for days in _WINDOWS}
    for name, rows in (other_polls | {"unsponsored polls": study.polled(unsponsored=True)}).items():
        yield main.varied(name, races=with_camps(rows[rows["counted"]], study.nominees, side))
    yield _by_score(main, "DW-NOMINATE as dated", "nominate")
    yield replace(_by_score(main, "DW-NOMINATE re-estimated", "nominate_today"), post_hoc=True)
    yield main.varied("Normal errors", heavy_tails=False)
    fewer_terms = list(steps(study, main).values())
    yield from (fewer_terms[0], fewer_terms[-2])
    yield _with_opponent(main)


def _definitions(side: Side, cycles: list[int]) -> dict[str, ListChoice | None]:
    def in_every_cycle(lists: pd.DataFrame) -> "pd.Series[bool]":
        present = lists[lists["cycle"].isin(cycles)].groupby("list")["cycle"].nunique()
        return lists["list"].map(present) == len(cycles)

    definitions: dict[str, ListChoice | None] = {
        "any list": None,
        "rosters": lambda lists: lists["kind"] == "roster",
        "endorsements": lambda lists: lists["kind"] == "endorsement",
        "lists in every cycle": in_every_cycle,
    }
    if side == "D":
        definitions["Blue Dogs as centre"] = lambda lists: (
            (lists["camp"] != CENTRE) | lists["list"].str.startswith("blue_dog")
        )
    return definitions


def _by_score(main: Specification, name: str, column: str) -> Specification:
    """The score in place of the buckets, among those who have one, in units of the buckets' gap."""
    side = main.buckets.side
    scored = main.varied(name, races=main.design.races.dropna(subset=(column := f"{side.lower()}_{column}")))
    if scored.too_few:
        return replace(scored, too_few=f"with a score, {scored.too_few}")
    races = scored.design.races
    means = scored.buckets.means(races[column])
    if not (gap := (means[CENTRE] or 0) - (means[WING[side]] or 0)):
        return replace(scored, too_few="the buckets' mean scores are the same")
    # As wide a prior as that on the difference of the two camps' coefficients.
    score = Term(SCORE, name, CAMP_SD * sqrt(2), sign=own_sign(side))
    others = [term for term in main.design.offered if term not in camp_terms(side)]
    return scored.varied(name, races=races.assign(**{SCORE: races[column] / gap}), offered=[score, *others])


def _with_opponent(main: Specification) -> Specification:
    races = main.design.races
    scores = races["r_nominate" if main.buckets.side == "D" else "d_nominate"]
    term = Term("opponent_score", "the opponent's DW-NOMINATE, per sd")
    added = main.varied(
        "opponent's score added",
        races=races.assign(**{term.name: scores / scores.std()}),
        offered=[*main.design.offered, term],
    )
    return (
        added
        if scores.nunique() >= FEWEST
        else replace(added, too_few="too few opponents have a dated score")
    )
