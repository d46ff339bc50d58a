"""Commands that look back on a forecast and its night."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import DEFAULTS, FrozenPath, Json, LogOrCsvPath, SettingsOptions

if TYPE_CHECKING:
    from nightwatch.scoring.scorecard import Scorecard

ResultsPath = Annotated[
    Path | None,
    Parameter(help="Results by race: a margin, or d_votes and r_votes; perhaps winner and status."),
]
CsvDirectory = Annotated[Path | None, Parameter(help="A directory in which to write the tables as CSV.")]


def score(
    frozen: FrozenPath,
    results: ResultsPath = None,
    /,
    *,
    log: Annotated[
        Path | None, Parameter(help="A log or a call-log CSV, to score the calls and the night.")
    ] = None,
    csv: CsvDirectory = None,
    as_json: Json = False,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Score the eve against results, against a log's calls, and, given both, the night too."""
    from nightwatch.cli.output import print_json, working

    with working("Scoring"):
        card = nightwatch.score(frozen, results, log, settings, csv=csv)
    if as_json:
        print_json(card.as_json())
    else:
        _print_scorecard(card)


def report(
    frozen: FrozenPath,
    log: LogOrCsvPath,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o", help="The page to write (.html).")],
    results: ResultsPath = None,
    csv: CsvDirectory = None,
    force: Annotated[bool, Parameter(help="Replace the output even if nightwatch did not write it.")] = False,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Write the night as one self-contained page, with its scores if there are results."""
    from nightwatch.cli.output import say, working

    with working("Replaying"):
        page = nightwatch.report(frozen, log, output, results, settings, csv=csv, force=force)
    say(f"Wrote {page}.")


def _print_scorecard(card: "Scorecard") -> None:
    from nightwatch.cli.output import say
    from nightwatch.cli.tables import print_alerts, print_sheet
    from nightwatch.reporting.score_sheets import calibration_parts, call_parts, eve_parts, night_parts
    from nightwatch.reporting.score_words import provisional_words
    from nightwatch.reporting.sheets import Sheet

    sides, sections = card.election.sides, {}
    if card.results and card.results.provisional:
        say(provisional_words(card.results), style="bold")
    if card.eve:
        sections["THE EVE"] = [*eve_parts(card.eve, sides), *calibration_parts(card.eve, sides)]
    if card.calls:
        sections["THE CALLS"] = call_parts(card.calls, sides)
    if card.eve and card.night:
        sections["THE NIGHT"] = night_parts(card.night, card.eve, sides)
    for title, parts in sections.items():
        say("", title, style="bold")
        for part in parts:
            if isinstance(part, Sheet):
                say("")
                print_sheet(part)
            else:
                say(str(part))
    if card.night:
        print_alerts(card.night.snapshots[-1].snapshot)
