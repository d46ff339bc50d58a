"""Whether the night's updates improved on the eve, and how soon they settled on each winner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from nightwatch.log.events import Winner
from nightwatch.log.ledger import Ledger
from nightwatch.scoring.eve import EveScore
from nightwatch.scoring.races import Scores, score_races, summarise
from nightwatch.scoring.results import Result, Results
from nightwatch.update.evidence import NO_EVIDENCE, race_evidence
from nightwatch.update.insights.moment import Moment
from nightwatch.update.snapshot import BodyOutlook, Snapshot

SURE_LEVELS = (90, 99)
# Only averages over races are kept from a snapshot, and those need fewer simulations than one race does.
_SIMULATIONS = 500


@dataclass(frozen=True)
class SnapshotScore:
    """`now` and `eve` score the same races: those of which nothing that informs had been reported."""

    snapshot: Snapshot
    now: Scores
    eve: Scores


@dataclass(frozen=True)
class Settling:
    """passed: the snapshot from which `winner` stayed above each level, or None if it ended below.

    known: the results decide the body. If not, `winner` is only the last snapshot's favourite.
    """

    winner: str
    known: bool
    provisional: bool
    passed: Mapping[int, Snapshot | None]


@dataclass(frozen=True)
class Overturned:
    race: str
    called: Winner
    result: Result


@dataclass(frozen=True)
class NightScore:
    snapshots: Sequence[SnapshotScore]
    settling: Mapping[str, Settling]
    overturned: Sequence[Overturned]


def score_snapshot(moment: Moment, results: Results, eve: EveScore) -> SnapshotScore:
    reported = {
        key
        for key, standing in moment.ledger.standings.items()
        if race_evidence(moment.election.race(key), standing, moment.settings) != NO_EVIDENCE
    }
    unreported = [one for one in eve.by_race if one.race.key not in reported]
    keys = [one.race.key for one in unreported]
    now = score_races(moment.posterior, results, keys, _SIMULATIONS) if moment.snapshot.row else unreported
    return SnapshotScore(moment.snapshot, summarise(now), summarise(unreported))


def score_night(
    scored: Sequence[SnapshotScore], whole: Ledger, results: Results, eve: EveScore
) -> NightScore:
    snapshots = [one.snapshot for one in scored]
    settling = {}
    for name, body in eve.bodies.items():
        last = _chances(snapshots[-1].bodies[name])
        winner = body.control or max(last, key=last.__getitem__)
        chances = [_chances(snapshot.bodies[name])[winner] for snapshot in snapshots]
        passed = {level: _above_for_good(snapshots, chances, level / 100) for level in SURE_LEVELS}
        settling[name] = Settling(winner, body.control is not None, body.provisional, passed)
    return NightScore(scored, settling, list(_overturned(whole, results)))


def _chances(outlook: BodyOutlook) -> dict[str, float]:
    return {"D": outlook.p_d, "R": outlook.p_r, "neither": outlook.p_neither}


def _above_for_good(snapshots: Sequence[Snapshot], chances: Sequence[float], level: float) -> Snapshot | None:
    first = max((at + 1 for at, chance in enumerate(chances) if chance <= level), default=0)
    return snapshots[first] if first < len(snapshots) else None


def _overturned(whole: Ledger, results: Results) -> Iterable[Overturned]:
    for race, result in results.races.items():
        called, won = whole.standing(race).winner, result.winner
        if called is None or won is None or called is won:
            continue
        # A margin between the two sides says nothing against a third candidate's win.
        if not called.is_third or (result.declared and not won.is_third):
            yield Overturned(race, called, result)
