"""AP responses as files: which race each is, what it says, and what that adds to a log."""

import json
from datetime import UTC, date, datetime
from itertools import permutations
from pathlib import Path

import pytest

import nightwatch
from nightwatch import Night, NightwatchError
from nightwatch.election.names import Names
from nightwatch.election.races import Election, Race, Sides
from nightwatch.election.tables import read_tables
from nightwatch.log.ap.reports import read_reports
from nightwatch.log.ap.response import parse_response
from nightwatch.log.ap.seats import Seat, _has_regular_race
from nightwatch.log.events import Count
from tests.ap import at, candidate, contest, response, saved
from tests.desk import NO_REFITS

OUTSIDE = Path(__file__).parents[2] / "shared" / "outside"


def read(races, content, day=date(2026, 11, 3), **election):
    names = (
        races if isinstance(races, Names) else Names(Election("a test", day, (), tuple(races), **election))
    )
    content = (
        content if isinstance(content, bytes) else json.dumps(content | {"electionDate": str(day)}).encode()
    )
    return read_reports(parse_response(content, "ap.json"), names, datetime.now(UTC))


def feed(night, *races, minute=0):
    events = night.ingest(saved(response(*races, minute=minute))).events
    return [(event.race, event.status, event.winner) for event in events]


def test_a_call_comes_with_its_count_and_time_and_only_once(night):
    race = contest("PA-07", "D", (5200, 4700), minute=200, eevp=96.5)
    race["reportingUnits"][0]["candidates"].append(candidate("Lib", 100))
    race["reportingUnits"].append(contest("PA-07", "R", (1, 9))["reportingUnits"][0] | {"level": "subunit"})
    assert feed(night, race, contest("PA-08")) == [("PA-07", "called", "D")]
    (event,) = night.ledger.events
    assert event.count == Count(None, None, 96.5, 5200, 4700, 10_000)
    assert (event.source, event.as_of) == ("ap", datetime.fromisoformat(at(200)))
    before = Path("night.db").read_bytes()
    assert feed(night, race, contest("PA-08")) == []
    assert Path("night.db").read_bytes() == before


def test_precincts_reporting_is_not_the_vote_in(night):
    receipt = night.ingest(saved(response(contest("PA-07", votes=(52, 48)))))
    assert receipt.events[0].count.pct_expected_in is None
    assert "not used" in receipt.echo[0]


@pytest.mark.parametrize("said", ["Uncalled", "Too Early to Call"])
def test_a_call_its_retraction_and_the_call_again_are_three_events(night, said):
    for minute, winner in enumerate(["D", "", "D"]):
        feed(night, contest("PA-07", winner, (52, 48), minute=minute, said=None if winner else said))
        assert night.ledger.standing("PA-07").winner == (winner or None)
    assert [event.status for event in night.ledger.events] == ["called", "retracted", "called"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("race_times_move", [True, False])
def test_responses_in_any_order_leave_the_newest_standing(small, order, race_times_move):
    for minute in order:
        with Night(small, "night.db") as night:
            winner = "" if minute == 1 else "D"
            feed(night, contest("PA-07", winner, minute=minute * race_times_move), minute=minute)
    assert night.ledger.standing("PA-07").winner == "D"


def test_listings(night):
    runoff = [candidate("Dem", 48, "R"), candidate("GOP", 47, "R"), candidate("Lib", 5)]
    assert feed(
        night,
        contest("PA-07", said="Too Close to Call"),
        contest("ME-02", said="Awaiting Ranked Choice Results"),
        contest("GA-S", candidates=runoff),
        contest("PA-08", said="Unable to Call"),
        contest("PA-01", said="Called", partyRaceCall="GOP"),
    ) == [
        ("PA-07", "too close", None),
        ("ME-02", "runoff", None),
        ("GA-S", "runoff", None),
        ("PA-01", "called", "R"),
    ]
    dropped = [one | {"winner": "N"} for one in runoff]
    feed(night, contest("GA-S", candidates=dropped, said="Uncalled", minute=1))
    standing = night.ledger.standing("GA-S")
    assert (standing.status, standing.count.count.d_votes) == (None, 48)


def test_the_desk_outranks_the_feed(night):
    night.add("pa7 r")
    feed(night, contest("PA-07", "D"), contest("PA-08", "D"))
    night.add("pa8 undo")
    assert feed(night, contest("PA-08", "D", minute=5)) == []
    assert "typed call" in " ".join(night.snapshot(wait=False).alerts)
    feed(night, contest("PA-07", said="Uncalled", minute=9))
    assert [night.ledger.standing(race).winner for race in ("PA-07", "PA-08")] == ["R", None]


def test_an_absurd_call_is_held_and_goes_when_ap_corrects_it(night):
    feed(night, contest("WY-S", "D"))
    assert len(night.ledger.held) == 1
    feed(night, contest("WY-S", "R", minute=1))
    assert (night.ledger.held, night.ledger.standing("WY-S").winner) == ([], "R")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (response(contest("PA-07", "D", test=True)), "test data"),
        (response(contest("PA-07", "D", resultsType="test")), "test data"),
        (response(contest("PA-07", "D"), electionDate="2024-11-05"), "election of 2024-11-05"),
        (response(contest("PA-08", "D"), contest("PA-07", votes=(-1, 2))), "race 2: .*voteCount"),
        (
            response(contest("PA-07", candidates=[candidate(p, 1, "X") for p in ("Dem", "GOP")])),
            "PA-07: cand",
        ),
        (response(contest("PA-07", reportingUnits=None)), "no state-level results"),
        ({"errorCode": 403, "errorMessage": "no"}, "no 'races'"),
        ([], "JSON object"),
    ],
)
def test_a_bad_response_adds_nothing(night, content, cause):
    with pytest.raises(NightwatchError, match=f"ap.json.*{cause}"):
        night.ingest(saved(content))
    assert not Path("night.db").exists()


