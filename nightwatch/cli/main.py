"""The `nightwatch` command."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import version

from cyclopts import App, Group, Parameter

from nightwatch.cli import (
    analyses,
    backtesting,
    desk,
    forecast,
    forecast_parts,
    importing,
    logs,
    questions,
    reading,
    rehearsing,
    review,
)
from nightwatch.errors import NightwatchError
from nightwatch.update.worker_process import ONE_THREAD

app = App(
    name="nightwatch",
    help="Update a frozen election forecast as the night's calls come in.",
    help_format="plaintext",
    version=lambda: version("nightwatch-elections"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
_COMMANDS: dict[str, Sequence[Callable[..., object]]] = {
    "Before the night": [
        desk.demo,
        forecast.freeze,
        importing.init,
        importing.import_draws,
        rehearsing.simulate,
    ],
    "On the night": [desk.night, logs.add, logs.ingest],
    "Reading a log": [reading.status, reading.replay, logs.export],
    "Questions": [
        questions.bulletin,
        questions.races,
        questions.states,
        questions.missing,
        questions.movers,
        questions.effects,
        questions.stakes,
        questions.what_if,
        questions.readings,
        questions.preview,
    ],
    "After the count": [review.score, review.report, analyses.poll_error, analyses.ideology],
    "Forecasters": [backtesting.backtest, forecast_parts.race, forecast_parts.ratings, forecast_parts.leans],
}
for _title, _commands in _COMMANDS.items():
    _group = Group.create_ordered(_title)
    for _order, _command in enumerate(_commands):
        app.command(_command, group=_group, sort_key=_order)


def main(arguments: Sequence[str] | None = None) -> int:
    # Our products are small, and spare BLAS threads would spin on the cores that a refit needs.
    os.environ.update(ONE_THREAD | os.environ)
    # Imports and long logs make many lasting objects, and collecting among them this often only costs time.
    gc.set_threshold(50_000, 20, 20)
    warnings.formatwarning = lambda message, *_, **__: f"nightwatch: warning: {message}\n"
    # A terminal that lacks a character must not turn a stored entry into a crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wants. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (NightwatchError, OSError) as error:
        from nightwatch.cli.output import say

        say(f"nightwatch: {error}", stderr=True)
        return 1
    return 0
