"""Commands that study the polls' error."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import Csv, ForcePage, Json

if TYPE_CHECKING:
    from types import ModuleType

    from nightwatch.scoring.poll_error.fitting import Progress

Data = Annotated[
    Path | None,
    Parameter(
        help="A directory of your own tables, or of only nominees, lists and labels for the built-in races."
    ),
]
Results = Annotated[Path | None, Parameter(help="The new cycle's results, which then join the main fit.")]
PostHoc = Annotated[
    bool, Parameter(help="Take labels dated on or after election day, and mark the output as post hoc.")
]
Page = Annotated[Path | None, Parameter(alias="-o", help="Also write a page with figures (.html).")]
Draws = Annotated[int, Parameter(help="Draws in each of four chains of the main fit. Other fits take half.")]
Seed = Annotated[int, Parameter(help="Seeds the sampler and the simulations.")]


def poll_error(
    *,
    data: Data = None,
    results: Results = None,
    post_hoc: PostHoc = False,
    output: Page = None,
    csv: Csv = None,
    draws: Draws = 1000,
    seed: Seed = 0,
    force: ForcePage = False,
    as_json: Json = False,
) -> None:
    """Model how far results fell from the polls, and set the latest cycle against its prediction."""
    from nightwatch.reporting.spreadsheet import write_tables
    from nightwatch.reporting.studies import export
    from nightwatch.reporting.studies import poll_error as text

    _check_outputs(output, csv, force)
    with _progress_bar() as progress:
        answer = nightwatch.poll_error(
            data, results, post_hoc=post_hoc, draws=draws, seed=seed, progress=progress
        )
    if output:
        _wrote(nightwatch.poll_error_page(answer, output, force=force))
    if csv:
        _wrote(*write_tables(csv, "poll-error", export.poll_error_tables(answer)))
    _show(answer, text, as_json)


def ideology(
    *,
    data: Data = None,
    results: Results = None,
    side: Annotated[str, Parameter(help="Whose nominees to test: D or R.")] = "D",
    post_hoc: PostHoc = False,
    output: Page = None,
    csv: Csv = None,
    draws: Draws = 1000,
    seed: Seed = 0,
    force: ForcePage = False,
    as_json: Json = False,
) -> None:
    """Test whether nominees on centre lists beat their polls by more than those on their party's wing."""
    from nightwatch.reporting.spreadsheet import write_tables
    from nightwatch.reporting.studies import export
    from nightwatch.reporting.studies import ideology as text

    _check_outputs(output, csv, force)
    with _progress_bar() as progress:
        answer = nightwatch.ideology(
            data, results, side=side, post_hoc=post_hoc, draws=draws, seed=seed, progress=progress
        )
    if output:
        _wrote(nightwatch.ideology_page(answer, output, force=force))
    if csv:
        _wrote(*write_tables(csv, "ideology" + "-r" * (answer.side == "R"), export.ideology_tables(answer)))
    _show(answer, text, as_json)


def _check_outputs(page: Path | None, directory: Path | None, force: bool) -> None:
    from nightwatch.files import check_writable
    from nightwatch.reporting.pages.document import check_page

    if page:
        check_page(page, force=force)
    if directory:
        check_writable(directory / "table.csv", force=True)


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal. Elsewhere, such as in a job's log, a line for each step."""
    from rich import progress

    from nightwatch.cli.output import console, say

    errors = console(stderr=True)
    if not errors.is_interactive:
        yield lambda step, done, steps: say(f"{done}/{steps} {step}", stderr=True)
        return
    columns = (
        progress.BarColumn(20),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=errors, transient=True) as bar:
        task = bar.add_task("reading the tables", total=None)
        yield lambda step, done, steps: bar.update(task, description=step, completed=done, total=steps)


def _wrote(*paths: Path) -> None:
    from nightwatch.cli.output import say

    what = paths[0] if len(paths) == 1 else f"{len(paths)} tables in {paths[0].parent}"
    say(f"Wrote {what}", stderr=True)


def _show(answer: Any, text: "ModuleType", as_json: bool) -> None:
    """`text` is the module that puts this kind of answer in words."""
    from nightwatch.cli.output import print_json
    from nightwatch.cli.sections import print_sections
    from nightwatch.reporting.as_json import as_json as plain_values

    if as_json:
        summary = [getattr(block, "text", block) for block in text.lead(answer)]
        print_json(plain_values(answer) | {"summary": summary})
    else:
        print_sections(text.title(answer), text.lead(answer), text.sections(answer).values())
