"""The answers behind the screens, checked against entering the same thing for real."""

import numpy as np
import pytest
from pytest import approx

import nightwatch
from nightwatch import Night, NightwatchError
from nightwatch.log.ledger import Ledger
from nightwatch.update.history import history
from nightwatch.update.insights.margins import Margins
from nightwatch.update.insights.moment import SupersededError
from nightwatch.update.insights.trace import Point
from tests.conftest import CALLS, first_rows

LINES = ["oh s d 20:00", "pa7 r 20:01", "ms s close 48.9 48.7 97 20:02", "fl14 d 21:00", "tx s r 21:03"]


def after(frozen, lines):
    with Night(frozen) as night:
        for line in lines:
            night.add(line.replace(" 2", " 2026-11-03 2"))
        return night.moment()


@pytest.fixture(scope="module")
def moment(small):
    return after(small, LINES)


def assert_same_control(scenario, moment):
    for name, body in moment.snapshot.bodies.items():
        assert (scenario.bodies[name].p_d, scenario.bodies[name].d_mean) == approx((body.p_d, body.d_mean))


def test_a_what_if_is_what_entering_it_would_give_and_writes_nothing(small, moment):
    answer = nightwatch.what_if(moment, ["?ak s r", "oh s retract", "pa8 51 49 99"])
    assert_same_control(answer.scenario, after(small, [*LINES, "ak s r", "oh s retract", "pa8 51 49 99"]))
    assert len(answer.reports) == 3 and len(moment.ledger.events) == 5
    with pytest.raises(NightwatchError, match="no race"):
        nightwatch.what_if(moment, ["pa99 d"])


def test_a_preview_is_what_entering_it_would_give(small, moment):
    preview = nightwatch.preview(moment, "tx s d")
    assert_same_control(preview.scenario, after(small, [*LINES, "tx s d"]))
    assert preview.flips == ["TX-S is already called for Ken Paxton (R)"]
    assert nightwatch.preview(moment, "ak s d").events[0].chance == moment.snapshot.races["AK-S"]
    assert not nightwatch.preview(moment, "oh s d").flips
    assert nightwatch.preview(moment, "ak s d; ak s r").flips
    backdated = nightwatch.preview(moment, "tx s d 2026-11-03 20:00")
    assert not backdated.flips and "stays called R, which is dated later" in backdated.echo[0]


def test_effects_leave_one_out_and_flip_it(small, moment):
    effects = {effect.race: effect for effect in nightwatch.effects(moment)}
    assert set(effects) == {"OH-S", "PA-07", "MS-S", "FL-14", "TX-S"} and effects["MS-S"].other_way is None
    assert_same_control(effects["OH-S"].without, after(small, LINES[1:]))
    assert_same_control(effects["TX-S"].other_way, after(small, [*LINES[:-1], "tx s d"]))


def test_stakes_average_back_to_the_present(small, moment):
    stakes = nightwatch.stakes(moment)
    for stake in stakes.races:
        if_d, if_r = (case.bodies[stake.body].p_d for case in (stake.if_d, stake.if_r))
        assert stake.chance * if_d + (1 - stake.chance) * if_r == approx(
            moment.snapshot.bodies[stake.body].p_d, abs=0.03
        )
    assert_same_control(
        next(stake for stake in stakes.races if stake.race == "AK-S").if_r, after(small, [*LINES, "ak s r"])
    )
    assert all(sum(chances.values()) == approx(1, abs=0.01) for chances in stakes.tipping_points.values())


def test_the_tipping_point_is_the_race_that_gives_the_deciding_seat(small):
    # D holds 46 and needs 51, so its fifth-best race tips.
    counts = {"ga": 58, "me": 56, "tx": 54, "oh": 53, "ak": 51, "fl": 48, "ne": 46, "ms": 44}
    moment = after(small, [f"{state} s {d} {100 - d} 100" for state, d in counts.items()])
    assert nightwatch.stakes(moment).tipping_points["senate"]["AK-S"] > 0.99


def test_movers_are_unreported_races_compared_on_the_same_draws(small, moment):
    movers, before = nightwatch.movers(moment), after(small, LINES[:3]).snapshot
    assert [event.race for event in moment.last_batch] == ["FL-14", "TX-S"]
    assert all(move.before == approx(before.races[move.race], abs=1e-4) for move in movers.since_last_batch)
    assert all(move.before == moment.board.eve.races[move.race] for move in movers.since_eve)
    assert (
        movers.since_last_batch[0].race.startswith("TX")
        and movers.since_last_batch[0].now < movers.since_last_batch[0].before
    )
    assert not {move.race for move in (*movers.since_eve, *movers.since_last_batch)} & set(
        moment.ledger.standings
    )


