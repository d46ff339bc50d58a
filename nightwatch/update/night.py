"""A live night: a log, and the numbers that follow from it."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from nightwatch.errors import NightwatchError
from nightwatch.forecast.frozen import Frozen, load_frozen
from nightwatch.log.ap.changes import Reports
from nightwatch.log.events import Event
from nightwatch.log.ledger import Ledger
from nightwatch.log.sources import read_source
from nightwatch.log.store import BusyError, is_database
from nightwatch.update.alerts import echo
from nightwatch.update.archive import Archive
from nightwatch.update.board import Board
from nightwatch.update.insights.moment import Moment
from nightwatch.update.logbook import Logbook
from nightwatch.update.settings import Settings
from nightwatch.update.snapshot import Snapshot, event_json

type Forecast = Frozen | Path | str


def as_frozen(forecast: Forecast) -> Frozen:
    return forecast if isinstance(forecast, Frozen) else load_frozen(forecast)


@dataclass(frozen=True)
class Receipt:
    """What was stored. `echo` says each event in words, and what it did to its race.

    unmatched: the races of an AP response that were passed over.
    """

    events: tuple[Event, ...]
    echo: tuple[str, ...]
    unmatched: tuple[str, ...] = ()


@dataclass(frozen=True)
class Effect:
    """A receipt, with the snapshots on either side of it."""

    receipt: Receipt
    before: Snapshot
    after: Snapshot

    def as_json(self) -> dict[str, Any]:
        added = [event_json(event) for event in self.receipt.events]
        words = {"echo": list(self.receipt.echo), "unmatched": list(self.receipt.unmatched)}
        return self.after.as_json() | {"added": added} | words


class Night:
    """Keeps the forecast loaded and the refit process warm between entries. Use it in a `with` block.

    log: a SQLite log, created by the first entry; or None to keep events in memory.
    rebind: move a log that was started on another frozen forecast to this one.
    snapshots: a directory in which to save each snapshot.
    """

    def __init__(
        self,
        frozen: Forecast,
        log: Path | str | None = None,
        settings: Settings | None = None,
        *,
        rebind: bool = False,
        snapshots: Path | str | None = None,
    ) -> None:
        path = Path(log) if log else None
        if path and not is_database(path):
            raise NightwatchError(
                f"{path} is not a SQLite log; name a .db file, and bring other files in with 'ingest'"
            )
        self.frozen, self.settings = as_frozen(frozen), settings or Settings()
        self.board = Board(self.frozen, self.settings)
        self.logbook = Logbook(self.board, path, rebind=rebind)
        self.archive = Archive(snapshots, path)
        self._shown: int | None = None

    @property
    def ledger(self) -> Ledger:
        return self.logbook.ledger

    def add(self, entry: str) -> Receipt:
        """Append a typed entry, such as 'pa7 d'. It is on disk when this returns."""
        return self.receipt(self.logbook.add(entry))

    def ingest(self, file: Path | str, *, force: bool = False) -> Receipt:
        """Append what is new or changed in a call log or an AP response (.json).

        `force` allows that most of a call log was deleted, or that a response is for another day.
        """
        source = read_source(Path(file), self.board.names, any_day=force)
        receipt = self.receipt(self.logbook.ingest(source, force=force))
        return replace(receipt, unmatched=tuple(source.unmatched)) if isinstance(source, Reports) else receipt

    def snapshot(self, *, wait: bool = True) -> Snapshot:
        """The numbers now. Without `wait`, they come at once, and are marked rough while a refit runs."""
        # Without waiting, what a writer is in the middle of is picked up next time.
        with contextlib.nullcontext() if wait else contextlib.suppress(BusyError):
            self.logbook.sync(wait=wait)
        if self._shown is None:
            snapshot = self.board.jump(self.ledger, wait=wait)
        elif self._shown != len(self.ledger.events):
            snapshot = self.board.update(self.ledger, wait=wait)
        elif (refitted := self.board.collect(self.ledger, wait=wait)) is not None:
            snapshot = refitted
        else:
            return self.board.latest
        self._shown = snapshot.row
        self.archive.append(snapshot)
        return snapshot

    def effect(self, receipt: Receipt) -> Effect:
        """The snapshots before and after the entry that was just stored."""
        earlier = len(self.ledger.events) - len(receipt.events)
        before = (
            self.board.latest if self._shown == earlier else self.board.jump(self._without(receipt.events))
        )
        self._shown = earlier
        return Effect(receipt, before, self.snapshot())

    def moment(self, *, wait: bool = True) -> Moment:
        """The night as it stands, for functions such as `movers` and `what_if`."""
        self.snapshot(wait=wait)
        return Moment.of(self.board, self.ledger)

    def receipt(self, events: Sequence[Event]) -> Receipt:
        """Put into words events that are in the log."""
        lines = echo(events, self._without(events), self.ledger, self.frozen.election, self.settings)
        return Receipt(tuple(events), tuple(lines))

    def close(self) -> None:
        self.board.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _without(self, events: Sequence[Event]) -> Ledger:
        return self.ledger.without({event.id for event in events})
