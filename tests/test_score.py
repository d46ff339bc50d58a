"""Scores against small cases worked by hand, and results files as people save them."""

import csv
import json
import math
from datetime import date
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.races import Body, Election, Race
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.saving import save_frozen
from nightwatch.scoring.results import read_results
from tests.conftest import CALLS

PHI = NormalDist().cdf
# Independent Normal margins with sd 5, so that every chance is known exactly.
MEANS = {"ME-02": 2.5, "PA-07": 5.0, "TX-23": -5.0, "OH-S": 10.0}
RESULTS = "race,winner,margin\nME-02,D,-0.816\nPA-07,D,10\nTX-23,D,2\nOH-S,D,7\n"


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    races = (
        Race(
            "ME-02",
            "house",
            state="ME",
            d_name="Jared Golden",
            r_name="Bruce Poliquin",
            later_round="ranked choice",
        ),
        Race("PA-07", "house", state="PA", d_name='=HYPERLINK("x")'),
        Race("TX-23", "house", state="TX"),
        Race("OH-S", "senate", state="OH"),
        Race("CA-08", "house", state="CA", ballot="r_only"),
    )
    election = Election(
        "the 2018 election", date(2018, 11, 6), (Body("house", 0, 0, 3, 3), Body("senate", 1, 1, 2, 2)), races
    )
    mu = np.repeat([[*MEANS.values(), -100]], 1000, axis=0).T
    draws = Draws(mu, np.where(mu == -100, 1.0, 5.0), {"national": np.linspace(0, 10, 1000)})
    return save_frozen(tmp_path_factory.mktemp("four") / "four.nc", election, draws, model="test")


