"""What the ideology test shows, and what it does not, in plain words."""

from nightwatch.election.races import Side
from nightwatch.election.words import chance_words, plural
from nightwatch.reporting.studies.common import interval, signed
from nightwatch.scoring.ideology.analysis import Ideology
from nightwatch.scoring.ideology.contrast import LEAD
from nightwatch.scoring.poll_error.covariates import CENTRE, WING

PARTIES: dict[Side, str] = {"D": "Democrats", "R": "Republicans"}


def verdict(answer: Ideology) -> list[str]:
    wing = WING[answer.side]
    if answer.contrast is None:
        return [
            f"There is no contrast: {answer.no_contrast}. That is a lack of data, not a finding of no effect."
        ]
    (low, middle, high), main = answer.contrast, answer.steps[-1]
    if main.excludes_zero:
        least, most = sorted([abs(low), abs(high)])
        shows = (
            f"The interval excludes 0: in these races, {CENTRE if middle > 0 else wing} nominees did better "
            f"against their polls, probably by {least:.1f} to {most:.1f} points."
        )
    else:
        shows = (
            "The interval includes 0, so it does not show that either camp did better. Nor does it show "
            f"that they did the same: anything from a {wing} lead of {abs(low):.1f} to a centre lead of "
            f"{high:.1f} fits the data."
        )
    return [
        f"Against their polls, nominees on centre lists did {abs(middle):.1f} points "
        f"{'better' if middle > 0 else 'worse'} than those on {wing} lists, allowing for the covariates: a "
        f"contrast of {interval(answer.contrast)}, with a 90% interval, from {plural(answer.races, 'race')}.",
        f"{shows} The chance of a lead of {LEAD:g} points or more is {chance_words(main.p_centre_leads)} "
        f"for the centre and {chance_words(main.p_wing_leads)} for the {wing}.",
        "This is an association, and it is about beating the polls, not about winning votes: whatever a "
        "nominee's politics had already done to the polls is not in it.",
    ]


def multiverse_words(answer: Ideology) -> str:
    medians = [one.contrast[1] for one in answer.multiverse]
    clear = [one.name for one in answer.multiverse if one.excludes_zero]
    found = (
        f"The interval excludes 0 in {len(clear)} ({'; '.join(clear)}). By chance, one in ten would."
        if clear
        else "No interval excludes 0."
    )
    return (
        f"Across {plural(len(medians), 'specification')} the contrast runs from {signed(min(medians))} to "
        f"{signed(max(medians))}. {found} They share most of their races, so they are not separate tests."
    )
