"""Splitting a typed clause into the things it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz, process

from nightwatch.election import cells
from nightwatch.election.names import STATE_NAMES, Candidate, Names, split_words
from nightwatch.election.races import Race
from nightwatch.errors import NightwatchError
from nightwatch.log.events import Status, Winner
from nightwatch.log.vocabulary import BY, OUTLETS, fillers, keywords

_URL = re.compile(r"https?://\S+")
_TIME = re.compile(
    r"(?<![\w.,])(\d{4}-\d\d-\d\d[ T])?(\d{1,2}:\d\d(:\d\d)?(\s*[ap]\.?m\b\.?)?|\d{1,2}\s*[ap]\.?m\b\.?)"
    r"(\s*(?:[ecmp][sd]t|[ep]t|utc)\b|\s+[cm]t\s*$|z\b|[+-]\d\d:\d\d)?",
    re.IGNORECASE,
)
_PIECE = re.compile(
    r"\d+(?:st|nd|rd|th)\b|(?<=[^\W\d])\d{1,2}(?=,)|\d+(?:[.,]\d+)*%?|[^\W\d_]+(?:['\u2019]s\b)?",
    re.IGNORECASE,
)
_NUMBER_LIST = re.compile(r"(?!\d+,\d+%?$|\d{1,3}(,\d{3})+$).*,.*")


@dataclass(frozen=True)
class Place:
    """Words that name one race, or several."""

    text: str
    races: Sequence[Race]


@dataclass(frozen=True)
class Person:
    text: str
    candidates: Sequence[Candidate]


@dataclass(frozen=True)
class Number:
    """is_share_in: it was followed by a word such as 'in' or 'reporting'."""

    text: str
    is_share_in: bool = False


type Token = Place | Person | Number | Status | Winner | str


@dataclass
class Scan:
    tokens: list[Token] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    time: str = ""
    reporters: list[str] = field(default_factory=list)
    source_url: str = ""


def scan(text: str, names: Names) -> Scan:
    """Read left to right, taking the longest phrase at each step. An unknown word is an error."""
    found = Scan()
    found.source_url, text = _lift(_URL, text, "link")
    found.time, text = _lift(_TIME, text, "time")
    pieces = list(_PIECE.finditer(text))
    words = [
        piece[0] if re.search(r"\d[.,%]", piece[0]) else "".join(split_words(piece[0])) for piece in pieces
    ]
    at, idle = 0, fillers(names.election.sides)
    while at < len(words):
        length, token = _longest(words[at : at + names.longest], names)
        # Where races are numbered, only the first number can be one.
        if (
            length == 1
            and words[at].isdigit()
            and any(isinstance(seen, Place | Person) for seen in found.tokens)
        ):
            token = None
        written = text[pieces[at].start() : pieces[at + length - 1].end()]
        if length == 1 and words[at] in BY:
            length += _reporter_length(words[at + 1 :], pieces[at + 1 :], names)
            found.reporters.append(text[pieces[at].end() : pieces[at + length - 1].end()].strip())
        elif length == 1 and words[at] in OUTLETS:
            found.reporters.append(OUTLETS[words[at]])
        elif _is_missing_race(words[at:], length, token, names):
            raise names.unknown_race(text[pieces[at].start() : pieces[at + length].end()])
        elif (
            length == 1
            and words[at] in idle
            and not _is_own_key(written, token, words[at + 1 :], found, names)
        ):
            pass
        elif isinstance(token, Place | Person):
            _check_not_two_races(written, names)
            found.tokens.append(replace(token, text=written))
        elif token is not None:
            found.tokens.append(token)
            found.keywords.append(written.lower())
        elif words[at][:1].isdigit():
            listed = written.split(",") if _NUMBER_LIST.match(written) else [written]
            marked = _marks_share_in(words[at:], pieces[at:])
            found.tokens += [*map(Number, listed[:-1]), Number(listed[-1], marked)]
            length += marked
        elif words[at + 1 : at + 2] and len(words[at]) == 2 and _is_seat(words[at + 1]):
            raise names.unknown_race(text[pieces[at].start() : pieces[at + 1].end()])
        else:
            close = process.extractOne(words[at], _known_words(names), scorer=fuzz.ratio, score_cutoff=75)
            hint = f"; did you mean '{close[0]}'?" if close and close[0] != words[at] else ""
            raise NightwatchError(f"'{written}' is not a race, a candidate or a word that fits here{hint}")
        at += length
    return found


def complete(text: str, names: Names) -> str | None:
    """The line with its last word finished, if that word is not yet one of ours."""
    begun = re.search(r"(?<![^\W\d_])[^\W\d_]{3,}$", text)
    if begun is None or (start := cells.simplify(begun[0])) in (known := _known_words(names)):
        return None
    return next((text + word[len(start) :] for word in known if word.startswith(start)), None)


def _known_words(names: Names) -> list[str]:
    return ["senate", "retract", *keywords(names.election.sides), *names.words]


def _lift(pattern: re.Pattern[str], text: str, what: str) -> tuple[str, str]:
    matches = [match[0] for match in pattern.finditer(text)]
    if len(matches) > 1:
        raise NightwatchError(f"give one {what}, or separate the reports with ';'")
    return "".join(matches), pattern.sub(" ", text)


def _longest(words: Sequence[str], names: Names) -> tuple[int, Token | None]:
    known = keywords(names.election.sides)
    for length in range(len(words), 0, -1):
        phrase = tuple(words[:length])
        text = " ".join(phrase)
        if text in known:
            return length, known[text]
        if races := names.races(phrase):
            return length, Place(text, races)
        # In 'smith d' the letter is a side, even for someone whose middle initial is D.
        if (
            (len(phrase[-1]) > 1 or length == 1)
            and len(set(phrase)) == length
            and (candidates := names.candidates(phrase))
        ):
            return length, Person(text, candidates)
    return 1, None


def _is_own_key(written: str, token: Token | None, after: Sequence[str], found: Scan, names: Names) -> bool:
    """Whether a word such as 'in' is the race of that key, where a whole state is a race."""
    if not isinstance(token, Place) or split_words(token.races[0].key) != (token.text,):
        return False
    race, before = token.races[0], found.tokens[-1] if found.tokens else None
    if isinstance(before, Number):
        return False
    if not isinstance(_longest(after[: names.longest], names)[1], Place) or after[0].isdigit():
        return True
    if isinstance(before, Place) or (before is None and written == race.key):
        return True
    raise NightwatchError(
        f"is '{written}' the race {race.key}? If so write 'race {written}'; if not, leave it out"
    )


def _check_not_two_races(written: str, names: Names) -> None:
    """'ak al' could be Alaska at large or Alaska and Alabama, and 'north east' one ward or two."""
    for gap in re.finditer(r"[\s,]+", written):
        first, second = written[: gap.start()], written[gap.end() :]
        if names.is_key(split_words(first)) and names.is_key(split_words(second)):
            raise NightwatchError(
                f"is '{written}' one race or two? Write '{first}-{second}', or '{first} and {second}'"
            )


def _marks_share_in(words: Sequence[str], pieces: Sequence[re.Match[str]]) -> bool:
    """'97% in 52 47' and '52 47 97 in' say how much is in; '52 47 97 in5' goes on to Indiana."""
    if len(words) < 2 or words[1] not in ("in", "reporting", "expected", "counted"):
        return False
    names_indiana = words[1] == "in" and len(words) > 2 and _is_seat(words[2])
    return not names_indiana or (words[0].endswith("%") and pieces[1].end() < pieces[2].start())


def _is_seat(word: str) -> bool:
    return word.isdigit() or word in ("s", "sen", "senate", "al", "gov", "governor")


def _is_missing_race(words: Sequence[str], length: int, token: Token | None, names: Names) -> bool:
    """A state followed by a seat that it does not have: 'pa 99', 'ca senate'."""
    if not isinstance(token, Place) or len(words) <= length or not _is_seat(words[length]):
        return False
    state = token.races[0].state
    if names.is_key(split_words(token.text)):
        # The state is itself a race, so what follows may be its count, or Alabama.
        is_count = sum(word[:1].isdigit() for word in words[length : length + 2]) == 2
        if is_count or names.is_key((words[length],)):
            return False
    return token.text in (state.lower(), cells.simplify(STATE_NAMES.get(state, "")))


def _reporter_length(words: Sequence[str], pieces: Sequence[re.Match[str]], names: Names) -> int:
    """How many words after 'by' name the outlet: all of them, up to a race, a verdict or a count."""
    at = 0
    while at < len(words):
        length, token = _longest(words[at : at + names.longest], names)
        joined_on = at > 0 and pieces[at - 1].end() == pieces[at].start()
        if (
            words[at] in ("for", *BY)
            or isinstance(token, Status | Winner)
            or (words[at][:1].isdigit() and not joined_on)
        ):
            break
        if (
            isinstance(token, Place | Person) and words[at] not in (*OUTLETS, *fillers(names.election.sides))
        ) or (isinstance(token, Place) and length > 1):
            # The Washington Post and The Hill are outlets; in 'by AP, cooper' a call would be swallowed.
            is_race = isinstance(token, Place) and _is_seat(words[at + length - 1]) and length > 1
            if is_race or (at and words[at - 1] in OUTLETS):
                break
            if at and words[at - 1] != "the":
                raise NightwatchError(
                    f"is '{pieces[at][0]}' part of the outlet's name? If not, put ';' before it"
                )
            at += length - 1
        at += 1
    return at
