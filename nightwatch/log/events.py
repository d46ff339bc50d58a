"""One row of the log."""

import math
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from nightwatch.election.races import D_AND_R, Race, Side, Sides
from nightwatch.election.words import race_words, side_words
from nightwatch.errors import NightwatchError

TYPED = "typed"
FEED = "ap"
SIMULATED = "simulated"
LEAST_CHANCE = 1e-99
_ROUNDING = 1.0
"""Points by which published shares may add up to more than 100."""


class Status(StrEnum):
    CALLED = "called"
    TOO_CLOSE = "too close"
    TOO_EARLY = "too early"
    COUNT = "count"
    RUNOFF = "runoff"
    RETRACTED = "retracted"
    UNDO = "undo"
    CONFIRM = "confirm"
    REJECT = "reject"

    @property
    def refers(self) -> bool:
        """Whether an event of this kind is about another event, rather than a report on a race."""
        return self in (Status.UNDO, Status.CONFIRM, Status.REJECT)


class Winner(StrEnum):
    """Who a race was called for. A third candidate's seat counts for a side only if one is named."""

    D = "D"
    R = "R"
    OTHER = "other"
    OTHER_D = "other D"
    OTHER_R = "other R"

    @property
    def side(self) -> Side | None:
        return "D" if self.endswith("D") else "R" if self.endswith("R") else None

    @property
    def is_third(self) -> bool:
        return self not in (Winner.D, Winner.R)

    def words(self, sides: Sides) -> str:
        return self[:-1] + sides.label(self.side) if self.side else str(self)


@dataclass(frozen=True)
class Count:
    """A running count, as shares of all votes or as raw votes. Any part may be unknown."""

    d_pct: float | None = None
    r_pct: float | None = None
    pct_expected_in: float | None = None
    d_votes: int | None = None
    r_votes: int | None = None
    total_votes: int | None = None

    def __post_init__(self) -> None:
        if (self.d_pct is None) != (self.r_pct is None) or (self.d_votes is None) != (self.r_votes is None):
            raise NightwatchError("a count needs both sides; write 0 for a side with no votes")
        if self.d_pct is not None and self.r_pct is not None:
            if self.d_pct + self.r_pct > 100 + _ROUNDING:
                raise NightwatchError(f"shares of {self.d_pct:g} and {self.r_pct:g} add up to more than 100")
            if 0 < self.d_pct + self.r_pct <= 1 + _ROUNDING / 100:
                raise NightwatchError(
                    f"{self.d_pct:g} and {self.r_pct:g} look like fractions; write 48.9 for 48.9%"
                )
        if self.total_votes is not None and (self.d_votes or 0) + (self.r_votes or 0) > self.total_votes:
            raise NightwatchError("the two sides have more votes than the total")

    @property
    def shares(self) -> tuple[float, float] | None:
        """Each side's percentage of all votes. With no total, raw votes are taken to be all there are."""
        if self.d_pct is not None and self.r_pct is not None and not (self.total_votes and self.d_votes):
            return (self.d_pct, self.r_pct) if self.d_pct + self.r_pct else None
        if self.d_votes is None or self.r_votes is None or not self.d_votes + self.r_votes:
            return None
        total = self.total_votes or self.d_votes + self.r_votes
        return 100 * self.d_votes / total, 100 * self.r_votes / total

    @property
    def margin(self) -> float | None:
        """The two-party margin counted so far."""
        if self.shares is None:
            return None
        d, r = self.shares
        return 100 * (d - r) / (d + r)

    def __str__(self) -> str:
        return self.words(D_AND_R)

    def words(self, sides: Sides) -> str:
        parts = [f"{sides.d} {shares[0]:.1f}, {sides.r} {shares[1]:.1f}"] if (shares := self.shares) else []
        if self.pct_expected_in is not None:
            parts.append(f"{self.pct_expected_in:g}% in")
        return ", ".join(parts)


def new_id() -> str:
    # The letter keeps a spreadsheet from reading an id such as 12e4 as a number.
    return f"e{uuid.uuid4().hex[:15]}"


@dataclass(frozen=True)
class Event:
    """A report on a race, or an undo, confirmation or rejection of the event that it `refers_to`.

    as_of: when it was so; events apply in this order. recorded_at: when it reached a log.
    chance, held: the report's chance on arrival, and whether that held it out. None until judged.
    as_news: a confirmation lets the report move other races too.
    """

    race: str
    status: Status
    as_of: datetime
    winner: Winner | None = None
    count: Count = field(default_factory=Count)
    reported_by: str = ""
    source_url: str = ""
    id: str = field(default_factory=new_id)
    refers_to: str = ""
    source: str = TYPED
    recorded_at: datetime | None = None
    chance: float | None = None
    held: bool | None = None
    as_news: bool = False

    def __post_init__(self) -> None:
        # One line with single spaces is what survives a spreadsheet and an export.
        for name in ("reported_by", "source_url"):
            object.__setattr__(self, name, " ".join(getattr(self, name).split()))
        if self.status is Status.CALLED and self.winner is None:
            raise NightwatchError("a call needs a winner: one of the two sides, or other")
        if self.status is not Status.CALLED and self.winner is not None:
            raise NightwatchError(f"only a call has a winner, and this is '{self.status}'")
        if self.status is Status.COUNT and self.count == Count():
            raise NightwatchError("a count needs the two sides' shares or votes")
        if not self.race and not self.status.refers:
            raise NightwatchError("race is blank")

    @property
    def surprise(self) -> float | None:
        """Minus the log of the report's chance on arrival."""
        return None if self.chance is None else abs(round(math.log(max(self.chance, LEAST_CHANCE)), 3))

    @property
    def has_count(self) -> bool:
        return self.count.shares is not None and not (self.status.refers or self.status is Status.RETRACTED)


def winner_words(race: Race, winner: Winner, sides: Sides = D_AND_R) -> str:
    if winner.is_third:
        return f"a third candidate, counted for {sides.label(winner.side) if winner.side else 'neither side'}"
    return side_words(race, "D" if winner is Winner.D else "R", sides)


def report_words(event: Event, race: Race, sides: Sides = D_AND_R) -> str:
    """A report with the candidates' names, by which a slip shows."""
    if event.winner is None:
        words = f"{race_words(race, sides)}: {event.status}"
    else:
        words = f"{race.key} called for {winner_words(race, event.winner, sides)}"
        if not event.winner.is_third and not race.unopposed:
            words += f" over {side_words(race, 'R' if event.winner is Winner.D else 'D', sides)}"
    if count := event.count.words(sides):
        words += f" [{count}]"
    return f"{words}, by {event.reported_by}" if event.reported_by else words


def brief_words(event: Event, sides: Sides = D_AND_R) -> str:
    """An event in a few words, for a list."""
    count = event.count.words(sides)
    parts = [event.race, event.status, event.winner and event.winner.words(sides), "as news" * event.as_news]
    return " ".join(filter(None, parts)) + (f" [{count}]" if count else "")
