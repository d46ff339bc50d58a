"""What the person at the desk must be told, in words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from math import hypot

from nightwatch.election.races import D_AND_R, Election, Race, Sides
from nightwatch.election.words import chance_words, margin_words, odds_words, time_words
from nightwatch.log.events import Count, Event, Status, report_words, winner_words
from nightwatch.log.ledger import Ledger
from nightwatch.log.standing import Standing
from nightwatch.log.vocabulary import entry_key
from nightwatch.update.evidence import count_sd, why_count_is_unused
from nightwatch.update.settings import Settings
from nightwatch.update.snapshot import Alert, AlertKind, BodyOutlook

SIMULATED_ALERT = "SIMULATED: this log holds made-up reports, so these numbers are for practice only."

# Count errors, in sds, beyond which two reports cannot both be right.
_CONTRADICTION = 3.0
# The expected vote is an estimate, and is revised down by a few points at times.
_REVISION = 5.0
_JUST_NOW = timedelta(minutes=1)


class RaceAlerts:
    """The alerts that stand in each race, worked out again only where its standing has changed."""

    def __init__(self, election: Election, settings: Settings) -> None:
        self._election, self._settings = election, settings
        self._known: dict[str, tuple[Standing, list[Alert]]] = {}

    def __call__(self, ledger: Ledger) -> list[Alert]:
        alerts = []
        for key, standing in ledger.standings.items():
            if key not in self._known or self._known[key][0] is not standing:
                self._known[key] = (
                    standing,
                    list(
                        race_alerts(self._election.race(key), standing, self._settings, self._election.sides)
                    ),
                )
            alerts += self._known[key][1]
        return sorted(alerts, key=lambda alert: (alert.kind.value, alert.text))


def race_alerts(
    race: Race, standing: Standing, settings: Settings, sides: Sides = D_AND_R
) -> Iterator[Alert]:
    for event in standing.held[-1:]:
        key = entry_key(race.key, sides)
        yield Alert(
            AlertKind.HELD,
            f"Held out: {report_words(event, race, sides)} had a chance of {odds_words(event.chance or 0)}. "
            f"Enter 'reject {key}', 'confirm {key}' or 'confirm {key} as news'.",
        )
    yield from (Alert(AlertKind.CONFLICT, text) for text in _conflicts(race, standing, settings, sides))


def _conflicts(race: Race, standing: Standing, settings: Settings, sides: Sides) -> Iterator[str]:
    if standing.overruled and standing.overruled.winner and standing.winner:
        yield (
            f"{race.key}: {standing.overruled.source} calls it for "
            f"{winner_words(race, standing.overruled.winner, sides)}, "
            f"but the typed call for {winner_words(race, standing.winner, sides)} stands."
        )
    if standing.count is None or (margin := standing.count.count.margin) is None:
        return
    count, error = standing.count.count, _error(standing.count.count, settings)
    but = f"but its count has {margin_words(margin, sides=sides)} [{count.words(sides)}]."
    if standing.winner and not standing.winner.is_third:
        behind = -margin if standing.winner.side == "D" else margin
        if behind > (_CONTRADICTION * error if why_count_is_unused(count, race, settings) else 0):
            yield f"{race.key} is called for {standing.winner.words(sides)}, {but}"
    if standing.status is Status.TOO_CLOSE and abs(margin) > settings.close_width + _CONTRADICTION * error:
        yield f"{race.key} is listed as too close, {but}"
    if len(standing.counts) > 1 and _counts_conflict(standing.counts[0].count, count, settings):
        earlier = standing.counts[0].count.words(sides)
        yield f"{race.key}: the count [{count.words(sides)}] contradicts the one before it [{earlier}]."


def swing_alerts(
    before: Mapping[str, BodyOutlook],
    after: Mapping[str, BodyOutlook],
    settings: Settings,
    sides: Sides = D_AND_R,
) -> Iterator[Alert]:
    for name, now in after.items():
        was = before[name]
        side, old, new = max(
            (sides.d, was.p_d, now.p_d),
            (sides.r, was.p_r, now.p_r),
            key=lambda move: round(abs(move[2] - move[1]), 4),
        )
        if abs(new - old) > settings.swing_alert:
            yield Alert(
                AlertKind.BIG_MOVE,
                f"Big move: the chance that {side} controls {now.body.in_sentence} went from "
                f"{chance_words(old, certain=was.decided)} to {chance_words(new, certain=now.decided)}. "
                "Check the last entry.",
            )


def echo(
    events: Sequence[Event], before: Ledger, after: Ledger, election: Election, settings: Settings
) -> list[str]:
    """Each event in words, given the ledger before and after all of them."""
    last, lines = {event.race: event for event in events}, []
    for event in events:
        standings = before.standing(event.race), after.standing(event.race)
        notes = _notes(event, election, *standings, settings) if last[event.race] is event else ()
        # A time that was given is said back, since '9:40' had to be read as some day's morning or evening.
        dated = (
            abs(event.as_of - (event.recorded_at or datetime.now(UTC))) > _JUST_NOW
            and not event.status.refers
        )
        words = after.words(event, election) + f", {time_words(event.as_of)} ET" * dated
        lines.append(" ".join([words.removesuffix(".") + ".", *notes]))
    return lines


def _notes(
    event: Event, election: Election, before: Standing, after: Standing, settings: Settings
) -> Iterator[str]:
    """What an entry did to its race, where that is not what it seems to say."""
    race, sides = election.race(event.race), election.sides
    if event.held:
        yield "It is held out until you confirm it."
        return
    if event.status is Status.RETRACTED or event.status is Status.UNDO:
        yield f"{race.key} is now {standing_words(after, sides)}."
    elif event.winner and before.winner == event.winner:
        yield f"{race.key} was already called that way."
    elif event.winner and before.winner and after.winner == event.winner:
        yield f"This replaces the call for {winner_words(race, before.winner, sides)}."
    elif not event.status.refers and event.status is not Status.COUNT and after.report != event:
        later = event.winner and after.report and after.report.as_of > event.as_of
        yield f"{race.key} stays {standing_words(after, sides)}{', which is dated later' if later else ''}."
    if event.has_count and (reason := why_count_is_unused(event.count, race, settings)):
        yield f"The count is stored but not used: {reason}."
    elif event.has_count and after.count != event:
        yield "The count is stored but not used: there is a later one."


def standing_words(standing: Standing, sides: Sides = D_AND_R) -> str:
    status = status_words(standing, sides) or "uncalled"
    return f"{status} [{standing.count.count.words(sides)}]" if standing.count else status


def status_words(standing: Standing, sides: Sides) -> str:
    return " ".join(filter(None, (standing.status, standing.winner and standing.winner.words(sides))))


def _error(count: Count, settings: Settings) -> float:
    return count_sd(count.pct_expected_in or 0, settings)


def _counts_conflict(earlier: Count, later: Count, settings: Settings) -> bool:
    if earlier.margin is None or later.margin is None:
        return False
    if (later.pct_expected_in or 100) < (earlier.pct_expected_in or 0) - _REVISION:
        return True
    if any(
        new is not None and new < (old or 0)
        for old, new in ((earlier.d_votes, later.d_votes), (earlier.r_votes, later.r_votes))
    ):
        return True
    return abs(later.margin - earlier.margin) > _CONTRADICTION * hypot(
        _error(earlier, settings), _error(later, settings)
    )
