"""Commands that look back on a forecast and its night."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import DEFAULTS, Csv, ForcePage, FrozenPath, Json, LogOrCsvPath, SettingsOptions

ResultsPath = Annotated[
    Path | None,
    Parameter(help="Results by race: a margin, or d_votes and r_votes; perhaps winner and status."),
]


def score(
    frozen: FrozenPath,
    results: ResultsPath = None,
    /,
    *,
    log: Annotated[
        Path | None, Parameter(help="A log or a call-log CSV, to score the calls and the night.")
    ] = None,
    csv: Csv = None,
    as_json: Json = False,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Score the eve against results, against a log's calls, and, given both, the night too."""
    from nightwatch.cli.output import print_json, working
    from nightwatch.cli.sections import print_sections
    from nightwatch.reporting.score_sheets import scorecard_lead, scorecard_sections

    with working("Scoring"):
        card = nightwatch.score(frozen, results, log, settings, csv=csv)
    if as_json:
        print_json(card.as_json())
    else:
        print_sections(
            f"Scores for {card.election.name}", scorecard_lead(card), scorecard_sections(card).values()
        )


def report(
    frozen: FrozenPath,
    log: LogOrCsvPath,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o", help="The page to write (.html).")],
    results: ResultsPath = None,
    csv: Csv = None,
    force: ForcePage = False,
    settings: SettingsOptions = DEFAULTS,
) -> None:
    """Write the night as one self-contained page, with its scores if there are results."""
    from nightwatch.cli.output import say, working

    with working("Replaying"):
        page = nightwatch.report(frozen, log, output, results, settings, csv=csv, force=force)
    say(f"Wrote {page}.")
