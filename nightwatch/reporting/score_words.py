"""A scorecard's findings as sentences."""

from collections.abc import Sequence

from nightwatch.election.races import SIDES, Sides
from nightwatch.election.words import chance_words, margin_range_words, margin_words, plural, time_words
from nightwatch.reporting.blocks import Listing
from nightwatch.reporting.summary import seats_words
from nightwatch.scoring.calls import CallScore
from nightwatch.scoring.eve import EveScore
from nightwatch.scoring.night import NightScore, Settling
from nightwatch.scoring.results import CLEAR_LEAD, Results
from nightwatch.scoring.totals import BodyResult, Total
from nightwatch.update.snapshot import Snapshot


def if_provisional(provisional: object) -> str:
    return " (provisional)" if provisional else ""


def provisional_words(results: Results) -> str:
    return (
        f"PROVISIONAL: {results.provisional:,} of the {plural(len(results.races), 'result')} in "
        f"{results.source} are uncertified counts, which can change. Where they name no winner the leader "
        f"stands in for one, and a lead under {CLEAR_LEAD:g} points is left out of the win scores."
    )


def left_out_words(eve: EveScore) -> list[Listing]:
    lists = [
        Listing("Without a clear winner from either side, and left out of the win scores", eve.no_winner),
        Listing(
            f"No result for {plural(len(eve.no_result), 'race')}, left out of every score", eve.no_result
        ),
    ]
    return [listing for listing in lists if listing.names]


def total_words(eve: EveScore, sides: Sides) -> list[str]:
    lines = [_body_words(body, sides) for body in eve.bodies.values()]
    if national := eve.national:
        lines.append(
            f"National margin{if_provisional(national.provisional)}: "
            f"{margin_words(national.actual, sides=sides)}, {_where(national)} the forecast of "
            f"{margin_range_words(national.predicted, sides=sides)}."
        )
    if (lean := eve.overall.mean_error) is not None and round(lean, 1):
        lines.append(
            f"On average the forecast understated {sides.in_sentence('D' if lean > 0 else 'R')} "
            f"by {abs(lean):.1f} points{if_provisional(eve.overall.provisional)}."
        )
    return lines


def call_words(calls: CallScore, sides: Sides) -> list[str]:
    if not calls.calls:
        return ["No opposed race has been called for either side."]

    def by_side(counts: Sequence[int]) -> str:
        return ", ".join(
            f"{count} for {sides.label(side)}" for side, count in zip(SIDES, counts, strict=True)
        )

    favourites, upsets = list(calls.favourites.values()), list(calls.upsets.values())
    lines = [
        f"Of {plural(len(calls.calls), 'call')}, {sum(favourites)} went to the eve's favourite "
        f"({by_side(favourites)}) and {sum(upsets)} to the underdog ({by_side(upsets)}). The eve expected "
        f"{calls.expected_upsets:.1f} upsets in these races.",
        f"Total surprise, or minus the log of each call's chance, was {calls.total_surprise:.1f} as the "
        f"calls came and {calls.eve_surprise:.1f} against the eve alone. Calls are projections, not results.",
    ]
    if calls.third_party:
        lines.append(f"Called for a third candidate, and left out: {', '.join(calls.third_party)}.")
    return lines


def night_words(night: NightScore, eve: EveScore, sides: Sides) -> list[str]:
    lines = [
        _settling_words(eve.bodies[name].body.title, settling, sides)
        for name, settling in night.settling.items()
    ]
    for one in night.overturned:
        called, won = (
            sides.label(winner.side)
            if winner and winner.side and not winner.is_third
            else "a third candidate"
            for winner in (one.called, one.result.winner)
        )
        outcome = (
            "leads the provisional count" if one.result.provisional and not one.result.declared else "won"
        )
        lines.append(f"Overturned: {one.race} was called for {called}, but {won} {outcome}.")
    if not night.overturned:
        lines.append(f"The results overturn no call{if_provisional(eve.overall.provisional)}.")
    return lines


def _body_words(result: BodyResult, sides: Sides) -> str:
    seats, (least, most) = result.seats, result.d_seats
    words = f"{result.body.title}{if_provisional(result.provisional)}: "
    if result.control:
        goes = "would go" if result.provisional else "went"
        words += f"control {goes} to {_outcome_words(result.control, sides)}"
    else:
        words += "these results do not decide control"
    words += f"; the eve gave {sides.in_sentence('D')} {chance_words(result.p_d)}. "
    if result.undecided:
        words += (
            f"With {plural(result.undecided, 'seat')} lacking a winner, {sides.d} has {least} to {most}. "
        )
    if seats:
        among = f" in the {plural(result.races, 'modelled race')} with a winner" if result.undecided else ""
        forecast = seats_words([int(point) for point in seats.predicted])
        words += f"{sides.d} seats{among}: {seats.actual:.0f}, {_where(seats)} the forecast of {forecast}."
    return words.strip()


def _settling_words(title: str, settling: Settling, sides: Sides) -> str:
    levels = [
        f"above {level}% for good {_since(snapshot)}" if snapshot else f"not above {level}% at the end"
        for level, snapshot in settling.passed.items()
    ]
    role = (
        "the winner" if settling.known else "the last snapshot's favourite, as the results do not decide it"
    )
    return (
        f"{title}{if_provisional(settling.known and settling.provisional)}: the chance for "
        f"{_outcome_words(settling.winner, sides)} ({role}) was {', and '.join(levels)}."
    )


def _since(snapshot: Snapshot) -> str:
    return (
        f"from {time_words(snapshot.as_of, snapshot.election)} ET (row {snapshot.row:,})"
        if snapshot.as_of
        else "from the eve"
    )


def _outcome_words(outcome: str, sides: Sides) -> str:
    return "neither side" if outcome == "neither" else sides.in_sentence("D" if outcome == "D" else "R")


def _where(total: Total) -> str:
    return "within" if total.inside else "outside"
