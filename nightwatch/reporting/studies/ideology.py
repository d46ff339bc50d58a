"""The ideology test in words and tables."""

from collections.abc import Sequence

from nightwatch.election.races import Side
from nightwatch.election.words import chance_words, plural
from nightwatch.reporting.blocks import Block, Section
from nightwatch.reporting.studies.common import (
    ASSOCIATIONS,
    TOO_FEW,
    Rows,
    cautions,
    data_notes,
    interval,
    mark,
    sheet,
    signed,
)
from nightwatch.reporting.studies.verdict import PARTIES, multiverse_words, verdict
from nightwatch.scoring.ideology.analysis import Ideology
from nightwatch.scoring.ideology.buckets import PlainComparison
from nightwatch.scoring.ideology.contrast import LEAD, Contrast
from nightwatch.scoring.ideology.relabelling import PICKS
from nightwatch.scoring.poll_error.covariates import CENTRE, WING

_DRIFTS_NAMED = 3


def title(answer: Ideology) -> str:
    party, wing = PARTIES[answer.side], WING[answer.side]
    return f"Did centre {party} beat their polls by more than the {wing}?{mark(answer.basis)}"


def lead(answer: Ideology) -> list[Block]:
    return [*cautions(answer.basis, answer.rough), *verdict(answer)]


def sections(answer: Ideology) -> dict[str, Section]:
    other = answer.other_side
    parts = {
        "buckets": ("The buckets", [*_comparison(answer), _balance(answer)]),
        "steps": ("The model, step by step", _steps(answer)),
        "multiverse": ("Other ways to ask", _multiverse(answer)),
        "relabelling": ("Labelling after the result", _relabelling(answer)),
        "drift": ("Drift in DW-NOMINATE", _drift(answer)),
        "other": (
            f"The same test for {PARTIES[other.side]}",
            [
                *_comparison(other),
                *([f"By the full model it is {interval(other.contrast)}."] if other.contrast else []),
            ],
        ),
    }
    found = {
        key: Section(name + mark(answer.basis), blocks) for key, (name, blocks) in parts.items() if blocks
    }
    if new := answer.new_cycle:
        marked = mark(answer.basis, provisional=bool(new.provisional))
        found["new"] = Section(f"{new.cycle} alone{marked}", _comparison(new))
    return found | {"data": Section("The data", data_notes(answer.basis))}


def _comparison(plain: PlainComparison) -> list[Block]:
    rows = [[name, str(count), signed(plain.means[name], 2)] for name, count in plain.buckets.items()]
    return [
        sheet(
            f"{PARTIES[plain.side]}, by the lists that named them",
            ["bucket", "nominees", "beat polls by"],
            rows,
        ),
        f"No contrast: {plain.no_contrast}."
        if plain.no_contrast
        else f"Centre less {WING[plain.side]}, the difference in means is "
        f"{interval(plain.difference_in_means, 2)}, with a bootstrap interval. "
        "Nominees on both kinds of list are left out of it.",
    ]


def _balance(answer: Ideology) -> Rows:
    shown = [WING[answer.side], CENTRE, "none"]
    rows = [
        [
            "polls' sponsor, D +1, R -1" if row.covariate == "sponsor" else answer.terms[row.covariate],
            *(TOO_FEW if (mean := row.means[name]) is None else f"{mean:z.2f}" for name in shown),
            signed(row.gap),
        ]
        for row in answer.balance
    ]
    return sheet("How else the buckets differ: means", ["", *shown, "gap in sds"], rows)


def _steps(answer: Ideology) -> list[Block]:
    rows = [
        [
            step.name,
            interval(step.contrast),
            chance_words(step.p_centre_leads),
            chance_words(step.p_wing_leads),
        ]
        for step in answer.steps
    ]
    leads = [f"{camp} by {LEAD:g}+" for camp in (CENTRE, WING[answer.side])]
    heading = "The contrast as covariates are added, and the chance that either camp leads"
    return [
        sheet(heading, ["", "contrast", *leads], rows),
        f"{ASSOCIATIONS} Sampler: {answer.diagnostics}.",
    ] * bool(rows)


def _multiverse(answer: Ideology) -> list[Block]:
    blocks: list[Block] = []
    if answer.multiverse:
        blocks += [
            multiverse_words(answer),
            _contrasts("Every specification", answer.multiverse, answer.side),
        ]
    for why in dict.fromkeys(answer.not_fitted.values()):
        names = [name for name, reason in answer.not_fitted.items() if reason == why]
        blocks.append(f"Not fitted ({why}): {'; '.join(names)}.")
    return blocks


def _contrasts(heading: str, contrasts: Sequence[Contrast], side: Side) -> Rows:
    camps = (WING[side], CENTRE)
    rows = [
        [
            one.name,
            interval(one.contrast),
            str(one.races),
            ", ".join(str(one.buckets[camp]) for camp in camps),
        ]
        for one in contrasts
    ]
    return sheet(heading, ["", "contrast", "races", ", ".join(camps)], rows)


def _relabelling(answer: Ideology) -> list[Block]:
    if not (worlds := answer.no_effect):
        return []
    rows = [
        [str(row.nominees), interval(row.difference_in_means), interval(row.no_effect)]
        for row in answer.relabelling
    ]
    fits = list(answer.relabelled_fits.values())
    return [
        "This shows how hindsight makes a gap; it is no evidence of one. Some of the nominees on no list, "
        f"or on both kinds, are called centre if they beat their polls and {WING[answer.side]} if not, in "
        f"{PICKS:,} random picks. The same is done in {worlds.worlds} simulated worlds where the camp makes "
        "no difference.",
        sheet("The difference in means", ["how many", "real errors", "no effect, simulated"], rows),
        *([_contrasts("Single picks, through the full model", fits, answer.side)] if fits else []),
        f"With no effect and only the dated labels, the difference in means averages {signed(worlds.mean)}, "
        f"from the buckets' other differences, with an sd of {worlds.sd:.1f}. It reaches {LEAD:g} points, "
        f"either way, in {chance_words(worlds.gap)} of the worlds, and the size of the real one in "
        f"{chance_words(worlds.as_large)}.",
    ]


def _drift(answer: Ideology) -> list[Block]:
    if not answer.drift:
        return []
    blocks: list[Block] = [
        "Scores are estimated again as members cast more votes, so a later one knows the future."
    ]
    for cycle in answer.drift:
        moved = [change for change in cycle.changes[:_DRIFTS_NAMED] if change.later != change.dated]
        largest = ", ".join(f"{one.race} from {one.dated:+.3f} to {one.later:+.3f}" for one in moved)
        correlation = (
            "" if cycle.correlation is None else f", and the two correlate at {cycle.correlation:.3f}"
        )
        blocks.append(
            f"{cycle.cycle}: the scores of {plural(cycle.nominees, 'nominee')} moved by "
            f"{cycle.mean_size:.3f} on average, against an sd among them of {cycle.spread:.3f}{correlation}. "
            f"The largest moves: {largest}."
            if moved
            else f"{cycle.cycle}: none of {plural(cycle.nominees, 'score')} has moved."
        )
    return blocks
