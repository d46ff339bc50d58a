"""Which race of a forecast an AP race is. Both are reduced to an office, a state and a district."""

import re
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from nightwatch.election.names import STATE_NAMES, split_words
from nightwatch.election.races import Election, Race
from nightwatch.log.ap.response import Contest, Unit
from nightwatch.log.ap.sides import names_in_common

PRESIDENT, SENATE, HOUSE, GOVERNOR, STATE_HOUSE, STATE_SENATE = OFFICES = tuple("PSHGYZ")
_OFFICE_WORDS = {
    PRESIDENT: "p pres president presidential presidency potus electoral elector electors ec ev",
    GOVERNOR: "g gov governor governors governorship governorships gubernatorial",
    STATE_HOUSE: "hd ad assembly delegates",
    STATE_SENATE: "sd",
    SENATE: "s sen senate",
    HOUSE: "h house congress congressional",
}
_OFFICE_OF = {word: office for office, words in _OFFICE_WORDS.items() for word in words.split()}
_DEPUTIES = {"lt", "lieutenant"}
# The states with a Senate seat in the first and second classes. Each state has two of the three.
_CLASS_1 = (
    "AZ CA CT DE FL HI IN MA MD ME MI MN MO MS MT ND NE NJ NM NV NY OH PA RI TN TX UT VA VT WA WI WV WY"
)
_CLASS_2 = (
    "AK AL AR CO DE GA IA ID IL KS KY LA MA ME MI MN MS MT NC NE NH NJ NM OK OR RI SC SD TN TX VA WV WY"
)
_CLASS = re.compile(r"\bclass (i{1,3}|[123])\b")
_PARTY_CONTESTS = ("D", "R", "E", "S")


class Seat(NamedTuple):
    """office: AP's letter, or the name of any other office. district: blank if the whole state votes."""

    office: str
    state: str
    district: str


class Seats:
    """A forecast's races by seat."""

    def __init__(self, election: Election) -> None:
        self._day = election.day
        self._races: dict[Seat, dict[bool, list[Race]]] = defaultdict(lambda: {False: [], True: []})
        several_seats = {race.body for race in election.races if race.seats > 1}
        placed = [(race, *_place(race, race.body in several_seats)) for race in election.races]
        legislatures = _legislatures(placed)
        for race, seat, special in placed:
            office = STATE_HOUSE if race.body in legislatures and seat.office == HOUSE else seat.office
            self._races[seat._replace(office=office)][special].append(race)

    @property
    def offices(self) -> set[str]:
        return {seat.office for seat in self._races}

    @property
    def states(self) -> set[str]:
        return {seat.state for seat in self._races}

    def find(self, contest: Contest, unit: Unit) -> Race | None:
        if _is_party_contest(contest) or contest.num_winners > 1:
            return None
        office = contest.office_id if contest.office_id in OFFICES else _named(contest.office_name)
        seat = Seat(office, unit.state_postal.upper(), district_of(contest, unit))
        # AP numbers a state's only House seat 1, and forecasts may write it either way.
        if office == HOUSE and seat not in self._races and seat.district in ("", "1"):
            alone = seat._replace(district="2") not in self._races
            seat = seat._replace(district="" if seat.district else "1") if alone else seat
        if seat not in self._races:
            return None
        regular, second = self._races[seat][False], self._races[seat][True]
        special = self._is_special(contest)
        if regular and second:
            # The names settle it, if they can, since AP does not mark every special election as one.
            shared = [names_in_common(unit.candidates, races[0]) for races in (regular, second)]
            special = special if shared[0] == shared[1] else shared[1] > shared[0]
        elif not _has_regular_race(seat, self._day):
            special = bool(second)
        found = second if special else regular
        return found[0] if len(found) == 1 else None

    def _is_special(self, contest: Contest) -> bool:
        words = " ".join(split_words(f"{contest.race_type} {contest.seat_name} {contest.description}"))
        if contest.office_id == SENATE and (named := _CLASS.search(words)):
            number = int(named[1]) if named[1].isdigit() else len(named[1])
            if number != _class_up(self._day):
                return True
        return "special" in words or "unexpired" in words


