"""The values that a cell or a typed word can hold."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from nightwatch.election.races import Side
from nightwatch.errors import NightwatchError

_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
_NEEDS_GUARD = re.compile(r"'*[=+\-@]")
_GROUPED = re.compile(r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}((?P=mark)\d{3})*)(?P<rest>[.,]\d{1,2})?")

SIDE_WORDS: dict[str, Side] = {
    **dict.fromkeys(["d", "dem", "dems", "democrat", "democrats", "democratic", "dfl"], "D"),
    **dict.fromkeys(["r", "rep", "reps", "republican", "republicans", "gop"], "R"),
}


@lru_cache(maxsize=4096)
def simplify(text: str) -> str:
    """Lower-case words with single spaces, free of accents and punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def guarded(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def decimal(text: str) -> float:
    """A margin, share or score. These stay under 1,000, so a comma can only be a decimal mark."""
    cleaned = unicodedata.normalize("NFKC", text).replace("\u2212", "-").lower()
    # A spreadsheet's accounting format puts a negative number in brackets.
    cleaned = re.sub(r"^\((.*)\)$", r"-\1", cleaned).removesuffix("%").strip()
    if not _DECIMAL.fullmatch(cleaned):
        raise NightwatchError(f"'{text}' is not a number")
    return float(cleaned.replace(",", "."))


def between(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not low <= (value := decimal(text)) <= high:
            raise NightwatchError(f"'{text}' is not between {low:g} and {high:g}")
        return value

    return parse


percent = between(0, 100)
margin = between(-100, 100)


def percent_in(text: str) -> float:
    """How much of the vote is in. A bare 0.97 may well mean 97%, and would be passed over as too early."""
    if 0 < (value := percent(text)) <= 1 and not text.endswith("%"):
        raise could_be_fraction(text)
    return value


def is_bare_fraction(text: str) -> bool:
    try:
        return "%" not in text and 0 < abs(decimal(text)) < 1
    except NightwatchError:
        return False


def could_be_fraction(text: str) -> NightwatchError:
    value = decimal(text)
    return NightwatchError(f"'{text}' could be a fraction; write {100 * value:g}%, or else {value:g}%")


def amount(text: str) -> float:
    """Votes, people or dollars. These have no thousandths, so a mark before three digits groups them."""
    cleaned = unicodedata.normalize("NFKC", text).replace("\u2019", "'").strip("$ ")
    if grouped := _GROUPED.fullmatch(cleaned):
        cleaned = grouped["whole"].replace(grouped["mark"], "") + (grouped["rest"] or "")
    if cleaned.endswith("%") or not 0 <= (value := decimal(cleaned)) < 1e12:
        raise NightwatchError(f"'{text}' is not an amount from 0 to a trillion")
    return value


def whole(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) <= 12:
        return int(text)
    if not (value := amount(text)).is_integer():
        raise NightwatchError(f"'{text}' is not a whole number")
    return int(value)


def one_of[T](meanings: Mapping[str, T], expected: str) -> Callable[[str], T]:
    """A parser for a fixed vocabulary, whose keys are in the form `simplify` gives."""

    def parse(text: str) -> T:
        if (word := simplify(text)) not in meanings:
            raise NightwatchError(f"'{text}' is not {expected}")
        return meanings[word]

    return parse


side = one_of(SIDE_WORDS, "D or R")
flag = one_of(
    dict.fromkeys(["1", "1 0", "1 00", "yes", "y", "true"], True)
    | dict.fromkeys(["0", "0 0", "0 00", "no", "n", "false"], False),
    "yes or no",
)