def test_simulated_margins_agree_with_the_chances_and_the_evidence(moment):
    margins = Margins(moment.posterior)
    for index, race in enumerate(moment.election.races):
        assert np.mean(margins.of(index) > 0) == approx(moment.snapshot.races[race.key], abs=0.02)
    assert abs(margins.of(moment.election.position["MS-S"])).max() < 3
    detail = nightwatch.race_detail(moment, "ms s")
    assert sum(detail.chances) == approx(1, abs=0.005) and 0 in detail.edges
    # The count has an sd of hypot(0.5, 0.9), and swamps the forecast.
    assert detail.state.margin[2] - detail.state.margin[0] == approx(2 * 1.645 * np.hypot(0.5, 0.9), abs=0.15)


def test_races_filter_and_sort(moment):
    def keys(*arguments):
        return [state.race.key for state in nightwatch.races(moment, *arguments)]

    assert keys("ohio senate") == keys("husted") == keys("senate called d") == ["OH-S"]
    assert keys("ne", "race") == ["NE-01", "NE-02", "NE-03", "NE-S"]
    assert keys("called", "surprise")[:2] in (["TX-S", "PA-07"], ["PA-07", "TX-S"])
    assert keys("close") == ["MS-S"] and keys("nobody") == []


def test_state_shares_are_seat_weighted_chances(moment):
    shares, chances = nightwatch.state_shares(moment), moment.snapshot.races
    assert shares["house"]["ME"].now == approx((chances["ME-01"] + chances["ME-02"]) / 2, abs=1e-4)
    assert (shares["senate"]["OH"].now, shares["senate"]["OH"].settled) == (1, True)


def test_missing_races_are_clear_overdue_and_unlogged(small):
    moment = after(small, ["ga s d 22:40"])
    missing = [moment.election.race(key) for key in moment.snapshot.missing]
    assert {race.state for race in missing} == {"GA", "OH"} and "GA-S" not in moment.snapshot.missing
    assert all(abs(moment.snapshot.races[race.key] - 0.5) >= 0.4 for race in missing)


def test_readings_match_running_with_those_settings(frozen, tmp_path):
    log = first_rows(6, tmp_path / "six.csv")
    with nightwatch.moment(frozen, log) as moment:
        readings = {reading.name: reading for reading in nightwatch.readings(moment, refit=False)}
    assert [name for name, reading in readings.items() if reading.in_use] == ["too close is within 3"]
    for name, changed in {
        "too close is within 5": {"close_width": 5},
        "too close is ignored": {"ignore_too_close": True},
    }.items():
        with nightwatch.moment(frozen, log, nightwatch.Settings(**changed)) as other:
            assert_same_control(readings[name].scenario, other)
    assert (
        readings["long silence is close"].scenario.bodies["house"].p_d < moment.snapshot.bodies["house"].p_d
    )


def test_a_collapsed_answer_is_marked_rough_or_refitted(board):
    eve = nightwatch.Moment.of(board, Ledger())
    upsets = ["ga s r", "nh s r", "nc s r", "mn s r"]
    assert nightwatch.what_if(eve, upsets, refit=False).scenario.rough
    refitted = nightwatch.what_if(eve, upsets).scenario
    assert not refitted.rough and refitted.bodies["senate"].p_d < 0.02


def test_the_trace_follows_the_replay(frozen, replayed):
    with nightwatch.moment(frozen, CALLS) as moment:
        points = [Point.of(past.snapshot) for past in history(moment.board.twin(), moment.ledger, 100)]
        assert moment.board.latest is moment.snapshot
        moment.superseded.set()
        with pytest.raises(SupersededError):
            nightwatch.effects(moment)
    assert [point.p_d["senate"] for point in points] == approx(
        [row.bodies["senate"].p_d for row in replayed], abs=0.01
    )
    assert [point.refit for point in points] == [row.method == "refit" for row in replayed]


def test_the_bulletin_says_what_stands_and_not_the_slips(small):
    text = nightwatch.bulletin(
        after(
            small,
            [
                "oh s d 20:00",
                "wy s d 21:00",
                "reject 21:00",
                "fl s close 21:01",
                "fl s r 21:02",
                "oh s r 21:03",
            ],
        )
    )
    assert (
        text.startswith("Tue 21:03 ET: ")
        and "FL-S called R" in text
        and "OH-S called R (was called D)" in text
    )
    assert "WY-S" not in text and "too close" not in text
    assert "before this batch" in text and "ESS" in text
