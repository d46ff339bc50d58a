"""What is on the ballot, and what it takes to win."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal

from nightwatch.election.times import EASTERN

type Side = Literal["D", "R"]
type Ballot = Literal["contested", "d_only", "r_only", "jungle"]

SIDES: tuple[Side, Side] = ("D", "R")


@dataclass(frozen=True)
class Sides:
    """What people call the two sides. Code, JSON and logs call the first D and the second R regardless.

    d, r: labels short enough for a column or a margin. d_name, r_name: for sentences.
    """

    d: str = "D"
    r: str = "R"
    d_name: str = "Democrats"
    r_name: str = "Republicans"

    def label(self, side: Side) -> str:
        return self.d if side == "D" else self.r

    def name(self, side: Side) -> str:
        return self.d_name if side == "D" else self.r_name

    def is_plural(self, side: Side) -> bool:
        name = self.name(side).lower()
        return name.endswith("s") and not name.endswith("ss") and name != "yes"

    def in_sentence(self, side: Side) -> str:
        """'the Democrats', but 'Labor' and 'Yes'."""
        name = self.name(side)
        return f"the {name}" if self.is_plural(side) and not name.lower().startswith("the ") else name

    def possessive(self, side: Side) -> str:
        return self.in_sentence(side) + ("'" if self.is_plural(side) else "'s")

    def adjective(self, side: Side) -> str:
        """As in 'Democratic seats'."""
        name = self.name(side).removeprefix("the ").removeprefix("The ")
        return "Democratic" if name == "Democrats" else name.removesuffix("s" * self.is_plural(side))


D_AND_R = Sides()


@dataclass(frozen=True)
class Body:
    """Seats that one side can control: a chamber, an Electoral College, a set of governors."""

    name: str
    d_held: int
    r_held: int
    d_needs: int
    r_needs: int

    @property
    def title(self) -> str:
        """'Electoral College' from electoral_college, and 'NJ House of Delegates' from its lower case."""
        return " ".join(
            word
            if word in ("of", "the", "and")
            else word.upper()
            if len(word) < 3
            else word[0].upper() + word[1:]
            for word in self.name.replace("_", " ").split()
        )

    @property
    def in_sentence(self) -> str:
        return f"the {self.title.removeprefix('the ')}"


@dataclass(frozen=True)
class Race:
    """One contest. `body` may be blank. `later_round` names what decides it when nobody has a majority."""

    key: str
    body: str
    seats: int = 1
    state: str = ""
    ballot: Ballot = "contested"
    d_name: str = ""
    r_name: str = ""
    d_is_independent: bool = False
    later_round: str = ""
    closes: datetime | None = None

    @property
    def modelled(self) -> bool:
        """Whether the forecast gives this race a margin. The others are taken as certain."""
        return self.ballot == "contested" and self.seats > 0

    @property
    def unopposed(self) -> bool:
        return self.ballot in ("d_only", "r_only")

    def candidates(self, side: Side) -> list[str]:
        names = self.d_name if side == "D" else self.r_name
        return [name.strip() for name in names.split("|") if name.strip()]


@dataclass(frozen=True)
class Election:
    """dated: False if nobody gave the day, so that `day` is only when the forecast was frozen."""

    name: str
    day: date
    bodies: tuple[Body, ...]
    races: tuple[Race, ...]
    sides: Sides = D_AND_R
    dated: bool = True

    def day_at(self, moment: datetime) -> date:
        """Election day; or, if that is unknown, the day whose night `moment` falls in."""
        return self.day if self.dated else (moment.astimezone(EASTERN) - timedelta(hours=12)).date()

    @cached_property
    def position(self) -> dict[str, int]:
        """Each race's place along the race axis of every array."""
        return {race.key: index for index, race in enumerate(self.races)}

    def race(self, key: str) -> Race:
        return self.races[self.position[key]]

    def body(self, name: str) -> Body:
        return next(body for body in self.bodies if body.name == name)
