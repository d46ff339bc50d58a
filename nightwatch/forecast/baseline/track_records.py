"""Late polls beside the results that followed them: what pollsters are rated on."""

import re
from datetime import date
from pathlib import Path

import pandas as pd

from nightwatch.election import cells
from nightwatch.election.columns import Column, read_table
from nightwatch.election.tables import GENERIC_BALLOT, Tables
from nightwatch.election.times import parse_date
from nightwatch.forecast.polls import eve_polls, line_of, sampling_variance, two_party_margin

YEARS = 6
LATE_DAYS = 21

_FIELDS = ["pollster", "office", "partisan", "variance", "days", "error"]
_RAW_COLUMNS = [
    Column("pollster", lambda name: " ".join(name.split())),
    Column("type_simple", str.casefold),
    Column("partisan", str, ""),
    Column("samplesize", cells.amount, float("nan")),
    *(Column(name, parse_date) for name in ("polldate", "electiondate")),
    *(Column(f"cand{place}_party", str.upper, "") for place in (1, 2)),
    *(Column(f"cand{place}_{what}", cells.percent) for place in (1, 2) for what in ("pct", "actual")),
]
_FILLER = re.compile(
    r"\b(the|of|and|u|university|college|school|law|center|institute|survey|research|polling|polls?|reports"
    r"|group|associates|partners|strategy|strategies|analytics|news|inc|llc|co)\b"
)
_ALSO_KNOWN = {
    "ppp": "public policy",
    "nyt": "new york times",
    "tipp insights": "tipp",
    "harris insights": "harris",
    "pos": "public opinion",
    "gqr": "greenberg quinlan rosner",
}


def firm_key(name: str) -> str:
    """One key for a pollster's spellings, such as 'Siena/NYT' and 'The New York Times/Siena College'."""
    partners = (cells.simplify(part) for part in re.sub(r"\(.*?\)", "", name).split("/"))
    cores = (" ".join(_FILLER.sub("", partner).split()) or partner for partner in partners)
    return "/".join(sorted(_ALSO_KNOWN.get(core, core) for core in cores))


def from_tables(tables: Tables, cycle: int) -> tuple[pd.DataFrame, list[str]]:
    """A row of `_FIELDS` for each late poll of the years before `cycle`, and a note on what was left out."""
    results = tables.results[tables.results["status"] == "certified"].merge(
        tables.races.loc[tables.races["ballot"] == "contested", ["cycle", "race", "office"]]
    )
    national = tables.cycles.assign(
        race=GENERIC_BALLOT, office="generic", margin=tables.cycles["national_margin"]
    )
    outcomes = pd.concat([results, national]).rename(columns={"margin": "actual"}).dropna(subset="actual")
    earlier = sorted(
        set(range(cycle - YEARS, cycle)) & set(tables.races["cycle"]) & set(tables.cycles["cycle"])
    )
    records, faulty = [], []
    for year in earlier:
        polls = eve_polls(tables, year).rows
        late = polls[(polls["days"] <= LATE_DAYS) & (polls["kind"] == "poll")]
        faulty += list(late.loc[late["fault"] != "", "line"])
        late = late[late["fault"] == ""].merge(outcomes[["cycle", "race", "office", "actual"]])
        late = late.assign(partisan=late["sponsor"] != "", error=late["actual"] - late["margin"])
        records += late[_FIELDS].to_dict("records")
    return pd.DataFrame(records, columns=_FIELDS), _left_out("polls.csv", faulty)


def from_raw_polls(path: Path, election_day: date) -> tuple[pd.DataFrame, list[str]]:
    """The same from a file in FiveThirtyEight's layout: races of D against R, held before the day."""
    raw = read_table(path, _RAW_COLUMNS)
    held = pd.to_datetime(raw["electiondate"])
    raw = raw.assign(days=(held - pd.to_datetime(raw["polldate"])).dt.days)
    raw = raw[(held < pd.Timestamp(election_day)) & (held.dt.year >= election_day.year - YEARS)]
    of_those_years = len(raw)
    first, second = (raw[f"cand{place}_party"].map(_side) for place in (1, 2))
    raw = raw[
        first.isin(["D", "R"]) & second.isin(["D", "R"]) & (first != second) & (raw["days"] <= LATE_DAYS)
    ]
    notes = []
    if others := of_those_years - len(raw):
        notes.append(f"{others:,} polls of those years are not late polls of D against R, and are not used.")
    polled, actual = (raw[f"cand1_{what}"] + raw[f"cand2_{what}"] for what in ("pct", "actual"))
    # Shares that add up to 1 or less were written as fractions, or not at all.
    sound = polled.between(2, 101) & actual.between(2, 101) & (raw["days"] >= 0)
    faulty = [line_of(where) for where in raw.loc[~sound, "where"]]
    raw = raw[sound]
    records = raw.assign(
        office=raw["type_simple"],
        partisan=raw["partisan"] != "",
        variance=sampling_variance(raw["cand1_pct"], raw["cand2_pct"], raw["samplesize"]),
        error=two_party_margin(raw["cand1_actual"], raw["cand2_actual"])
        - two_party_margin(raw["cand1_pct"], raw["cand2_pct"]),
    )
    return records[_FIELDS], notes + _left_out(path.name, faulty)


def _side(party: str) -> str:
    return cells.SIDE_WORDS.get(cells.simplify(party), "")


def _left_out(file: str, lines: list[int]) -> list[str]:
    listed = ", ".join(map(str, lines))
    return [f"The ratings leave out faulty or repeated rows of {file}, by line: {listed}."] if lines else []
