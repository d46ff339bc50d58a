"""Past cycles forecast blind, scored and compared."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.tables import read_tables
from nightwatch.forecast.design import build_design
from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.forecast.forecaster import Request
from nightwatch.forecast.freezing import MODELS
from nightwatch.forecast.plus_design import build_plus_design, design_from
from nightwatch.scoring.backtest import REFERENCES
from nightwatch.scoring.comparison import paired_bootstrap
from nightwatch.scoring.outside import read_chances
from tests.test_freeze import assert_same, edit

FIVETHIRTYEIGHT = Path(__file__).parents[2] / "shared" / "outside" / "fivethirtyeight_2018_chances.csv"
DESIGNS = {"bayes": build_design, "bayes-plus": build_plus_design}
QUICK = {"model": "blend", "draws": 100}


@pytest.fixture(scope="module", autouse=True)
def each_fit_once():
    fits, sample = {}, MODELS["bayes"]

    def remembered(request):
        key = request.model, request.cycle, request.draws, request.seed, *request.tables.hashes.values()
        if key not in fits:
            fits[key] = sample(request)
        return fits[key]

    with pytest.MonkeyPatch.context() as patch:
        for name in DESIGNS:
            patch.setitem(MODELS, name, remembered)
        yield


@pytest.fixture(scope="module")
def tables():
    return read_tables()


@pytest.fixture(scope="module", params=[2018, 2022])
def rewritten(request, tmp_path_factory):
    """A cycle, and tables in which all that its eve could not know is different."""
    cycle, data = str(request.param), shutil.copytree(BUILT_IN, tmp_path_factory.mktemp("blind") / "data")
    day, rng = str(read_tables().cycle(request.param)["election_day"]), np.random.default_rng(0)

    def scramble(table, columns, *, since=cycle):
        def change(rows):
            unknown = rows["cycle"] >= since
            for column in columns:
                rows.loc[unknown, column] = rng.permutation(rows.loc[unknown, column].to_numpy())
            return rows

        edit(data / f"{table}.csv", change)

    later = str(request.param + 1)
    scramble("results", ["margin", "winner"])
    scramble("poll_errors", ["error", "polls"])
    scramble("cycles", ["national_margin"])
    scramble("races", ["lean", "incumbent", "d_name", "r_name", "d_receipts", "r_receipts"], since=later)
    scramble("polls", ["d_pct", "r_pct", "pollster", "n"], since=later)
    edit(
        data / "polls.csv",
        lambda rows: pd.concat([rows, rows[rows["cycle"] == cycle].assign(end=day, d_pct="70", r_pct="20")]),
    )
    return request.param, read_tables(data)


@pytest.mark.parametrize("model", [*MODELS, *REFERENCES])
def test_a_forecast_sees_nothing_from_election_day_on(tables, rewritten, model):
    def forecast(tables, cycle):
        if model in DESIGNS:
            return asdict(DESIGNS[model](tables, cycle))
        draws = (MODELS | REFERENCES)[model](Request(tables, cycle, model, 25, 0)).draws
        return {"mu": draws.mu, "sd": draws.sd, **draws.shared}

    cycle, changed = rewritten
    np.testing.assert_equal(forecast(changed, cycle), forecast(tables, cycle))
    if cycle == 2018:
        # The same changes do reach a forecast that is entitled to them.
        with pytest.raises((AssertionError, NightwatchError)):
            np.testing.assert_equal(forecast(changed, 2022), forecast(tables, 2022))


@pytest.mark.parametrize(
    ("cycle", "races", "seats", "control", "actual", "brier", "wrong", "covered"),
    [
        (2018, 424, (204, 222, 244), 0.64, 235, 0.0425, 26, 0.93),
        (2022, 436, (185, 204, 222), 0.11, 213, 0.031, 21.5, 0.92),
    ],
)
def test_bayes_gives_the_published_backtest(run, cycle, races, seats, control, actual, brier, wrong, covered):
    options = ["--cycle", cycle, "--draws", 1000, "--json", "--data", shutil.copytree(BUILT_IN, "data")]
    code, output, _ = run("backtest", *options)
    scores = json.loads(output)
    house = scores["bodies"]["house"]
    assert (code, scores["model"], scores["races"]) == (0, "bayes", races)
    assert (house["seats"]["predicted"], house["seats"]["actual"]) == (approx(seats, abs=2), actual)
    assert house["p_d"] == approx(control, abs=0.03)
    assert scores["brier"] == approx(brier, abs=0.001)
    assert scores["wrong"] == approx(wrong, abs=1)
    assert scores["coverage"]["90"] == approx(covered, abs=0.01)

    eve = json.loads(run("freeze", *options, "-o", "out.nc")[1])
    assert Diagnostics(**eve["provenance"]["diagnostics"]).sound
    scored = json.loads(run("score", "out.nc", "data/results.csv", "--json")[1])
    assert all(scored[key] == scores[key] for key in ("races", "brier", "log_score", "wrong", "coverage"))


def test_bayes_plus_gives_its_documented_backtest_and_can_be_built_again(tables):
    bayes, plus, *_ = nightwatch.backtest(2018, ["bayes", "bayes-plus"], draws=1000).comparison.standings
    assert (plus.scores.brier, plus.scores.crps) == (approx(0.0385, abs=0.001), approx(3.50, abs=0.05))
    assert plus.brier_difference.estimate == approx(plus.scores.brier - bayes.scores.brier)
    assert plus.crps_difference.estimate == approx(plus.scores.crps - bayes.scores.crps)
    assert 0.87 <= plus.scores.coverage["90"] <= 0.94

    frozen = nightwatch.freeze(2018, "plus.nc", model="bayes-plus", draws=1000)
    assert_same(build_plus_design(tables, 2018), asdict(design_from(frozen.inputs)))
    nightwatch.Night(frozen, settings=nightwatch.Settings(exact=True)).close()
    assert frozen.provenance["poll_notes"] and all(
        note["left_out"] for note in frozen.provenance["poll_notes"]
    )


@pytest.mark.skipif(not FIVETHIRTYEIGHT.exists(), reason="needs FiveThirtyEight's chances")
def test_fivethirtyeight_scores_as_published():
    standings = nightwatch.backtest(2018, chances=FIVETHIRTYEIGHT, **QUICK).comparison.standings[3:]
    assert {one.forecast: (one.scores.races, round(one.scores.brier, 4)) for one in standings} == {
        "classic (outside)": (424, 0.0316),
        "deluxe (outside)": (424, 0.0278),
        "lite (outside)": (424, 0.0356),
    }


def test_forecasts_are_compared_on_the_races_that_all_have(run):
    # D won the first two, R the third, and AL-07 was unopposed.
    Path("theirs.csv").write_text(
        "race,note,=ours\nAZ-S,close,0.6\nPA 7,,0.9\nTX-S,,0.7\nAL-07,,1\nOH-S,withdrawn,\n"
    )
    options = ["--cycle", 2018, "--model", "blend", "--draws", 100, "--chances", "theirs.csv"]
    answer = json.loads(run("backtest", *options, "--json", "--csv", "out")[1])
    assert (answer["races"], len(answer["not_compared"])) == (424, 421)
    assert [one["scores"]["races"] for one in answer["comparison"]] == [3] * 4
    theirs = answer["comparison"][-1]
    assert theirs["scores"]["brier"] == approx((0.16 + 0.01 + 0.49) / 3)
    assert (theirs["scores"]["wrong"], theirs["crps_difference"]) == (1, None)
    table = pd.read_csv("out/backtest-scores.csv")
    assert list(table["forecast"]) == ["blend", "polls-only", "fundamentals-only", "'=ours (outside)"]
    assert len(pd.read_csv("out/backtest-races.csv")) == 12
    shown = run("backtest", *options)[1]
    assert "on its eve: 3 races" in shown and "0.2200" in shown and "421 races" in shown


@pytest.mark.parametrize(
    "text",
    [
        "race,p\nAZ-S,0.6\nTX-S,0.005\nOH-S,1\n",
        "race,p\nAZ-S,60\nTX-S,0.5%\nOH-S,100\n",
        "Our forecast\nRace;p\naz senate;60;\nTX-S;0,5\nOH-S;100\n",
        "cycle,race,p\n2018,AZ-S,60%\n2018,TX-S,.005\n2018,OH-S,1\n2022,OH-S,0.2\n",
    ],
)
def test_chances_are_read_however_they_are_written(tables, text):
    Path("theirs.csv").write_text(text)
    assert read_chances(Path("theirs.csv"), tables.election(2018)) == {
        "p (outside)": approx({"AZ-S": 0.6, "TX-S": 0.005, "OH-S": 1})
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("race,p\nAZ-S,0.6\nTX-S,0.2\nOH-S,9\n", "line 4: p: 9 is above 1"),
        ("race,p\nAZ-S,0.6\nTX-S,likely\n", "line 3: p: 'likely' is not a number"),
        ("race,p\nAZ-S,-0.6\n", "line 2: p: '-0.6' is not between"),
        ("race,p\nAZ-S,0.6\nAZ-S,0.7\n", "line 3: AZ-S is listed twice"),
        ("race,p\nAZ-44,0.6\n", "line 2: .*AZ-44"),
        ("race,rating\nAZ-S,toss-up\n", "has no chances"),
        ("race,p\nAL-07,1\n", "no chance for any contested race"),
        ("race,p\n" + "".join(f"TX-{n},{0.1 if n in (7, 32) else 0.9}\n" for n in range(1, 33)), "not R's"),
    ],
)
def test_bad_chances_are_refused_before_any_fit(monkeypatch, text, cause):
    monkeypatch.setitem(MODELS, "bayes", None)
    Path("theirs.csv").write_text(text)
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.backtest(2018, chances="theirs.csv")


def test_an_unknown_model_is_refused_before_any_fit(monkeypatch):
    monkeypatch.setitem(MODELS, "bayes", None)
    with pytest.raises(NightwatchError, match="no model 'magic'"):
        nightwatch.backtest(2018, ["bayes", "magic"])


def test_provisional_results_are_marked(run):
    shown = run("backtest", "--cycle", 2026, "--model", "blend", "--draws", 100)[1]
    assert shown.startswith("PROVISIONAL") and "races (provisional)" in shown


def test_the_bootstrap_counts_a_states_races_as_one_piece_of_luck():
    by_state = np.random.default_rng(0).normal(size=50)
    index = pd.MultiIndex.from_product([range(50), range(9)], names=["state", "race"])
    found = paired_bootstrap(pd.Series(np.repeat(by_state, 9), index))
    assert found.estimate == approx(by_state.mean())
    assert found.high - found.low == approx(2 * 1.645 * by_state.std() / np.sqrt(50), rel=0.05)
    assert paired_bootstrap(pd.Series(1.0, index[:9])) is None
