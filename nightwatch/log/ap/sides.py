"""Which side each of AP's candidates stands on: by the forecast's names where it has them, else by party."""

from collections.abc import Sequence
from dataclasses import replace

from nightwatch.election.cells import SIDE_WORDS, simplify
from nightwatch.election.names import Names, split_words
from nightwatch.election.races import SIDES, Race, Side
from nightwatch.log.ap.response import Candidate
from nightwatch.log.events import Winner

_NO_PARTY = {"ind", "npa", "una", "np", "npp", "non", "inp", ""}


def stand_for(candidates: Sequence[Candidate], race: Race, names: Names) -> list[Winner]:
    """What a call for each candidate would be. Only those who come out as D or R count toward the margin."""
    # Sides may be named for the candidates themselves, or be Yes and No.
    sides = names.election.sides
    fallback = replace(race, d_name=race.d_name or sides.d_name, r_name=race.r_name or sides.r_name)
    named = [_side_by_name(candidate, candidates, fallback) for candidate in candidates]
    parties = [party_side(candidate.party, names) for candidate in candidates]
    if race.d_is_independent and not race.d_name:
        unattached = [at for at, one in enumerate(candidates) if simplify(one.party) in _NO_PARTY]
        if unattached:
            named[max(unattached, key=lambda at: candidates[at].vote_count)] = "D"
    # Where an independent holds the D side, a Democrat is the third candidate.
    displaced = race.d_is_independent and "D" in named
    return [
        Winner(name) if name else Winner.OTHER_D if displaced and party == "D" else Winner(party or "other")
        for name, party in zip(named, parties, strict=True)
    ]


def party_side(party: str, names: Names) -> Side | None:
    word = simplify(party)
    if word in names.side_spellings and len(word) > 1:
        return names.side_spellings[word]
    # An election may put the Republicans first, or name its sides for something other than parties.
    meant = {
        names.side_spellings.get(alike)
        for alike, side in SIDE_WORDS.items()
        if side == SIDE_WORDS.get(word) and len(alike) > 1
    }
    return next(iter(meant - {None}), None)


def names_in_common(candidates: Sequence[Candidate], race: Race) -> int:
    return sum(_side_by_name(candidate, candidates, race) is not None for candidate in candidates)


def _side_by_name(candidate: Candidate, ballot: Sequence[Candidate], race: Race) -> Side | None:
    last, first = set(split_words(candidate.last)), set(split_words(candidate.first)[:1])
    # A surname alone allows for Dan and Daniel, but is too little to move a major party's candidate.
    alone = sum(other.last == candidate.last for other in ballot) == 1
    needed = last if alone and simplify(candidate.party) not in SIDE_WORDS else last | first
    found = {
        side
        for side in SIDES
        for name in race.candidates(side)
        if last and (needed <= (words := set(split_words(name))) or (alone and last == words))
    }
    return found.pop() if len(found) == 1 else None
