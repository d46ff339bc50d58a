"""Reading the numbers on an entry line as a count."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightwatch.election import cells
from nightwatch.election.races import Election, Race
from nightwatch.errors import NightwatchError
from nightwatch.log.events import Count, Status, Winner
from nightwatch.log.examples import Examples
from nightwatch.log.scanning import Number

_LEAST_TWO_PARTY_SHARE = 40
# Whole numbers this small, which leave this much for others, are more likely districts than shares.
_MOST_DISTRICTS, _USUAL_TWO_PARTY_SHARE = 53, 90


@dataclass(frozen=True)
class Pick:
    """A candidate's name, once it is known whose it is."""

    race: Race
    winner: Winner


type Part = Race | Pick | Number | Status | Winner | str


def take_count(parts: Sequence[Part], election: Election) -> tuple[Count, bool, list[Part]]:
    """The count, whether its sides were labelled ('r 52 d 47'), and the parts that are left."""
    share_in = [part for part in parts if isinstance(part, Number) and part.is_share_in]
    parts = [*(part for part in parts if part not in share_in), *share_in]
    if not (numbers := _numbers(parts)):
        return Count(), False, parts
    readings, errors, like = [], [], Examples.of(election)
    for at in range(len(parts) - 3 - len(share_in)):
        window = parts[at : at + 4]
        labels = [part for part in window if not isinstance(part, Number)]
        alternate = _numbers(window[::2]) == _numbers(window) or _numbers(window[1::2]) == _numbers(window)
        if alternate and len(labels) == 2 and set(map(_side_of, labels)) == {Winner.D, Winner.R}:
            rest = [
                *parts[:at],
                *(label.race for label in labels if isinstance(label, Pick)),
                *parts[at + 4 :],
            ]
            d_first = _numbers(window)[:: 1 if _side_of(labels[0]) is Winner.D else -1]
            try:
                readings.append((_as_count(d_first + _numbers(rest), election), True, _words(rest)))
            except NightwatchError as error:
                errors.append(error)
    if len({count for count, _, _ in readings}) > 1:
        raise NightwatchError(
            f"it is unclear which number is whose; write it like '{like.d} 50 {like.r} 48 45% in'"
        )
    if readings:
        return readings[0]
    if errors:
        raise errors[0]
    if len(share_in) > 1 or (share_in and len(numbers) < 3):
        raise _wrong_shape(election)
    count = _as_count(numbers, election)
    small = all(text.isdigit() and int(text) <= _MOST_DISTRICTS for text in numbers)
    if small and not share_in and sum(count.shares or ()) < _USUAL_TWO_PARTY_SHARE:
        raise NightwatchError(
            f"are {' and '.join(numbers)} districts? Give each its state or name; "
            f"or label a count, as in '{like.d} 41 {like.r} 22'"
        )
    return count, False, _words(parts)


def _numbers(parts: Sequence[Part]) -> list[str]:
    return [part.text for part in parts if isinstance(part, Number)]


def _words(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not isinstance(part, Number)]


def _side_of(part: Part) -> Winner | None:
    if isinstance(part, Pick):
        return part.winner
    return part if isinstance(part, Winner) else None


def _wrong_shape(election: Election) -> NightwatchError:
    return NightwatchError(
        f"a count is {election.sides.d}, {election.sides.r}, then the percentage of the vote in, "
        f"as in '{Examples.of(election).count}'"
    )


def _as_count(numbers: Sequence[str], election: Election) -> Count:
    if not 2 <= len(numbers) <= 4:
        raise _wrong_shape(election)
    expected_in = cells.percent_in(numbers[-1]) if len(numbers) > 2 else None
    if len(numbers) == 4 or any("%" not in text and cells.amount(text) > 100 for text in numbers[:2]):
        if min(map(cells.amount, numbers[:2])) <= 100:
            raise NightwatchError(f"{numbers[0]} and {numbers[1]} are not both shares or both votes")
        d_votes, r_votes = map(cells.whole, numbers[:2])
        total = cells.whole(numbers[2]) if len(numbers) == 4 else None
        return Count(pct_expected_in=expected_in, d_votes=d_votes, r_votes=r_votes, total_votes=total)
    d_pct, r_pct = map(cells.percent, numbers[:2])
    count = Count(d_pct, r_pct, expected_in)
    if d_pct + r_pct < _LEAST_TWO_PARTY_SHARE:
        raise NightwatchError(
            f"{d_pct:g} and {r_pct:g} are too small to be shares; give each district its state or name"
        )
    return count
