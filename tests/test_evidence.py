"""What stands in a race after its reports, and what that says about its margin."""

from math import hypot

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from nightwatch import Settings
from nightwatch.log.ledger import Ledger
from nightwatch.update.alerts import race_alerts, standing_words
from nightwatch.update.evidence import NO_EVIDENCE, EvidenceFold, heard_in
from nightwatch.update.likelihood import CALLED_D, CALLED_R, NOTHING, Observation
from tests.nights import report

D, R = ("called", "D"), ("called", "R")
CLOSE, EARLY, RETRACT, RUNOFF = ("too close",), ("too early",), ("retracted",), ("runoff",)


def ledger_of(race, *reports):
    """Each report is the arguments of `report`, with an optional dict of fields last."""
    events = []
    for minute, parts in enumerate(reports):
        fields = parts[-1] if isinstance(parts[-1], dict) else {}
        events.append(report(race, *parts[: len(parts) - bool(fields)], **{"minute": minute} | fields))
    return Ledger(events)


def counted(*numbers):
    return "count", None, numbers


def from_feed(parts):
    return *parts, {"source": "ap"}


@pytest.fixture
def evidence(frozen):
    def evidence(race, *reports, **settings):
        found = EvidenceFold(frozen.election, Settings(**settings))(ledger_of(race, *reports))
        return found.get(frozen.election.position[race], NO_EVIDENCE)

    return evidence


@pytest.mark.parametrize(
    ("reports", "stands"),
    [
        ([D, D, D], "called D"),
        ([D, CLOSE, EARLY], "called D"),
        ([CLOSE, EARLY], "too close"),
        ([D, R], "called R"),
        ([D, (*R, {"minute": -5})], "called D"),
        ([D, D, RETRACT], "uncalled"),
        ([CLOSE, D, RETRACT], "too close"),
        ([D, R, RETRACT], "uncalled"),
        ([D, (*R, {"source": "file:calls.csv"})], "called D"),
        ([D, RETRACT, R], "called R"),
        ([CLOSE, RETRACT], "uncalled"),
        ([CLOSE, RUNOFF], "runoff"),
        ([(*D, (51, 49, 99)), RETRACT], "uncalled [D 51.0, R 49.0, 99% in]"),
        ([counted(51, 49, 96), counted(40, 60, 99), RETRACT], "uncalled [D 51.0, R 49.0, 96% in]"),
        ([counted(51, 49, 99), (*counted(40, 60, 50), {"minute": -5})], "uncalled [D 51.0, R 49.0, 99% in]"),
        ([D, from_feed(R)], "called D"),
        ([from_feed(R), D], "called D"),
        ([D, from_feed(D), from_feed(RETRACT)], "called D"),
        ([from_feed(D), from_feed(R), from_feed(RETRACT)], "uncalled"),
        ([from_feed(D), RETRACT], "uncalled"),
    ],
)
def test_what_stands(reports, stands):
    assert standing_words(ledger_of("PA-07", *reports).standing("PA-07")) == stands


def test_statuses_become_intervals(evidence):
    assert evidence("PA-07", D, D, D).seen == CALLED_D
    assert evidence("PA-07", R).seen == CALLED_R
    assert evidence("PA-07", CLOSE).seen == Observation(-3, 3)
    assert evidence("PA-07", CLOSE, close_width=5).seen == Observation(-5, 5)
    assert (
        evidence("PA-07", CLOSE, ignore_too_close=True)
        == evidence("PA-07", EARLY)
        == evidence("PA-07", RUNOFF)
        == NO_EVIDENCE
    )


@pytest.mark.parametrize(
    "numbers", [(49.5, 45.5, 96), (None, None, 96, 99_000, 91_000, 200_000), (None, None, 96, 99_000, 91_000)]
)
def test_a_near_complete_count_is_a_two_party_margin(evidence, numbers):
    seen = evidence("PA-07", counted(*numbers), D).seen
    assert seen == approx((0, CALLED_D.high, 400 / 95, hypot(0.5, 1.2) ** -2))


@pytest.mark.parametrize(
    ("race", "numbers"),
    [
        ("PA-07", (52, 48, 94.9)),
        ("PA-07", (52, 48)),
        ("PA-07", (0, 0, 99)),
        ("MT-S", (30, 45, 99)),
        ("MT-S", (None, None, 99, 30_000, 45_000, 100_000)),
        ("ME-02", (45.6, 46.3, 99)),
        ("GA-S", (49.4, 48.5, 99)),
    ],
)
def test_counts_that_say_nothing(evidence, race, numbers):
    assert evidence(race, counted(*numbers)) == NO_EVIDENCE


