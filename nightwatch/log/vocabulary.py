"""The words for statuses and winners, in files and on the entry line alike."""

from functools import cache

from nightwatch.election.names import side_spellings, split_words
from nightwatch.election.races import D_AND_R, Sides
from nightwatch.log.events import Status, Winner

_STATUS_PHRASES = {
    Status.CALLED: "called, call, calls, projected, won, wins, win, winner",
    Status.TOO_CLOSE: "too close, close, too close to call, tooclose, tctc",
    Status.TOO_EARLY: "too early, early, too early to call, tooearly, tetc",
    Status.COUNT: "count, counted",
    Status.RUNOFF: "runoff, run off, ranked choice, awaiting ranked choice, rcv",
    Status.RETRACTED: "retracted, retract, retraction, uncalled, uncall",
    Status.UNDO: "undo",
    Status.CONFIRM: "confirm, confirmed",
    Status.REJECT: "reject, rejected",
}
STATUS_WORDS = {
    phrase: status for status, phrases in _STATUS_PHRASES.items() for phrase in phrases.split(", ")
}

_THIRD = ("other", "third", "third party")
# The independent on the D side where there is one, and otherwise a third candidate.
INDEPENDENT_WORDS = ("i", "ind", "independent")
AS_NEWS = "as news"
REDO, INDEPENDENT = "redo", "independent"
OUTLETS = {name.lower(): name for name in ("AP", "ABC", "CBS", "CNN", "DDHQ", "Fox", "NBC", "NYT", "Reuters")}
BY = ("by", "via", "per")
_FILLERS = (
    "a and as at for in is it of race seat special the to vote votes with expected reporting pct percent"
)


def winner_spellings(sides: Sides) -> dict[str, Winner]:
    spellings = side_spellings(sides)
    return {
        **{word: Winner(side) for word, side in spellings.items()},
        **dict.fromkeys(_THIRD, Winner.OTHER),
        **{
            f"{third} {word}": Winner(f"other {side}") for third in _THIRD for word, side in spellings.items()
        },
    }


WINNER_WORDS = winner_spellings(D_AND_R)


@cache
def keywords(sides: Sides) -> dict[str, Status | Winner | str]:
    """What each word or phrase means on the entry line."""
    winners = {word: winner for word, winner in winner_spellings(sides).items() if word not in fillers(sides)}
    return {
        **STATUS_WORDS,
        **dict.fromkeys(INDEPENDENT_WORDS, INDEPENDENT),
        **winners,
        "won by": Status.CALLED,
        AS_NEWS: AS_NEWS,
        "news": AS_NEWS,
        REDO: REDO,
    }


@cache
def fillers(sides: Sides) -> frozenset[str]:
    """The words that an entry may hold to no effect, unless a side goes by one."""
    return frozenset(_FILLERS.split()) - {
        name.lower() for name in (sides.d, sides.r, sides.d_name, sides.r_name)
    }


def entry_key(key: str, sides: Sides) -> str:
    """A race's key as it is typed: after 'race', if alone it would be a number or one of our words."""
    words = " ".join(split_words(key))
    taken = words.isdigit() or words in keywords(sides) or words in (*fillers(sides), *OUTLETS, *BY)
    return f"race {key}" if taken else key