def test_a_test_race_among_live_ones_is_passed_over_even_by_force(night):
    receipt = night.ingest(
        saved(response(contest("PA-07", "D", test=True), contest("PA-08", "D"))), force=True
    )
    assert [event.race for event in receipt.events] == ["PA-08"]
    assert receipt.unmatched == ("PA office H 7 (test data)",)


def test_every_race_of_2026_is_found(names):
    races = [contest(race.key) for race in names.election.races]
    found = read(names, response(*races))
    assert [report.race for report in found.reports] == list(names.election.position)


SPECIAL = {"raceType": "Special General", "raceID": "special"}
MIXED = [
    *(
        Race(key, "electoral_college", seats)
        for key, seats in {"PA": 19, "ME": 2, "ME-2": 1, "NE-AL": 2}.items()
    ),
    Race("West Virginia", "college", 4),
    *(Race(key, "house") for key in ("ME-02", "AK-00", "VT-01", "TX-18", "PA-01")),
    *(Race(key, "senate") for key in ("OH-S", "GA-S", "MN-S", "MN-S2")),
    Race("VA-G", ""),
    Race("NJ", "governors", state="NJ"),
    Race("VA-AG", "Attorneys General"),
    Race("HD-12", "delegates", state="VA"),
    Race("VA-12", "senate"),
]


@pytest.mark.parametrize(
    ("race", "key"),
    [
        (contest("PA-P"), "PA"),
        (contest("WV-P"), "West Virginia"),
        (contest("ME-P", seatName="At Large", seatNum="1"), "ME"),
        (contest("NE-P"), "NE-AL"),
        (contest("ME-P", seatName="District 2", seatNum="2"), "ME-2"),
        (contest("ME-P", seatNum="1"), None),
        (contest("ME-02"), "ME-02"),
        (contest("AK-01"), "AK-00"),
        (contest("VT-01", seatName="At large"), "VT-01"),
        (contest("TX-18", **SPECIAL), None),
        (contest("TX-18", raceType="Primary", raceTypeID="D"), None),
        (contest("TX-18", raceType="Open Primary", raceTypeID="NP"), "TX-18"),
        (contest("OH-S", **SPECIAL), "OH-S"),
        (contest("GA-S", **SPECIAL), None),
        (contest("MN-S", seatName="Class II"), "MN-S"),
        (contest("MN-S", seatName="Class I"), "MN-S2"),
        (contest("MN-S", **SPECIAL), "MN-S2"),
        (contest("VA-G"), "VA-G"),
        (contest("NJ-G"), "NJ"),
        (contest("PA-G"), None),
        (contest("VA-A", officeName="Attorney General"), "VA-AG"),
        (contest("VA-12", officeID="Y"), "HD-12"),
        (contest("VA-12", officeID="Z"), "VA-12"),
        (contest("VA-12"), None),
    ],
)
def test_which_race(race, key):
    found = read(MIXED, response(race))
    assert ([report.race for report in found.reports], len(found.unmatched)) == (
        ([key], 0) if key else ([], 1)
    )


def test_a_legislature_called_house_is_not_congress():
    races = [Race(f"VA-{number:02}", "house") for number in range(1, 101)]
    found = read(races, response(contest("VA-02", "D"), contest("VA-02", "R", officeID="Y")))
    assert [(report.race, report.winner) for report in found.reports] == [("VA-02", "R")]


