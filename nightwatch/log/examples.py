"""Entries to show in hints and errors, made from the election at hand."""

from dataclasses import dataclass

from nightwatch.election.races import D_AND_R, Election
from nightwatch.election.words import surnames
from nightwatch.log.vocabulary import entry_key

_MIDTERM_RACES = {"PA-07", "PA-08", "OH-S", "FL-S", "MS-S", "TX-S", "GA-S"}


@dataclass(frozen=True)
class Examples:
    """Races, a surname and the two sides, as they are typed."""

    race: str = "pa7"
    second: str = "pa8"
    spelt_out: str = "ohio senate"
    close: str = "fl sen"
    counted: str = "ms s"
    supposed: str = "tx s"
    surname: str = "ossoff"
    place: str = "pa"
    body: str = "senate"
    d: str = "d"
    r: str = "r"

    @classmethod
    def of(cls, election: Election) -> "Examples":
        sides = election.sides
        if sides == D_AND_R and election.position.keys() >= _MIDTERM_RACES:
            return cls()
        races = [race for race in election.races if race.modelled][:3] or list(election.races[:3])
        first, second, third = (entry_key(race.key, sides).lower() for race in (races * 3)[:3])
        surname = surnames(races[0], "D").lower()
        return cls(
            *(first, second, third, second, third, first),
            surname=surname if surname.isalpha() and len(surname) > 2 else "",
            place=(races[0].state or races[0].key).lower(),
            body=election.bodies[-1].title.lower(),
            d=sides.d.lower(),
            r=sides.r.lower(),
        )

    @property
    def count(self) -> str:
        return f"{self.counted} 48.9 48.9 97"

    @property
    def what_if(self) -> str:
        return f"?{self.supposed} {self.r}"

    def __str__(self) -> str:
        return f"'{self.race} {self.d}', '{self.spelt_out} {self.r}', '{self.close} close' or '{self.count}'"
