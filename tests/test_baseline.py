"""`baseline`, its pollster ratings and its leans."""

import gzip
import json
from dataclasses import replace
from math import exp
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.tables import read_tables
from nightwatch.forecast.baseline import fit_baseline
from nightwatch.forecast.baseline.boosting import Fit, train
from nightwatch.forecast.baseline.estimates import incumbent_surplus
from nightwatch.forecast.baseline.pollsters import rate
from nightwatch.forecast.baseline.track_records import firm_key
from nightwatch.forecast.options import BaselineOptions
from nightwatch.forecast.slate import eve_slate
from tests.toy_tables import GENERIC, request, toy

RAW_HEADER = (
    "pollster,type_simple,partisan,samplesize,polldate,electiondate,"
    "cand1_party,cand1_pct,cand1_actual,cand2_party,cand2_pct,cand2_actual"
)


def fit(*polls, **options):
    return fit_baseline(request(toy(*polls), BaselineOptions(**options)))


def against_nation(fitted):
    return (fitted.draws.mu - fitted.draws.shared["national"]).mean(axis=1)[:3]


def raw_polls(*firms):
    """From each firm's name, number of polls, miss, and optionally office and election year."""

    def rows(name, polls, miss, office="Sen-G", year=2024):
        shares = f"DEM,50,{50 + miss / 2},REP,50,{50 - miss / 2}"
        return [f"{name},{office},,600,10/30/{year},11/5/{year},{shares}"] * polls

    Path("raw.csv").write_text("\n".join([RAW_HEADER, *(row for firm in firms for row in rows(*firm))]))
    return Path("raw.csv")


def test_the_baseline_is_lean_plus_nation_plus_a_returning_incumbents_surplus():
    fitted = fit(GENERIC)
    assert against_nation(fitted) == approx([2 + 6, -10, -4], abs=1e-3)
    assert (fitted.draws.shared["national"].mean(), fitted.draws.shared["national"].std()) == approx(
        (6, 3), abs=0.1
    )
    assert "dropped out for 1 of 2 incumbents" in fitted.provenance["notes"][-1]


def test_the_generic_ballot_takes_each_pollsters_latest_poll_of_voters():
    fitted = fit(
        "US,Firm A,,,2026-10-01,600,lv,70,30",
        "US,Firm A,,2026-10-29,2026-11-02,900,rv,60,40",
        "US,Firm A,,2026-10-30,2026-11-02,600,lv,52,48",
        "US,Firm B,,,2026-11-02,2400,rv,55,45",
        "US,Firm C,,,2026-11-02,600,a,30,70",
        "US,Aggregator,,,2026-11-02,,rv,51,49,average",
    )
    assert fitted.provenance["generic_ballot"] == approx((4 + 2 * (10 - 1.5) + 2) / 4)


@pytest.mark.parametrize(
    ("poll", "share"),
    [
        (",,2026-11-02,2400", 0.75),
        (",,2026-07-26,600", 0.5 * exp(-1)),
        ("D,,2026-07-26,600", 0.5 * exp(-1) * 0.8),
    ],
)
def test_the_polls_share_falls_with_their_weight(poll, share):
    fitted = fit(GENERIC, f"OH-01,Firm A,{poll},lv,61,39")
    assert against_nation(fitted)[2] == approx(-4 + share * (22 - 2), abs=1e-3)


def test_the_undecided_break_against_the_president_and_add_doubt():
    sure, unsure = (
        fit(
            f"US,Firm G,,,2026-11-02,600,lv,{share},{share}",
            f"OH-01,Firm A,,,2026-11-02,2400,lv,{share},{share}",
        )
        for share in (50, 35)
    )
    assert unsure.draws.shared["national"].mean() == approx(0.3 * 20, abs=0.15)
    assert unsure.draws.shared["national"].std() > 1.3 * sure.draws.shared["national"].std()
    assert unsure.draws.sd[2, 0] > sure.draws.sd[2, 0]


def test_the_built_in_tables_have_incumbents_records_for_2018_only_and_ratings_after_it():
    tables = read_tables()
    slates = [eve_slate(tables, cycle) for cycle in (2018, 2022, 2026)]
    assert [incumbent_surplus(one.modelled, one.past, one.cycle).any() for one in slates] == [
        True,
        False,
        False,
    ]
    assert [bool(rate(tables, one.cycle, None).pollsters) for one in slates] == [False, True, True]
    provisional = replace(tables, results=tables.results.assign(status="provisional"))
    assert rate(provisional, 2026, None).polls < rate(tables, 2026, None).polls


