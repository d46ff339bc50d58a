"""What a typed line would do, before it is entered."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from nightwatch.log.entry import parse_entry
from nightwatch.log.events import Event, Winner, winner_words
from nightwatch.update.alerts import echo
from nightwatch.update.insights.moment import Moment, Scenario


@dataclass(frozen=True)
class Preview:
    """flips: the calls that the line would overturn, in words. scenario: control if it is entered."""

    events: list[Event]
    echo: list[str]
    flips: list[str]
    scenario: Scenario


def preview(moment: Moment, entry: str) -> Preview:
    before, after = moment.ledger, moment.ledger.copy()
    typed = _parse(moment, entry)
    events = moment.board.judge.admit(typed, before)
    for event in events:
        after.append(event)
    return Preview(
        events=[_with_chance_on_screen(event, moment) for event in events],
        echo=echo(events, before, after, moment.election, moment.settings),
        flips=_overturned(moment, typed),
        scenario=Scenario.of(moment.posterior.given(moment.evidence(after))),
    )


def flips(moment: Moment, entry: str) -> list[str]:
    """The calls that an entry would overturn, in words."""
    return _overturned(moment, _parse(moment, entry))


def _overturned(moment: Moment, events: list[Event]) -> list[str]:
    ledger, overturned = moment.ledger.copy(), []
    for event in events:
        called = ledger.standing(event.race).winner
        ledger.append(event)
        if called and event.winner and ledger.standing(event.race).winner != called:
            winner = winner_words(moment.election.race(event.race), called, moment.election.sides)
            overturned.append(f"{event.race} is already called for {winner}")
    return overturned


def _parse(moment: Moment, entry: str) -> list[Event]:
    return parse_entry(entry, moment.board.names, moment.ledger, datetime.now(UTC))


def _with_chance_on_screen(event: Event, moment: Moment) -> Event:
    """The judge's chance is approximate, and should not differ from the race table's for a plain call."""
    plain_call = event.winner in (Winner.D, Winner.R) and not (event.has_count or event.held)
    if not plain_call or moment.snapshot.rough or moment.ledger.standing(event.race).winner:
        return event
    chance_of_d = moment.snapshot.races[event.race]
    return replace(event, chance=chance_of_d if event.winner is Winner.D else 1 - chance_of_d)
