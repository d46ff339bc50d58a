"""The call-log CSV, out and in. An export reads back exactly."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

from nightwatch.election import cells
from nightwatch.election.names import Names, side_columns
from nightwatch.election.reader import Row, column_has_days_first, read_rows
from nightwatch.election.times import EASTERN, night_anchor, parse_moment
from nightwatch.errors import NightwatchError
from nightwatch.log.events import Count, Event, Status, Winner
from nightwatch.log.vocabulary import AS_NEWS, INDEPENDENT_WORDS, STATUS_WORDS, WINNER_WORDS

COLUMNS = (
    *(
        "race",
        "status",
        "winner",
        "reported_by",
        "as_of_et",
        "d_pct",
        "r_pct",
        "pct_expected_in",
        "source_url",
    ),
    *(
        "d_votes",
        "r_votes",
        "total_votes",
        "id",
        "refers_to",
        "source",
        "recorded_at",
        "chance",
        "held",
        "as_news",
    ),
)
_ALIASES = {
    **dict.fromkeys(["as_of", "time", "time_et", "timestamp"], "as_of_et"),
    **dict.fromkeys(["pct_in", "expected_in"], "pct_expected_in"),
}
_TEXT_COLUMNS = ("race", "reported_by", "source_url", "id", "refers_to", "source")
_THIRD = re.compile(r"(?:other|third party|third)(?: (.+))?")
_ROWS_RUN_FORWARD = timedelta(hours=2)
_CONFIRM_AS_NEWS = f"{Status.CONFIRM} {AS_NEWS}"
_status = cells.one_of(STATUS_WORDS | {_CONFIRM_AS_NEWS: Status.CONFIRM}, f"a status ({', '.join(Status)})")


@dataclass(frozen=True)
class FileRow:
    """A row as an event, whose `id` and `source` are blank unless the file gives them.

    timed: the file gave its time, on this row or one above.
    """

    row: Row
    event: Event
    timed: bool


@dataclass(frozen=True)
class CallLog:
    """A file's good rows, and for each bad one the error and the race it names, if any."""

    path: Path
    rows: list[FileRow]
    bad: list[tuple[NightwatchError, str]]

    def checked(self) -> "CallLog":
        if self.bad:
            others = f" (and {len(self.bad) - 1} more with errors)" if len(self.bad) > 1 else ""
            raise NightwatchError(f"{self.bad[0][0]}{others}")
        return self


def write_csv(events: Iterable[Event]) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for event in events:
        row = vars(event) | vars(event.count)
        row |= {name: cells.guarded(row[name]) for name in _TEXT_COLUMNS}
        row["as_of_et"] = event.as_of.astimezone(EASTERN).isoformat()
        row["recorded_at"] = event.recorded_at and event.recorded_at.isoformat()
        if 0 < (row["pct_expected_in"] or 0) <= 1:
            row["pct_expected_in"] = f"{row['pct_expected_in']}%"
        row["held"] = {True: "yes", False: "no", None: ""}[event.held]
        row["as_news"] = "yes" if event.as_news else ""
        writer.writerow(row)
    return output.getvalue()


def read_call_log(path: Path, names: Names | None, arrival: datetime | None = None) -> CallLog:
    """Read every row. Without `names`, races are taken as written. `arrival` is now by default."""
    arrival = arrival or datetime.now(UTC).replace(microsecond=0)
    rows = read_rows(
        path,
        COLUMNS[:2],
        COLUMNS[2:],
        _ALIASES,
        side_columns(names.side_spellings if names else cells.SIDE_WORDS),
    )
    day = names.election.day_at(arrival) if names else None
    moment = cache(partial(parse_moment, day_first=column_has_days_first(rows, "as_of_et", day)))
    log = CallLog(path, [], [])
    key = cache(lambda text: names.find(text).key if names else cells.unguarded(text))
    above: datetime | None = None
    for row in rows:
        race = ""
        try:
            race = row.optional("race", key) or ""
            # A time with no date is on election night, or a little after the row above once that is later.
            near = above and above + _ROWS_RUN_FORWARD
            near = night_anchor(day, near) if day else near
            above = row.optional("as_of_et", partial(moment, near=near)) or above
            log.rows.append(FileRow(row, _as_event(row, race, above or arrival, names), above is not None))
        except NightwatchError as error:
            log.bad.append((error, race))
    return log


def _as_event(row: Row, race: str, as_of: datetime, names: Names | None) -> Event:
    status = row.required("status", _status)
    exported = bool(row.text("id") and row.text("source"))
    winner = row.optional("winner", partial(read_winner, race=race, names=names, exported=exported))
    shares = [row.optional(name, cells.percent) for name in ("d_pct", "r_pct")]
    expected_in = row.optional("pct_expected_in", cells.percent_in)
    votes = [row.optional(name, cells.whole) for name in ("d_votes", "r_votes", "total_votes")]
    if status is Status.COUNT and not {"d_pct", "d_votes"} & row.cells.keys():
        raise row.error("a count needs columns named d_pct and r_pct, or d_votes and r_votes")
    text = {name: cells.unguarded(row.text(name)) for name in _TEXT_COLUMNS}
    as_news = row.optional("as_news", cells.flag) or cells.simplify(row.text("status")) == _CONFIRM_AS_NEWS
    recorded_at = row.optional("recorded_at", parse_moment)
    chance, held = row.optional("chance", cells.between(0, 1)), row.optional("held", cells.flag)
    with row.blamed():
        return Event(
            race=race,
            status=status,
            as_of=as_of,
            # A retraction often repeats the row of the call that it withdraws.
            winner=None if status.refers or status is Status.RETRACTED else winner,
            count=Count(shares[0], shares[1], expected_in, votes[0], votes[1], votes[2]),
            reported_by=text["reported_by"],
            source_url=text["source_url"],
            id=text["id"],
            refers_to=text["refers_to"],
            source=text["source"],
            recorded_at=recorded_at,
            chance=chance,
            held=held,
            as_news=as_news,
        )


def read_winner(text: str, race: str, names: Names | None, *, exported: bool = False) -> Winner:
    """In an `exported` row, D and R are the log's own letters, whatever the election calls its sides."""
    if labelled := re.fullmatch(r"(.+?)\s*\((\w+)\)", text):
        name, label = (read_winner(part, race, names, exported=exported) for part in labelled.groups())
        if name is not label and not name.is_third:
            raise NightwatchError(f"'{text}' names one side's candidate with another's label")
        return Winner(f"other {label}") if name.is_third and not label.is_third else name
    word = cells.simplify(text)
    if names is None:
        if word not in WINNER_WORDS:
            raise NightwatchError(f"'{text}' is not D, R or other")
        return WINNER_WORDS[word]
    if word in names.side_spellings or word in ("d", "r"):
        return Winner(names.side(text, exported=exported))
    if third := _THIRD.fullmatch(word):
        return Winner(f"other {names.side(third[1], exported=exported)}") if third[1] else Winner.OTHER
    if race and word in INDEPENDENT_WORDS:
        return Winner.D if names.election.race(race).d_is_independent else Winner.OTHER
    found = {candidate.side for candidate in names.candidates(word.split()) if candidate.race.key == race}
    if len(found) == 1:
        return Winner(found.pop())
    sides = names.election.sides
    raise NightwatchError(f"'{text}' is not {sides.d}, {sides.r}, other or one candidate in this race")