def test_ratings_need_twenty_polls_or_five_for_the_best(run):
    raw = raw_polls(("Firm A", 20, 2), ("Firm B", 20, 6), ("Good", 5, 1), ("Poor", 5, 7), ("Lucky", 4, 0))
    found = json.loads(run("ratings", "--data", toy(), "--raw-polls", raw, "--json")[1])
    usual = 200 / 54
    assert {one["pollster"]: one["rating"] for one in found["pollsters"]} == approx(
        {"Good": 2, "Firm A": usual / 2, "Firm B": usual / 6}, abs=1e-3
    )
    assert found["unrated"] == approx(usual / 6, abs=1e-3)
    polls = "US,The Firm A Group,,,2026-11-02,600,lv,54,46", "US,Unrated,,,2026-11-02,600,lv,50,50"
    assert fit(*polls, raw_polls=raw).provenance["generic_ballot"] == approx(8 * 0.75)


def test_ratings_allow_for_the_office_and_see_only_the_six_years_before():
    outside = ("Firm A", 9, 30, "Sen-G", 2026), ("Firm A", 9, 30, "Sen-G", 2018)
    raw = raw_polls(("Firm A", 20, 2), ("Firm B", 20, 6, "House-G"), *outside)
    assert [one.rating for one in nightwatch.ratings(data=toy(), raw_polls=raw).pollsters] == approx([1, 1])


def test_a_raw_file_may_be_gzipped():
    packed = gzip.compress(raw_polls(("Firm A", 20, 2)).read_bytes())
    Path("raw.csv.gz").write_bytes(packed)
    assert nightwatch.ratings(data=toy(), raw_polls="raw.csv.gz").polls == 20
    Path("raw.csv.gz").write_bytes(packed[:-20])
    with pytest.raises(NightwatchError, match="not a whole gzip file"):
        nightwatch.ratings(data=toy(), raw_polls="raw.csv.gz")


def test_a_raw_file_with_nothing_to_rate_on_rates_all_alike():
    found = nightwatch.ratings(data=toy(), raw_polls=raw_polls())
    assert (found.pollsters, found.unrated) == ([], 1) and "rated alike" in found.notes[0]


def test_a_pollster_is_known_under_its_usual_spellings():
    assert firm_key("Siena/NYT") == firm_key("The New York Times/Siena College") != firm_key("Siena")
    assert firm_key("PPP") == firm_key("Public Policy Polling") != firm_key("Public Opinion Strategies")
    assert firm_key("Research Co.") != firm_key("Research & Polling")
    assert firm_key("Victory Research") != firm_key("Victory Insights")


def test_the_trees_learn_what_the_estimates_missed_and_are_judged_on_races_held_out():
    rng = np.random.default_rng(0)
    past = pd.DataFrame(
        {"estimate": rng.normal(0, 15, 600), "incumbent": rng.choice(["D", "R"], 600)}
    ).assign(
        margin=lambda races: races["estimate"] + np.where(races["incumbent"] == "D", 8, -8),
        cycle=[2020, 2022] * 300,
        office="house",
        **dict.fromkeys(["lean", "incumbent_surplus", "poll_share", "d_receipts", "r_receipts"], 0.0),
    )
    boosted, actual = train(past), past["margin"].to_numpy()
    assert (
        Fit.of(boosted.held_out, actual).close
        > 0.99
        > 0.5
        > Fit.of(past["estimate"].to_numpy(), actual).close
    )
    mu = past["estimate"].to_numpy()[:, None] + [-3, 0, 3]
    assert boosted.means(past, mu) == approx(actual[:, None] + [-3, 0, 3], abs=0.2)
    with pytest.raises(NightwatchError, match="boosting needs 100"):
        fit(GENERIC, boost=True)


def precincts(overlaps):
    Path("votes.csv").write_text(
        'precinct,d_votes,r_votes\nWard 1,600,400\nWard 2,200,800\nWard 3,"1,000",0\n'
    )
    Path("overlaps.csv").write_text(f"precinct,race,fraction\n{overlaps}\n")
    return "votes.csv", "overlaps.csv"


def test_leans_share_out_a_split_precinct_and_reach_the_forecast(run):
    files = precincts("ward 1,PA-1,1\nWard 2,PA-1,25%\nWard 2,PA-2,0.75")
    _, output, errors = run("leans", *files, "--national", -2, "--csv", ".", "--json")
    assert [one["lean"] for one in json.loads(output)["districts"]] == approx([4 + 2, -60 + 2])
    assert "No district gets 1,000 votes from 1 precinct: WARD 3" in errors
    assert against_nation(fit(GENERIC, leans="leans-districts.csv")) == approx([6 + 6, -58, -4], abs=1e-3)


@pytest.mark.parametrize(
    ("overlaps", "cause"),
    [
        ("Ward 1,PA-1,0.6\nWard 1,PA-2,0.6", "line 3: the fractions of 'WARD 1' add up to more than 1"),
        ("Ward 9,PA-1,1", "line 2: votes.csv has no precinct 'WARD 9'"),
        ("Ward 1,PA-1,60", "line 2: fraction"),
        ("Ward 1,PA-1,1", "do not cover the nation.*--national=20.00"),
    ],
)
def test_bad_overlaps_are_refused(overlaps, cause):
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.leans(*precincts(overlaps))
