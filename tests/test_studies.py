"""The poll-error model and the ideology test, against published figures and simulated data.

These are in one file so that they share one compiled model.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nightwatch
from nightwatch.election.columns import BUILT_IN
from nightwatch.reporting.studies.verdict import verdict
from nightwatch.scoring.ideology.contrast import contrast_of
from nightwatch.scoring.ideology.multiverse import main_specification
from nightwatch.scoring.poll_error.design import state_codes
from nightwatch.scoring.poll_error.fitting import fit_all
from nightwatch.scoring.poll_error.study import read_study
from tests.browser import DESKTOP, PHONE, opened
from tests.studies import late_lists, own_tables, simulated_tables, table

SCRIPT, FORMULA = "<script>alert(1)</script>", "=1+1"


def near(published):
    return pytest.approx(published, abs=0.25)


@pytest.fixture(scope="session")
def steps_told():
    return []


@pytest.fixture(scope="session")
def renamed(tmp_path_factory):
    """The built-in tables, with two candidates' names made awkward."""
    directory = tmp_path_factory.mktemp("tables")
    for path in BUILT_IN.glob("*.csv"):
        text = path.read_text().replace("Alan LaPolice", SCRIPT).replace("Brent Ottaway", FORMULA)
        (directory / path.name).write_text(text)
    return directory


@pytest.fixture(scope="session")
def errors(renamed):
    return nightwatch.poll_error(renamed)


@pytest.fixture(scope="session")
def answer(renamed, steps_told):
    return nightwatch.ideology(renamed, progress=lambda *told: steps_told.append(told))


def test_the_poll_error_model_gives_the_published_figures(errors):
    assert (errors.races, errors.basis.races_by_cycle) == (184, {2018: 122, 2022: 62})
    medians = [errors.coefficients[name][1] for name in ("sponsor", "lean", "r_holds_seat")]
    assert medians == near([5.15, 1.83, 2.05])
    assert medians == near([4.99, 1.85, 1.99])
    assert not errors.rough


def test_2026_is_predicted_as_published_and_then_added(errors):
    new = errors.new_cycle
    assert (new.cycle, new.races, new.results, new.provisional) == (2026, 61, 32, 32)
    assert round(new.mean_error.observed, 1) == 3.5
    assert new.mean_error.chance == pytest.approx(0.11, abs=0.03)
    assert (new.before.races, new.added.races, len(errors.basis.without_result)) == (184, 216, 29)
    assert new.added.levels["2026 house"][0] > 0


def test_the_model_passes_its_checks(errors):
    assert all(
        check.prior[0] < check.history[0] < check.history[2] < check.prior[2] for check in errors.prior_checks
    )
    student, normal = errors.posterior_checks
    assert student.coverage == pytest.approx({"50": 0.5, "80": 0.8, "90": 0.9}, abs=0.08)
    assert 0.05 < student.largest_miss.chance < 0.95
    assert normal.kurtosis.simulated[2] < student.kurtosis.simulated[2] - 0.5


def test_the_largest_misses_come_first(errors):
    first, state = errors.race_errors[0], errors.state_errors[1]
    assert (first.race, first.error) == ("KS-01", pytest.approx(first.margin - first.polled))
    in_state = [race.error for race in errors.race_errors if (race.cycle, race.race[:2]) == (2022, "OK")]
    assert (state.cycle, state.state, state.error.observed) == (2022, "OK", pytest.approx(np.mean(in_state)))


def test_the_buckets_are_the_published_ones(answer):
    assert answer.buckets == {"left": 22, "centre": 38, "both": 2, "none": 122}
    assert [mean and round(mean, 2) for mean in answer.means.values()] == [0.95, 0.77, None, 0.23]
    assert round(answer.difference_in_means[1], 2) == -0.18
    assert answer.difference_in_means == pytest.approx((-2.9, -0.18, 2.6), abs=0.3)
    assert (answer.new_cycle.buckets["left"], answer.new_cycle.difference_in_means) == (1, None)


def test_the_contrasts_are_the_published_ones(answer):
    steps = {step.specification: step.contrast for step in answer.steps}
    assert steps["poll terms only"] == near((-3.7, -1.35, 1.0))
    assert steps["with opponent"] == near((-2.7, -0.57, 1.6))
    assert answer.contrast == steps["with party support"] == near((-3.2, -0.81, 1.6))
    assert answer.contrast[1] == near(-0.97)


def test_the_multiverse_is_the_published_one(answer):
    medians = [one.contrast[1] for one in answer.multiverse]
    assert (len(medians), list(answer.not_fitted)) == (25, ["rosters, not holding the seat"])
    assert (min(medians), max(medians)) == near((-2.1, 2.4))
    # The two DW-NOMINATE intervals end within sampling error of 0, so a seed can put them on either side.
    ends = {one.specification: max(one.contrast[0], -one.contrast[2]) for one in answer.multiverse}
    assert all(end < (0.25 if "NOMINATE" in name else 0) for name, end in ends.items())
    assert [one.specification for one in answer.multiverse if one.post_hoc] == ["DW-NOMINATE re-estimated"]
    assert not answer.rough


def test_relabelling_and_the_no_effect_worlds_are_the_published_ones(answer):
    curve = {row.nominees: row.difference_in_means[1] for row in answer.relabelling}
    assert [curve[count] for count in (12, 25, 124)] == near([1.4, 2.6, 6.2])
    assert answer.relabelled_fits[124].contrast[0] > 2
    assert answer.no_effect.sd == near(1.5)
    assert answer.no_effect.gap == pytest.approx(0.2, abs=0.06)


