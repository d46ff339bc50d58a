"""Opening the UI. Files are checked first, so that an error is printed rather than drawn."""

import gc
import sys
from pathlib import Path

from nightwatch.api import read_log
from nightwatch.errors import NightwatchError
from nightwatch.forecast.frozen import load_frozen
from nightwatch.update.board import Board
from nightwatch.update.night import Night
from nightwatch.update.playback import Playback
from nightwatch.update.settings import Settings
from nightwatch_tui.app import NightDesk
from nightwatch_tui.live import LiveSession
from nightwatch_tui.replay import ReplaySession


def run_night(
    frozen: Path,
    log: Path,
    settings: Settings,
    *,
    watch: Path | None,
    page: Path | None,
    force: bool,
    ap_url: str | None,
    ap_every: float,
    rebind: bool,
    snapshots: Path,
) -> None:
    night = Night(frozen, log, settings, rebind=rebind, snapshots=snapshots)
    keeper, poller = None, None
    if page:
        from nightwatch.reporting.pages.keeper import PageKeeper

        keeper = PageKeeper(page, force=force)
    if ap_url is not None:
        from nightwatch.log.ap.polling import Poller

        poller = Poller(night.board.names, ap_url, ap_every)
    _need_terminal()
    _run(LiveSession(night, watch, poller, keeper))


def run_replay(frozen: Path, log: Path, settings: Settings, *, rebind: bool = False) -> None:
    board = Board(load_frozen(frozen), settings)
    playback = Playback(board, read_log(board, log, rebind=rebind))
    _need_terminal()
    _run(ReplaySession(playback))


def _need_terminal() -> None:
    if not sys.stdin.isatty():
        raise NightwatchError(
            "the terminal UI needs a terminal; 'status' and 'replay' print the same numbers"
        )


def _run(session: LiveSession | ReplaySession) -> None:
    # While a tab works in the background, a keystroke would otherwise wait 5 ms at every NumPy call.
    sys.setswitchinterval(0.0005)
    # A full collection over everything loaded so far would stall the screen for 100 ms.
    gc.freeze()
    app = NightDesk(session)
    try:
        app.run()
    finally:
        session.close()
    if app.return_code:
        raise SystemExit(app.return_code)
