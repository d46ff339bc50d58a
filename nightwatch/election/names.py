"""Finding a race from the many ways to write it: PA-07, pa7, AK-AL, Ohio Senate, Ossoff."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import us
from rapidfuzz import process

from nightwatch.election.cells import SIDE_WORDS, simplify
from nightwatch.election.races import D_AND_R, SIDES, Election, Race, Side, Sides
from nightwatch.election.words import race_words, side_words
from nightwatch.errors import AmbiguousError, NightwatchError

STATE_NAMES: dict[str, str] = {state.abbr: state.name for state in (*us.STATES, us.states.DC)}
_LONGEST_CANDIDATE = 6

_NAME_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


@lru_cache(maxsize=4096)
def split_words(text: str) -> tuple[str, ...]:
    """Letters and numbers apart, so that 'PA07', 'pa-7' and 'PA 7th' come out the same."""
    without_ordinals = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", simplify(re.sub("['\u2019]s\\b", "", text)))
    return tuple(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d]+", without_ordinals))


@dataclass(frozen=True)
class Candidate:
    race: Race
    side: Side
    name: str
    sides: Sides = D_AND_R

    def __str__(self) -> str:
        return f"{self.race.key} {side_words(self.race, self.side, self.sides)}"


class Names:
    """An index of an election's races and candidates by every spelling that we accept."""

    def __init__(self, election: Election) -> None:
        self._keys = {split_words(race.key): race for race in election.races}
        # Beside Maine's districts, 'maine' is still the race whose key is ME.
        for words, race in list(self._keys.items()):
            state, seat = state_and_seat(words)
            for place in _places(state) if state and not seat else ():
                self._keys.setdefault(place, race)
        for race in election.races:
            self._keys.setdefault(split_words(re.sub("['\u2019]", "", race.key)), race)
        self._races: dict[tuple[str, ...], list[Race]] = defaultdict(list)
        self._candidates: dict[str, list[Candidate]] = defaultdict(list)
        self.election = election
        self.side_spellings = side_spellings(election.sides)
        for race in election.races:
            for spelling in _spellings(race):
                self._races[spelling].append(race)
            for side in SIDES:
                for name in race.candidates(side):
                    for word in _surname_words(name):
                        self._candidates[word].append(Candidate(race, side, name, election.sides))
        self.longest = max(_LONGEST_CANDIDATE, *map(len, self._races), 0)
        """The most words that any spelling of a race or a candidate takes."""

    def races(self, words: tuple[str, ...]) -> Sequence[Race]:
        """The races that these words could name. A race's own key names it alone."""
        return [self._keys[words]] if words in self._keys else self._races.get(words, [])

    def is_key(self, words: tuple[str, ...]) -> bool:
        return words in self._keys

    def candidates(self, words: Sequence[str]) -> list[Candidate]:
        """The candidates whose name holds all these words, a surname among them."""
        named = dict.fromkeys(candidate for word in words for candidate in self._candidates.get(word, []))
        return [candidate for candidate in named if set(words) <= _name_words(candidate.name)]

    def find(self, text: str) -> Race:
        if text in self.election.position:
            return self.election.race(text)
        words = split_words(text)
        found = self.races(words)
        # Only a cell may say 'ME-AL' for ME: in a typed list, 'me al' goes on to Alabama.
        if not found and words[-1:] == ("al",) and self.is_key(words[:-1]):
            found = self.races(words[:-1])
        if not found:
            raise self.unknown_race(text)
        if len(found) > 1:
            raise AmbiguousError(text, race_choices(found, self.election.sides))
        return found[0]

    def side(self, text: str, *, exported: bool = False) -> Side:
        """The side that a cell names, by the election's own names or as the D or R that logs keep.

        Only in one of our `exported` rows is it sure that R means the second side, if the first is 'Reform'.
        """
        sides, word = self.election.sides, simplify(text)
        named = self.side_spellings.get(word)
        if (letter := word.upper()) in SIDES:
            if exported or named in (None, letter):
                return "D" if letter == "D" else "R"
            raise NightwatchError(f"'{text}' could be either side here; write {sides.d} or {sides.r}")
        if named is None:
            raise NightwatchError(f"'{text}' is not {sides.d} or {sides.r}")
        return named

    def unknown_race(self, text: str) -> NightwatchError:
        in_state = [race.key for race in self._races.get(split_words(text)[:1], [])]
        if len(districts := sorted(key for key in in_state if key[-2:].isdigit())) > 2:
            in_state = [
                f"{districts[0]} to {districts[-1]}",
                *(key for key in in_state if key not in districts),
            ]
        if in_state:
            hint = f"; that state has {', '.join(in_state)}"
        else:
            close = process.extractOne(
                text, list(self.election.position), processor=str.upper, score_cutoff=70
            )
            hint = f"; did you mean {close[0]}?" if close else ""
        return NightwatchError(f"no race '{text}' in {self.election.name}{hint}")

    @property
    def words(self) -> list[str]:
        """The names of states, races and candidates, for completing and correcting what is typed."""
        places = (name.lower() for code, name in STATE_NAMES.items() if split_words(code) in self._races)
        return [*places, *(word for key in self._keys for word in key if len(word) > 3), *self._candidates]


