"""The poll-error study in words and tables."""

from collections.abc import Sequence

from nightwatch.election.words import chance_words, margin_range_words, margin_words, plural, poll_error_words
from nightwatch.reporting.blocks import Block, Caution, Section
from nightwatch.reporting.studies.common import (
    ASSOCIATIONS,
    Rows,
    cautions,
    data_notes,
    interval,
    mark,
    races_words,
    sheet,
)
from nightwatch.scoring.poll_error.analysis import NewCycle, PollError
from nightwatch.scoring.poll_error.checks import Comparison
from nightwatch.scoring.poll_error.misses import RaceError, StateError
from nightwatch.scoring.poll_error.posterior import Estimates

SHOWN = 10


def title(answer: PollError) -> str:
    return f"How far the polls missed{mark(answer.basis)}"


def lead(answer: PollError) -> list[Block]:
    return [
        *cautions(answer.basis, answer.rough),
        f"{races_words(answer.basis)} An error is the result less the mean of those polls: "
        "D+3 says that the polls understated the Democrat by 3 points. Intervals are 90%.",
    ]


def sections(answer: PollError) -> dict[str, Section]:
    marked = mark(answer.basis)
    found = {
        "fit": Section(f"What goes with the error{marked}", _fit(answer)),
        "misses": Section(
            f"The largest misses{marked}",
            [
                race_sheet("Races", answer.race_errors[:SHOWN]),
                state_sheet("States", answer.state_errors[:SHOWN]),
            ],
        ),
        "checks": Section(f"Checks of the model{marked}", _checks(answer)),
    }
    if new := answer.new_cycle:
        heading = f"{new.cycle}, as the earlier cycles predict it{new_mark(answer, new)}"
        found["new"] = Section(heading, _new_cycle(answer, new))
    return found | {"data": Section("The data", data_notes(answer.basis))}


def new_mark(answer: PollError, new: NewCycle) -> str:
    return mark(answer.basis, provisional=bool(new.provisional))


def race_sheet(heading: str, races: Sequence[RaceError]) -> Rows:
    rows = [
        [
            f"{race.cycle} {race.race}",
            "" if race.error is None else margin_words(race.error) + _star(race.provisional),
            margin_range_words(race.expected, digits=0),
            margin_words(race.polled),
            "none yet" if race.margin is None else margin_words(race.margin) + _star(race.provisional),
            str(race.polls),
            " v ".join(filter(None, (race.d_name, race.r_name))),
        ]
        for race in races
    ]
    headers = ["race", "error", "expected error", "polls said", "result", "polls", "D v R"]
    if not any(row[-1] for row in rows):
        headers, rows = headers[:-1], [row[:-1] for row in rows]
    return sheet(heading + _footnote(races), headers, rows, text=(0, 6), wraps=False)


def state_sheet(heading: str, states: Sequence[StateError]) -> Rows:
    rows = [
        [
            f"{state.cycle} {state.state}",
            str(state.races),
            margin_words(state.error.observed) + _star(state.provisional),
            margin_range_words(state.error.simulated, digits=0),
        ]
        for state in states
    ]
    return sheet(heading + _footnote(states), ["state", "races", "mean error", "expected"], rows, wraps=False)


def _fit(answer: PollError) -> list[Block]:
    shares = ", ".join(f"{name} {share[1]:.0%}" for name, share in answer.shares.items())
    scales = ", ".join(
        f"{office.title()} {interval(scale, sign='')}" for office, scale in answer.scales.items()
    )
    unused = [words for name, words in answer.terms.items() if name not in answer.coefficients]
    return [
        "Each figure is in points of margin, and is positive where the Democrat beat the polls; "
        f"the tilt is how far a party's own polls overstate it. {ASSOCIATIONS}",
        _coefficients("Coefficients", answer, {"points": answer}),
        sheet(
            "The error in an average race",
            ["", "error"],
            [[name.title(), margin_range_words(level)] for name, level in answer.levels.items()],
        ),
        f"The rest has a scale of: {scales}. Its variance in a race with one poll divides into about "
        f"{shares}, and its tails have {interval(answer.nu, 0, '')} degrees of freedom. "
        f"Sampler: {answer.diagnostics}.",
        *([f"Unknown or the same in every race, and so not fitted: {'; '.join(unused)}."] if unused else []),
    ]


