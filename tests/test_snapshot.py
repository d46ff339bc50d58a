"""Seats, control and chances, on an election small enough to work by hand."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

from nightwatch import Night, Settings
from nightwatch.election.races import Body, Election, Race
from nightwatch.election.words import chance_words, margin_words, poll_error_words
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.saving import save_frozen

CHANCES = {"Big": 0.6, "Mid": 0.3, "Small": 0.8, "Poll": 0.5}


@pytest.fixture
def college():
    """Three independent races worth 5, 3 and 2 of 12 seats; 7 win, and 6 all is a tie."""
    races = (
        Race("Big", "college", 5),
        Race("Mid", "college", 3),
        Race("Small", "college", 2, d_is_independent=True),
        Race("Poll", "none"),
    )
    election = Election("a test", date(2028, 11, 7), (Body("college", 1, 1, 7, 7),), races)
    mu = np.repeat(5 * norm.ppf(list(CHANCES.values()))[:, None], 40_000, axis=1)
    return save_frozen(Path("college.nc"), election, Draws(mu, np.full_like(mu, 5), {}), model="test")


def outlook(frozen, *entries, **settings):
    with Night(frozen, settings=Settings(**settings)) as night:
        for entry in entries:
            night.add(entry)
        return night.snapshot().bodies["college"]


def test_bodies_seats_and_ties_are_data(college):
    eve = outlook(college)
    p_d, p_tie = 0.6 * (1 - 0.7 * 0.2), 0.6 * 0.7 * 0.2 + 0.4 * 0.3 * 0.8
    assert (eve.p_d, eve.p_neither, eve.p_r) == approx((p_d, p_tie, 1 - p_d - p_tie), abs=0.008)
    assert eve.d_mean == approx(1 + 5 * 0.6 + 3 * 0.3 + 2 * 0.8, abs=0.04)
    assert eve.mcse == approx(np.sqrt(p_d * (1 - p_d) / 40_000), abs=1e-4)


def test_calls_count_their_seats_and_can_decide_a_body(college):
    assert not outlook(college, "big d", "poll r").decided
    won = outlook(college, "big d", "small d")
    assert (won.decided, won.p_d, won.called, won.d_seats) == (True, 1, {"D": 7, "R": 0}, (8, 8, 11))
    tied = outlook(college, "big d", "mid small r")
    assert (tied.decided, tied.p_neither) == (True, 1)


def test_independents_and_third_candidates(college):
    assert outlook(college, "big d", "small d", "mid r", independents="neither").p_neither == 1
    assert outlook(college, "big other", "small d", "mid d").p_neither == 1
    assert outlook(college, "big other d", "small d", "mid r").p_d == 1


def test_nothing_open_is_given_as_certain(replayed, frozen):
    last = replayed[-1]
    settled = {snapshot.event.race for snapshot in replayed[1:] if snapshot.event.winner}
    settled |= {race.key for race in frozen.election.races if race.unopposed}
    assert {race for race, chance in last.races.items() if chance in (0, 1)} == settled
    assert last.bodies["house"].p_d == 0.9999 and last.bodies["senate"].decided
    assert all(
        sum([body.p_d, body.p_r, body.p_neither]) == approx(1)
        for row in replayed
        for body in row.bodies.values()
    )


def test_a_big_move_raises_an_alert(replayed):
    assert [alert for alert in replayed[7].alerts if "Senate went from 93% to 78%" in alert]
    assert not replayed[8].alerts


def test_words():
    assert [chance_words(chance) for chance in (0, 0.004, 0.5, 0.996, 1)] == [
        "<1%",
        "<1%",
        "50%",
        ">99%",
        ">99%",
    ]
    assert [margin_words(margin) for margin in (4.84, -0.3, -0.04)] == ["D+4.8", "R+0.3", "even"]
    assert poll_error_words(4.8) == "polls understated the Democrats by 4.8"
    assert poll_error_words(-1.1) == "polls understated the Republicans by 1.1"
