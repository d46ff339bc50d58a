"""Logs, feeds and results read against an imported forecast that says little about its election."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.names import Names
from nightwatch.log.csv_format import read_call_log
from tests.ap import candidate, contest, response, saved
from tests.forecasts import simulated_margins, write_races

STATES = ["AK", "OH", "PA"]


@pytest.fixture(scope="module")
def undated(tmp_path_factory):
    directory = tmp_path_factory.mktemp("undated")
    races = write_races(STATES, directory / "races.csv", "electoral college", seats=[3, 18, 20])
    return nightwatch.import_draws(
        simulated_margins(2000, 3, spread=2),
        races,
        directory / "f.nc",
        scale="margin",
        sides=("Gold", "Teal"),
    )


def test_a_side_named_for_its_candidate_takes_that_candidates_call(undated):
    ballot = [candidate("Dem", 40, name="Candidate Gold"), candidate("GOP", 60, "X", "Candidate Teal")]
    (event,) = nightwatch.ingest(
        undated, "a.db", saved(response(contest("AK-P", candidates=ballot)))
    ).receipt.events
    assert (event.winner, event.count.margin) == ("R", -20)
    with pytest.raises(NightwatchError, match="AK: no candidate could be placed on either side"):
        nightwatch.ingest(undated, "b.db", saved(response(contest("AK-P", "R", (40, 60)))))


def test_with_no_day_a_bare_time_falls_on_the_night_that_the_file_arrives(undated):
    Path("calls.csv").write_text("race,status,winner,time\nPA,called,Teal,11:55 pm\nPA,retracted,,0:10\n")
    log = read_call_log(Path("calls.csv"), Names(undated.election), datetime(2040, 11, 7, 6, tzinfo=UTC))
    assert [row.event.as_of for row in log.checked().rows] == [
        datetime(2040, 11, 7, hour, minute, tzinfo=UTC) for hour, minute in ((4, 55), (5, 10))
    ]


def test_with_no_day_results_of_any_one_year_are_taken(undated):
    Path("results.csv").write_text("cycle,race,margin\n2016,PA,-0.7\n2016,OH,-8.5\n")
    assert nightwatch.score(undated, "results.csv").eve.overall.races == 2
    Path("results.csv").write_text("cycle,race,margin\n2016,PA,-0.7\n2020,OH,-8.5\n")
    with pytest.raises(NightwatchError, match="2016, 2020, and the forecast was imported with no --day"):
        nightwatch.score(undated, "results.csv")


def test_counts_under_the_sides_own_names_are_read_and_a_count_with_none_is_refused(undated):
    Path("calls.csv").write_text("race,status,Gold,Gold %,Teal %,% in\nOH,count,a name,55,45,98\n")
    assert nightwatch.status(undated, "calls.csv", nightwatch.Settings(min_ess=0)).races["OH"] > 0.99
    Path("calls.csv").write_text("race,status,Gold,Teal,% in\nOH,count,55,45,98\n")
    with pytest.raises(NightwatchError, match="line 2: a count needs columns named d_pct and r_pct"):
        nightwatch.status(undated, "calls.csv")


def test_a_column_that_may_hold_the_seats_is_not_passed_over():
    races = write_races(STATES, **{"Electoral College votes": [3, 18, 20]})
    with pytest.raises(NightwatchError, match="If 'Electoral College votes' holds them, name it seats"):
        nightwatch.import_draws(simulated_margins(2000, 3), races, "f.nc", scale="margin")
