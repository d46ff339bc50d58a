"""Commands that open the terminal UI."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import (
    DEFAULTS,
    SNAPSHOTS,
    ForcePage,
    FrozenPath,
    LogPath,
    Rebind,
    SettingsOptions,
    Snapshots,
)


def demo(*, settings: SettingsOptions = DEFAULTS) -> None:
    """Replay the real 2026 night in the terminal UI."""
    from nightwatch_tui.launch import run_replay

    run_replay(*nightwatch.demo_files(), settings)


def night(
    frozen: FrozenPath,
    log: LogPath,
    /,
    *,
    watch: Annotated[
        Path | None, Parameter(help="A call log or an AP response (.json) to follow as it is saved.")
    ] = None,
    page: Annotated[Path | None, Parameter(help="A page (.html) to keep up to date for colleagues.")] = None,
    ap: Annotated[bool, Parameter(help="Poll the AP Elections API, with the key in AP_API_KEY.")] = False,
    ap_url: Annotated[
        str,
        Parameter(
            help="The API's address, or a whole request with filters of your own.", env_var="AP_API_URL"
        ),
    ] = "https://api.ap.org/v3",
    ap_every: Annotated[float, Parameter(help="Seconds between requests to AP; at least 5.")] = 10,
    force: ForcePage = False,
    rebind: Rebind = False,
    snapshots: Snapshots = SNAPSHOTS,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Open the live terminal UI, creating or resuming the log."""
    from nightwatch_tui.launch import run_night

    run_night(
        frozen,
        log,
        settings,
        watch=watch,
        page=page,
        force=force,
        ap_url=ap_url if ap else None,
        ap_every=ap_every,
        rebind=rebind,
        snapshots=snapshots,
    )
