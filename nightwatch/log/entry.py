"""The entry line: from what a tired person types to events. It asks rather than guesses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from nightwatch.election.names import Candidate, Names, race_choices, split_words
from nightwatch.election.races import SIDES, Election, Race, Sides
from nightwatch.election.times import parse_moment
from nightwatch.election.words import race_words
from nightwatch.errors import AmbiguousError, NightwatchError
from nightwatch.log import references
from nightwatch.log.events import Event, Status, Winner, brief_words
from nightwatch.log.examples import Examples
from nightwatch.log.ledger import Ledger
from nightwatch.log.scanning import Number, Person, Place, Scan, Token, scan
from nightwatch.log.standing import retractable
from nightwatch.log.typed_count import Part, Pick, take_count
from nightwatch.log.vocabulary import AS_NEWS, INDEPENDENT, REDO, STATUS_WORDS, entry_key, keywords

MAX_CHARACTERS = 5_000
_NEARLY_COUNTED = 95
# A clock time is the latest such time, allowing for a watch that runs fast.
_FAST_WATCH = timedelta(minutes=30)


def parse_entry(text: str, names: Names, ledger: Ledger, now: datetime) -> list[Event]:
    """The events that a line asks for. Semicolons separate reports that share nothing."""
    if len(text) > MAX_CHARACTERS:
        raise NightwatchError(f"an entry is limited to {MAX_CHARACTERS:,} characters; use a call-log CSV")
    if re.search(r"[\ud800-\udfff]", text):
        raise NightwatchError("the entry is not valid UTF-8 text")
    if "?" in re.sub(r"https?://\S+", "", text):
        raise NightwatchError("an entry with '?' is a what-if, and is never written to the log")
    now = now.replace(microsecond=0)
    clauses = [clause for clause in re.split(r"[;\n]", text) if clause.strip()]
    events = [
        event
        for clause in clauses
        for event in _parse_clause(scan(clause, names), names.election, ledger, now)
    ]
    if not events:
        raise NightwatchError(f"type a report, such as {Examples.of(names.election)}")
    if len(clauses) > 1 and any(event.status is Status.UNDO for event in events):
        raise NightwatchError("type undo or redo on a line of its own")
    return events


def _parse_clause(found: Scan, election: Election, ledger: Ledger, now: datetime) -> list[Event]:
    sides = election.sides
    parts = _settle_names(found.tokens, sides)
    for part in parts:
        if isinstance(part, Race):
            _check_not_a_surname(found.keywords, part, sides)
    has_numbers = any(isinstance(part, Number) for part in parts)
    count, labelled, parts = take_count(parts, election)
    groups = _pair_races_with_verdicts(parts)
    if has_numbers and len(groups) > 1:
        raise NightwatchError("a count belongs to one race; separate the reports with ';'")
    events = []
    for race, verdict in groups:
        status, winner = _read_verdict(race, verdict, election, has_count=has_numbers)
        key = race.key if race else ""
        if found.time:
            as_of = parse_moment(found.time, near=now + _FAST_WATCH, past=True)
        else:
            # What is typed now comes last, even in a rehearsal on rows that are dated ahead.
            latest = [event.as_of for event in ledger.history(key)[-1:]] if key else [ledger.as_of or now]
            as_of = max([now, *latest])
        event = Event(
            key, status, as_of, winner, count, ", ".join(filter(None, found.reporters)), found.source_url
        )
        _check_call_with_count(event, verdict, labelled, sides)
        if REDO in verdict:
            events += references.redo(event, ledger)
        elif status.refers or status is Status.RETRACTED:
            events += _correction(replace(event, as_news=AS_NEWS in verdict), verdict, ledger, sides)
        else:
            events.append(event)
    return events


def _settle_names(tokens: Sequence[Token], sides: Sides) -> list[Part]:
    """Turn each place and person into one race, letting them narrow each other: 'ohio brown'."""
    places = [token for token in tokens if isinstance(token, Place)]
    within = {race for place in places for race in place.races}
    picks = {}
    for person in (token for token in tokens if isinstance(token, Person)):
        fitting = [candidate for candidate in person.candidates if not places or candidate.race in within]
        if not fitting:
            raise NightwatchError(
                f"'{person.text}' is not a candidate in {', '.join(place.text for place in places)}; "
                "separate different reports with ';'"
            )
        if len({(candidate.race, candidate.side) for candidate in fitting}) > 1:
            raise AmbiguousError(person.text, {_unmistakably(one, fitting): str(one) for one in fitting})
        picks[person.text] = Pick(fitting[0].race, Winner(fitting[0].side))
    picked = {pick.race for pick in picks.values()}
    parts: list[Part] = []
    for token in tokens:
        if isinstance(token, Person):
            parts.append(picks[token.text])
        elif isinstance(token, Place):
            races = [race for race in token.races if race in picked] or token.races
            if len(races) > 1:
                raise AmbiguousError(token.text, race_choices(races, sides))
            parts.append(races[0])
        else:
            parts.append(token)
    return parts


def _check_not_a_surname(typed: Sequence[str], race: Race, sides: Sides) -> None:
    """'tx31 early' could list the race as too early, or call it for Justin Early."""
    for side in SIDES:
        for name in race.candidates(side):
            if (surname := "".join(split_words(name)[-1:])) not in typed:
                continue
            if surname in STATUS_WORDS:
                status = str(STATUS_WORDS[surname])
                raise AmbiguousError(surname, {status: status, name: name})
            if len(surname) > 1 and keywords(sides).get(surname) == (other := "R" if side == "D" else "D"):
                raise NightwatchError(
                    f"'{surname}' could be {name} or {sides.in_sentence(other)}; give the winner's whole name"
                )


def _unmistakably(candidate: Candidate, among: Sequence[Candidate]) -> str:
    own = set(split_words(candidate.name))
    namesakes = [other for other in among if own <= set(split_words(other.name))]
    return candidate.name if len(namesakes) == 1 else f"{candidate.race.key} {candidate.name}"


def _pair_races_with_verdicts(parts: Sequence[Part]) -> list[tuple[Race | None, list[Part]]]:
    """'pa7 pa8 d nj7 r' or 'd pa7 pa8 r nj7'; one verdict may stand anywhere."""
    picks = [part for part in parts if isinstance(part, Pick)]
    if picks:
        races = dict.fromkeys(
            part.race if isinstance(part, Pick) else part for part in parts if isinstance(part, Race | Pick)
        )
        words: list[Part] = [part for part in parts if not isinstance(part, Race | Pick)]
        if len(races) > 1 and any(word is not Status.CALLED for word in words):
            raise NightwatchError("separate these reports with ';'")
        return [(race, [*words, *(pick for pick in picks if pick.race == race)]) for race in races]
    runs = [list(run) for _, run in groupby(parts, key=lambda part: isinstance(part, Race))]
    race_runs = [[part for part in run if isinstance(part, Race)] for run in runs if isinstance(run[0], Race)]
    verdicts = [run for run in runs if not isinstance(run[0], Race)]
    if not race_runs:
        return [(None, verdicts[0] if verdicts else [])]
    if len(race_runs) == 1:
        verdicts = [[word for verdict in verdicts for word in verdict]]
    if len(verdicts) != len(race_runs):
        raise NightwatchError(
            "it is unclear which result goes with which race; separate the reports with ';'"
        )
    pairs: list[tuple[Race | None, list[Part]]] = [
        (race, verdict)
        for run, verdict in zip(race_runs, verdicts, strict=True)
        for race in dict.fromkeys(run)
    ]
    if len({race for race, _ in pairs}) < len(pairs):
        raise NightwatchError("a race is given two results on one line")
    return pairs


def _read_verdict(
    race: Race | None, verdict: Sequence[Part], election: Election, *, has_count: bool
) -> tuple[Status, Winner | None]:
    statuses = {
        Status.UNDO if word == REDO else word for word in verdict if isinstance(word, Status) or word == REDO
    }
    if len(statuses) > 1:
        statuses.discard(Status.COUNT)
    if Status.RETRACTED in statuses or Status.UNDO in statuses:
        statuses.discard(Status.CALLED)
    if len(statuses) > 1 or (REDO in verdict and Status.UNDO in verdict):
        raise NightwatchError(f"one report cannot be {' and '.join(sorted(map(str, statuses)))} at once")
    status = Status(str(statuses.pop())) if statuses else None
    if AS_NEWS in verdict and status is not Status.CONFIRM:
        raise NightwatchError("'as news' goes with confirm")
    if has_count and status is not None and (status.refers or status is Status.RETRACTED):
        raise NightwatchError(f"{status} takes a race and no numbers")
    winners = {word for word in verdict if isinstance(word, Winner)}
    if race is None:
        if status is None or not status.refers or winners:
            raise NightwatchError(f"name the race, as in {Examples.of(election)}")
        return status, None
    if INDEPENDENT in verdict:
        winners.add(Winner.D if race.d_is_independent else Winner.OTHER)
    # Beside 'close' or 'retract', a name only says which race is meant.
    if status in (None, Status.CALLED):
        winners |= {word.winner for word in verdict if isinstance(word, Pick)}
    if len(winners) > 1:
        raise NightwatchError(f"{race_words(race, election.sides)}: the entry names more than one winner")
    if status is not None and (status.refers or status is Status.RETRACTED):
        return status, None
    if winners:
        return status or Status.CALLED, winners.pop()
    if status is None and not has_count:
        sides = election.sides
        raise NightwatchError(
            f"{race_words(race, sides)}: add {sides.d.lower()}, {sides.r.lower()}, "
            "close, early, runoff, retract or a count"
        )
    return status or Status.COUNT, None


def _check_call_with_count(event: Event, verdict: Sequence[Part], labelled: bool, sides: Sides) -> None:
    if event.winner is None or (margin := event.count.margin) is None:
        return
    race, d, r = entry_key(event.race, sides), sides.d.lower(), sides.r.lower()
    # 'brown 52 47 30' is how one would note a lead, and 'd 52 r 45 other 3' a third share.
    plain_side = event.winner in verdict and not event.winner.is_third
    if Status.CALLED not in verdict and not (
        plain_side and (event.count.pct_expected_in or 0) >= _NEARLY_COUNTED
    ):
        raise NightwatchError(
            f"is this a call? Add 'called' if so; a count alone is '{race} {d} 52 {r} 47 30'"
        )
    if margin and not labelled and event.winner is (Winner.R if margin > 0 else Winner.D):
        raise NightwatchError(
            f"the count has {event.winner.words(sides)} behind, since {sides.d}'s number comes first; "
            f"swap them, or label them as in '{race} {event.winner.words(sides)} {d} 48 {r} 51 97'"
        )


def _correction(event: Event, verdict: Sequence[Part], ledger: Ledger, sides: Sides) -> list[Event]:
    """A retraction, undo or decision, provided that it would act on the side or kind that was named."""
    standing = ledger.standing(event.race)
    if event.status is not Status.RETRACTED:
        events = references.resolve(event, ledger, sides)
        targets = [ledger.by_id[resolved.refers_to] for resolved in events]
    elif target := standing.count if Status.COUNT in verdict else retractable(standing):
        events, targets = (
            [replace(event, refers_to=target.id) if Status.COUNT in verdict else event],
            [target],
        )
    else:
        raise NightwatchError(f"there is nothing to retract in {event.race}")
    named = {word for word in verdict if isinstance(word, Winner) or word in (Status.COUNT, Status.CALLED)}
    for target in targets:
        if not named <= {target.status, target.winner}:
            raise NightwatchError(
                f"that would act on '{brief_words(target, sides)}', which is not what you named"
            )
    return events