def saved(text, name="results.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def normal_crps(error, sd=5.0):
    z = error / sd
    return sd * (z * (2 * PHI(z) - 1) + 2 * NormalDist().pdf(z) - 1 / math.sqrt(math.pi))


def test_the_scores_match_those_worked_by_hand(four):
    scores = nightwatch.score(four, saved(RESULTS)).as_json()
    chances = [0.6915, 0.8413, 0.1587, 0.9772]
    errors = [-3.316, 5, 7, -3]
    assert (scores["races"], scores["wrong"]) == (4, 1)
    assert scores["brier"] == pytest.approx((0.3085**2 + 0.1587**2 + 0.8413**2 + 0.0228**2) / 4)
    assert scores["log_score"] == pytest.approx(-sum(map(math.log, chances)) / 4)
    assert scores["crps"] == pytest.approx(sum(map(normal_crps, errors)) / 4, abs=0.005)
    assert scores["median_absolute_error"] == pytest.approx((3.316 + 5) / 2, abs=0.005)
    # The misses are 0.66, 1, 1.4 and 0.6 sds, against limits of 0.674, 1.282 and 1.645.
    assert scores["coverage"] == {"50": 0.5, "80": 0.75, "90": 1.0}
    assert [race["pit"] for race in scores["by_race"]] == pytest.approx(
        [PHI(error / 5) for error in errors], abs=0.001
    )
    assert scores["pit"] == [0, 0, 2, 0, 0, 0, 0, 0, 1, 1]
    assert [(band["races"], band["chance"], band["won"]) for band in scores["reliability"]] == [
        (1, chance, 1) for chance in sorted(chances)
    ]
    assert (scores["by_body"]["house"]["races"], scores["by_body"]["senate"]["brier"]) == (
        3,
        pytest.approx(0.0228**2),
    )
    assert scores["close"]["races"] == 3


def test_the_winner_of_me_02_counts_for_chances_and_its_first_round_for_the_margin(four):
    eve = nightwatch.score(four, saved("race,winner,margin\nME-02,D,-0.816\n")).eve
    assert (eve.overall.wrong, eve.overall.brier) == (0, pytest.approx(0.3085**2))
    assert eve.by_race[0].margin.error == pytest.approx(-3.316, abs=0.005)
    by_sign = nightwatch.score(four, saved("race,margin\nME-02,-0.816\n")).eve
    assert (by_sign.overall.wrong, by_sign.overall.brier) == (1, pytest.approx(0.6915**2))


def test_seats_and_the_national_margin_are_set_against_their_ranges(four):
    eve = nightwatch.score(four, saved(RESULTS + "US,,9.8\n")).eve
    house, senate = eve.bodies.values()
    assert (house.d_seats, house.control, senate.d_seats, senate.control) == ((3, 3), "D", (2, 2), "D")
    assert house.p_d == pytest.approx(0.6915 * 0.8413 * 0.1587, abs=0.03)
    assert (house.seats.predicted, house.seats.actual, house.seats.inside) == ((1, 2, 3), 3, True)
    assert eve.national.predicted == pytest.approx((0.5, 5, 9.5), abs=0.02)
    assert (eve.national.inside, eve.national.pit) == (False, pytest.approx(0.98, abs=0.002))


def test_partial_and_provisional_results_are_labelled_and_never_guessed(four, run):
    file = saved("race,margin,status\nME-02,0.4,provisional\nPA-07,3,provisional\nOH-S,-0.2,certified\n")
    eve = nightwatch.score(four, file).eve
    assert (eve.overall.races, eve.overall.margins, eve.overall.provisional) == (2, 3, 2)
    assert (eve.no_winner, eve.no_result) == (["ME-02"], ["TX-23"])
    house, senate = eve.bodies.values()
    assert (house.d_seats, house.undecided, house.control, house.provisional) == ((1, 3), 2, None, True)
    assert (senate.control, senate.provisional) == ("R", False)
    code, output, _ = run("score", four.path, file)
    assert code == 0 and output.splitlines()[2].startswith("PROVISIONAL: 2 of the 3 results")
    assert (
        "Scores (provisional)" in output and "No result for 1 race, left out of every score: TX-23" in output
    )
    assert "House (provisional): these results do not decide control" in output


def test_a_third_candidates_win_is_left_out_of_win_scores_and_counts_for_neither(four):
    eve = nightwatch.score(four, saved(RESULTS.replace("PA-07,D", "PA-07,other"))).eve
    assert (eve.overall.races, eve.no_winner, eve.bodies["house"].control) == (3, ["PA-07"], "neither")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffResults\r\n\r\n Race ;Margin;WINNER\r\nme2;-0,816;Golden\r\nPA7;10%;Dem\r\ntx "
        "23;+2;\r\nOhio Senate;7;d\r\n",
        "race,winner,margin\nME-02,D,R+0.816\nPA-07,,D+10\nTX-23,,Dem +2\nOH-S,,D+7.0\n",
        'race,winner,d_votes,r_votes\nME-02,D,"49,592","50,408"\nPA-07,,55,45\nTX-23,,51,49\nOH-S,,107,93\nCA-08,R,,9\n',
        "Year,race,winner,Dem %,GOP %\n2016,PA-07,R,1,9\n2018,ME-02,Jared Golden "
        "(D),49.592,50.408\n2018,PA-07,,55,45\n2018,TX-23,,51,49\n2018,OH-S,,53.5,46.5\n2018,CA-08,,60,40\n2018,Total,,52,48\n",
        RESULTS + "CA-08,R,unopposed\nnational,,8\n",
        "cycle,race,winner,margin\n2016,ZZ-99,R,-9\n"
        + "".join(f"2018,{row}\n" for row in RESULTS.split()[1:]),
    ],
)
def test_other_ways_to_write_results_give_the_same_scores(four, text):
    clean, other = (nightwatch.score(four, saved(file)).eve.overall for file in (RESULTS, text))
    assert (other.brier, other.crps) == (clean.brier, pytest.approx(clean.crps))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("race,margin\nPA-07,3\nPA-77,2\n", "line 3: no race 'PA-77'"),
        ("race,margin\nPA-07,3\npa7,2\n", "line 3: PA-07 is listed twice, first on line 2"),
        ("race,margin\nPA-07,0.1\nOH-S,0.07\n", "look like fractions"),
        ("race,margin\nPA-07,0.1\nOH-S,0.07\nUS,8.6\nCA-08,-100\n", "look like fractions"),
        ("race,margin\nPA-07,10%\nOH-S,-0.07\nTX-S,-3%\n", "line 3: margin: '-0.07' could be a fraction"),
        ("race,margin\nPA-07,10%\nOH-S,(0.07)\nTX-S,(3%)\n", "write -7%, or else -0.07%"),
        ("race,margin\nPA-07,10%\nOH-S,7E-02\nTX-S,-3%\n", "write 7%, or else 0.07%"),
        ("race,d_pct,r_pct\nPA-07,53%,43%\nOH-S,0.534,47%\nTX-S,48%,51%\n", "write 53.4%, or else 0.534%"),
        ("year,race,margin\n2022,PA-07,3\n", "has results for 2022, but none for 2018"),
        ("race,winner\nCA-08,D\n", "line 2: the forecast has nobody standing for D in CA-08"),
        ("race,d_votes,r_votes\nME-02,0,100\n", "line 2: ME-02 has no votes for Jared Golden (D)"),
        ("race,winner\nME-02,Golden (R)\n", "one side's candidate with another's label"),
        ("race,margin\nPA-07,140\n", "line 2: margin: '140' is not between"),
        ("race,margin,winner\nTX-23,12,R\n", "line 2: TX-23 has R as its winner but a margin of +12.0"),
        ("race,d_votes,r_votes\nPA-07,100,\n", "line 2: a count needs both sides"),
        ("race,margin,status\nPA-07,3,soon\n", "not certified or provisional"),
        ("cycle,race,margin\n2022,PA-07,3\n", "has results for 2022, but none for 2018"),
        ("cycle,race,margin\n2022,PA-07,3\n2018,PA-07,3\n,OH-S,2\n", "line 4: cycle is blank"),
        ("race,lead\nPA-07,3\n", "has no results"),
        ("race,winner\nCA-08,R\n", "no result for any race that four.nc models"),
    ],
)
def test_bad_results_get_a_message_that_names_the_cause(four, run, text, cause):
    code, output, errors = run("score", four.path, saved(text))
    assert (code, output) == (1, "") and cause in errors and "results.csv" in errors


