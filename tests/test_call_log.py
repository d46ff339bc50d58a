"""Call-log CSVs: as people save them, as they edit them, and back out again."""

import csv
import io
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nightwatch
from nightwatch import Night, NightwatchError
from nightwatch.log.csv_format import read_call_log, write_csv
from nightwatch.update.alerts import standing_words
from tests.conftest import CALLS
from tests.nights import report

HEADER = "race,status,winner,reported_by,as_of_et,d_pct,r_pct,pct_expected_in\n"
ROWS = [
    "PA-07,called,D,AP,2026-11-03 20:20,,,\n",
    "AK-00,called,R,NBC,2026-11-03 23:18,,,\n",
    "MS-S,too close,,NBC,2026-11-04 01:21,48.9,48.7,96.6\n",
]
CLEAN = HEADER + "".join(ROWS)


def save(text, name="calls.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


def read(text, names):
    return [item.event for item in read_call_log(save(text), names).checked().rows]


def standing(night):
    words = {race: standing_words(found) for race, found in night.ledger.standings.items()}
    return {race: said for race, said in words.items() if said != "uncalled"}


def dated(*times):
    stamps = iter(times)
    return re.sub(r"2026-\S+ \d\d:\d\d", lambda _: next(stamps), CLEAN)


SAVED_AS = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "title and blank rows": "Calls, election night\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "case and spaces": HEADER.upper().replace("_", " ")
    + "".join(ROWS).replace(",", " , ").replace("called", "CALLED"),
    "short rows and own columns": HEADER.replace("\n", ",notes\n") + "".join(ROWS).replace(",,,\n", "\n"),
    "words and signs": CLEAN.replace(",D,", ",Dem,").replace(",R,", ",GOP,").replace("96.6", "96.6%"),
    "names": CLEAN.replace("PA-07", "pa7")
    .replace("AK-00", "AK-AL")
    .replace("MS-S", "Mississippi Senate")
    .replace(",D,", ",Brooks,"),
    "US dates": dated("11/3/2026 8:20 PM", "11/3/26 23:18", "11/4/2026 1:21 am"),
    "day-first dates": dated("03/11/2026 20:20", "03.11.2026 23:18", "04/11/2026 01:21"),
    "zones": dated("2026-11-04T01:20:00Z", "Nov 3 2026 8:18pm PT", "2026-11-04 01:21 UTC-5"),
    "times that pass midnight": dated("20:20", "11:18 p.m.", "1:21"),
    "both clocks": dated("8:20", "23:18", "1:21"),
    "a twelve-hour clock": dated("8:20", "11:18", "1:21"),
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(names, text):
    clean = read(CLEAN, names)
    assert clean[2].as_of == datetime(2026, 11, 4, 6, 21, tzinfo=UTC) and clean[2].count.d_pct == 48.9
    assert read(text, names) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "PA-77,called,D\n", "line 5: race: no race 'PA-77'"),
        (CLEAN + "PA-08,caled,D\n", "line 5: status: 'caled' is not a status"),
        (CLEAN + "PA-08,called,\n", "line 5: a call needs a winner"),
        (CLEAN + "PA-08,called,X\n", "line 5: winner: 'X'"),
        (CLEAN + ",called,D\n", "line 5: race is blank"),
        (CLEAN + "PA-08,called,D,AP,soon\n", "line 5: as_of_et"),
        (HEADER + "PA-08,called,D,AP,5:00\n", "line 2: .*am or pm"),
        (CLEAN + "PA-08,called,D,AP,2026-11-01 01:30\n", "line 5: .*clocks change"),
        (CLEAN + "PA-08,called,D,AP,2026-11-03 20:20 XYZ\n", "line 5: .*time zone"),
        (CLEAN + "PA-08,count,,,,0.52,0.47,99\n", "line 5: .*fractions"),
        (CLEAN + "PA-08,count,,,,52,47,0.99\n", "line 5: .*fraction"),
        (CLEAN + "PA-08,count,,,,52,,99\n", "line 5: a count needs both sides"),
        (CLEAN + "PA-08,count,,,,inf,47,99\n", "line 5: d_pct"),
        (CLEAN + "PA-08,count,,,,52,4,47,6,99\n", "line 5: more cells than the header"),
        (CLEAN.replace(",AP,", ',"AP,'), "line 2: a quote is left open"),
        (CLEAN + "PA-08,confirm\n", "line 5: no report on PA-08 is waiting"),
        (CLEAN.replace("r_pct", "r_pcnt"), "'r_pcnt' meant to be r_pct"),
        (CLEAN.replace("status", "state"), "no header row naming status"),
        ("race,status,refers_to\nPA-07,undo,nothing\n", "line 2: refers_to"),
        ("race,status,id,refers_to\nPA-07,undo,a,b\nPA-07,undo,b,a\n", "line 2: refers_to"),
        ("race,status,id\nPA-07,too early,a\nPA-08,too early,a\n", "line 3: the id a is also on line 2"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_is_refused_whole_by_line_and_cause(night, text, cause):
    with pytest.raises(NightwatchError, match=rf"calls\.csv.*{cause}"):
        night.ingest(save(text))
    assert not Path("night.db").exists()


def test_text_that_is_not_utf8_is_named_as_such(night):
    Path("calls.csv").write_bytes(CLEAN.encode("utf-16"))
    with pytest.raises(NightwatchError, match="not UTF-8"):
        night.ingest("calls.csv")


def test_rows_apply_in_time_order_and_a_blank_time_takes_the_one_above(small):
    path = save(HEADER + "PA-07,called,R,,22:00\nPA-07,called,D,,21:00\nOH-S,called,D\n")
    snapshots = list(nightwatch.replay(small, path))
    assert [(snapshot.event.race, snapshot.races["PA-07"]) for snapshot in snapshots[1:]] == [
        ("PA-07", 1),
        ("OH-S", 1),
        ("PA-07", 0),
    ]


@pytest.mark.parametrize(
    "again", [CLEAN, HEADER + "".join(reversed(ROWS)), SAVED_AS["US dates"], SAVED_AS["names"]]
)
def test_reading_the_same_rows_again_adds_nothing(night, again):
    assert len(night.ingest(save(CLEAN)).events) == 3
    assert night.ingest(save(again)).events == night.ingest(save(again, "copy.csv")).events == ()


def test_an_edited_row_is_an_undo_and_a_new_row(night):
    night.ingest(save(CLEAN))
    assert [event.status for event in night.ingest(save(CLEAN.replace(",D,", ",R,"))).events] == [
        "undo",
        "called",
    ]
    assert standing(night)["PA-07"] == "called R"
    night.ingest(save(CLEAN))
    assert standing(night)["PA-07"] == "called D"
    night.ingest(save(CLEAN.replace("PA-07", "PA-08")))
    assert "PA-07" not in standing(night) and standing(night)["PA-08"] == "called D"


def test_a_row_undone_by_hand_stays_undone(night):
    night.ingest(save(CLEAN))
    night.add("pa7 undo")
    assert night.ingest("calls.csv").events == ()
    assert "PA-07" not in standing(night)


@pytest.mark.parametrize("time", ["", "21:00"])
@pytest.mark.parametrize(
    ("row", "typed", "stands"),
    [
        ("OH-S,called,R", "oh s d", {"OH-S": "called D"}),
        ("OH-S,called,R", "oh s retract", {}),
        ("OH-S,called,R", "oh s undo", {}),
        ("WY-S,called,D", "confirm", {"WY-S": "called D"}),
    ],
)
def test_touching_up_a_row_keeps_the_desks_decision_on_it(night, row, typed, stands, time):
    night.logbook.ingest(
        read_call_log(save(f"{HEADER}{row},,{time}\n"), night.board.names, datetime(2020, 1, 1, tzinfo=UTC))
    )
    night.add(typed)
    for outlet in ("AP", "NBC", "AP"):
        night.ingest(save(f"{HEADER}{row},{outlet},{time}\n"))
        assert standing(night) == stands and not night.ledger.held


def test_a_one_row_file_can_be_rewritten(night):
    night.ingest(save(HEADER + "OH-S,called,R,,21:00\n"))
    night.ingest(save(HEADER + "OH-S,too close,,,21:05\n"))
    assert standing(night) == {"OH-S": "too close"}


@pytest.mark.parametrize("name", ["calls.csv", "other/calls.csv"])
def test_a_new_batch_under_an_old_name_takes_nothing_back(night, name):
    night.ingest(save(CLEAN))
    night.ingest(save(HEADER + "OH-S,called,D,AP,2026-11-03 23:18\n", name))
    night.ingest(save(HEADER + "OH-S,called,D,AP,2026-11-03 23:18\nTX-S,called,D\n", name))
    assert set(standing(night)) == {"PA-07", "AK-00", "MS-S", "OH-S", "TX-S"}


def test_losing_most_of_a_file_needs_force(night):
    rows = [f"PA-{district},too early,,,21:00\n" for district in range(1, 12)]
    night.ingest(save(HEADER + "".join(rows)))
    with pytest.raises(NightwatchError, match=r"lost 9 rows.*--force"):
        night.ingest(save(HEADER + "".join(rows[:2])))
    assert len(standing(night)) == 11
    night.ingest("calls.csv", force=True)
    assert len(standing(night)) == 2


any_row = st.builds(
    "{},{},,{}\n".format,
    st.sampled_from(["PA-07", "OH-S"]),
    st.sampled_from(["called,D", "called,R", "too close,", "retracted,"]),
    st.sampled_from(["", "21:00", "22:00"]),
)


@given(
    st.lists(
        st.lists(any_row | st.just("PA-07,too early,,,\n,undo,,,\n"), max_size=5), min_size=2, max_size=4
    )
)
def test_after_any_edits_the_log_says_what_the_file_says(small, versions):
    with Night(small) as edited, Night(small) as fresh:
        for minute, rows in enumerate(versions):
            # Rows with no time above them are dated by their arrival, which differs between readings.
            path = save(HEADER + "TX-S,too early\n" + "".join(rows))
            edited.logbook.ingest(
                read_call_log(path, edited.board.names, datetime(2027, 1, 1, 0, minute, tzinfo=UTC)),
                force=True,
            )
        fresh.ingest("calls.csv")
        assert standing(edited) == standing(fresh)


def test_export_reads_back_exactly(small, night):
    night.ingest(save(CLEAN))
    night.ingest(save(CLEAN.replace(",D,", ",R,")))
    for line in (
        "wy s d",
        "confirm as news",
        "tx s 51.25 48 97.5 by =SUM(A1)",
        "oh1 oh9 d",
        "undo",
        "redo",
        "fl14 201,000 190,000 99",
    ):
        night.add(line)
    exported = nightwatch.export("night.db")
    with Night(small, "second.db") as second:
        second.ingest(save(exported, "export.csv"))
        assert second.ledger.events == night.ledger.events
    assert nightwatch.export("second.db") == nightwatch.export("export.csv") == exported
    assert night.ingest("export.csv").events == night.ingest(save(exported)).events == ()
    no_refit = nightwatch.Settings(min_ess=0, max_pareto_k=100)
    assert (
        nightwatch.status(small, "export.csv", no_refit).races
        == nightwatch.status(small, "night.db", no_refit).races
    )


def test_an_edited_export_corrects_the_log(night):
    night.add("pa7 d")
    night.ingest(save(nightwatch.export("night.db").replace(",D,", ",R,"), "export.csv"))
    assert standing(night) == {"PA-07": "called R"}
    assert night.ingest("export.csv").events == ()


def test_the_real_log_survives_the_round_trip(frozen):
    with Night(frozen, "real.db") as night:
        night.ingest(CALLS)
    original, exported = (
        list(csv.DictReader(io.StringIO(text))) for text in (CALLS.read_text(), nightwatch.export("real.db"))
    )
    columns = ["race", "status", "winner", "reported_by", "source_url"]
    assert [[row[name] for name in columns] for row in exported] == [
        [row[name] for name in columns] for row in original
    ]
    assert exported[-1]["as_of_et"] == "2026-11-04T17:22:00-05:00"


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("'=+-@\",;\n\r\t"), max_size=12))
def test_any_text_comes_back_and_is_never_a_formula(names, text):
    event = report("PA-07", "called", "D", reported_by=text)
    written = write_csv([event])
    assert read(written, names) == [event]
    assert not any(
        cell.startswith(tuple("=+-@\t\r")) for row in csv.reader(io.StringIO(written)) for cell in row
    )


@settings(max_examples=300)
@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 4),
    st.text(st.sampled_from('019,.:;"\n-/ eTZ\x00%'), max_size=4),
)
def test_a_damaged_file_gives_rows_or_a_clear_error(names, at, removed, inserted):
    try:
        events = read(CLEAN[:at] + inserted + CLEAN[at + removed :], names)
    except NightwatchError as error:
        assert "calls.csv" in str(error)
    else:
        assert all(event.race in names.election.position for event in events)
