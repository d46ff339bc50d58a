"""Polls as every model gets them."""

import json

import pytest
from pytest import approx

from nightwatch import NightwatchError
from nightwatch.election.tables import read_tables
from nightwatch.forecast.polls import eve_polls
from tests.toy_tables import GENERIC, toy

FAULTY = (
    GENERIC,
    "PA-01,Firm A,,,2026-10-30,900,rv,48,40",
    "PA-01,FIRM A,,,2026-10-30,700,lv,45,45",
    "PA-01,Firm B,,,2026-10-30,500,lv,56,56",
    "PA-01,Firm C,,2026-10-31,2026-10-30,500,lv,50,45",
    "PA-01,Firm D,,,2026-11-03,500,lv,50,45",
    "PA-01,Firm E,,,2016-10-30,500,lv,50,45",
    "PA-01,Firm F,,,2026-10-30,0,lv,50,45",
    "OH-02,Firm A,,,2026-10-30,500,lv,20,70",
)


def test_the_margin_is_two_party_and_its_variance_counts_only_the_decided():
    (poll,) = eve_polls(read_tables(toy("PA-01,Firm A,,,2026-10-30,500,a,48,32")), 2026).rows.itertuples()
    assert (poll.margin, poll.variance, poll.days, poll.flagged) == (
        20,
        approx(4e4 * 0.6 * 0.4 / 400),
        4,
        True,
    )


def test_faulty_rows_are_noted_whether_or_not_they_are_left_out():
    polls = eve_polls(read_tables(toy(*FAULTY)), 2026)
    assert [note.line for note in polls.notes] == [3, 5, 6, 7, 8, 9]
    assert [note.line for note in polls.notes if note.left_out] == [7]
    assert list(polls.cleaned().rows["line"]) == [2, 4, 10]
    assert [note.line for note in polls.cleaned().notes if note.left_out] == [3, 5, 6, 7, 8, 9]


def test_a_population_may_be_spelt_out_and_an_unknown_one_is_noted():
    written = ["Likely Voters", "LVs", "registered", "Voters", "adults", "students"]
    rows = (f"US,Firm {at},,,2026-10-30,500,{who},50,45" for at, who in enumerate(written))
    polls = eve_polls(read_tables(toy(*rows)), 2026).cleaned()
    assert list(polls.rows["population"]) == ["lv", "lv", "rv", "v", "a", "students"]
    assert [(note.line, note.left_out) for note in polls.notes] == [(7, False)]


@pytest.mark.parametrize("model", ["blend", "baseline"])
def test_freezing_names_the_line_of_every_poll_that_it_leaves_out(run, model):
    code, output, errors = run(
        "freeze", "--cycle", 2026, "--data", toy(*FAULTY), "--model", model, "-o", "out.nc", "--json"
    )
    assert code == 0 and "left out (shares add up to more than 100): polls table, line 5." in errors
    assert [note["line"] for note in json.loads(output)["provenance"]["poll_notes"]] == [3, 5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("poll", "cause"),
    [("2026-13-45,500,lv,50,45", "line 3: end"), ("2026-10-30,500,lv,150,45", "line 3: d_pct")],
)
def test_a_row_that_cannot_be_read_is_refused_by_line(poll, cause):
    with pytest.raises(NightwatchError, match=cause):
        read_tables(toy(GENERIC, f"PA-01,Firm A,,,{poll}"))
