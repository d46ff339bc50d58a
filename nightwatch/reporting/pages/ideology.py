"""The ideology test as a page."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nightwatch.reporting.blocks import Block
from nightwatch.reporting.pages.document import write_page
from nightwatch.reporting.pages.figures import ACCENT, D_COLOUR, INK, MUTED, R_COLOUR, Figure, figure
from nightwatch.reporting.pages.intervals import coefficient_figure, interval_figure
from nightwatch.reporting.studies import ideology as text
from nightwatch.reporting.studies.common import mark, sheet, signed, with_blocks
from nightwatch.scoring.ideology.analysis import Ideology
from nightwatch.scoring.poll_error.covariates import WING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PARTY_COLOURS = {"D": D_COLOUR, "R": R_COLOUR}


def ideology_page(answer: Ideology, path: Path | str, *, force: bool = False) -> Path:
    """Write what `ideology` found as one self-contained page. `force` replaces a file that is not ours."""
    marked, axis = mark(answer.basis), f"centre less {WING[answer.side]}, points"
    figures: dict[str, list[Block]] = {"buckets": [_strip_figure(answer, marked)]}
    if answer.steps:
        steps = [(step.name, step.contrast) for step in answer.steps]
        caption = (
            "A camp's is how far its nominees beat their polls beyond those on no list. "
            "The others are positive where the Democrat beat the polls, but for the tilt."
        )
        figures["steps"] = [
            coefficient_figure(
                f"The full model's coefficients{marked}", answer.coefficients, answer.terms, caption
            ),
            interval_figure(f"The contrast at each step{marked}", steps, axis, "Medians and 90% intervals."),
        ]
        figures["relabelling"] = [_relabelling_figure(answer, marked, axis)]
    if answer.multiverse:
        figures["multiverse"] = [_specification_figure(answer, marked, axis)]
    appended = {"buckets": [_nominee_sheet(answer)]}
    sections = [
        with_blocks(part, figures.get(key, []), appended.get(key, []))
        for key, part in text.sections(answer).items()
    ]
    return write_page(path, text.title(answer), sections, lead=text.lead(answer), force=force)


def _nominee_sheet(answer: Ideology) -> Block:
    order = list(answer.buckets)
    rows = [
        [
            f"{one.cycle} {one.race}",
            one.bucket,
            signed(one.beat_polls_by) + "*" * one.provisional,
            one.name,
            one.lists,
        ]
        for one in sorted(answer.nominees, key=lambda one: (order.index(one.bucket), -one.beat_polls_by))
    ]
    heading = "Every nominee" + " (* provisional)" * bool(answer.basis.provisional)
    return sheet(
        heading, ["race", "bucket", "beat polls by", "name", "lists"], rows, text=(0, 1, 3, 4), wraps=False
    )


def _strip_figure(answer: Ideology, marked: str) -> Figure:
    def draw(axes: "Axes") -> None:
        rng, colour = np.random.default_rng(0), _PARTY_COLOURS[answer.side]
        axes.axvline(0, color=MUTED, linewidth=0.8)
        for at, name in enumerate(answer.buckets):
            own = [one for one in answer.nominees if one.bucket == name]
            axes.scatter(
                [one.beat_polls_by for one in own],
                at + rng.uniform(-0.25, 0.25, len(own)),
                s=16,
                alpha=0.6,
                edgecolors=colour,
                facecolors=["white" if one.provisional else colour for one in own],
            )
            if (mean := answer.means[name]) is not None:
                axes.plot([mean, mean], [at - 0.38, at + 0.38], color=INK, linewidth=2.5)
        axes.set_yticks(
            range(len(answer.buckets)), [f"{name}\n{count}" for name, count in answer.buckets.items()]
        )
        axes.set_ylim(len(answer.buckets) - 0.5, -0.5)
        axes.set_xlabel("points by which the nominee beat the polls")
        axes.grid(axis="x")

    hollow = " Hollow dots are provisional counts." * bool(answer.basis.provisional)
    return figure(
        f"Each nominee against the polls{marked}", draw, f"Bars mark the buckets' means.{hollow}", 3.2
    )


def _specification_figure(answer: Ideology, marked: str, axis: str) -> Figure:
    main = answer.multiverse[0] if answer.steps else None
    ordered = sorted(answer.multiverse, key=lambda one: one.contrast[1])
    return interval_figure(
        f"The specification curve{marked}",
        [(one.name, one.contrast) for one in ordered],
        axis,
        "Medians and 90% intervals, in order." + " The main specification is in colour." * bool(main),
        [_PARTY_COLOURS[answer.side] if one is main else INK for one in ordered],
    )


def _relabelling_figure(answer: Ideology, marked: str, axis: str) -> Figure:
    def draw(axes: "Axes") -> None:
        counts = [row.nominees for row in answer.relabelling]
        curves = {
            "no effect (simulated)": ([row.no_effect for row in answer.relabelling], MUTED, "--"),
            "real errors": ([row.difference_in_means for row in answer.relabelling], ACCENT, "-"),
        }
        axes.axhline(0, color=MUTED, linewidth=0.8)
        for name, (points, colour, style) in curves.items():
            low, middle, high = np.transpose(points)
            axes.fill_between(counts, low, high, color=colour, alpha=0.18, linewidth=0)
            axes.plot(counts, middle, style, color=colour, label=name)
        fits = answer.relabelled_fits
        axes.plot(
            list(fits),
            [fit.contrast[1] for fit in fits.values()],
            "o",
            color=INK,
            label="one pick, full model",
        )
        axes.set(xlabel="nominees relabelled after the result", ylabel=axis)
        axes.legend(loc="lower right")
        axes.grid(axis="y")

    caption = "Lines are the median difference in means, and bands hold 90% of the picks or worlds."
    return figure(f"The gap that hindsight makes{marked}", draw, caption)
