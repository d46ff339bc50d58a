"""`blend`, against figures worked by hand."""

import json
from dataclasses import replace
from math import exp, hypot, sqrt
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.tables import read_tables
from nightwatch.forecast.baseline import fit_baseline
from nightwatch.forecast.blend import fit_blend, fundamentals_only, polls_only
from nightwatch.forecast.forecaster import Request
from nightwatch.forecast.options import BaselineOptions, BlendOptions
from tests.browser import opened
from tests.toy_tables import GENERIC, request, toy

POLLS = (
    GENERIC,
    "PA-01,Firm A,,,2026-11-02,400,lv,44,36",
    "PA-01,Firm B,,,2026-10-23,900,rv,45,45",
    "PA-01,Firm C,,,2026-11-02,100,lv,40,60",
)
WEIGHTS = np.array([20 * 1.5, 30 * exp(-0.5), 10 * 0.5]) / (35 + 30 * exp(-0.5))
AVERAGE = WEIGHTS @ [10, 0, -20]


@pytest.fixture(scope="module")
def tables():
    return read_tables()


def race(name="pa1", polls=POLLS, **options):
    return nightwatch.race(name, data=toy(*polls), options=BlendOptions(**options))


def test_a_polled_race_mixes_its_weighted_average_with_the_fundamentals():
    found, estimate, sd = race(), 0.75 * AVERAGE + 0.25 * 8, hypot(0.75 * 1.5, 0.25 * 2.5, 1, 2)
    assert [poll.weight for poll in found.polls] == approx(WEIGHTS)
    assert found.effective_polls == approx(1 / (WEIGHTS @ WEIGHTS))
    assert found.terms == approx({"lean": 2, "generic_ballot": 6})
    assert found.outlook.chance == approx(NormalDist().cdf(estimate / sd))
    assert [one.margin[1] for one in found.sensitivity] == approx(
        [estimate, estimate, estimate + 1.5, estimate - 1.5, (AVERAGE + 8) / 2, AVERAGE]
    )
    assert [one.sd**2 - sd**2 for one in found.sensitivity[:2]] == approx([1 - 4, 3.5**2 - 4])


def test_an_unpolled_race_has_the_fundamentals_with_their_past_error():
    outlook = race("pa2").outlook
    assert (outlook.margin[1], outlook.sd) == approx((-4, sqrt(50 + 1 + 4)))


def test_with_no_poll_at_all_the_lean_stands_alone_and_that_is_said():
    found = race(polls=(), house_effects=True)
    assert found.fundamentals == 2 and "the national term dropped out" in found.notes[0]
    assert set(fit_blend(request(toy())).draws.shared) == {"poll_error"}


def test_approval_and_unemployment_count_for_the_presidents_party():
    Path("jobs.csv").write_text("place,unemployment\nUS,4\nPennsylvania,5\npa-2,3%\n")
    found = {name: race(name, approval=40, unemployment="jobs.csv") for name in ("pa1", "pa2", "oh1")}
    assert found["pa1"].terms == approx({"lean": 2, "approval": 3, "unemployment": 0.8})
    assert [one.terms["unemployment"] for one in found.values()] == approx([0.8, -0.8, 0])
    assert "dropped out of 1 of 3 races" in found["oh1"].notes[0]


def test_the_other_ways_to_combine():
    conjugate, precision = race(combine="conjugate").outlook, 1.5**-2 + 2.5**-2
    assert conjugate.margin[1] == approx((AVERAGE / 1.5**2 + 8 / 2.5**2) / precision)
    assert conjugate.sd == approx(sqrt(1 / precision + 1 + 4))
    assert race(combine="rising").poll_weight == 0.95
    assert race(polls=["PA-01,Firm A,,,2026-01-05,400,lv,44,36"], combine="rising").poll_weight == 0.5


def test_a_house_effect_needs_three_polls_beside_other_pollsters():
    polls = [
        f"{key},{firm},,,2026-10-30,600,lv,{shares}"
        for key in ("PA-01", "PA-02", "OH-01")
        for firm, shares in (("Firm A", "53,47"), (f"Only in {key}", "50,50"))
    ]
    found = race(polls=polls, house_effects=True)
    assert [poll.house_effect for poll in found.polls] == approx([6, 0]) and found.poll_average == approx(0)
    assert race(polls=polls[:4], house_effects=True).poll_average == approx(3)


def test_what_races_share_is_in_mu_and_their_own_noise_in_sd():
    draws = fit_blend(request(toy(*POLLS))).draws
    assert draws.mu[1] + 10 == approx(draws.shared["national"], abs=1e-4)
    assert draws.shared["national"] - draws.shared["poll_error"] == approx(6)
    assert draws.shared["poll_error"].std() == approx(2, abs=0.05)
    assert draws.sd[:, 0] == approx([hypot(0.75 * 1.5, 0.25 * 2.5, 1), sqrt(51), sqrt(51), 1])
    assert (draws.mu[3] == -100).all()