def test_the_limits_on_counts_are_inclusive(evidence):
    assert evidence("PA-07", counted(45.1, 44.9, 95)).seen.precision
    assert evidence("GA-S", counted(50.1, 48, 99)).seen.precision


def test_unopposed_and_third_candidate_calls_weigh_no_draws(evidence):
    assert evidence("AZ-03", D, counted(90, 10, 99)).seen == NOTHING
    assert evidence("MT-S", counted(48, 47, 99), ("called", "other")).seen == NOTHING


def test_silence_is_read_only_in_a_complete_log(frozen):
    at = frozen.election.position
    ledger = Ledger([report("GA-S", *D, minute=120)])  # 22:00 Eastern
    assert list(EvidenceFold(frozen.election, Settings())(ledger)) == [at["GA-S"]]
    heard = heard_in(EvidenceFold(frozen.election, Settings(complete_log=True))(ledger))
    assert (heard[at["VA-S"]], heard[at["PA-07"]]) == (Observation(-10, 10), Observation(-15, 15))
    assert heard[at["GA-S"]] == CALLED_D
    assert at["CA-22"] not in heard and at["MA-01"] not in heard


ordinary = st.sampled_from(
    [D, R, CLOSE, EARLY, counted(51, 48, 97), counted(40, 58, 60), (*CLOSE, None, (49, 49, 99))]
)


@given(
    st.dictionaries(
        st.sampled_from(["PA-07", "OH-S", "TX-S", "IA-01", "AK-S", "MS-S"]), ordinary, min_size=2
    ),
    st.randoms(),
)
def test_reports_on_different_races_give_the_same_answer_in_any_order(frozen, board, reports, random):
    answers = []
    for _ in range(2):
        ledger, posterior, fold = Ledger(), board.updater.eve, EvidenceFold(frozen.election, Settings())
        for minute, race in enumerate(random.sample(sorted(reports), len(reports))):
            ledger.append(report(race, *reports[race], minute=minute))
            posterior = posterior.given(fold(ledger))
        answers.append(posterior)
    first, second = answers
    assert first.evidence == second.evidence
    assert first.weights.normalised == approx(second.weights.normalised, rel=1e-9)
    assert (first.seats == second.seats).all()


@given(
    st.lists(
        st.tuples(st.sampled_from(["PA-07", "OH-S", "WY-S"]), ordinary | st.just(RETRACT)),
        min_size=1,
        max_size=6,
    ),
    st.data(),
)
def test_a_report_and_its_undo_give_the_answer_without_it(frozen, board, reports, data):
    events = [report(race, *parts, minute=minute) for minute, (race, parts) in enumerate(reports)]
    slip = data.draw(st.sampled_from(events))
    fold, ledger = EvidenceFold(frozen.election, Settings()), Ledger(events)
    with_it = board.updater.eve.given(fold(ledger))
    ledger.append(report(slip.race, "undo", minute=99, refers_to=slip.id))
    undone = with_it.given(fold(ledger))
    without = board.updater.eve.given(fold(Ledger(event for event in events if event is not slip)))
    assert undone.evidence == without.evidence
    assert undone.chances == approx(without.chances, abs=1e-6)
    assert (undone.seats == without.seats).all()


@pytest.mark.parametrize(
    ("reports", "alert"),
    [
        ([D, counted(49, 51, 98)], "called for D, but its count has R+2.0"),
        ([counted(75, 25, 70), R], "called for R, but its count has D+50.0"),
        ([CLOSE, counted(56, 44, 99)], "listed as too close"),
        ([counted(54, 46, 97), counted(46, 54, 98)], "contradicts the one before"),
        ([counted(51, 49, 90), counted(51, 49, 9)], "contradicts the one before"),
        ([D, from_feed(R)], "ap calls it for Ryan Mackenzie (R)"),
        ([counted(45, 55, 40), D, counted(51, 49, 96)], None),
    ],
)
def test_contradictions_raise_an_alert(frozen, reports, alert):
    alerts = list(
        race_alerts(frozen.election.race("PA-07"), ledger_of("PA-07", *reports).standing("PA-07"), Settings())
    )
    assert [alert in found.text for found in alerts] == [True] if alert else alerts == []