def test_two_candidates_of_one_side_cannot_give_its_seat_away(four):
    eve = nightwatch.score(four, saved("race,d_votes,r_votes\nCA-08,120,100\nPA-07,3,2\n")).eve
    assert eve.bodies["house"].d_seats == (1, 3)


def test_a_call_weeks_later_is_given_its_date(four, run):
    log = saved("race,status,winner,as_of_et\nTX-23,called,D,2018-11-20 22:47\n", "calls.csv")
    for command in (["score", four.path, "--log"], ["bulletin", four.path], ["status", four.path]):
        assert "Nov 20 22:47" in run(*command, log)[1]


def test_margins_that_are_truly_small_can_be_written_so(four):
    results = read_results(saved("race,margin\nPA-07,0.1%\nOH-S,R+0.07\n"), four.election)
    assert [result.margin for result in results.races.values()] == [0.1, -0.07]


@pytest.mark.parametrize("mangle", [abs, lambda margin: -margin, lambda margin: 50 + margin / 2])
def test_unsigned_or_reversed_margins_and_shares_are_refused(frozen, mangle):
    real = read_results(BUILT_IN / "results.csv", frozen.election).races
    file = saved("race,margin\n" + "".join(f"{race},{mangle(one.margin)}\n" for race, one in real.items()))
    with pytest.raises(NightwatchError, match="A margin is D minus R"):
        nightwatch.score(frozen, file)


LOG = """race,status,winner,as_of_et,reported_by
TX-23,called,D,2018-11-06 21:00,AP
TX-23,called,D,2018-11-06 21:05,NBC
OH-S,called,R,2018-11-06 21:10,
CA-08,called,R,2018-11-06 21:20,
PA-07,called,D,2018-11-06 22:00,
ME-02,called,D,2018-11-06 23:00,
ME-02,retracted,,2018-11-06 23:10,
ME-02,called,D,2018-11-06 23:30,
"""


def test_calls_alone_are_scored_once_each(four):
    card = nightwatch.score(four, log=saved(LOG, "calls.csv"))
    assert (card.eve, card.night, card.as_json()["brier"]) == (None, None, None)
    assert (card.calls.favourites, card.calls.upsets) == ({"D": 2, "R": 0}, {"D": 1, "R": 1})
    assert card.calls.eve_surprise == pytest.approx(-math.log(0.1587 * 0.0228 * 0.8413 * 0.6915))
    # With independent races no call foretells another, and only the soft edge separates the two.
    assert card.calls.total_surprise == pytest.approx(card.calls.eve_surprise, abs=0.05)


def test_the_night_is_scored_on_unreported_races_with_its_overturned_calls(four, run):
    code, output, _ = run("score", four.path, saved(RESULTS), "--log", saved(LOG, "calls.csv"), "--json")
    night = json.loads(output)["night"]
    assert code == 0 and [one["now"]["races"] for one in night["snapshots"]] == [4, 3, 3, 2, 2, 1, 0, 1, 0]
    assert (
        night["snapshots"][5]["eve"]["brier"]
        == night["snapshots"][5]["now"]["brier"]
        == pytest.approx(0.3085**2)
    )
    assert [(one["race"], one["called"], one["winner"]) for one in night["overturned"]] == [
        ("OH-S", "R", "D")
    ]
    # The House passed 99% at row 6, but fell back with the retraction.
    assert night["settling"]["house"]["passed"]["99"] == {"row": 8, "as_of": "2018-11-06T23:30:00-05:00"}
    assert night["settling"]["senate"]["passed"] == {"90": None, "99": None}
    _, words, _ = run("score", four.path, "results.csv", "--log", "calls.csv")
    assert "Overturned: OH-S was called for R, but D won." in words


def test_exported_tables_keep_numbers_as_numbers_and_names_as_text(four):
    nightwatch.score(four, saved(RESULTS), saved(LOG, "calls.csv"), csv="tables")
    assert len(list(Path("tables").glob("score-*.csv"))) == 5
    maine, pennsylvania, *_ = csv.DictReader(Path("tables/score-results.csv").read_text().splitlines())
    assert (maine["margin"], pennsylvania["d_name"]) == ("-0.816", '\'=HYPERLINK("x")')


def test_the_real_night_improves_on_the_eve(frozen, replayed):
    card = nightwatch.score(frozen, BUILT_IN / "results.csv", CALLS)
    assert (len(card.calls.calls), card.calls.upsets["R"], card.eve.overall.provisional) == (69, 0, 134)
    # Published: 12. One call was in a toss-up, whose favourite changes from sample to sample.
    assert card.calls.upsets["D"] in (11, 12)
    last = card.night.snapshots[-1]
    assert last.snapshot.races == replayed[-1].races
    assert last.now.races == last.eve.races == 89 and last.now.brier < last.eve.brier
