"""What the studies of poll error and ideology read, and what they refuse. Nothing here compiles a model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nightwatch
from nightwatch.election.columns import BUILT_IN
from nightwatch.scoring.ideology.multiverse import main_specification, multiverse
from nightwatch.scoring.poll_error.study import read_study
from tests.studies import late_lists, own_tables, table

COMMANDS = ["poll-error", "ideology"]


@pytest.fixture(scope="module")
def study():
    return read_study(None, None)


def results_file(*lines):
    (path := Path("results.csv")).write_text("\n".join(lines) + "\n")
    return path


def refusal(run, *arguments):
    code, out, err = run(*arguments)
    assert (code, out) == (1, "")
    return err


def test_the_prior_scale_of_a_cycle_is_the_published_one(study):
    assert round(study.cycle_sd, 1) == 3.2


def test_a_race_is_judged_by_one_poll_per_pollster_and_day_in_its_last_21_days():
    polls = table("polls")
    rows = [
        ("A", "", "2018-10-16", "rv", 10, 80),
        ("a", "", "2018-10-16", "lv", 45, 45),
        ("B", "D", "2018-11-05", "a", 10, 80),
        ("B", "D", "2018-11-05", "v", 80, 10),
        ("B", "D", "2018-11-05", "rv", 48, 32),
        ("C", "", "2018-10-15", "lv", 10, 80),
        ("D", "", "2018-11-06", "lv", 10, 80),
    ]
    own = pd.DataFrame(rows, columns=["pollster", "sponsor", "end", "population", "d_pct", "r_pct"])
    polls = pd.concat([polls[polls["race"] != "KS-01"], own.assign(cycle=2018, race="KS-01")])
    study = read_study(own_tables(whole=True, polls=polls), None)
    race = study.races.query("race == 'KS-01'").iloc[0]
    assert race[["polled", "polls", "sponsor", "error"]].tolist() == pytest.approx([10, 2, 0.5, -46.291])
    assert study.polled(unsponsored=True).query("race == 'KS-01'")["polled"].tolist() == [0]


def test_a_covariate_with_no_list_in_a_cycle_is_held_at_its_mean(study):
    design, new = main_specification(study, "D").design, study.races.query("cycle == 2026")
    column = [term.name for term in design.terms].index("red_to_blue")
    assert not design.covariates(new)[:, column].any()
    assert study.basis.held_at_mean == {2026: ("D in Red to Blue",)}


def test_given_results_replace_the_cycle_and_join_the_fit():
    path = results_file("race,margin,status", "Georgia Senate,D+4,certified", "nc-11,-2,provisional")
    study = read_study(None, path)
    assert study.counted.query("cycle == 2026")["margin"].tolist() == [4, -2]
    assert (study.basis.provisional, len(study.basis.without_result), study.basis.left_out) == (1, 59, ())
    assert "2026 NC-S" in study.basis.without_result


def test_of_a_results_file_with_several_cycles_the_latest_is_the_new_one():
    basis = read_study(None, BUILT_IN / "results.csv").basis
    assert (basis.races_by_cycle, basis.provisional) == ({2018: 122, 2022: 62, 2026: 32}, 32)
    table("results").query("cycle < '2026'").to_csv("earlier.csv", index=False)
    assert read_study(None, "earlier.csv").cycles == (2018, 2022)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["GA-S,4", "PA-77,3"], "line 3: no race 'PA-77'"),
        (["GA-S,4", "Georgia Senate,5"], "line 3: GA-S is listed twice"),
        (["GA-S,0.18", "NC-S,0.2", "AL-S,-0.09"], "look like fractions"),
        (["WY-S,-30"], "no margin for any race of 2026 that was polled"),
    ],
)
def test_bad_results_are_refused_with_the_cause(run, command, rows, message):
    assert message in refusal(run, command, "--results", results_file("race,margin", *rows), "-o", "p.html")
    assert not Path("p.html").exists()


def test_one_cycle_of_the_tables_in_fractions_is_refused(run):
    results = table("results")
    scaled = (results["cycle"] == "2022") & (results["margin"] != "")
    results.loc[scaled, "margin"] = (results.loc[scaled, "margin"].astype(float) / 100).astype(str)
    directory = own_tables(whole=True, results=results)
    assert "look like fractions" in refusal(run, "poll-error", "--data", directory)


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("labels", "2018,PA-77,D,cpc", "labels.csv, line 625: races.csv has no race PA-77 in 2018"),
        ("labels", "2018,ar2,Dem,Blue Dog PAC", "line 625: 2018 AR-02 D blue_dog_pac is listed twice"),
        ("labels", "2018,PA-07,D,newdem_fund", "no dated list 'newdem_fund' for side D in 2018"),
        ("labels", "2018,PA-07,R,cpc", "no dated list 'cpc' for side R"),
        ("lists", "2018,new,New,D,left,roster,", "lists.csv, line 41: dated_by is blank"),
        ("lists", "2018,new,New,D,right,roster,2018-10-01", "a list for D is left or centre"),
        ("nominees", "2018,AR-01,D,0,0,0,,,,0", "line 862: 2018 AR-01 D is listed twice"),
        (
            "nominees",
            "2022,PA-02,D,0,1,1,-0.4,2023-01-05,,0",
            "score of PA-02 D has no nominate_dated before",
        ),
    ],
)
def test_bad_nominees_lists_and_labels_are_refused_with_the_cause(run, name, row, message):
    path = own_tables(**{name: table(name)}) / f"{name}.csv"
    path.write_text(f"{path.read_text()}{row}\n")
    assert message in refusal(run, "ideology", "--data", "own")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_label_dated_on_election_day_is_refused_by_name(run, command):
    err = refusal(run, command, "--data", own_tables(lists=late_lists()))
    assert all(part in err for part in ("'New Democrat Coalition' (ndc)", "2022-11-08", "--post-hoc"))
    assert not read_study(own_tables(lists=late_lists("2022-11-07")), None).basis.post_hoc


def without_left_labels(keep=0):
    labels = table("labels").merge(table("lists")[["cycle", "list", "camp"]])
    left = labels["camp"] == "left"
    return pd.concat([labels[~left], labels[left & (labels["race"] == "CA-50")].head(keep)])


def test_an_empty_bucket_is_refused_with_the_cause(run):
    err = refusal(run, "ideology", "--data", own_tables(labels=without_left_labels()))
    assert "the left bucket is empty: labels.csv puts no D nominee" in err
    directory = own_tables(whole=True)
    for name in ("nominees", "lists", "labels"):
        (directory / f"{name}.csv").unlink()
    assert "lists.csv has no left list for side D" in refusal(run, "ideology", "--data", directory)


def test_a_small_bucket_is_counted_and_not_averaged(run):
    directory = own_tables(labels=without_left_labels(keep=1).query("side == 'D'"))
    code, out, _ = run("ideology", "--data", directory, "--json", "-o", "page.html", "--csv", "tables")
    answer = json.loads(out)
    assert (code, answer["buckets"]["left"], answer["means"]["left"]) == (0, 1, None)
    assert (answer["contrast"], answer["difference_in_means"], answer["multiverse"]) == (None, None, [])
    assert "1 left nominee, and a bucket needs 3" in answer["summary"][0]


def test_further_columns_are_spending_only_if_they_hold_dollars():
    nominees = table("nominees")
    dollars = np.arange(len(nominees)) * 1000
    added = {"Outside ads": [f"${n:,}" for n in dollars], "votes": dollars, "age": 50, "notes": "x"}
    study = read_study(own_tables(nominees=nominees.assign(**added)), None)
    assert (study.basis.spending, study.basis.passed_over) == (("Outside ads",), ("votes", "age", "notes"))
    assert study.races.groupby("cycle")["r_Outside ads"].std().tolist() == pytest.approx([1, 1, 1])
    added["Outside ads"][3] = "12,00O"
    with pytest.raises(nightwatch.NightwatchError, match="line 5: Outside ads: '12,00O' is not a number"):
        read_study(own_tables(nominees=nominees.assign(**added)), None)


def test_the_republican_test_leaves_out_the_covariates_that_define_its_buckets(study):
    specifications = list(multiverse(study, main_specification(study, "R")))
    assert specifications[0].buckets.counts == {"right": 30, "centre": 21, "both": 18, "none": 115}
    assert not {"hfc", "rmsp", "left"} & {term.name for one in specifications for term in one.design.terms}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "mine.html"], "--force"),
        (["-o", "night.db"], "end it in .html"),
        (["--csv", "mine.html"], "not a writable directory"),
        (["--draws", "5"], "draws must be from"),
        (["--side", "green"], "not D or R"),
    ],
)
def test_bad_options_are_refused_before_any_fit(run, arguments, message):
    Path("mine.html").write_text("mine")
    err = refusal(run, "ideology", *arguments)
    assert message in err
    assert "compiling" not in err
    assert Path("mine.html").read_text() == "mine"
