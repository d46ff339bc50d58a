"""Looking back on a forecast and its night: the scores, and the page."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from nightwatch.api import File, read_log
from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.frozen import Frozen
from nightwatch.reporting.pages.document import check_page
from nightwatch.reporting.pages.night import MOST_FRAMES, NightPage
from nightwatch.reporting.score_tables import night_tables, score_tables
from nightwatch.reporting.spreadsheet import write_tables
from nightwatch.scoring.calls import score_calls
from nightwatch.scoring.eve import score_eve
from nightwatch.scoring.night import score_night, score_snapshot
from nightwatch.scoring.results import Results, national_result, read_results
from nightwatch.scoring.scorecard import Scorecard
from nightwatch.update.board import Board
from nightwatch.update.history import history
from nightwatch.update.insights.moment import Moment
from nightwatch.update.night import Forecast, as_frozen
from nightwatch.update.settings import Settings

MOST_SNAPSHOTS = 500
"""A longer log is followed at this many evenly spaced rows."""


def score(
    frozen: Forecast,
    results: File | None = None,
    log: File | None = None,
    settings: Settings | None = None,
    *,
    csv: File | None = None,
) -> Scorecard:
    """Score the eve against `results`, against the calls in `log`, and, given both, the night too.

    `csv` is a directory in which to write the tables.
    """
    if results is None and log is None:
        raise NightwatchError("there is nothing to score against; give a results file, a log, or both")
    card = _review(as_frozen(frozen), results, log, settings or Settings())
    if csv:
        write_tables(csv, "score", score_tables(card))
    return card


def report(
    frozen: Forecast,
    log: File,
    output: File,
    results: File | None = None,
    settings: Settings | None = None,
    *,
    csv: File | None = None,
    force: bool = False,
) -> Path:
    """Write the night as one self-contained page, with its scores if there are `results`.

    `csv` is a directory in which to write the tables. `force` allows `output` to replace another's page.
    """
    check_page(output, force=force)
    page = NightPage()
    card = _review(as_frozen(frozen), results, log, settings or Settings(), page.add)
    if csv:
        write_tables(csv, "report", night_tables(page.snapshots, page.latest) | score_tables(card))
    return page.write(output, card, force=force)


def _review(
    frozen: Frozen,
    results_file: File | None,
    log: File | None,
    settings: Settings,
    visit: Callable[[Moment], None] | None = None,
) -> Scorecard:
    """The night is replayed once, and only if there are results to score it on or someone to `visit` it."""
    results = None if results_file is None else _read_results(results_file, frozen)
    eve = score_eve(frozen, results, settings) if results else None
    if log is None:
        return Scorecard(frozen.election, results, eve)
    with Board(frozen, settings) as board:
        whole, scored = read_log(board, log), []
        for moment in (
            history(board, whole, MOST_SNAPSHOTS if results else MOST_FRAMES) if results or visit else ()
        ):
            if visit:
                visit(moment)
            if results and eve:
                scored.append(score_snapshot(moment, results, eve))
    night = score_night(scored, whole, results, eve) if results and eve else None
    return Scorecard(
        frozen.election, results, eve, score_calls(frozen.election, board.eve.races, whole), night
    )


def _read_results(file: File, frozen: Frozen) -> Results:
    """A forecast of the built-in races takes a certified national margin from the built-in tables."""
    results, made_from = read_results(file, frozen.election), frozen.provenance.get("tables")
    if results.national or results.provisional or not made_from:
        return results
    tables = read_tables()
    if made_from.get("races.csv") != tables.hashes["races.csv"]:
        return results
    return replace(results, national=national_result(tables, frozen.election.day.year))
