"""The poll-error study as a page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nightwatch.election.words import margin_words
from nightwatch.reporting.blocks import Block
from nightwatch.reporting.pages.document import write_page
from nightwatch.reporting.pages.figures import ACCENT, D_COLOUR, INK, MUTED, R_COLOUR, Figure, figure
from nightwatch.reporting.pages.intervals import (
    coefficient_figure,
    draw_intervals,
    height_for,
    interval_figure,
)
from nightwatch.reporting.studies import poll_error as text
from nightwatch.reporting.studies.common import mark, with_blocks
from nightwatch.scoring.poll_error.analysis import PollError
from nightwatch.scoring.poll_error.checks import Comparison
from nightwatch.scoring.poll_error.misses import RaceError
from nightwatch.scoring.poll_error.posterior import Triple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 40


def poll_error_page(answer: PollError, path: Path | str, *, force: bool = False) -> Path:
    """Write what `poll_error` found as one self-contained page. `force` replaces a file that is not ours."""
    marked, sections = mark(answer.basis), text.sections(answer)
    caption = "Positive where the Democrat beat the polls, but for a sponsored poll's tilt."
    states = [(f"{s.cycle} {s.state}", s.error.simulated, s.error.observed) for s in answer.state_errors]
    figures: dict[str, list[Block]] = {
        "fit": [coefficient_figure(f"Coefficients{marked}", answer.coefficients, answer.terms, caption)],
        "misses": [
            _against_expected(f"Races{marked}", _race_rows(answer.race_errors[: text.SHOWN])),
            _against_expected(f"States' means{marked}", states[: text.SHOWN]),
        ],
        "checks": [
            _prior_figure(answer),
            _tail_figure(
                f"The largest miss{marked}",
                "points from the expected error",
                {c.errors: c.largest_miss for c in answer.posterior_checks},
            ),
            _tail_figure(
                f"The weight of the tails{marked}",
                "excess kurtosis",
                {c.errors: c.kurtosis for c in answer.posterior_checks},
            ),
        ],
    }
    appended: dict[str, list[Block]] = {
        "misses": [
            text.race_sheet("Every race", answer.race_errors),
            text.state_sheet("Every state", answer.state_errors),
        ]
    }
    if new := answer.new_cycle:
        rows = _race_rows(new.race_errors)
        heading = f"{new.cycle}: errors against the prediction{text.new_mark(answer, new)}"
        rows = sorted(rows[:_MOST_ROWS], key=lambda row: -row[2])
        cut = f" Only the {_MOST_ROWS} largest are shown." * (new.results > _MOST_ROWS)
        figures["new"] = [_against_expected(heading, rows, cut)] if rows else []
        appended["new"] = [text.race_sheet(f"Every polled race of {new.cycle}", new.race_errors)]
    laid_out = [
        with_blocks(part, figures.get(key, []), appended.get(key, [])) for key, part in sections.items()
    ]
    return write_page(path, text.title(answer), laid_out, lead=text.lead(answer), force=force)


def _race_rows(races: Sequence[RaceError]) -> list[tuple[str, Triple, float]]:
    return [
        (f"{race.cycle} {race.race}", race.expected, race.error) for race in races if race.error is not None
    ]


def _against_expected(title: str, rows: Sequence[tuple[str, Triple, float]], more: str = "") -> Figure:
    expected, errors = [row[:2] for row in rows], [row[2] for row in rows]

    def draw(axes: "Axes") -> None:
        draw_intervals(axes, expected, [MUTED] * len(rows))
        colours = [D_COLOUR if error > 0 else R_COLOUR for error in errors]
        axes.scatter(errors, range(len(rows)), c=colours, marker="D", s=28, zorder=3)
        axes.xaxis.set_major_formatter(lambda value, _: margin_words(value, 0))
        axes.locator_params(axis="x", nbins=5, integer=True)
        axes.set_xlabel("result less polls")

    caption = f"Diamonds are the real errors, and grey lines the model's 90% intervals.{more}"
    return figure(title, draw, caption, height_for(expected))


def _prior_figure(answer: PollError) -> Figure:
    rows, colours = [], []
    for check in answer.prior_checks:
        for name, points, colour in (("priors", check.prior, INK), ("history", check.history, ACCENT)):
            if points:
                rows.append((f"{check.statistic}, {name}", points))
                colours.append(colour)
    caption = "The middle 90% of simulated cycles, and of the real ones before the study."
    return interval_figure("The priors against history", rows, "points of margin", caption, colours)


def _tail_figure(title: str, axis: str, compared: Mapping[str, Comparison]) -> Figure:
    rows = [(errors, one.simulated) for errors, one in compared.items()]

    def draw(axes: "Axes") -> None:
        draw_intervals(axes, rows)
        real = [one.observed for one in compared.values()]
        axes.scatter(real, range(len(rows)), c=ACCENT, marker="D", s=28, zorder=3)
        axes.set_xlabel(axis)

    caption = "Diamonds are the real values, and lines the middle 90% of the fitted model's simulations."
    return figure(title, draw, caption, height_for(rows))
