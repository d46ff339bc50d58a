"""Forecasting a past cycle from what its eve knew, and comparing the forecasts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nightwatch.election.races import Election
from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.blend import fundamentals_only, polls_only
from nightwatch.forecast.forecaster import Request
from nightwatch.forecast.freezing import MODELS, freeze
from nightwatch.forecast.saving import save_frozen
from nightwatch.scoring.comparison import Comparison, compare
from nightwatch.scoring.eve import EveScore, score_eve
from nightwatch.scoring.outside import read_chances, score_chances
from nightwatch.scoring.results import Results, results_in
from nightwatch.scoring.scorecard import Scorecard

REFERENCES = {"polls-only": polls_only, "fundamentals-only": fundamentals_only}


@dataclass(frozen=True)
class Backtest:
    """eves: each model on all its races, in the order asked for. comparison: against the first of them."""

    election: Election
    results: Results
    eves: Mapping[str, EveScore]
    comparison: Comparison

    @property
    def model(self) -> str:
        return next(iter(self.eves))

    def as_json(self) -> dict[str, Any]:
        """What `score` gives for the first model, and the comparison."""
        scores = Scorecard(self.election, self.results, self.eves[self.model]).as_json()
        del scores["calls"], scores["night"]
        return {
            "cycle": self.election.day.year,
            "model": self.model,
            **scores,
            "comparison": [asdict(standing) for standing in self.comparison.standings],
            "not_compared": list(self.comparison.left_out),
        }


def backtest(
    cycle: int,
    model: str | Sequence[str] = "bayes",
    *,
    data: Path | str | None = None,
    chances: Path | str | None = None,
    draws: int = 2500,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> Backtest:
    """Freeze `cycle` with one model or several, score each, and compare the rest with the first.

    Two references join them, as does each column of `chances`, a file of other forecasts' chances of D.
    `data`, `draws`, `seed` and `progress` are as for `freeze`.
    """
    models = list(dict.fromkeys([model] if isinstance(model, str) else model))
    for name in models or [""]:
        if name not in MODELS:
            raise NightwatchError(f"there is no model '{name}'; choose from {', '.join(MODELS)}")
    tables = read_tables(Path(data) if data else None)
    election, results = tables.election(cycle), results_in(tables, cycle)
    theirs = {} if chances is None else read_chances(Path(chances), election)
    outside = {name: score_chances(name, column, election, results) for name, column in theirs.items()}
    eves, references = {}, {}
    with TemporaryDirectory() as scratch:
        for name in models:
            path = Path(scratch, f"{name}.nc")
            frozen = freeze(cycle, path, data=data, model=name, draws=draws, seed=seed, progress=progress)
            eves[name] = score_eve(frozen, results)
        for name, fit in REFERENCES.items():
            fitted = fit(Request(tables, cycle, name, draws, seed))
            frozen = save_frozen(Path(scratch, f"{name}.nc"), election, fitted.draws, model=name)
            references[name] = score_eve(frozen, results)
    ours = {name: eve.by_race for name, eve in (eves | references).items()}
    return Backtest(election, results, eves, compare(ours | outside, seed))
