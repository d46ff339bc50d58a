"""The exact refit: the forecaster's own model, with the night as one Potential. For the worker only."""

from functools import partial
from typing import Any

import numpy as np
import nutpie
import pymc as pm

from nightwatch.forecast import bayes, bayes_plus
from nightwatch.forecast.design import Design
from nightwatch.forecast.sampling import Fit, Plan, sample_until_sound
from nightwatch.update.evidence import Heard
from nightwatch.update.likelihood import NOTHING, Observation, log_likelihood
from nightwatch.update.refit_models import PYTENSOR, as_rows


class FullModel:
    """The forecaster's own model, built again from the inputs in the frozen file."""

    def __init__(self, design: Design, soft_edge: float) -> None:
        self._design = design
        data = self._data({})
        with bayes_plus.model_for(design) as model:
            races, rows = pm.Data("races", data["races"]), pm.Data("observations", data["observations"])
            seen = Observation(*(rows[row] for row in range(len(NOTHING))))
            pm.Potential(
                "night",
                log_likelihood(seen, model["mu"][races], model["sd"][races], soft_edge, PYTENSOR).sum(),
            )
        self._compiled: Any = nutpie.compile_pymc_model(model, var_names=bayes.REPORTED)

    def fit(self, heard: Heard, draws: int, seed: int) -> Fit:
        plan = Plan(draws, bayes.TUNE, bayes.TARGET_ACCEPT, seed)
        return sample_until_sound(
            self._compiled.with_data(**self._data(heard)), plan, partial(bayes.as_draws, self._design)
        )

    def _data(self, heard: Heard) -> dict[str, Any]:
        modelled = np.flatnonzero(self._design.certain == 0)
        heard = heard or {int(modelled[0]): NOTHING}
        return {"races": np.searchsorted(modelled, sorted(heard)), "observations": as_rows(heard)}