def side_spellings(sides: Sides) -> dict[str, Side]:
    """Each side's label, name, singular and initial, as `simplify` gives them, unless both sides share it."""
    if sides == D_AND_R:
        return SIDE_WORDS
    d_words, r_words = (
        {simplify(sides.label(side)), simplify(sides.name(side)), name, name[:1]}
        | {name.removesuffix("s") if sides.is_plural(side) else name}
        for side in SIDES
        for name in [simplify(sides.name(side)).removeprefix("the ")]
    )
    return {word: "D" if word in d_words else "R" for word in sorted(d_words ^ r_words)}


def state_and_seat(words: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """The US state that a race's key starts with, if any, and the words after it."""
    for length in (3, 2, 1):
        if state := _states().get(words[:length]):
            return state, words[length:]
    return "", words


@cache
def _states() -> dict[tuple[str, ...], str]:
    return {place: state for state in STATE_NAMES for place in _places(state)}


def _places(state: str) -> list[tuple[str, ...]]:
    return [split_words(state), split_words(STATE_NAMES[state])]


def side_columns(spellings: Mapping[str, Side]) -> dict[str, str]:
    """Headers such as 'Dem %' and 'Labor votes', with the column that each stands for."""
    kinds = {"pct": "pct", "percent": "pct", "share": "pct", "votes": "votes", "vote": "votes"}
    return {
        header: f"{side.lower()}_{kind}"
        for word, side in spellings.items()
        for written, kind in kinds.items()
        for header in (f"{word} {written}", f"{written} {word}")
    }


def race_choices(races: Sequence[Race], sides: Sides) -> dict[str, str]:
    # Statewide races first, since a long list of districts is cut short.
    return {
        race.key: race_words(race, sides)
        for race in sorted(races, key=lambda race: (race.key[-2:].isdigit(), race.key))
    }


def _name_words(name: str) -> set[str]:
    """'Hyde-Smith' answers to hyde, smith and hydesmith."""
    return {*split_words(name), *("".join(split_words(part)) for part in name.split())}


def _surname_words(name: str) -> set[str]:
    parts = [part for part in name.split() if simplify(part) not in _NAME_SUFFIXES]
    return {word for word in _name_words(" ".join(parts[1:] or parts)) if len(word) > 1}


def _spellings(race: Race) -> set[tuple[str, ...]]:
    key, body = split_words(race.key), split_words(race.body)
    state, rest = state_and_seat(key)
    if not state:
        return {(*split_words(word), *key) for word in ("race", "district", "seat", race.body)} | {
            (*key, *body)
        }
    seat, before = "".join(rest).upper(), list[str]()
    if seat in ("S", "S2", "SEN", "SENATE"):
        before = ["senate", "sen", "us senate"]
        after = ["s", *before]
        if seat == "S2":
            after += [f"{word} {second}" for word in after for second in ("2", "special")] + ["special"]
        else:
            after += [f"{word} 1" for word in after]
    elif seat.isdigit() or seat == "AL":
        numbers = ["0", "1", "al", "at large"] if seat in ("0", "AL") else [seat]
        after = ["house"]
        for number in numbers:
            after += [number, f"{number} district", f"{number} congressional district"]
            after += [f"{word} {number}" for word in ("cd", "district", "house")]
    else:
        after = [" ".join(rest), race.body] if seat else ["statewide", "at large", race.body]
    places = _places(state)
    spellings = {(*place, *split_words(word)) for place in places for word in ("", *after)}
    spellings |= {(*split_words(word), *place) for place in places for word in before}
    # 'ohs' and 'akal' run two words together, which splitting cannot undo.
    joined = [word for word in after if word in ("s", "sen", "al", "s 2")]
    return spellings | {split_words(f"{state}{word}") for word in joined} | {("race", *key)}
