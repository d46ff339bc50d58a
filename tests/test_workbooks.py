"""Tables as Excel saves them, and the limits on any table."""

import csv
import shutil
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election import reader, workbook
from nightwatch.election.columns import BUILT_IN, Column, read_table, table_path
from nightwatch.election.names import Names
from nightwatch.election.races import Election, Race, Sides
from nightwatch.election.reader import read_rows
from nightwatch.election.times import parse_date
from nightwatch.log.csv_format import read_call_log
from nightwatch.log.identity import identify
from tests.desk import NO_REFITS

# ruff: noqa: DTZ001  A workbook's times have no zone.
CALLS = [["race", "status", "winner"], ["PA-07", "called", "D"]]


def book(name="calls.xlsx", **sheets):
    """A cell is a value, or a value with its number format."""
    made = openpyxl.Workbook()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                value, shown = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(row, column, value)
                written.number_format = shown or written.number_format
    made.save(name)
    return Path(name)


def test_a_share_that_lost_its_percent_format_is_named_and_the_other_rows_are_read(names):
    shares = [(0.524, "0.0%"), 0.524, 52.4, (0.004, "0.0%"), (0.5, "0%")]
    rows = [["race", "status", "d_pct", "r_pct"], *(["PA-07", "count", share, 45] for share in shares)]
    log = read_call_log(book(calls=rows), names)
    assert [row.event.count.d_pct for row in log.rows] == [52.4, 52.4, 0.4, 50]
    ((error, _),) = log.bad
    assert "line 3: d_pct: '0.524' could be a fraction" in str(error)


def test_a_workbook_gives_the_rows_and_ids_of_its_csv(names):
    header = ["Race", "Status", "Winner", "Time", "D %", "R %", "% in", "d_votes", "r_votes"]
    rows = [
        ["Election night"],
        [],
        header,
        [
            "pa7 ",
            "Called",
            "Dem",
            datetime(2026, 11, 3, 20, 19, 59, 999_000),
            (0.524, "0.0%"),
            (47.6, '0.0"%"'),
        ],
        ["AK-AL", "count", None, (time(9, 40), "h:mm"), None, None, (0.97, "0%"), (1234, "#,##0"), 1000.0],
        ["OH-S", "too close", None, (timedelta(hours=24, minutes=30), "[h]:mm")],
        ["TX-S", "called", "GOP", (time(9, 40), "h:mm AM/PM")],
    ]
    Path("calls.csv").write_text(
        "race,status,winner,as_of_et,d_pct,r_pct,pct_expected_in,d_votes,r_votes\n"
        "PA-07,called,D,2026-11-03 20:20,52.4,47.6\n"
        "AK-00,count,,2026-11-03 21:40,,,97,1234,1000\n"
        "OH-S,too close,,2026-11-04 00:30\n"
        "TX-S,called,R,2026-11-04 09:40\n"
    )
    saved, clean = (
        identify(read_call_log(path, names).checked()).rows
        for path in (book(notes=[["Ring the desk"]], log=rows), Path("calls.csv"))
    )
    assert [item.event for item in saved] == [item.event for item in clean]
    assert [item.row.line for item in saved] == [4, 5, 6, 7]


def test_a_date_is_no_time_of_day(names):
    path = book(log=[["race", "status", "time"], ["PA-07", "too close", date(2026, 11, 3)]])
    with pytest.raises(NightwatchError, match=r"line 2: .*no time of day"):
        read_call_log(path, names).checked()
    assert read_table(path, [Column("time", parse_date)])["time"][0] == date(2026, 11, 3)


def test_which_sheet():
    other = [CALLS[0], ["PA-08", "called", "R"]]
    for sheets in ({"hidden": other, "tonight": CALLS}, {"old": other, "Calls": CALLS}):
        assert read_rows(book(**sheets), ["race"])[0].text("race") == "PA-07"
    with pytest.raises(NightwatchError, match=r"several sheets \(house, senate\)"):
        read_rows(book(house=CALLS, senate=other), ["race"])


def test_a_workbook_serves_as_the_log(small):
    assert nightwatch.status(small, book(log=CALLS), NO_REFITS).races["PA-07"] == 1


def test_a_directory_may_mix_formats():
    with (BUILT_IN / "states.csv").open() as file:
        rows = list(csv.reader(file))
    book("States.XLSX", sheet=rows)
    columns = [Column(name, str, "") for name in rows[0]]
    mine, built_in = (read_table(table_path(folder, "states"), columns) for folder in (Path(), BUILT_IN))
    assert mine.drop(columns="where").equals(built_in.drop(columns="where"))
    shutil.copy(BUILT_IN / "states.csv", ".")
    with pytest.raises(NightwatchError, match=r"both States\.XLSX and states\.csv"):
        table_path(Path(), "states")


def test_a_stray_cell_far_away_costs_nothing():
    made = openpyxl.load_workbook(path := book(log=CALLS))
    made.active["XFD20000"] = " "
    made.save(path)
    assert len(read_rows(path, ["race"])) == 1


def test_limits(monkeypatch):
    with zipfile.ZipFile(bomb := book(log=CALLS), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(workbook.MAX_UNPACKED_BYTES))
    Path("long.csv").write_text("race\n" + "x\n" * reader.MAX_ROWS)
    with Path("large.csv").open("wb") as file:
        file.truncate(reader.MAX_BYTES + 1)
    monkeypatch.setattr(workbook, "MAX_CELLS", 5)
    Path("half.xlsx").write_bytes(book("cells.xlsx", log=CALLS).read_bytes()[:900])
    causes = {
        bomb: "unpacks to over the limit of 50 MB",
        "long.csv": "1,048,576 rows",
        "large.csv": "100 MB",
        "cells.xlsx": "5 cells",
        "half.xlsx": "not a whole",
        "old.xls": "save it as .xlsx",
    }
    for name, cause in causes.items():
        with pytest.raises(NightwatchError, match=f"{name} .*{cause}"):
            read_rows(Path(name), ["race"])


def test_a_winner_by_the_elections_own_side_names():
    sides = Sides("Ref", "Lab", "Reform", "Labour")
    names = Names(Election("a test", date(2026, 11, 3), (), (Race("North", "council"),), sides))

    def winners(text):
        Path("calls.csv").write_text(f"race,status,winner,id,source\nNorth,called,{text}\n")
        return read_call_log(Path("calls.csv"), names).checked().rows[0].event.winner

    texts = ["reform", "LAB", "other Labour", "third party", "R,e1,typed"]
    assert [winners(text) for text in texts] == ["D", "R", "other R", "other", "R"]
    for text, cause in {"R": "either side", "Dem": "not Ref, Lab"}.items():
        with pytest.raises(NightwatchError, match=cause):
            winners(text)
