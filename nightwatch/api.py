"""The commands as functions. docs/python.md shows them in use."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from nightwatch.errors import NightwatchError
from nightwatch.log.csv_format import read_call_log, write_csv
from nightwatch.log.ledger import Ledger
from nightwatch.log.sources import is_ap_response
from nightwatch.log.store import Store, is_database
from nightwatch.update.archive import Archive
from nightwatch.update.board import Board
from nightwatch.update.history import row_by_row
from nightwatch.update.insights.moment import Moment
from nightwatch.update.logbook import Logbook, saved_at
from nightwatch.update.night import Effect, Forecast, Night, as_frozen
from nightwatch.update.settings import Settings
from nightwatch.update.snapshot import Snapshot

type File = Path | str


def add(
    frozen: Forecast,
    log: File,
    entry: str,
    settings: Settings | None = None,
    *,
    rebind: bool = False,
    snapshots: File | None = None,
) -> Effect:
    """Append one typed entry to the log, and return it with its effect."""
    with Night(frozen, log, settings, rebind=rebind, snapshots=snapshots) as night:
        return night.effect(night.add(entry))


def ingest(
    frozen: Forecast,
    log: File,
    file: File,
    settings: Settings | None = None,
    *,
    force: bool = False,
    rebind: bool = False,
    snapshots: File | None = None,
) -> Effect:
    """Append what is new or changed in a call log or an AP response, and return that with its effect."""
    with Night(frozen, log, settings, rebind=rebind, snapshots=snapshots) as night:
        return night.effect(night.ingest(file, force=force))


def export(log: File) -> str:
    """Every event in the log as CSV, in order of arrival."""
    path = _existing(log)
    if is_database(path):
        return write_csv(Store(path).read())
    if is_ap_response(path):
        raise NightwatchError(f"{path} takes a forecast to name its races; 'ingest' it, then export the log")
    return write_csv(item.event for item in read_call_log(path, None, saved_at(path)).checked().rows)


def status(
    frozen: Forecast,
    log: File,
    settings: Settings | None = None,
    *,
    rebind: bool = False,
    snapshots: File | None = None,
) -> Snapshot:
    """The snapshot after the whole of a log, a call log or an AP response."""
    with moment(frozen, log, settings, rebind=rebind) as now:
        Archive(snapshots, Path(log)).append(now.snapshot)
        return now.snapshot


def replay(
    frozen: Forecast,
    log: File,
    settings: Settings | None = None,
    *,
    rebind: bool = False,
    snapshots: File | None = None,
) -> Iterator[Snapshot]:
    """The eve, then a snapshot after every row, in time order."""
    board = Board(as_frozen(frozen), settings or Settings())
    return Archive(snapshots, Path(log)).saving_replay(_closing(board, read_log(board, log, rebind=rebind)))


@contextmanager
def moment(
    frozen: Forecast, log: File, settings: Settings | None = None, *, rebind: bool = False
) -> Iterator[Moment]:
    """The night after a whole log, for functions such as `movers` and `what_if`. Use it in a `with`."""
    with Board(as_frozen(frozen), settings or Settings()) as board:
        ledger = read_log(board, log, rebind=rebind)
        board.jump(ledger)
        yield Moment.of(board, ledger)


def read_log(board: Board, log: File, *, rebind: bool = False) -> Ledger:
    """A log, a call log or an AP response, checked against the board's forecast."""
    logbook = Logbook(board, _existing(log), rebind=rebind)
    if rebind:
        logbook.bind()
    return logbook.ledger


def demo_files() -> tuple[Path, Path]:
    """The frozen 2026 forecast and the real 2026 call log."""
    package = Path(str(files("nightwatch")))
    # A wheel carries them inside the package; a checkout has them beside it.
    root = package / "demo_files" if (package / "demo_files").is_dir() else package.parent
    return root / "frozen" / "2026.nc", root / "calls_log" / "2026.csv"


def _existing(log: File) -> Path:
    if not Path(log).is_file():
        raise NightwatchError(f"there is no log at {log}")
    return Path(log)


def _closing(board: Board, whole: Ledger) -> Iterator[Snapshot]:
    with board:
        yield from row_by_row(board, whole)
