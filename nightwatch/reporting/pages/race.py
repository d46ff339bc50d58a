"""One race under `blend`, as a page."""

from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nightwatch.election.words import chance_words, margin_words, race_words
from nightwatch.forecast.blend.explanation import RaceForecast
from nightwatch.reporting.blocks import Block, Section
from nightwatch.reporting.forecasts import poll_sheet, race_lines, race_notes, sensitivity_sheet
from nightwatch.reporting.pages.document import write_page
from nightwatch.reporting.pages.figures import ACCENT, D_COLOUR, INK, MUTED, R_COLOUR, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


def race_page(forecast: RaceForecast, output: Path | str, *, force: bool = False) -> Path:
    """Write what `race` returned as one self-contained page, with its distribution and poll timeline."""
    shown: list[Block] = [
        figure("The margin", partial(_distribution, forecast), "Each side's area is its chance of winning.")
    ]
    if forecast.polls:
        caption = "A larger dot has more weight. A hollow one is flagged or has a party's sponsor."
        shown.append(figure("Polls over time", partial(_timeline, forecast), caption))
    return write_page(
        output,
        f"{race_words(forecast.race)}, {forecast.day.year}",
        [
            Section("The forecast", [*shown, sensitivity_sheet(forecast)]),
            Section("What went in", [poll_sheet(forecast), *race_notes(forecast)]),
        ],
        lead=race_lines(forecast),
        force=force,
    )


def _distribution(forecast: RaceForecast, axes: "Axes") -> None:
    outlook = forecast.outlook
    z = np.linspace(-4, 4, 801)
    margins, density = outlook.margin[1] + outlook.sd * z, np.exp(-(z**2) / 2)
    sides = [("R", margins <= 0, 1 - outlook.chance, R_COLOUR), ("D", margins >= 0, outlook.chance, D_COLOUR)]
    for side, wins, chance, colour in sides:
        label = f"{side} wins: {chance_words(chance)}"
        axes.fill_between(margins[wins], density[wins], color=colour, alpha=0.75, linewidth=0, label=label)
    axes.set(yticks=[], ylim=(0, 1.2), xlim=margins[[0, -1]].clip(-100, 100))
    axes.spines["left"].set_visible(False)
    axes.legend(loc="upper center", ncols=2)
    _in_words(axes.xaxis)


def _timeline(forecast: RaceForecast, axes: "Axes") -> None:
    from matplotlib import dates

    polls = forecast.polls
    ends: Any = [poll.end for poll in polls]
    colours = [D_COLOUR if poll.margin > 0 else R_COLOUR if poll.margin < 0 else MUTED for poll in polls]
    axes.scatter(
        ends,
        [poll.margin for poll in polls],
        s=[12 + 160 * poll.weight / polls[0].weight for poll in polls],
        edgecolors=colours,
        facecolors=[
            "white" if poll.flagged or poll.sponsor else colour
            for poll, colour in zip(polls, colours, strict=True)
        ],
        alpha=0.7,
    )
    axes.axhline(0, color=MUTED, linewidth=0.6)
    axes.axhline(forecast.poll_average or 0, color=INK, label="poll average")
    axes.axhline(forecast.fundamentals, color=ACCENT, linestyle="--", label="fundamentals")
    margin = max((forecast.day - min(ends)) / 20, timedelta(3))
    axes.set(xlim=(min(ends) - margin, forecast.day + margin), ymargin=0.1)
    axes.autoscale(axis="y")
    locator: Any = dates.AutoDateLocator(minticks=3, maxticks=6)  # type: ignore[no-untyped-call]
    formatter = dates.ConciseDateFormatter(locator, show_offset=False)  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=formatter)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    _in_words(axes.yaxis)


def _in_words(axis: "Axis") -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda margin, _: margin_words(margin, 0 if margin == round(margin) else 1))
