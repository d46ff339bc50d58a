"""Simulated nights."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import nightwatch
from nightwatch import Night, NightwatchError
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.races import Sides
from nightwatch.log.events import Status
from nightwatch.scoring.simulation import drawn_world
from tests.conftest import FROZEN


@pytest.fixture(scope="module")
def rehearsal(frozen):
    return nightwatch.simulate(frozen, seed=1)


def test_every_race_is_called_once_for_its_winner_after_its_polls_close(rehearsal):
    election, events = rehearsal.election, rehearsal.events
    calls = sorted((event.race, event.winner) for event in events if event.winner)
    assert calls == sorted((key, one.winner) for key, one in rehearsal.world.results.races.items())
    assert len(calls) == len(election.races)
    assert all(event.as_of >= election.race(event.race).closes for event in events)
    assert [event.as_of for event in events] == sorted(event.as_of for event in events)


def test_close_races_are_called_late_after_listings_and_counts(rehearsal):
    margins, election = rehearsal.world.margins, rehearsal.election
    calls = [event for event in rehearsal.events if event.winner and event.race in margins]
    waits = [(event.as_of - election.race(event.race).closes) / timedelta(hours=1) for event in calls]
    assert stats.spearmanr(waits, [abs(margins[event.race]) for event in calls]).statistic < -0.7
    listed = [abs(margins[event.race]) for event in rehearsal.events if event.status is Status.TOO_CLOSE]
    assert len(listed) > 5 and np.median(listed) < 3
    late = [event for event in rehearsal.events if (event.count.pct_expected_in or 0) >= 99]
    assert late and [event.count.margin for event in late] == approx([margins[e.race] for e in late], abs=1)


def test_drawn_worlds_follow_the_forecast(small):
    rng, at = np.random.default_rng(0), small.election.position["OH-S"]
    worlds = [drawn_world(small, rng) for _ in range(600)]
    margins, mu = [world.margins["OH-S"] for world in worlds], small.draws.mu[at]
    assert np.mean(margins) == approx(mu.mean(), abs=0.6)
    assert np.var(margins) == approx(mu.var() + np.mean(small.draws.sd[at] ** 2), rel=0.15)
    assert np.corrcoef(margins, [world.shared["national"] for world in worlds])[0, 1] > 0.2


def test_the_file_is_marked_repeatable_and_read_back_whole(run, small):
    assert run("simulate", small.path, "-o", "night.csv")[0] == 0
    text = Path("night.csv").read_text()
    assert text == run("simulate", small.path)[1] != run("simulate", small.path, "--seed", 1)[1]
    with Night(small, "night.db") as night:
        events = night.ingest("night.csv").events
        assert len(events) == len(text.splitlines()) - 1 and not night.ingest("night.csv").events
    assert {(event.source, event.reported_by) for event in events} == {("simulated", "simulated")}
    assert json.loads(run("simulate", small.path, "--json")[1])["simulated"] is True


@pytest.mark.parametrize("command", ["status", "replay", "bulletin", "races"])
def test_whatever_shows_a_simulated_night_says_so(run, small, command):
    Path("night.csv").write_text("\n".join(nightwatch.simulate(small).as_csv().splitlines()[:4]))
    assert "SIMULATED" in run(command, small.path, "night.csv")[1]
    assert "SIMULATED" in run(command, small.path, "night.csv", "--json")[1]


def test_certified_results_give_the_real_winners_even_after_a_later_round():
    frozen = nightwatch.freeze(2018, "2018.nc", model="blend", draws=4)
    night = nightwatch.simulate(frozen, certified=True)
    house = [event.winner for event in night.events if frozen.election.race(event.race).body == "house"]
    assert house.count("D") == 235 and night.world.shared == {"national": 8.78}
    *_, count, runoff, call = (event for event in night.events if event.race == "ME-02")
    assert max(count.count.shares) < 50
    assert (runoff.status, call.winner, call.has_count) == (Status.RUNOFF, "D", False)
    assert nightwatch.simulate(frozen, results=BUILT_IN / "results.csv").as_csv() == night.as_csv()


def test_the_file_reads_back_where_r_could_be_either_side(small):
    frozen = replace(small, election=replace(small.election, sides=Sides("R", "L", "Reform", "Labour")))
    calls = nightwatch.simulate(frozen, "night.csv", calls_only=True).events
    with Night(frozen) as night:
        assert [event.winner for event in night.ingest("night.csv").events] == [one.winner for one in calls]


def test_a_race_without_a_winner_is_never_called(small):
    Path("results.csv").write_text("race,margin,winner,status\nOH-S,0.2,,provisional\nTX-S,,R,\nGA-S,9,,\n")
    night = nightwatch.simulate(small, results="results.csv", calls_only=True)
    assert {(event.race, event.winner, event.has_count) for event in night.events} == {
        ("TX-S", "R", False),
        ("GA-S", "D", False),
    }
    assert len(night.uncalled) == len(small.election.races) - 2


def test_a_forecast_with_no_states_or_closing_times_starts_at_eight(small, rehearsal):
    races = tuple(replace(race, closes=None, state="") for race in small.election.races)
    night = nightwatch.simulate(replace(small, election=replace(small.election, races=races)))
    assert not night.uncalled and night.events[0].as_of == rehearsal.election.race("PA-07").closes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"output": "taken.csv"}, "--force"),
        ({"output": "night.db"}, "end it in .csv"),
        ({"certified": True}, "2026 are not certified"),
    ],
)
def test_bad_requests_are_refused(arguments, cause):
    Path("taken.csv").write_text("kept")
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.simulate(FROZEN, **arguments)
    assert [path.read_text() for path in Path().iterdir()] == ["kept"]