def _coefficients(heading: str, answer: PollError, fits: dict[str, Estimates]) -> Rows:
    rows = [
        [
            words,
            *(interval(fit.coefficients[name]) if name in fit.coefficients else "" for fit in fits.values()),
        ]
        for name, words in answer.terms.items()
    ]
    return sheet(heading, ["", *fits], [row for row in rows if any(row[1:])])


def _checks(answer: PollError) -> list[Block]:
    earlier = plural(answer.prior_checks[0].earlier_cycles, "earlier cycle")
    prior = [
        [check.statistic, interval(check.prior, sign=""), interval(check.history, sign="")]
        for check in answer.prior_checks
    ]
    checks = answer.posterior_checks
    posterior = [
        *(
            [f"in the {level}% interval", *(f"{c.coverage[level]:.0%}" for c in checks)]
            for level in checks[0].coverage
        ),
        *_compared("largest miss", [check.largest_miss for check in checks]),
        *_compared("kurtosis", [check.kurtosis for check in checks]),
    ]
    return [
        "The priors should allow at least what history shows. The fitted model should cover the real "
        "errors as often as it claims, and simulate misses as wild as the real ones, with each state's "
        "part drawn afresh. A chance is that of a simulated value at least as high as the real one.",
        sheet("Before the data: one cycle's errors", ["", "the priors", earlier], prior),
        sheet("After the data", ["", *(check.errors for check in checks)], posterior),
    ]


def _compared(name: str, comparisons: Sequence[Comparison]) -> list[list[str]]:
    return [
        [f"{name}: real", *(f"{one.observed:z.1f}" for one in comparisons)],
        [f"{name}: simulated", *(interval(one.simulated, sign="") for one in comparisons)],
        [f"{name}: chance", *(chance_words(one.chance) for one in comparisons)],
    ]


def _new_cycle(answer: PollError, new: NewCycle) -> list[Block]:
    if not (new.mean_error and new.coverage and new.added):
        return [
            f"None of its {plural(new.races, 'polled race')} has a result yet. "
            f"Their mean error is expected at {margin_range_words(new.predicted_mean)}."
        ]
    mean, marked = new.mean_error, new_mark(answer, new)
    high = mean.observed >= mean.simulated[1]
    inside = ", ".join(
        f"{share:.0%} fell in their {level}% interval" for level, share in new.coverage.items()
    )
    warning = f"PROVISIONAL. Uncertified counts stand for {new.provisional} of these results."
    fits = {f"before ({new.before.races} races)": new.before, f"added ({new.added.races})": new.added}
    return [
        *([Caution(warning)] if new.provisional else []),
        f"In the {new.results} of {plural(new.races, 'polled race')} with a result, "
        f"{poll_error_words(mean.observed)} on average. The model expected "
        f"{margin_range_words(mean.simulated)}, and gave a chance of "
        f"{chance_words(mean.chance if high else 1 - mean.chance)} to a mean at least that far toward "
        f"{'D' if high else 'R'}. Of the races, {inside}.",
        race_sheet(f"The largest misses of {new.cycle}", new.race_errors[: min(SHOWN, new.results)]),
        state_sheet(f"States in {new.cycle}", new.state_errors[:SHOWN]),
        _coefficients(f"Coefficients with {new.cycle} added{marked}", answer, fits),
    ]


def _star(provisional: bool) -> str:
    return "*" * provisional


def _footnote(rows: Sequence[RaceError | StateError]) -> str:
    return " (* provisional)" * any(row.provisional for row in rows)
