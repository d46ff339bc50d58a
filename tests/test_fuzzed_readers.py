"""Whatever a file holds, a reader gives the right answer or a clear error."""

import contextlib
import csv
import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from nightwatch import NightwatchError
from nightwatch.election import cells, times
from nightwatch.election.reader import read_rows
from nightwatch.log.ap.changes import changes
from nightwatch.log.csv_format import COLUMNS, read_call_log
from nightwatch.log.ledger import Ledger
from nightwatch.log.reconcile import reconcile
from nightwatch.log.sources import read_source
from tests.ap import contest, response, saved
from tests.test_workbooks import CALLS, book

NEAR = datetime(2026, 11, 4, 4, tzinfo=UTC)
PIECES = [
    *"0123456789:/-.,+% TZe'\"\n\t;\x00\u00b2\u0663",
    *("pm", "AM", "ET", "UTC", "Nov", "Feb 29", "2026", "11/03", "23:59", "24:00", "9" * 30, "inf", "1e999"),
]
WORDS = [
    "",
    "PA-07",
    "oh sen",
    "called",
    "count",
    "undo",
    "retracted",
    "confirm",
    "D",
    "other r",
    "52",
    "yes",
]
NEAR_MISSES = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
CELLS = st.sampled_from(WORDS) | NEAR_MISSES | st.text(max_size=8)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS | st.sampled_from(["X", "P", "district"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["level", "x"]), inner),
    max_leaves=3,
)


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@contextlib.contextmanager
def only_errors_naming(name):
    try:
        yield
    except NightwatchError as error:
        assert name in str(error)


@settings(max_examples=500)
@given(NEAR_MISSES | st.text(max_size=12))
def test_any_cell(text):
    parsers = cells.margin, cells.percent_in, cells.amount, cells.whole, times.parse_date, times.parse_clock
    for parse in (*parsers, lambda text: times.parse_moment(text, near=NEAR)):
        with only_errors_naming("'"):
            parse(text)


@given(st.integers(0, 10**9), st.sampled_from(",.' "), st.integers(0, 1000), st.sampled_from([",", "."]))
def test_numbers_as_people_write_them(votes, group, tenths, mark):
    assert cells.whole(f"{votes:,}".replace(",", group)) == votes
    assert cells.percent(f"{tenths / 10}%".replace(".", mark)) == tenths / 10


@given(
    st.lists(st.tuples(*[st.text("ab ,;\t|\"'\u00e9", max_size=5)] * 2), max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "\ufeff", "A title, with a comma\n\n", 'sep=;\n"An open quote\n']),
)
def test_any_dialect_reads_back(rows, delimiter, ending, above):
    text = as_csv([(" RACE", "Note "), *rows], delimiter=delimiter, lineterminator=ending)
    Path("table.csv").write_bytes((above + text).encode())
    read = [(row.text("race"), row.text("note")) for row in read_rows(Path("table.csv"), ["race"], ["note"])]
    assert read == [row for row in ((race.strip(), note.strip()) for race, note in rows) if any(row)]


@settings(max_examples=150)
@given(
    st.lists(st.dictionaries(st.sampled_from(COLUMNS), CELLS, max_size=3), max_size=4), st.binary(max_size=4)
)
def test_any_call_log(names, edits, tail):
    rows = [dict.fromkeys(COLUMNS, "") | {"race": "PA-07", "status": "too close"} | edit for edit in edits]
    Path("calls.csv").write_bytes(as_csv([COLUMNS, *(row.values() for row in rows)]).encode() + tail)
    with only_errors_naming("calls.csv"):
        errors = reconcile(read_call_log(Path("calls.csv"), names), Ledger()).errors
        assert all("calls.csv, line " in str(error) for error in errors)


@settings(max_examples=40)
@given(st.data())
def test_any_damage_to_a_workbook(data):
    with zipfile.ZipFile(book(log=[*CALLS, [NEAR.replace(tzinfo=None), (0.5, "0%")]])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"]))
    cut = data.draw(st.integers(0, 100)) * len(parts[name]) // 100
    parts[name] = parts[name][:cut] + data.draw(NEAR_MISSES).encode() + parts[name][cut + 1 :]
    with zipfile.ZipFile("damaged.xlsx", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    with only_errors_naming("damaged.xlsx"):
        read_rows(Path("damaged.xlsx"), ["race"])


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


@settings(max_examples=300)
@given(st.data())
def test_any_damage_to_a_response(names, data):
    odd = contest("PA-07", "D", (5, 4), eevp=97, seatName="District 7", description="")
    content = response(odd, nextrequest="")
    holder, key = data.draw(st.sampled_from(list(places(content))))
    holder[key] = data.draw(JSON)
    if isinstance(content["races"], list):
        content["races"].append(contest("OH-S", "R", (4, 5)))
    with only_errors_naming("ap.json"):
        events, _ = changes(read_source(saved(content), names).reports, Ledger(), {})
        assert content["races"] in (None, "") or ("OH-S", "R") in [(e.race, e.winner) for e in events]
        assert changes(read_source(Path("ap.json"), names).reports, Ledger(events), {})[0] == []


@given(st.binary(max_size=30) | st.builds(json.dumps, JSON).map(str.encode) | st.just(b"[" * 100_000))
def test_any_bytes(names, content):
    for name in ("any.json", "any.csv", "any.xlsx"):
        Path(name).write_bytes(content)
        with only_errors_naming(name):
            read_source(Path(name), names)
