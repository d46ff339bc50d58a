"""One specification of the model: which races, which terms, and which kind of error."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import helmert

from nightwatch.forecast.draws import Floats
from nightwatch.scoring.poll_error.covariates import Term

_OFFICE_SD = 2.0


@dataclass(frozen=True, eq=False)
class Design:
    """cycle_sd: the prior scale of a cycle's shared error. Without `observed`, a fit gives the prior."""

    races: pd.DataFrame
    offered: Sequence[Term]
    offices: tuple[str, ...]
    cycle_sd: float
    heavy_tails: bool = True
    observed: bool = True

    @cached_property
    def terms(self) -> list[Term]:
        """Those that vary among the races. Of any other, a fit would only repeat the prior."""
        return [term for term in self.offered if self.races[term.name].nunique() > 1]

    @cached_property
    def pooled(self) -> NDArray[np.bool_]:
        """(term,): whether its scale is learnt."""
        return np.array([term.sd is None for term in self.terms], bool)

    @cached_property
    def prior_mean(self) -> Floats:
        return np.array([term.mean for term in self.terms])

    @cached_property
    def prior_sd(self) -> Floats:
        """(term,): for a pooled term, in units of the learnt scale."""
        return np.array([term.sd or 1.0 for term in self.terms])

    @cached_property
    def cycles(self) -> list[int]:
        return sorted(set(self.races["cycle"]))

    @cached_property
    def level_basis(self) -> Floats:
        """(office, office): turns standard Normals into a cycle's error plus each office's zero-sum part."""
        count = len(self.offices)
        return np.column_stack([np.full(count, self.cycle_sd), _OFFICE_SD * helmert(count).T])

    def covariates(self, races: pd.DataFrame) -> Floats:
        """(race, term), centred on the fitted races, with anything unknown held at their mean."""
        names = [term.name for term in self.terms]
        centred = (races[names] - self.races[names].mean()).fillna(0).to_numpy(float)
        signed: Floats = centred * np.array([term.sign for term in self.terms])
        return signed

    def office(self, races: pd.DataFrame) -> NDArray[np.intp]:
        return np.array([self.offices.index(office) for office in races["office"]], np.intp)


def state_codes(races: pd.DataFrame) -> NDArray[np.intp]:
    """(race,): a number for each state in each cycle."""
    return np.asarray(races.groupby(["cycle", "state"]).ngroup(), np.intp)
