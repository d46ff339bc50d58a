"""The forecast as it stood on the eve, against the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nightwatch.election.races import Sides
from nightwatch.errors import NightwatchError
from nightwatch.forecast.frozen import Frozen
from nightwatch.scoring import rules
from nightwatch.scoring.races import RaceScore, Scores, decided, score_races, summarise
from nightwatch.scoring.results import Results
from nightwatch.scoring.totals import BodyResult, Total, body_results, national_total
from nightwatch.update.posterior import Posterior
from nightwatch.update.settings import Settings

CLOSE = 0.05
"""A race is close if each side had at least this chance. Choosing by the result would bias its scores."""

_SAFE, _ENOUGH_SAFE, _SAFE_LOST = 0.01, 8, 0.75


@dataclass(frozen=True)
class EveScore:
    """no_result: modelled races that the results lack. no_winner: those left out of the win scores."""

    overall: Scores
    by_body: Mapping[str, Scores]
    close: Scores
    bodies: Mapping[str, BodyResult]
    national: Total | None
    reliability: Sequence[rules.Band]
    pit: Sequence[int]
    by_race: Sequence[RaceScore]
    no_result: Sequence[str]
    no_winner: Sequence[str]


def score_eve(frozen: Frozen, results: Results, settings: Settings | None = None) -> EveScore:
    eve = Posterior.on_the_eve(frozen, settings or Settings())
    races = score_races(eve, results)
    if not races:
        raise NightwatchError(f"{results.source} has no result for any race that {frozen.path.name} models")
    _check_signs(races, results, frozen.election.sides)
    return EveScore(
        overall=summarise(races),
        by_body={
            body.name: summarise([one for one in races if one.race.body == body.name])
            for body in frozen.election.bodies
        },
        close=summarise([one for one in races if CLOSE <= one.chance <= 1 - CLOSE]),
        bodies=body_results(eve, results),
        national=national_total(eve, results),
        reliability=rules.reliability(*decided(races)),
        pit=rules.pit_counts([one.margin.pit for one in races if one.margin]),
        by_race=races,
        no_result=[
            race.key for race in frozen.election.races if race.modelled and race.key not in results.races
        ],
        no_winner=[one.race.key for one in races if one.result.d_won is None],
    )


def _check_signs(races: Sequence[RaceScore], results: Results, sides: Sides) -> None:
    """Margins that are unsigned, reversed or really shares would otherwise pass as a terrible forecast."""
    safe = [one for one in races if not _SAFE < one.chance < 1 - _SAFE and not one.result.declared]
    for side in (True, False):
        lost = rules.wrong(*decided(one for one in safe if (one.chance > 0.5) == side))
        if len(lost) >= _ENOUGH_SAFE and lost.mean() > _SAFE_LOST:
            raise NightwatchError(
                f"{results.source}: by these margins one side lost {lost.sum()} of its {len(lost)} safest "
                f"races. A margin is {sides.d} minus {sides.r}; if these are right, add the winners"
            )
