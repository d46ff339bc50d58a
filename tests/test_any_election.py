"""Every entry, command and screen on elections that are not a US midterm."""

import json
import re
from datetime import UTC, date, datetime

import pytest

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.names import Names
from nightwatch.election.races import Body, Election, Race, Sides
from nightwatch.log.entry import parse_entry
from nightwatch.log.events import brief_words
from nightwatch.log.ledger import Ledger
from nightwatch.update.snapshot import AlertKind
from tests.desk import NO_REFITS, live
from tests.forecasts import simulated_margins, ward_keys, write_races

US_WORDS = re.compile(r"\b[DR]\b|\d[DR]\b|Democrat|Republican|pa7|tx s|ms s|[Ss]enate")
BODIES = ["legislative_assembly"] * 14 + ["council"] * 5 + ["school board"] * 3 + ["mayoralty", ""]


def election_of(keys, sides=None, **fields):
    races = tuple(Race(key, "body", state=key[:2] if sides is None else "", **fields) for key in keys)
    return Names(Election("a test", date(2028, 11, 7), (Body("body", 0, 0, 3, 3),), races, sides or Sides()))


COLLEGE = election_of(["AL", "IN", "OH", "OR", "PA", "ME", "ME-1", "ME-2", "NE-AL"])
WARDS = election_of(
    ["12", "52", "Close", "St. Mary's", "A", "North", "East", "North East"],
    Sides("Ref", "Gre", "Reform", "Greens"),
    d_name="Candidate Green",
)


def parsed(names, typed):
    return "; ".join(map(brief_words, parse_entry(typed, names, Ledger(), datetime.now(UTC))))


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        (COLLEGE, "in r", "IN called R"),
        (COLLEGE, "oh in pa r", "OH called R; IN called R; PA called R"),
        (COLLEGE, "IN OH R", "IN called R; OH called R"),
        (COLLEGE, "pa al r", "PA called R; AL called R"),
        (WARDS, "north-east ref", "North East called D"),
        (WARDS, "north and east ref", "North called D; East called D"),
        (COLLEGE, "maine d me2 r", "ME called D; ME-2 called R"),
        (COLLEGE, "nebraska at large r", "NE-AL called R"),
        (COLLEGE, "pa 52 47 97 in", "PA count [D 52.0, R 47.0, 97% in]"),
        (COLLEGE, "in 40 58 97", "IN count [D 40.0, R 58.0, 97% in]"),
        (WARDS, "12 reform", "12 called D"),
        (WARDS, "12 r", "12 called D"),
        (WARDS, "race 12 race 52 greens", "12 called R; 52 called R"),
        (WARDS, "12 gre 52 ref 47 97", "12 count [D 47.0, R 52.0, 97% in]"),
        (WARDS, "race close close", "Close too close"),
        (WARDS, "st marys other gre", "St. Mary's called other R"),
        (WARDS, "St. Mary's gre", "St. Mary's called R"),
        (WARDS, "a ref", "A called D"),
    ],
)
def test_entries(names, typed, meant):
    assert parsed(names, typed) == meant


@pytest.mark.parametrize(
    ("names", "typed", "cause"),
    [
        (COLLEGE, "d in pa", "is 'in' the race IN"),
        (COLLEGE, "in oh r", "is 'in' the race IN"),
        (COLLEGE, "pa 7 d", "no race 'pa 7'"),
        (WARDS, "north, east ref", "one race or two"),
        (WARDS, "12 d", "not a race, a candidate or a word"),
        (WARDS, "12 52 ref", "a count is Ref, Gre"),
        (WARDS, "12", "add ref, gre"),
        (WARDS, "12 green", "could be Candidate Green or the Greens"),
    ],
)
def test_unclear_entries_are_asked_about(names, typed, cause):
    with pytest.raises(NightwatchError, match=cause):
        parsed(names, typed)


def test_a_file_s_r_is_not_guessed_where_the_first_side_starts_with_it():
    assert [WARDS.side("Greens"), WARDS.side("D"), WARDS.side("R", exported=True)] == ["R", "D", "R"]
    with pytest.raises(NightwatchError, match="could be either side"):
        WARDS.side("R")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    directory, margins = tmp_path_factory.mktemp("town"), simulated_margins(2000, 24, spread=0)
    margins[:, 0] += 40
    races = write_races(ward_keys(24), directory / "races.csv", BODIES)
    return nightwatch.import_draws(margins, races, directory / "town.nc", sides=["Labor", "Greens"])


REPORTS = "ward 2 labor; ward 2 45 55 98; ward 23 greens; ward 24 labor; ward 5 close; ward 1 greens"


def test_no_command_speaks_of_d_or_r_but_json_and_the_log_do(town, run):
    files = town.path, "night.db", "--min-ess", "0", "--max-pareto-k", "100"
    asked = [["add", REPORTS], ["what-if", "ward 3 labor"], ["preview", "ward 4 52 47 99"]]
    asked += [
        [name]
        for name in ("status", "replay", "bulletin", "races", "movers", "effects", "stakes", "readings")
    ]
    for command, *entry in asked:
        code, out, _ = run(command, *files, *entry)
        assert code == 0 and "Labor" in out and not US_WORDS.search(out), out
    assert json.loads(run("status", *files, "--json")[1])["bodies"]["mayoralty"]["called"] == {"D": 0, "R": 1}
    assert "Ward 23,called,R" in nightwatch.export("night.db")
    assert "the Greens have the seats for control" in run("bulletin", *files)[1]


def test_alerts_have_kinds_the_most_urgent_first(town):
    with nightwatch.Night(town, settings=NO_REFITS) as night:
        night.snapshot()
        night.add(REPORTS)
        snapshot = night.snapshot()
    kinds = list(dict.fromkeys(alert.kind for alert in snapshot.raised))
    assert kinds == [AlertKind.BIG_MOVE, AlertKind.HELD, AlertKind.CONFLICT]
    assert snapshot.as_json()["alerts"][-1].startswith(
        "Ward 2 is called for Labor, but its count has Gre+10.0"
    )


@pytest.mark.usefixtures("cold_worker")
async def test_every_screen_follows_the_election(town):
    async with live(town) as desk:
        assert all(
            title in desk.words for title in ("Legislative Assembly", "Council", "School Board", "Mayoralty")
        )
        await desk.press("ctrl+s")
        assert "School Board" in desk.screen.splitlines()[2]
        await desk.press("f3", " ", "!")
        await desk.press("enter")
        await desk.until("row 2")
        for key in ("f2", "f3", "enter", "escape", "f4", "f5", "f6", "f7", "f8", "f9", "f1"):
            await desk.press(key)
            await desk.until(lambda: not desk.app.view.has_class("stale"))
            assert not US_WORDS.search(desk.screen), desk.screen
