"""What the last batch changed, in plain words that can be pasted and quoted."""

from nightwatch.election.races import SIDES, Sides
from nightwatch.election.words import chance_words, plural, time_words
from nightwatch.log.events import brief_words
from nightwatch.reporting.summary import control_words, ess_words, seats_words, shared_words
from nightwatch.update.alerts import SIMULATED_ALERT, standing_words
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.movers import movers
from nightwatch.update.snapshot import AlertKind, BodyOutlook, body_outlooks

_REPORTS, _MOVERS = 6, 3
_NOTABLE_TIE = 0.005


def bulletin(moment: Moment) -> str:
    snapshot, earlier, sides = moment.snapshot, moment.before_last_batch, moment.election.sides
    lines = [SIMULATED_ALERT] * moment.ledger.simulated
    lines += ["ROUGH NUMBERS, NOT TO BE QUOTED."] * snapshot.rough
    lines.append(
        f"{time_words(snapshot.as_of, moment.election)} ET: {_batch_words(moment)}."
        if snapshot.as_of
        else "No reports yet."
    )
    # A comparison is left out rather than quoted from too few draws.
    before = body_outlooks(earlier) if earlier.sound and moment.last_batch else {}
    lines += [
        _body_words(now, before.get(name), moment.board.eve.bodies[name], sides)
        for name, now in snapshot.bodies.items()
    ]
    if moves := [move for move in movers(moment, _MOVERS).since_last_batch if not move.rough]:
        moved = (f"{move.race} {chance_words(move.before)} to {chance_words(move.now)}" for move in moves)
        lines.append(
            f"{sides.adjective('D')} chances moved most, with no report of their own, in {', '.join(moved)}."
        )
    lines += [f"{line}." for line in shared_words(snapshot, sides)]
    if snapshot.held:
        lines.append(
            f"Left out until confirmed: {', '.join(brief_words(event, sides) for event in snapshot.held)}."
        )
    lines += snapshot.alerts_of(AlertKind.ONE_SIDED)
    lines.append(f"Model estimates, not results; ranges are 90% intervals. {ess_words(snapshot)}.")
    return "\n".join(lines)


def _batch_words(moment: Moment) -> str:
    """What now stands in each race that the batch changed, so that no slip since mended is repeated."""
    before = moment.ledger_before_last_batch
    words = []
    for race in dict.fromkeys(
        event.race for event in sorted(moment.last_batch, key=lambda event: -(event.surprise or 0))
    ):
        was, now = (
            standing_words(ledger.standing(race), moment.election.sides) for ledger in (before, moment.ledger)
        )
        if now != was:
            corrected = before.standing(race).winner not in (None, moment.ledger.standing(race).winner)
            words.append(f"{race} {now}" + f" (was {was})" * corrected)
    more = f" and {plural(len(words) - _REPORTS, 'other race')}" if len(words) > _REPORTS else ""
    return ", ".join(words[:_REPORTS]) + more if words else "no change"


def _body_words(now: BodyOutlook, before: BodyOutlook | None, eve: BodyOutlook, sides: Sides) -> str:
    side = SIDES[now.p_r > now.p_d]
    seats = f"{sides.adjective('D')} seats: {seats_words(now.d_seats)}"
    if now.decided:
        has = "have" if sides.is_plural(side) else "has"
        winner = "neither side has" if now.p_neither else f"{sides.in_sentence(side)} {has}"
        return f"{now.body.title}: on the calls so far, {winner} the seats for control. {seats}."
    chance, comparisons = control_words(now, side), []
    if before and control_words(before, side) != chance:
        comparisons.append(f"{control_words(before, side)} before this batch")
    if now is not eve and control_words(eve, side) != chance:
        comparisons.append(f"{control_words(eve, side)} on the eve")
    compared = f" ({', '.join(comparisons)})" if comparisons else ""
    tie = f"; that neither side has it, {control_words(now, 'neither')}" * (now.p_neither >= _NOTABLE_TIE)
    return (
        f"{now.body.title}: {sides.possessive(side)} chance of control is {chance}{compared}{tie}. {seats}."
    )
