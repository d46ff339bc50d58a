"""What an AP response says of each race in a forecast."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache

from nightwatch.election.cells import simplify
from nightwatch.election.names import Names
from nightwatch.election.races import Race
from nightwatch.errors import NightwatchError
from nightwatch.log.ap.changes import Report, Reports
from nightwatch.log.ap.response import Contest, Response, Unit
from nightwatch.log.ap.seats import PRESIDENT, Seats
from nightwatch.log.ap.sides import party_side, stand_for
from nightwatch.log.events import Count, Status, Winner

_LISTINGS = {
    "too close to call": Status.TOO_CLOSE,
    "runoff": Status.RUNOFF,
    "awaiting ranked choice results": Status.RUNOFF,
}
_CALLED = ("called", "winner not leading")


def read_reports(response: Response, names: Names, arrival: datetime, *, any_day: bool = False) -> Reports:
    """`arrival` stands in for times that the response lacks. `any_day` allows another election date."""
    election, origin = names.election, response.origin
    if response.contests and all(contest.is_test for contest in response.contests):
        raise NightwatchError(f"{origin} holds AP's test data, which is never logged")
    if response.day not in (None, election.day) and election.dated and not any_day:
        raise NightwatchError(
            f"{origin} is for the election of {response.day}, and the forecast for {election.day}. "
            "If they are one election, freeze the forecast with that day, or use 'ingest --force'"
        )
    seats, made_at = seats_of(names), response.made_at or arrival
    claims: dict[str, list[tuple[Contest, Unit]]] = defaultdict(list)
    unmatched, bad = [], list(response.bad)
    for contest in response.contests:
        for unit in _whole_races(contest):
            if contest.is_test:
                unmatched.append(f"{_label(contest, unit)} (test data)")
            elif race := seats.find(contest, unit):
                claims[race.key].append((contest, unit))
            else:
                unmatched.append(_label(contest, unit))
    reports = []
    for key, claimants in claims.items():
        if len({contest.id for contest, _ in claimants}) > 1:
            unmatched += [
                f"{_label(*claimant)} (one of several that could be {key})" for claimant in claimants
            ]
            continue
        contest, unit = max(claimants, key=lambda claimant: claimant[1].last_updated or made_at)
        try:
            reports.append(_report(contest, unit, election.race(key), names, made_at))
        except NightwatchError as error:
            bad.append(NightwatchError(f"{origin}, {key}: {error}"))
    if response.contests and not any(contest.reporting_units for contest in response.contests):
        raise NightwatchError(f"{origin} has no state-level results; ask AP for level=state, with results")
    return Reports(origin, reports, list(dict.fromkeys(unmatched)), bad)


@lru_cache(maxsize=2)
def seats_of(names: Names) -> Seats:
    return Seats(names.election)


def _whole_races(contest: Contest) -> list[Unit]:
    """The state's row, and in v2 the two states' districts that choose an elector of their own."""
    return [
        unit
        for unit in contest.reporting_units
        if unit.state_postal != "US"
        and (unit.level == "state" or (contest.office_id == PRESIDENT and unit.state_postal in ("ME", "NE")))
    ]


def _report(contest: Contest, unit: Unit, race: Race, names: Names, made_at: datetime) -> Report:
    ballot = list(zip(unit.candidates, stand_for(unit.candidates, race, names), strict=True))
    # What is said of the whole contest is not about one of the several races in it.
    alone = len(_whole_races(contest)) == 1
    said = simplify(contest.race_call_status) if alone else ""
    winners = {side for candidate, side in ballot if candidate.winner == "X"}
    if len(winners) > 1:
        raise NightwatchError("candidates on different sides are marked as the winner")
    if winners and all(side is Winner.OTHER for _, side in ballot):
        raise NightwatchError(
            "no candidate could be placed on either side; give the race its d_name and r_name"
        )
    if alone and not winners and isinstance(contest.party_race_call, str):
        winners = {Winner(side) for side in [party_side(contest.party_race_call, names)] if side}
    if said == "uncalled":
        status, winners = None, set()
    elif winners or said in _CALLED or not ballot:
        status = Status.CALLED
    elif any(candidate.winner == "R" for candidate, _ in ballot):
        status = Status.RUNOFF
    else:
        status = _LISTINGS.get(said)
    votes = dict.fromkeys(Winner, 0)
    for candidate, side in ballot:
        votes[side] += candidate.vote_count
    count = Count()
    if votes[Winner.D] + votes[Winner.R]:
        expected_in = contest.eevp if unit.eevp is None and alone else unit.eevp
        count = Count(None, None, expected_in, votes[Winner.D], votes[Winner.R], sum(votes.values()))
    return Report(race.key, status, min(winners, default=None), count, unit.last_updated or made_at, made_at)


def _label(contest: Contest, unit: Unit) -> str:
    seat = unit.name if unit.level == "district" else contest.seat_name or contest.seat_num
    kind = "" if contest.race_type in ("", "General") else f"({contest.race_type})"
    parts = (unit.state_postal, contest.office_name or f"office {contest.office_id}", seat, kind)
    return " ".join(" ".join(parts).split())
