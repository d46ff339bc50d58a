"""All the scores of one forecast, and their JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from nightwatch.election.races import Election
from nightwatch.election.times import EASTERN
from nightwatch.scoring.calls import CallScore
from nightwatch.scoring.eve import EveScore
from nightwatch.scoring.night import NightScore
from nightwatch.scoring.races import RaceScore, summarise
from nightwatch.scoring.results import Result, Results
from nightwatch.update.snapshot import Snapshot


@dataclass(frozen=True)
class Scorecard:
    """`eve` needs results, `calls` needs a log, and `night` needs both."""

    election: Election
    results: Results | None = None
    eve: EveScore | None = None
    calls: CallScore | None = None
    night: NightScore | None = None

    def as_json(self) -> dict[str, Any]:
        scores = _eve_json(self.eve) if self.eve else asdict(summarise([]))
        return scores | {
            "calls": self.calls and _calls_json(self.calls),
            "night": self.night and _night_json(self.night),
        }


def race_json(one: RaceScore) -> dict[str, Any]:
    margin = asdict(one.margin) if one.margin else dict.fromkeys(["predicted", "error", "pit", "crps"])
    return {
        "race": one.race.key,
        "body": one.race.body,
        "chance": one.chance,
        **_result_json(one.result),
        **margin,
    }


def _result_json(result: Result) -> dict[str, Any]:
    return {"winner": result.winner, "margin": result.margin, "provisional": result.provisional}


def _eve_json(eve: EveScore) -> dict[str, Any]:
    return asdict(eve.overall) | {
        "by_body": {name: asdict(scores) for name, scores in eve.by_body.items()},
        "close": asdict(eve.close),
        "bodies": {
            name: {key: value for key, value in asdict(body).items() if key != "body"}
            for name, body in eve.bodies.items()
        },
        "national": eve.national and asdict(eve.national),
        "reliability": [asdict(band) for band in eve.reliability],
        "pit": list(eve.pit),
        "no_result": list(eve.no_result),
        "no_winner": list(eve.no_winner),
        "by_race": [race_json(one) for one in eve.by_race],
    }


def _calls_json(calls: CallScore) -> dict[str, Any]:
    return vars(calls) | {
        "calls": len(calls.calls),
        "by_race": [
            vars(call) | {"race": call.race.key, "as_of": call.as_of.astimezone(EASTERN).isoformat()}
            for call in calls.calls
        ],
    }


def _night_json(night: NightScore) -> dict[str, Any]:
    return {
        "snapshots": [
            _when(one.snapshot, "ess", "rough", "one_sided")
            | {"now": asdict(one.now), "eve": asdict(one.eve)}
            for one in night.snapshots
        ],
        "settling": {
            name: vars(body) | {"passed": {str(level): at and _when(at) for level, at in body.passed.items()}}
            for name, body in night.settling.items()
        },
        "overturned": [
            {"race": one.race, "called": one.called, **_result_json(one.result)} for one in night.overturned
        ],
    }


def _when(snapshot: Snapshot, *more: str) -> dict[str, Any]:
    whole = snapshot.as_json()
    return {key: whole[key] for key in ("row", "as_of", *more)}
