"""Times and numbers as people write them."""

from datetime import date

import pytest

from nightwatch import NightwatchError
from nightwatch.election import cells
from nightwatch.election.times import night_anchor, parse_date, parse_moment
from nightwatch.election.words import time_words

NIGHT = night_anchor(date(2026, 11, 3))


@pytest.mark.parametrize(
    ("text", "eastern"),
    [
        ("9.40pm", "Tue 21:40"),
        ("Nov. 3, 2026 at 9.40 p.m.", "Tue 21:40"),
        ("21h40", "Tue 21:40"),
        ("21:40 (ET)", "Tue 21:40"),
        ("9:40 Eastern", "Tue 21:40"),
        ("9:40 pm Pacific Standard Time", "Wed 00:40"),
        ("8:00 PM AKST", "Wed 00:00"),
        ("7pm HST", "Wed 00:00"),
        ("Tue Nov 03 2026 21:40:00 GMT-0600 (Central Standard Time)", "Tue 22:40"),
        ("12:15", "Wed 00:15"),
        ("Wed 1:10", "Wed 01:10"),
        ("Thu 14:00", "Thu 14:00"),
    ],
)
def test_a_time_on_election_night(text, eastern):
    moment = parse_moment(text, near=NIGHT)
    assert time_words(moment) == eastern
    assert abs(moment - NIGHT).days < 2


def test_the_anchor_is_the_one_that_released_logs_were_read_with():
    assert time_words(NIGHT) == "Tue 23:00"
    later = parse_moment("2026-11-05 09:00")
    assert night_anchor(date(2026, 11, 3), later) == later


def test_what_a_spreadsheet_makes_of_dates_and_negatives():
    assert (cells.margin("(3.5)"), cells.margin("(3,5%)")) == (-3.5, -3.5)
    for parse in (parse_date, parse_moment):
        with pytest.raises(NightwatchError, match="day number"):
            parse("46329.85")
