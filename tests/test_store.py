"""The log on disk: append-only, durable, and safe with several writers."""

import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import nightwatch
from nightwatch import Night, NightwatchError, Settings
from nightwatch.log.store import Store

FIXTURES = Path(__file__).parent / "fixtures"
KILLS = 200


def change(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "update events set winner = 'R'",
        "delete from events",
        "insert or replace into events select * from events",
        "insert or replace into events (id, race, status, as_of, source) "
        "select id, race, status, as_of, source from events",
        "update bindings set fingerprint = ''",
        "delete from bindings",
    ],
)
def test_the_database_itself_refuses_changes(night, statement):
    night.add("pa7 d")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        change("night.db", statement)


def test_undo_and_redo_are_new_events_and_take_a_whole_line(night):
    for line in ("oh s d", "pa7 pa8 d", "undo"):
        night.add(line)
    assert [race for race, standing in night.ledger.standings.items() if standing.winner] == ["OH-S"]
    night.add("undo")
    night.add("redo")
    night.add("redo")
    assert {race for race, standing in night.ledger.standings.items() if standing.winner} == {
        "OH-S",
        "PA-07",
        "PA-08",
    }
    assert Store(Path("night.db")).read() == night.ledger.events
    assert len(night.ledger.events) == 9


def test_a_bare_undo_never_takes_back_the_feed(night, tmp_path):
    night.add("pa7 d")
    (tmp_path / "feed.csv").write_text("race,status,winner,source\nOH-S,called,D,ap\n")
    night.ingest("feed.csv")
    assert [event.race for event in night.add("undo").events] == ["PA-07"]
    with pytest.raises(NightwatchError, match="no entry of your own"):
        night.add("undo")
    assert night.add("oh s undo").events[0].race == "OH-S"


def test_a_bad_entry_creates_no_log(night):
    for line in ("pa99 d", "undo", "pa7 d; zz"):
        with pytest.raises(NightwatchError):
            night.add(line)
    assert not Path("night.db").exists()


def test_a_log_stays_with_its_forecast_until_rebound(night, frozen, small):
    night.add("pa7 d")
    before = Path("night.db").read_bytes()
    with pytest.raises(NightwatchError, match=r"started on another frozen forecast: small.nc.*--rebind"):
        nightwatch.add(frozen, "night.db", "oh s d")
    with pytest.raises(NightwatchError, match="no race"):
        nightwatch.add(frozen, "night.db", "oh 99 d", rebind=True)
    assert Path("night.db").read_bytes() == before

    assert nightwatch.add(frozen, "night.db", "ia s d", rebind=True).after.row == 2
    assert nightwatch.status(frozen, "night.db").races["PA-07"] == 1
    with pytest.raises(NightwatchError):
        night.add("tx s d")
    with pytest.raises(NightwatchError, match=r"reports on IA-S, which .*small.nc lacks"):
        nightwatch.status(small, "night.db", rebind=True)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: change(path, "pragma user_version = 2"), "newer nightwatch"),
        (lambda path: change(path, "pragma application_id = 0"), "not a nightwatch log"),
        (lambda path: path.write_text("race,status\n" * 50), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "malformed"),
    ],
)
def test_a_log_that_cannot_be_used_is_left_alone(night, small, spoil, cause):
    night.add("pa7 d")
    spoil(Path("night.db"))
    before = Path("night.db").read_bytes()
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.add(small, "night.db", "oh s d")
    assert Path("night.db").read_bytes() == before


def test_a_log_swapped_or_removed_under_a_running_night_is_noticed(night):
    night.add("pa7 d")
    shutil.copy("night.db", "older.db")
    night.add("pa8 d")
    shutil.copy("older.db", "night.db")
    with pytest.raises(NightwatchError, match="lost rows"):
        night.add("oh s d")
    Path("night.db").unlink()
    with pytest.raises(NightwatchError, match="moved or deleted"):
        night.add("oh s d")


def test_files_in_format_one_open_whole():
    frozen = nightwatch.load_frozen(FIXTURES / "format-1.nc")
    assert (frozen.draws.mu.shape, frozen.election.race("NE-S").d_is_independent) == ((6, 1000), True)
    assert nightwatch.export(FIXTURES / "format-1.db") == (FIXTURES / "format-1.csv").read_text()
    snapshot = nightwatch.status(frozen, FIXTURES / "format-1.db", Settings(min_ess=100))
    assert (snapshot.races["OH-S"], snapshot.races["WY-S"], snapshot.bodies["senate"].called) == (
        1,
        1,
        {"D": 2, "R": 0},
    )
    # A row's identity is part of the format: the file that fed this log must add nothing to it.
    shutil.copy(FIXTURES / "format-1.db", "copy.db")
    assert (
        nightwatch.ingest(frozen, "copy.db", FIXTURES / "calls.csv", Settings(min_ess=100)).receipt.events
        == ()
    )


def write_entries(frozen, writer, entries):
    with Night(frozen, "night.db") as night:
        for number in range(entries):
            night.add(f"pa7 too early by w{writer}n{number}")


def test_two_writers_at_once_lose_nothing(small):
    spawn = multiprocessing.get_context("spawn")
    writers = [spawn.Process(target=write_entries, args=(small.path, writer, 150)) for writer in range(2)]
    for process in writers:
        process.start()
    for process in writers:
        process.join()
    stored = sorted(event.reported_by for event in Store(Path("night.db")).read())
    assert stored == sorted(f"w{writer}n{number}" for writer in range(2) for number in range(150))


def kill_writers(frozen):
    """Fork a writer from a loaded night and kill it at a random moment, again and again."""
    rng, night = random.Random(0), Night(frozen, "night.db")
    night.logbook.understand("pa7 d")
    for round_ in range(KILLS):
        night.logbook.sync()
        heard, tell = os.pipe()
        if (child := os.fork()) == 0:
            for number in range(10_000):
                (event,) = night.add(f"pa{1 + number % 17} too early by k{round_}n{number}").events
                os.write(1, f"{event.reported_by}\n".encode())
                os.write(tell, b".")
            os._exit(1)
        os.close(tell)
        # On a busy machine, a writer could otherwise be killed every time before its first entry.
        if round_ % 3 == 0:
            os.read(heard, 1)
        time.sleep(rng.uniform(0.005, 0.05))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(heard)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")
def test_kill_9_loses_no_acknowledged_entry_and_doubles_none(small):
    script = f"from tests.test_store import kill_writers; kill_writers({str(small.path)!r})"
    root = {"PYTHONPATH": str(Path(__file__).parents[1])}
    acknowledged = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | root, check=True, capture_output=True, text=True
    ).stdout.split()
    stored = [event.reported_by for event in Store(Path("night.db")).read()]
    assert len(acknowledged) > KILLS / 4
    assert set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored))