def test_two_races_that_could_be_one_of_ours_are_both_passed_over():
    found = read(MIXED, response(contest("GA-S", "D"), contest("GA-S", "R", raceID="other")))
    assert (found.reports, len(found.unmatched)) == ([], 1)


def test_the_senate_classes_agree_with_the_built_in_races():
    races = read_tables().races.query("office == 'senate'")
    for cycle, specials in {2018: set(), 2022: set(), 2026: {"FL", "OH"}}.items():
        states = set(races.query("cycle == @cycle")["state"])
        up = {
            state
            for state in set(races["state"])
            if _has_regular_race(Seat("S", state, ""), date(cycle, 11, 3))
        }
        assert up == states - specials


def test_v2_holds_every_state_and_district_in_one_race():
    def unit(state, winner, **fields):
        return contest(f"{state}-P", winner)["reportingUnits"][0] | fields

    units = [
        unit("US", "D", level="national"),
        unit("PA", "R"),
        unit("ME", "D", level="district", reportingunitName="At Large"),
        unit("ME", "R", level="district", reportingunitName="District 2"),
    ]
    found = read(MIXED, response(contest("US-P", reportingUnits=units, said="Uncalled")))
    assert {report.race: report.winner for report in found.reports} == {"PA": "R", "ME": "D", "ME-2": "R"}


@pytest.mark.parametrize(("won", "winner"), [(0, "D"), (1, "other D"), (2, "R"), (3, "R"), (4, "other")])
def test_independents_third_candidates_and_several_on_a_side(won, winner):
    race = Race("NE-S", "senate", d_name="Cand. Alpha", r_name="Candidate Gamma", d_is_independent=True)
    ballot = [
        candidate("Ind", 400, name="Candidate Alpha"),
        candidate("Dem", 30, name="Candidate Beta"),
        candidate("GOP", 500, name="Candidate Gamma"),
        candidate("GOP", 60, name="Candidate Delta"),
        candidate("Lib", 10, name="Another Gamma"),
    ]
    ballot[won]["winner"] = "X"
    (report,) = read([race], response(contest("NE-S", candidates=ballot))).reports
    assert (report.winner, report.count) == (winner, Count(None, None, None, 400, 560, 1000))


def test_an_election_that_puts_the_republicans_first():
    sides = Sides("Rep", "Dem", "Republicans", "Democrats")
    (report,) = read([Race("VA-G", "")], response(contest("VA-G", "R", (4, 6))), sides=sides).reports
    assert (report.winner, report.count.margin) == ("D", 20)


def test_commands_take_a_response(small, run):
    path = saved(response(contest("PA-07", "D"), contest("PA-G", "D", officeName="Governor")))
    code, out, err = run("ingest", small.path, "night.db", path, "--json", "--min-ess", 0)
    assert (code, json.loads(out)["unmatched"]) == (0, ["PA Governor"])
    assert "PA Governor" in err
    assert nightwatch.status(small, path, NO_REFITS).races["PA-07"] == 1
    Path("copy.csv").write_text(nightwatch.export("night.db"))
    with Night(small, "copy.db") as copy:
        assert (len(copy.ingest("copy.csv").events), copy.ingest(path).events) == (1, ())
    with pytest.raises(NightwatchError, match=r"no race in .* PA office G"):
        nightwatch.status(small, saved(response(contest("PA-G"))))


@pytest.mark.skipif(not OUTSIDE.is_dir(), reason="needs other people's files")
def test_real_v2_responses():
    def real(name, races, day=date(2012, 11, 6)):
        found = read(races, (OUTSIDE / name).read_bytes(), day)
        assert not found.bad
        return {report.race: report for report in found.reports}, found.unmatched

    alaska = real("ap_2012_president_ak.json", [Race("AK", "electoral_college", 3)])[0]["AK"]
    assert (alaska.winner, alaska.count) == ("R", Count(None, None, None, 102_138, 136_848, 247_483))
    senate, _ = real("ap_2012_senate_me_fl.json", [Race("ME-S", "senate"), Race("FL-S", "senate")])
    assert (senate["ME-S"].winner, senate["FL-S"].count.d_votes) == ("other", 184_935)
    maine = Race("ME-S", "senate", d_name="Angus King", d_is_independent=True)
    assert real("ap_2012_senate_me_fl.json", [maine])[0]["ME-S"].winner == "D"
    governors, unmatched = real("ap_2015_national.json", [Race("KY-G", "governor")], date(2015, 11, 3))
    assert governors["KY-G"].winner == "R"
    assert any(label.startswith("CO Proposition") for label in unmatched)
