"""Each race's forecast beside its result, and their scores over any set of races."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nightwatch.election.races import Race
from nightwatch.scoring import rules
from nightwatch.scoring.results import Result, Results
from nightwatch.update.insights.margins import SIMULATIONS, Margins
from nightwatch.update.posterior import Posterior
from nightwatch.update.snapshot import LEVELS, race_chances


@dataclass(frozen=True)
class MarginScore:
    """predicted: the 5%, 50% and 95% points. error: the result minus the middle one."""

    predicted: tuple[float, ...]
    error: float
    pit: float
    crps: float


@dataclass(frozen=True)
class RaceScore:
    """chance: of D. margin: None where the result has none."""

    race: Race
    chance: float
    result: Result
    margin: MarginScore | None

    @property
    def wrong(self) -> bool:
        return self.result.d_won is not None and bool(rules.wrong(self.chance, self.result.d_won))


@dataclass(frozen=True)
class Scores:
    """`races` have a winner and give the next three; `margins` have a margin and give the rest.

    provisional: how many of either rest on a provisional count. A score of no races is None.
    """

    races: int
    brier: float | None
    log_score: float | None
    wrong: int
    margins: int
    crps: float | None
    median_absolute_error: float | None
    mean_error: float | None
    coverage: Mapping[str, float | None]
    provisional: int


def score_races(
    posterior: Posterior, results: Results, keys: Iterable[str] | None = None, simulations: int = SIMULATIONS
) -> list[RaceScore]:
    """The modelled races that have a result, in ballot order; only those among `keys`, if given."""
    election, chances = posterior.rules.election, race_chances(posterior)
    wanted = results.races.keys() if keys is None else results.races.keys() & keys
    races = [race for race in election.races if race.modelled and race.key in wanted]
    actual = {race.key: margin for race in races if (margin := results.races[race.key].margin) is not None}
    margins = _score_margins(posterior, actual, simulations)
    return [
        RaceScore(race, chances[race.key], results.races[race.key], margins.get(race.key)) for race in races
    ]


def decided(races: Iterable[RaceScore]) -> tuple[list[float], list[bool]]:
    """The chance of D and whether D won, for the races that one of the two sides is known to have won."""
    known = [(one.chance, won) for one in races if (won := one.result.d_won) is not None]
    return [chance for chance, _ in known], [won for _, won in known]


def summarise(races: Sequence[RaceScore]) -> Scores:
    chances, d_won = decided(races)
    margins = [one.margin for one in races if one.margin]
    errors = [margin.error for margin in margins]
    no_coverage = dict.fromkeys(map(str, rules.COVERAGE_LEVELS))
    return Scores(
        races=len(chances),
        brier=float(rules.brier(chances, d_won).mean()) if chances else None,
        log_score=float(rules.log_score(chances, d_won).mean()) if chances else None,
        wrong=int(rules.wrong(chances, d_won).sum()),
        margins=len(margins),
        crps=float(np.mean([margin.crps for margin in margins])) if margins else None,
        median_absolute_error=float(np.median(np.abs(errors))) if margins else None,
        mean_error=float(np.mean(errors)) if margins else None,
        coverage=rules.coverage([margin.pit for margin in margins]) if margins else no_coverage,
        provisional=sum(one.result.provisional for one in races),
    )


def _score_margins(
    posterior: Posterior, actual: Mapping[str, float], simulations: int
) -> dict[str, MarginScore]:
    if not actual:
        return {}
    margins, position = Margins(posterior, simulations), posterior.rules.election.position
    simulated, outcomes = np.sort(margins.table([position[key] for key in actual])), list(actual.values())
    points = simulated[:, (np.array(LEVELS) * simulated.shape[1]).astype(int)].tolist()
    scored = zip(
        points,
        outcomes,
        rules.pit(simulated, outcomes).tolist(),
        rules.crps(simulated, outcomes).tolist(),
        strict=True,
    )
    return {
        key: MarginScore(tuple(predicted), outcome - predicted[1], pit, crps)
        for key, (predicted, outcome, pit, crps) in zip(actual, scored, strict=True)
    }
