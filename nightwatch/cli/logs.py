"""Commands that write or copy out a log."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import (
    DEFAULTS,
    SNAPSHOTS,
    FrozenPath,
    Json,
    LogOrCsvPath,
    LogPath,
    Rebind,
    SettingsOptions,
    Snapshots,
)

if TYPE_CHECKING:
    from nightwatch.update.night import Night, Receipt

_ECHOED_ROWS = 20


def add(
    frozen: FrozenPath,
    log: LogPath,
    /,
    *entry: Annotated[
        str, Parameter(help="Such as 'pa7 d', 'ms s 48.9 48.9 97', 'confirm' or 'undo'.", required=True)
    ],
    as_json: Json = False,
    rebind: Rebind = False,
    snapshots: Snapshots = SNAPSHOTS,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Append one typed entry, and echo it with its effect."""
    with nightwatch.Night(frozen, log, settings, rebind=rebind, snapshots=snapshots) as night:
        receipt = night.add(" ".join(entry))
        _acknowledge(night, receipt, list(receipt.echo), as_json)


def ingest(
    frozen: FrozenPath,
    log: LogPath,
    file: Annotated[Path, Parameter(help="A call log (.csv or .xlsx) or an AP response (.json).")],
    /,
    *,
    force: Annotated[
        bool,
        Parameter(help="Accept a call log that lost most of its rows, or an AP response of another day."),
    ] = False,
    as_json: Json = False,
    rebind: Rebind = False,
    snapshots: Snapshots = SNAPSHOTS,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Append what is new in a call log or an AP response.

    Edited and deleted rows become corrections. AP races that match none in the forecast are listed.
    """
    from nightwatch.cli.output import say
    from nightwatch.election.words import plural
    from nightwatch.log.ap.changes import unmatched_words

    with nightwatch.Night(frozen, log, settings, rebind=rebind, snapshots=snapshots) as night:
        receipt = night.ingest(file, force=force)
        lines = [f"Added {plural(len(receipt.events), 'event')} from {file}.", *receipt.echo[:_ECHOED_ROWS]]
        if len(receipt.echo) > _ECHOED_ROWS:
            lines.append(f"... and {len(receipt.echo) - _ECHOED_ROWS:,} more.")
        if receipt.unmatched:
            say(unmatched_words(receipt.unmatched), stderr=True)
        _acknowledge(night, receipt, lines, as_json)


def export(log: LogOrCsvPath, /) -> None:
    """Print the log as CSV."""
    from nightwatch.election.words import plain

    text = nightwatch.export(log)
    sys.stdout.buffer.write((plain(text) if sys.stdout.isatty() else text).encode())


def _acknowledge(night: "Night", receipt: "Receipt", lines: list[str], as_json: bool) -> None:
    from nightwatch.cli.output import print_json, say, working
    from nightwatch.cli.tables import print_effect

    # Said before the effect, which may wait for a refit.
    if not as_json:
        say(*lines)
    with working("Saved. Updating"):
        effect = night.effect(receipt)
    if as_json:
        print_json(effect.as_json())
    else:
        print_effect(effect)