def test_drift_is_that_of_the_table(answer):
    scores = table("nominees").query("cycle == '2022' and side == 'D' and nominate != ''")
    moved = (scores["nominate_today"].astype(float) - scores["nominate"].astype(float)).abs()
    (drift,) = answer.drift
    assert (drift.nominees, drift.mean_size, drift.largest) == pytest.approx((61, moved.mean(), moved.max()))


def test_the_words_follow_the_interval(answer):
    assert "Nor does it show that they did the same" in verdict(answer)[1]
    clear = replace(answer.steps[-1], contrast=(-4.0, -2.5, -1.0))
    words = verdict(replace(answer, contrast=clear.contrast, steps=[clear]))
    assert "2.5 points worse" in words[0]
    assert "left nominees did better against their polls, probably by 1.0 to 4.0" in words[1]


def test_one_compile_serves_both_studies_and_progress_is_told(errors, answer, steps_told):
    from nightwatch.scoring.poll_error.model import compiled_model

    assert compiled_model.cache_info().misses == 1
    assert [(done, steps) for _, done, steps in steps_told] == [(done, 33) for done in range(34)]


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    directory, rng = tmp_path_factory.mktemp("simulated"), np.random.default_rng(0)
    study = read_study(simulated_tables(directory, rng, d_contrast=3, r_contrast=2, spending=-1.5), None)
    sides = {side: main_specification(study, side) for side in "DR"}
    fits = fit_all({side: one.design for side, one in sides.items()}, 1000, 0)
    return {side: (contrast_of(sides[side], fit), fit) for side, fit in fits.items()}


@pytest.mark.parametrize(("side", "truth"), [("D", 3), ("R", 2)])
def test_a_planted_contrast_is_recovered(planted, side, truth):
    low, middle, high = planted[side][0].contrast
    assert 1 < low < truth < high
    assert middle == pytest.approx(truth, abs=0.5)


def test_a_planted_effect_is_found_among_sixteen_spending_columns(planted):
    fit = planted["D"][1]
    estimates = fit.estimates().coefficients
    support = {term.name: estimates[term.name][1] for term in fit.design.terms if term.sd is None}
    assert len([term for term in fit.design.offered if term.sd is None]) == 16
    assert support.pop("r_outside_4") == pytest.approx(-1.5, abs=0.3)
    assert max(map(abs, support.values())) < 0.4


def test_with_nothing_planted_nine_intervals_in_ten_cover_0():
    main, rng = main_specification(read_study(None, None), "D"), np.random.default_rng(0)
    races, states = main.design.races, state_codes(main.design.races)

    def world():
        own = np.sqrt(9 + 9 / races["polls"]) * rng.standard_t(10, len(races))
        error = rng.normal(0, 3, states.max() + 1)[states] + own - 4 * races["sponsor"] + races["lean"]
        return replace(main.design, races=races.assign(error=error))

    fits = fit_all({str(number): world() for number in range(20)}, 1000, 0).values()
    # Of 20 true 90% intervals, 15 or more cover in 99 runs of 100.
    assert sum(not contrast_of(main, fit).excludes_zero for fit in fits) >= 15
    idle = ("left", "centre", "d_holds_seat", "r_holds_seat", "hfc", "rmsp", "r_receipts")
    covered = [low < 0 < high for fit in fits for low, _, high in map(fit.estimates().coefficients.get, idle)]
    assert 0.85 <= np.mean(covered) <= 0.98


def test_given_results_and_late_labels_are_marked_everywhere(run):
    table("results").query("cycle == '2026'")[["race", "margin", "status"]].to_csv("new.csv", index=False)
    inputs = ["--data", own_tables(lists=late_lists()), "--post-hoc", "--results", "new.csv"]
    code, out, err = run("poll-error", *inputs, "--json", "-o", "page.html", "--csv", "tables")
    found = json.loads(out)
    assert (code, found["races"], found["new_cycle"]["before"]["races"]) == (0, 216, 184)
    assert len(found["coefficients"]["sponsor"]) == 3
    assert [line.split(".")[0] for line in found["summary"][:2]] == ["POST HOC", "PROVISIONAL"]
    assert "1/5 the main fit" in err
    assert "missed (provisional, POST HOC)</h1>" in Path("page.html").read_text()
    notes = {note for path in Path("tables").iterdir() for note in pd.read_csv(path)["note"]}
    assert notes == {"provisional, POST HOC"}


def test_the_ideology_command_prints_words_json_and_tables(run, monkeypatch, answer):
    monkeypatch.setattr(nightwatch, "ideology", lambda *_, **__: answer)
    found = json.loads(run("ideology", "--json", "--csv", "tables")[1])
    assert found["buckets"] == answer.buckets
    assert found["contrast"] == found["multiverse"][0]["contrast"] == pytest.approx(answer.contrast, abs=1e-4)
    assert (found["multiverse"][0]["specification"], len(found["difference_in_means"])) == (
        "any list, all races",
        3,
    )
    assert f"'{FORMULA}" in set(pd.read_csv("tables/ideology-nominees.csv")["name"])
    assert len(pd.read_csv("tables/ideology-multiverse.csv")["contrast_middle"]) == 25
    out = " ".join(run("ideology")[1].split())
    assert all(
        words in out for words in ("associations, not causes", "2026 alone (provisional)", "29 races of 2026")
    )


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_pages_draw_their_figures_and_keep_names_as_text(errors, answer, width):
    pages = {
        nightwatch.poll_error_page(errors, "polls.html"): 7,
        nightwatch.ideology_page(answer, "ideology.html"): 5,
    }
    for path, figures in pages.items():
        with opened(path, width) as page:
            drawn = [svg.bounding_box() for svg in page.locator("figure svg").all()]
            assert [box["width"] > 300 and box["height"] > 50 for box in drawn] == [True] * figures
            assert SCRIPT in page.locator("main").text_content()
            assert page.locator("script").count() == 0
