"""What both studies say of their data, and how they write numbers."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from nightwatch.election.words import plural
from nightwatch.reporting.blocks import Block, Caution, Section
from nightwatch.reporting.sheets import Column, Sheet
from nightwatch.scoring.poll_error.posterior import Triple
from nightwatch.scoring.poll_error.study import WINDOW, Basis

ASSOCIATIONS = (
    "The coefficients are associations, not causes: lists, seats and money were not dealt out at random."
)
TOO_FEW = "too few"

type Rows = Sheet[Sequence[str]]


def sheet(
    title: str,
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    text: Sequence[int] = (0,),
    *,
    wraps: bool = True,
) -> Rows:
    """Columns are numbers, but for those in `text`, which a narrow page may wrap."""
    widths = [None if wraps else max(map(len, cells)) for cells in zip(headers, *rows, strict=True)]
    columns = [Column(header, widths[at], at not in text) for at, header in enumerate(headers)]
    return Sheet(title, columns, rows, list, "None.")


def with_blocks(section: Section, figures: Sequence[Block], after: Sequence[Block]) -> Section:
    """The section as a page has it: figures below its opening words, and long tables at its end."""
    opening = list(takewhile(lambda block: not isinstance(block, Sheet), section.blocks))
    return Section(section.title, [*opening, *figures, *section.blocks[len(opening) :], *after])


def signed(value: float | None, digits: int = 1) -> str:
    return TOO_FEW if value is None else f"{value:+z.{digits}f}"


def interval(points: Triple | None, digits: int = 1, sign: str = "+") -> str:
    if points is None:
        return TOO_FEW
    middle = f"{points[1]:{sign}z.{digits}f}"
    # An end that would round to 0 gets another digit, since its side of 0 is what people look for.
    low, high = (f"{end:{sign}.{digits + (round(end, digits) == 0)}f}" for end in points[::2])
    return middle if points[0] == points[2] else f"{middle} ({low} to {high})"


def mark(basis: Basis, *, provisional: bool | None = None) -> str:
    """For the title of anything that may be copied away from the cautions above it."""
    flags = {
        "provisional": basis.provisional if provisional is None else provisional,
        "POST HOC": basis.post_hoc,
    }
    marks = ", ".join(word for word, applies in flags.items() if applies)
    return f" ({marks})" if marks else ""


def races_words(basis: Basis) -> str:
    cycles = ", ".join(f"{count} in {cycle}" for cycle, count in basis.races_by_cycle.items())
    return (
        f"{plural(sum(basis.races_by_cycle.values()), 'race')} polled in their last {WINDOW} days: {cycles}."
    )


def cautions(basis: Basis, rough: Sequence[str]) -> list[Block]:
    found = []
    if basis.post_hoc:
        found.append(
            "POST HOC. Some labels were not on record before the vote, and may follow from the results, "
            f"so this is no test of ideology: {'; '.join(basis.post_hoc)}."
        )
    if basis.provisional:
        found.append(f"PROVISIONAL. Uncertified counts stand for {plural(basis.provisional, 'result')}.")
    if rough:
        found.append(
            f"ROUGH. The sampler fell short of its standard in: {'; '.join(rough)}. Ask for more draws."
        )
    return [Caution(text) for text in found]


def data_notes(basis: Basis) -> list[Block]:
    notes: list[Block] = [races_words(basis)]
    if basis.left_out:
        notes.append(
            f"Not in the main fit, since the count is provisional: {_listed(basis.left_out)}. "
            "Give the counts with --results to bring them in."
        )
    if basis.without_result:
        notes.append(f"Polled, but left out for want of a result: {_listed(basis.without_result)}.")
    for cycle, terms in basis.held_at_mean.items():
        notes.append(f"With no dated source in {cycle}, and held at the mean there: {'; '.join(terms)}.")
    if basis.spending:
        notes.append(f"Further columns read as dollars spent: {', '.join(basis.spending)}.")
    if basis.passed_over:
        notes.append(f"Columns of nominees.csv not read as dollars spent: {', '.join(basis.passed_over)}.")
    return notes


def _listed(races: Sequence[str]) -> str:
    """'2026 PA-07' and '2026 OH-S' as '2 races of 2026 (PA-07, OH-S)'."""
    cycles = groupby((race.split(" ", 1) for race in races), key=lambda parts: parts[0])
    keys = {cycle: [key for _, key in parts] for cycle, parts in cycles}
    return "; ".join(
        f"{plural(len(own), 'race')} of {cycle} ({', '.join(own)})" for cycle, own in keys.items()
    )