def test_each_reference_leaves_out_the_others_input():
    polls, fundamentals = (fit(request(toy(*POLLS))).draws for fit in (polls_only, fundamentals_only))
    assert (polls.mu[0].mean(), fundamentals.mu[0].mean()) == approx((AVERAGE, 8), abs=0.06)
    assert (polls.sd[0, 0], fundamentals.sd[0, 0]) == approx((5, sqrt(50)))


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (fit_blend, BlendOptions(house_effects=True)),
        (polls_only, None),
        (fundamentals_only, None),
        (fit_baseline, BaselineOptions(boost=True)),
    ],
)
def test_nothing_from_election_day_on_is_seen(tables, fit, options):
    def spoilt(table, column):
        return table.assign(**{column: table[column].where(table["cycle"] < 2022, 33.0)})

    on_the_day = tables.polls.query("cycle == 2022").assign(end=tables.cycle(2022)["election_day"], d_pct=9.0)
    later = replace(
        tables,
        results=spoilt(tables.results, "margin"),
        cycles=spoilt(tables.cycles, "national_margin"),
        poll_errors=spoilt(tables.poll_errors, "error"),
        races=tables.races.query("cycle <= 2022"),
        polls=pd.concat([tables.polls.query("cycle <= 2022"), on_the_day], ignore_index=True),
    )
    first, second = (fit(Request(one, 2022, "", 10, 0, options=options)).draws for one in (tables, later))
    assert np.array_equal(first.mu, second.mu) and np.array_equal(first.sd, second.sd)


@pytest.mark.parametrize("model", ["blend", "baseline"])
def test_the_frozen_file_serves_a_night_and_is_scored(run, model):
    assert run("freeze", "--cycle", 2026, "--data", toy(*POLLS), "--model", model, "-o", "out.nc")[0] == 0
    Path("calls.csv").write_text("race,status,winner\nPA-02,called,D\n")
    eve, after = nightwatch.replay("out.nc", "calls.csv")
    assert after.races["OH-01"] > eve.races["OH-01"] and after.shared["national"] > eve.shared["national"]
    Path("results.csv").write_text("race,margin\nPA-01,5\nPA-02,2\nOH-01,3\n")
    scores = json.loads(run("score", "out.nc", "results.csv", "--json")[1])
    assert scores["brier"] == approx(np.mean([(1 - p) ** 2 for p in list(eve.races.values())[:3]]), abs=1e-3)


def test_the_command_agrees_with_the_frozen_file(run):
    shared = "--data", toy(*POLLS), "--approval", 58, "--combine", "rising", "--json"
    eve = json.loads(run("freeze", "--cycle", 2026, "--model", "blend", "-o", "out.nc", *shared)[1])
    found = json.loads(run("race", "pa1", *shared)[1])
    assert found["chance"] == approx(eve["races"]["PA-01"], abs=0.01)
    assert (found["race"], found["poll_weight"], found["polls"][0]["line"]) == ("PA-01", 0.95, 3)


def test_the_page_has_both_figures_and_keeps_names_as_text(run):
    data = toy(*POLLS, "PA-01,<script>alert(1)</script>,D,,2026-09-01,,,50,40")
    code, output, _ = run("race", "pa1", "--data", data, "-o", "race.html", "--top", 2)
    assert code == 0 and "The top 2 of 4 polls" in output and "too sure of polled races" in output
    with opened("race.html") as page:
        assert page.locator("figure svg").count() == 2
        assert "<script>alert(1)</script> (for D)" in page.inner_text("main")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["race", "oh2"], "only one side"),
        (["race", "pa1", "--approval", "0.4"], "approval must be between 1 and 100"),
        (["race", "pa1", "--unemployment", "jobs.csv"], "needs a row for US"),
        (
            ["freeze", "--cycle", "2026", "-o", "out.nc", "--approval", "40"],
            "for the model 'blend', not 'bayes'",
        ),
    ],
)
def test_bad_requests_are_refused(run, arguments, cause):
    Path("jobs.csv").write_text("place,unemployment\nPA,5\n")
    code, _, errors = run(*arguments, "--data", toy(*POLLS))
    assert code == 1 and cause in errors and not Path("out.nc").exists()


def test_an_unknown_place_is_refused_by_line():
    Path("jobs.csv").write_text("place,unemployment\nUS,4\nPA-19,5\n")
    with pytest.raises(NightwatchError, match="line 3: 'PA-19' is not"):
        race(unemployment="jobs.csv")
