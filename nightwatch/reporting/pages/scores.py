"""A scorecard as sections of a page, with its figures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from nightwatch.election.races import Sides
from nightwatch.election.words import margin_words
from nightwatch.reporting.blocks import Block, Section
from nightwatch.reporting.pages.figures import ACCENT, D_COLOUR, FAINT, INK, MUTED, R_COLOUR, Figure, figure
from nightwatch.reporting.score_sheets import race_score_sheet, scorecard_lead, scorecard_sections
from nightwatch.reporting.score_words import if_provisional
from nightwatch.scoring.eve import EveScore
from nightwatch.scoring.night import NightScore
from nightwatch.scoring.scorecard import Scorecard

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def score_sections(card: Scorecard) -> list[Section]:
    eve, sides = card.eve, card.election.sides
    if eve is None:
        return []
    label, sections = if_provisional(eve.overall.provisional), scorecard_sections(card)
    figures = (
        [_predicted_against_actual(eve, sides, label), _pit(eve, sides, label)] if eve.overall.margins else []
    )
    figures += [_reliability(eve, sides, label)] if eve.overall.races else []
    brier = [_night_brier(card.night, label)] if card.night and eve.overall.races else []
    around: dict[str, tuple[Sequence[Block], Sequence[Block]]] = {
        "eve": (
            scorecard_lead(card),
            [race_score_sheet("Every race with a result", eve.by_race, eve, sides)],
        ),
        "calibration": (figures, []),
        "night": ([], brier),
    }
    return [
        Section(sections[name].title, [*before, *sections[name].blocks, *after])
        for name, (before, after) in around.items()
        if name in sections
    ]


def _predicted_against_actual(eve: EveScore, sides: Sides, label: str) -> Figure:
    scored = [(one.margin.predicted[1], one.margin.error, one.wrong) for one in eve.by_race if one.margin]
    predicted, error, wrong = map(np.array, zip(*scored, strict=True))
    actual = predicted + error

    def draw(axes: "Axes") -> None:
        axes.axline((0, 0), slope=1, color=MUTED, linewidth=1)
        axes.axhline(0, color=FAINT, zorder=0)
        axes.axvline(0, color=FAINT, zorder=0)
        colours = np.where(actual > 0, D_COLOUR, R_COLOUR)
        axes.scatter(predicted, actual, s=12, c=colours.tolist(), alpha=0.55, linewidths=0)
        if wrong.any():
            axes.scatter(
                predicted[wrong], actual[wrong], s=26, fc="none", ec=INK, lw=0.8, label="favourite lost"
            )
            axes.legend(loc="upper left")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda margin, _: margin_words(margin, int(margin % 1 != 0), sides))
        axes.locator_params(nbins=5)
        axes.set(xlabel="forecast margin (median)", ylabel="result")

    caption = f"Above the line, {sides.in_sentence('D')} did better than forecast."
    return figure(f"Predicted against actual{label}", draw, caption, height=4)


def _pit(eve: EveScore, sides: Sides, label: str) -> Figure:
    def draw(axes: "Axes") -> None:
        width = 1 / len(eve.pit)
        axes.bar(
            np.arange(len(eve.pit)) * width, eve.pit, width, align="edge", color=MUTED, edgecolor="white"
        )
        axes.axhline(float(np.mean(eve.pit)), color=ACCENT, linestyle="--")
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.set(xlabel="share of the forecast below the result (PIT)", ylabel="races", xlim=(0, 1))

    caption = (
        "Level bars mean well-judged uncertainty, and a U overconfidence. A rise to the right means that "
        f"{sides.in_sentence('D')} beat the forecast. Races share errors, so one election often tilts."
    )
    return figure(f"Where results fell in their forecasts{label}", draw, caption, height=4)


def _reliability(eve: EveScore, sides: Sides, label: str) -> Figure:
    def draw(axes: "Axes") -> None:
        axes.plot([0, 1], [0, 1], color=MUTED, linewidth=1)
        axes.plot(
            [band.chance for band in eve.reliability], [band.won for band in eve.reliability], "o-", color=INK
        )
        for band in eve.reliability:
            axes.annotate(
                str(band.races),
                (band.chance, band.won),
                (-4, 6),
                textcoords="offset points",
                ha="right",
                color=ACCENT,
            )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:.0%}")
        axes.set(
            xlabel=f"chance given to {sides.d}",
            ylabel=f"share that {sides.d} won",
            xlim=(-0.12, 1.04),
            ylim=(-0.04, 1.1),
        )

    caption = "Each point is a group of races, with their number. A reliable forecast follows the line."
    return figure(f"Reliability{label}", draw, caption, height=4)


def _night_brier(night: NightScore, label: str) -> Figure:
    scored = [one for one in night.snapshots if one.now.races]

    def draw(axes: "Axes") -> None:
        rows = [one.snapshot.row for one in scored]
        for name, words, colour in (("eve", "the eve's forecast", MUTED), ("now", "updated", ACCENT)):
            scores = [getattr(one, name).brier for one in scored]
            axes.plot(rows, scores, color=colour, label=words, drawstyle="steps-post")
        axes.set(xlabel="rows in the log", ylabel="Brier score", ylim=(0, None))
        axes.locator_params("x", integer=True)
        axes.legend()

    caption = "Both lines score the same races, those not yet reported. Lower is better."
    return figure(f"The updates against the eve{label}", draw, caption, height=3)
