"""The log on disk: a SQLite file that takes new rows and refuses every other change."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nightwatch.election.reader import OTHER_SPREADSHEETS, SUFFIXES
from nightwatch.errors import NightwatchError
from nightwatch.log.events import Count, Event, Status, Winner

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"nwlg")
_BUSY_SECONDS = 10
_EVENT_COLUMNS = {
    "seq": int,
    "id": str,
    "race": str,
    "status": str,
    "winner": str,
    "as_of": str,
    **dict.fromkeys(["d_pct", "r_pct", "pct_expected_in"], float),
    **dict.fromkeys(["d_votes", "r_votes", "total_votes"], int),
    **dict.fromkeys(["reported_by", "source_url", "refers_to", "source", "recorded_at"], str),
    "chance": float,
    "held": int,
    "as_news": int,
}
_INSERT = f"insert into events ({', '.join(_EVENT_COLUMNS)}) values (:{', :'.join(_EVENT_COLUMNS)})"
_COUNT_COLUMNS = [field.name for field in fields(Count)]
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"

type FeedTime = tuple[datetime, datetime]
"""When AP last changed a race, and when it made the response that said so."""


class OvertakenError(Exception):
    """Another writer appended first, so what was planned may no longer fit."""


class BusyError(NightwatchError):
    """Another program kept the log locked."""


@dataclass(frozen=True)
class Binding:
    """The frozen forecast that a log runs on."""

    fingerprint: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.fingerprint[:8]})"


def is_database(path: Path) -> bool:
    """Whether a LOG argument means a store rather than a call log or an AP response."""
    return path.suffix.lower() not in (*SUFFIXES, *OTHER_SPREADSHEETS, ".json")


class Store:
    """A log file, created by its first write. Each call opens it afresh, so any thread may call."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, after: int = 0, *, wait: bool = True) -> list[Event]:
        """The events that follow the first `after`, in order of arrival. `wait` is for a writer to finish."""
        with self._reading(_BUSY_SECONDS * wait) as db:
            if db is None:
                if after:
                    raise NightwatchError(f"the log {self.path} has been moved or deleted; put it back")
                return []
            rows = db.execute("select * from events where seq >= ? order by seq", [after]).fetchall()
            # One more row than asked for shows that the file still has what was read before.
            first = max(after, 1)
            if (after and not rows) or [row["seq"] for row in rows] != list(range(first, first + len(rows))):
                raise NightwatchError(f"the log {self.path} has lost rows; was it replaced or edited?")
            return [_as_event(row) for row in rows if row["seq"] > after]

    def binding(self) -> Binding | None:
        with self._reading() as db:
            return None if db is None else _binding(db)

    def bind(self, binding: Binding) -> None:
        """Create the log on this forecast, or record that it moves there."""
        with self._writing(binding) as db:
            if _binding(db) != binding:
                _record_binding(db, binding)

    def feed_times(self) -> dict[str, FeedTime]:
        """How recent the newest AP report read on each race was."""
        with self._reading() as db:
            rows = db.execute("select * from feed_times") if db and "feed_times" in _tables(db) else ()
            return {
                row["race"]: (datetime.fromisoformat(row["as_of"]), datetime.fromisoformat(row["made_at"]))
                for row in rows
            }

    def append(
        self,
        events: Sequence[Event],
        *,
        after: int,
        binding: Binding,
        feed_times: Mapping[str, FeedTime] | None = None,
    ) -> None:
        """Add all of the events or none. They are on disk when this returns."""
        with self._writing(binding) as db:
            self.check_binding(_binding(db), binding)
            if db.execute("select coalesce(max(seq), 0) from events").fetchone()[0] != after:
                raise OvertakenError
            db.executemany(_INSERT, (_as_row(event, seq) for seq, event in enumerate(events, after + 1)))
            if feed_times:
                _record_feed_times(db, feed_times)

    def check_binding(self, found: Binding | None, wanted: Binding) -> None:
        if found is not None and found.fingerprint != wanted.fingerprint:
            raise NightwatchError(
                f"{self.path} was started on another frozen forecast: {found}, not {wanted}. "
                "Use that file, or pass --rebind to move the log to this one"
            )

    @contextmanager
    def _reading(self, patience: float = _BUSY_SECONDS) -> Iterator[sqlite3.Connection | None]:
        if not self.path.exists():
            yield None
            return
        with self._transaction("BEGIN", patience) as db:
            yield db if self._is_started(db) else None

    @contextmanager
    def _writing(self, binding: Binding) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction("BEGIN IMMEDIATE", _BUSY_SECONDS) as db:
            if not self._is_started(db):
                _create(db, binding)
            yield db

    @contextmanager
    def _transaction(self, begin: str, patience: float) -> Iterator[sqlite3.Connection]:
        # The default rollback journal keeps the log whole in one file, so a copy of it misses nothing.
        try:
            with closing(sqlite3.connect(self.path, timeout=patience)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")
                db.execute(begin)
                yield db
                db.commit()
        except sqlite3.Error as error:
            kind = BusyError if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY" else NightwatchError
            raise kind(f"cannot use the log {self.path}: {error}. Nothing was added") from None

    def _is_started(self, db: sqlite3.Connection) -> bool:
        application, version = (
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != _APPLICATION_ID and (application or _tables(db)):
            raise NightwatchError(f"{self.path} is a database, but not a nightwatch log")
        if version > FORMAT_VERSION:
            raise NightwatchError(
                f"{self.path} is in format {version}, from a newer nightwatch; upgrade to open it"
            )
        return bool(application)


def _create(db: sqlite3.Connection, binding: Binding) -> None:
    # It imports pandas, which would add a quarter to the start of every command that opens a log.
    from sqlite_utils import Database

    schema, required = Database(db, execute_plugins=False), {"id", "race", "status", "as_of", "source"}
    schema.create_table("events", _EVENT_COLUMNS, pk="seq", not_null=required).create_index(
        ["id"], unique=True
    )
    schema.create_table(
        "bindings", {"seq": int, "fingerprint": str, "name": str, "recorded_at": str}, pk="seq"
    )
    # INSERT OR REPLACE would otherwise delete a row without waking the delete trigger.
    for table, same in {"events": "seq = NEW.seq OR id = NEW.id", "bindings": "seq = NEW.seq"}.items():
        db.execute(f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {_REFUSE}")
        db.execute(f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} {_REFUSE}")
        db.execute(
            f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} "
            f"WHEN EXISTS (SELECT 1 FROM {table} WHERE {same}) {_REFUSE}"
        )
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    _record_binding(db, binding)


def _record_binding(db: sqlite3.Connection, binding: Binding) -> None:
    db.execute(
        "insert into bindings (fingerprint, name, recorded_at) values (?, ?, ?)",
        (binding.fingerprint, binding.name, datetime.now(UTC).isoformat()),
    )


def _tables(db: sqlite3.Connection) -> list[str]:
    return [row["name"] for row in db.execute("select name from sqlite_master where type = 'table'")]


def _record_feed_times(db: sqlite3.Connection, times: Mapping[str, FeedTime]) -> None:
    # A bookmark and no part of the record, so this table alone is updated in place.
    db.execute("create table if not exists feed_times (race text primary key, as_of text, made_at text)")
    db.executemany(
        "insert into feed_times values (?, ?, ?) on conflict (race) do update "
        "set as_of = excluded.as_of, made_at = excluded.made_at "
        "where (excluded.as_of, excluded.made_at) > (as_of, made_at)",
        [
            (race, *(moment.isoformat(timespec="microseconds") for moment in time))
            for race, time in times.items()
        ],
    )


def _binding(db: sqlite3.Connection) -> Binding:
    return Binding(*db.execute("select fingerprint, name from bindings order by seq desc").fetchone())


def _as_row(event: Event, seq: int) -> dict[str, Any]:
    times = {"as_of": event.as_of, "recorded_at": event.recorded_at}
    written = {name: moment and moment.astimezone(UTC).isoformat() for name, moment in times.items()}
    return {**vars(event), **vars(event.count), **written, "seq": seq}


def _as_event(row: sqlite3.Row) -> Event:
    return Event(
        race=row["race"],
        status=Status(row["status"]),
        as_of=datetime.fromisoformat(row["as_of"]),
        winner=Winner(row["winner"]) if row["winner"] else None,
        count=Count(*(row[name] for name in _COUNT_COLUMNS)),
        reported_by=row["reported_by"],
        source_url=row["source_url"],
        id=row["id"],
        refers_to=row["refers_to"],
        source=row["source"],
        recorded_at=datetime.fromisoformat(row["recorded_at"]) if row["recorded_at"] else None,
        chance=row["chance"],
        held=None if row["held"] is None else bool(row["held"]),
        as_news=bool(row["as_news"]),
    )