def district_of(contest: Contest, unit: Unit) -> str:
    if contest.office_id in (SENATE, GOVERNOR):
        return ""
    if unit.level == "district":
        return _district(split_words(unit.name))
    name = split_words(contest.seat_name)
    if "large" in name:
        return ""
    described = split_words(contest.description) if contest.office_id == PRESIDENT else ()
    described = described if {"district", "cd"} & set(described) else ()
    return _district(name) or _district(split_words(contest.seat_num)) or _district(described)


def _district(words: tuple[str, ...]) -> str:
    """'7', or '7a' where a district has lettered seats."""
    for word, following in zip(words, (*words[1:], ""), strict=False):
        if word.isdigit():
            return "" if word == "0" else word + following * (following in ("a", "b", "c"))
    return ""


def _place(race: Race, several_seats: bool) -> tuple[Seat, bool]:
    """A race's seat, and whether it is the second race for that seat's office, as MN-S2 is."""
    state, rest = _without_state(race)
    body = split_words(race.body)
    in_key, in_body = (next((_OFFICE_OF[w] for w in words if w in _OFFICE_OF), "") for words in (rest, body))
    if "delegates" in body:
        in_body = STATE_HOUSE
    office = in_key or in_body or (PRESIDENT if several_seats else _named(race.body))
    if _DEPUTIES & {*rest, *body}:
        office = _named("lieutenant governor")
    of_state = "state" in body or "legislature" in body
    district, special = _district(rest), "special" in rest
    if office == SENATE and not of_state and in_key and district in ("", "1", "2"):
        district, special = "", special or district == "2"
    elif office == SENATE and district:
        office = STATE_SENATE
    elif office == HOUSE and of_state:
        office = STATE_HOUSE
    return Seat(office, state, district), special


def _without_state(race: Race) -> tuple[str, tuple[str, ...]]:
    words, given = split_words(race.key), split_words(race.state)
    for state, name in STATE_NAMES.items():
        spellings = split_words(name), split_words(state)
        if given in spellings or not given:
            for spelling in spellings:
                if words[: len(spelling)] == spelling:
                    return state, words[len(spelling) :]
            if given:
                return state, words
    return race.state.upper(), words


def _legislatures(placed: list[tuple[Race, Seat, bool]]) -> set[str]:
    """The bodies called a house that lie in one state, with more districts than it has in Congress."""
    houses = defaultdict(list)
    for race, seat, _ in placed:
        if seat.office == HOUSE:
            houses[race.body].append(seat)
    beside_state_senate = any(seat.office == STATE_SENATE for _, seat, _ in placed)
    return {
        body
        for body, seats in houses.items()
        if len({seat.state for seat in seats}) == 1
        and (
            beside_state_senate
            or any(
                float(seat.district.rstrip("abc") or 0) > (53 if seat.state == "CA" else 38) for seat in seats
            )
        )
    }


def _named(office: str) -> str:
    """'Attorneys general' and 'Attorney General' are one office."""
    return " ".join(word.removesuffix("s") for word in split_words(office))


def _is_party_contest(contest: Contest) -> bool:
    """A party's primary or caucus. Louisiana's open primary, which can elect, is not one."""
    general = "general" in contest.race_type.lower()
    return not general and bool(contest.party or contest.race_type_id in _PARTY_CONTESTS)


def _class_up(day: date) -> int:
    return (day.year - 2018) // 2 % 3 + 1


def _has_regular_race(seat: Seat, day: date) -> bool:
    """Whether a special election for this seat would have a regular one beside it, to be mistaken for."""
    if seat.office not in (SENATE, HOUSE) or day.year % 2 or day.month != 11:
        return False
    first, second = seat.state in _CLASS_1.split(), seat.state in _CLASS_2.split()
    return seat.office == HOUSE or (first, second, first != second)[_class_up(day) - 1]
