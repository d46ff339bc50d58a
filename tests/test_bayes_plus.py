"""The terms that `bayes-plus` adds. Its fit is tested with the backtests."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.tables import read_tables
from nightwatch.forecast.bayes_plus import model_for
from nightwatch.forecast.carry import carried_misses
from nightwatch.forecast.design import Design
from nightwatch.forecast.likeness import shared_effects
from nightwatch.forecast.plus_design import build_plus_design, design_from
from tests.test_freeze import edit

NONE = np.nan


def race(cycle, key="OH-01", lean=5.0, incumbent="D", name="", winner="D"):
    office = "senate" if key.endswith("S") else "house"
    return {"cycle": cycle, "race": key, "state": key[:2], "office": office, "lean": lean} | {
        "incumbent": incumbent,
        "d_name": name,
        "r_name": "",
        "winner": winner,
        "margin": 1.0,
    }


@pytest.mark.parametrize(
    ("earlier", "now", "carried"),
    [
        ([race(2016)], race(2018), (1, 1)),
        ([race(2016)], race(2018, incumbent=""), (1, NONE)),
        ([race(2016, winner="R")], race(2018), (1, NONE)),
        ([race(2016, name="Candidate A")], race(2018, name="Candidate B"), (1, NONE)),
        ([race(2020)], race(2022, lean=9.0), (NONE, NONE)),
        ([race(2016, "OH-S")], race(2022, "OH-S", lean=9.0), (NONE, 1)),
        ([race(2016, "OH-S")], race(2018, "OH-S"), (1, NONE)),
        ([race(2018, name="Candidate Q. A Jr."), race(2020)], race(2022, "OH-09", name="Cand A"), (NONE, 2)),
        ([race(2018, "PA-01", name="Candidate A")], race(2022, name="Candidate A"), (NONE, NONE)),
        ([race(2018, name="Candidate A")], race(2026, name="Candidate A"), (NONE, NONE)),
    ],
)
def test_a_miss_follows_the_district_and_the_incumbent(earlier, now, carried):
    misses = np.array([NONE, *range(1, len(earlier) + 1)])
    np.testing.assert_equal(carried_misses(pd.DataFrame([now, *earlier]), misses)[0], carried)


def test_races_share_more_the_more_alike_they_are():
    others = [("OH-02", 10), ("OH-03", 40), ("OH-04", -90), ("IN-01", -90), ("TX-01", -90)]
    rows = [race(2018), *(race(2018, key, lean) for key, lean in others), race(2016)]
    effect, weight = shared_effects(pd.DataFrame(rows))
    loadings = np.zeros((len(rows), effect.max() + 1))
    np.put_along_axis(loadings, effect, weight, axis=1)
    shared = loadings @ loadings.T
    assert np.diag(shared) == approx(3)
    assert shared[0, 0] > shared[0, 1] > shared[0, 2] > shared[0, 3]
    assert shared[0, 3:] == approx([1, 1, 0, 0])


def test_polls_flatten_lean_only_once_two_cycles_have_shown_it():
    tables = read_tables()
    assert not build_plus_design(tables, 2018).flattening.any()
    design = build_plus_design(tables, 2022)
    assert design.flattening == approx([1.45, 0.85], abs=0.01)

    def mu(design):
        model = model_for(design)
        (value,) = model.replace_rvs_by_values([model["mu"]])
        return value.eval(model.initial_point(), mode="FAST_COMPILE", on_unused_input="ignore")

    moved = mu(design) - mu(replace(design, flattening=np.zeros(2)))
    polled = np.isin(np.arange(len(moved)), design.poll_race)
    lean = design.x[polled, 0]
    assert moved[~polled] == approx(0)
    assert np.array_equal(moved[polled] > 0, lean > lean.mean())


def test_a_released_file_still_builds_the_model_of_bayes(frozen):
    design = design_from(frozen.inputs)
    assert type(design) is Design and "tails" not in model_for(design).named_vars


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows.drop(columns="polls"), r"poll_errors.csv, line 2: .*number of polls"),
        (lambda rows: rows[rows["office"] != "generic"], "needs 3 cycles before 2018"),
    ],
)
def test_it_says_what_it_needs_of_earlier_poll_errors(change, cause):
    edit(Path(shutil.copytree(BUILT_IN, "data"), "poll_errors.csv"), change)
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.freeze(2018, "out.nc", model="bayes-plus", data="data")
