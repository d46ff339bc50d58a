"""What every forecaster is given, and what it hands back to be frozen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nightwatch.election.tables import Tables
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.frozen import Inputs
from nightwatch.forecast.options import Options

CHAINS = 4


@dataclass(frozen=True, eq=False)
class Request:
    """draws: in each chain. progress: told when long work starts. options: the model's own, if any."""

    tables: Tables
    cycle: int
    model: str
    draws: int
    seed: int
    progress: Callable[[str], None] | None = None
    options: Options | None = None

    @property
    def total_draws(self) -> int:
        return CHAINS * self.draws


@dataclass(frozen=True, eq=False)
class Fitted:
    """inputs: the arrays from which the model can be built again, if it can."""

    draws: Draws
    inputs: Inputs = field(default_factory=dict)
    provenance: Mapping[str, Any] = field(default_factory=dict)
