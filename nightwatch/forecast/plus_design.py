"""What `bayes-plus` sees beyond `bayes`, again only what the eve knew."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from scipy.stats import linregress

from nightwatch.election.tables import Tables
from nightwatch.errors import NightwatchError
from nightwatch.forecast.carry import carried_misses, misses
from nightwatch.forecast.design import Design, Indices, as_codes, build_design, modelled_races
from nightwatch.forecast.draws import Floats
from nightwatch.forecast.frozen import Inputs
from nightwatch.forecast.likeness import shared_effects
from nightwatch.forecast.polls import Polls, eve_polls

_FEWEST_CYCLES = 3
_FEWEST_RACES = 5
_RACES_FOR_A_SLOPE = 20


@dataclass(frozen=True, eq=False)
class PlusDesign(Design):
    """The field names are part of the frozen format. `poll_error_sds[0]` is the generic ballot's alone.

    carry, has_carry, effect, effect_weight: per modelled race, then per earlier result.
    cycle_gaps: elections from each cycle to the next, ending with the one to forecast.
    race_bias: (2,) the slope of the race polls' shared error on the generic ballot's, and the sd left.
    flattening: (2,) mean and sd of the points that race polls miss of every 10 of lean; zeros if unknown.
    statewide: per modelled race. error_*: per earlier polled race, its error net of its cycle's mean.
    """

    carry: Floats
    has_carry: Floats
    effect: Indices
    effect_weight: Floats
    cycle_gaps: Floats
    race_bias: Floats
    flattening: Floats
    statewide: Indices
    error: Floats
    error_polls: Floats
    error_statewide: Indices
    error_cycle_state: Indices


def build_plus_design(tables: Tables, cycle: int, polls: Polls | None = None) -> PlusDesign:
    """`polls` defaults to the sound ones that the eve had."""
    design = build_design(tables, cycle, polls or eve_polls(tables, cycle).cleaned())
    now, past = modelled_races(tables, cycle)
    both = pd.concat([now, past], ignore_index=True)
    carry = carried_misses(both, np.concatenate([np.full(len(now), np.nan), misses(past, design.past_x)]))
    effect, effect_weight = shared_effects(both)
    generic, errors = _earlier_errors(tables, cycle)
    race_means = errors.groupby("cycle")["error"].mean()
    slope = generic @ race_means / (generic @ generic)
    return PlusDesign(
        **asdict(design) | {"poll_error_sds": np.array([_rms(generic), design.poll_error_sds[1]])},
        carry=np.nan_to_num(carry),
        has_carry=np.isfinite(carry).astype(float),
        effect=effect,
        effect_weight=effect_weight,
        cycle_gaps=np.diff(np.unique(both["cycle"])) / 2,
        race_bias=np.array([slope, _rms(race_means - slope * generic)]),
        flattening=_flattening(errors, past),
        statewide=(now["office"] != "house").to_numpy().astype(np.int64),
        error=(errors["error"] - errors["cycle"].map(race_means)).to_numpy(float),
        error_polls=errors["polls"].to_numpy(float),
        error_statewide=(errors["office"] != "house").to_numpy().astype(np.int64),
        error_cycle_state=as_codes(errors["cycle"].astype(str) + errors["place"].str[:2]),
    )


def design_from(inputs: Inputs) -> Design:
    """The design that a frozen file of either model holds."""
    return (PlusDesign if "carry" in inputs else Design)(**inputs)


def _earlier_errors(tables: Tables, cycle: int) -> tuple["pd.Series[float]", pd.DataFrame]:
    """The generic ballot's error by cycle, and the races' rows, for the earlier cycles that have both."""
    errors = tables.poll_errors[tables.poll_errors["cycle"] < cycle]
    generic = errors[errors["office"] == "generic"].groupby("cycle")["error"].mean()
    races = errors[errors["office"].isin(["house", "senate"]) & errors["cycle"].isin(generic.index)]
    races = races[races.groupby("cycle")["error"].transform("size") >= _FEWEST_RACES]
    for where in races.loc[(races["place"] == "") | ~(races["polls"] > 0), "where"]:
        raise NightwatchError(f"{where}: bayes-plus needs the race's place, and its number of polls")
    if races["cycle"].nunique() < _FEWEST_CYCLES:
        raise NightwatchError(
            f"bayes-plus needs {_FEWEST_CYCLES} cycles before {cycle} in poll_errors.csv, each with the "
            f"error of the generic ballot and of {_FEWEST_RACES} races or more"
        )
    return generic[generic.index.isin(races["cycle"])], races


def _flattening(errors: pd.DataFrame, past: pd.DataFrame) -> Floats:
    """From each earlier cycle's slope of poll error on lean. It takes two to show how the slope varies."""
    keyed = errors.assign(race=errors["place"].where(errors["office"] == "house", errors["place"] + "-S"))
    polled = past.merge(keyed.drop_duplicates(["cycle", "race"], keep=False), on=["cycle", "race"])
    fits = [
        linregress(races["lean"] / 10, races["error"])
        for _, races in polled.groupby("cycle")
        if races["lean"].nunique() >= _RACES_FOR_A_SLOPE
    ]
    if len(fits) < 2:
        return np.zeros(2)
    slopes = np.array([fit.slope for fit in fits])
    spread = max(slopes.std(ddof=1), np.mean([fit.stderr for fit in fits]))
    return np.array([slopes.mean(), spread * np.sqrt(1 + 1 / len(fits))])


def _rms(values: "pd.Series[float]") -> float:
    return float(np.sqrt((values**2).mean()))
