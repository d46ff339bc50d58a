"""Which races of a cycle move together: those of a region, of like lean, and of like lean in one state."""

import numpy as np
import pandas as pd

from nightwatch.forecast.design import Indices, as_codes
from nightwatch.forecast.draws import Floats

KINDS = np.array([0, 1, 1, 2, 2])
"""For each of a race's effects, whether it is its region's, its lean's, or its lean's within its state."""

_KNOT_SPACING = 30.0
_FARTHEST_KNOT = 2
# The Census Bureau's nine divisions.
_REGIONS = (
    "CT MA ME NH RI VT",
    "NJ NY PA",
    "IL IN MI OH WI",
    "IA KS MN MO ND NE SD",
    "DC DE FL GA MD NC SC VA WV",
    "AL KY MS TN",
    "AR LA OK TX",
    "AZ CO ID MT NM NV UT WY",
    "AK CA HI OR WA",
)
_REGION_OF = {state: region for region in _REGIONS for state in region.split()}


def shared_effects(races: pd.DataFrame) -> tuple[Indices, Floats]:
    """Two arrays of (race, 5): which standard Normal effects each race takes, and with what weights.

    Effects of lean sit at evenly spaced knots. A race takes the one on either side, with weights whose
    squares sum to 1, so that races share less the further apart they are.
    """
    position = (races["lean"].to_numpy(float) / _KNOT_SPACING).clip(-_FARTHEST_KNOT, _FARTHEST_KNOT)
    below = np.floor(position).clip(max=_FARTHEST_KNOT - 1).astype(int)
    angle = (position - below) * np.pi / 2
    labels = [
        f"{cycle} {effect}"
        for cycle, state, knot in zip(races["cycle"], races["state"], below, strict=True)
        for effect in (_REGION_OF.get(state, state), knot, knot + 1, (state, knot), (state, knot + 1))
    ]
    between = [np.cos(angle), np.sin(angle)]
    weights = np.column_stack([np.ones(len(races)), *between, *between])
    return as_codes(pd.Series(labels)).reshape(weights.shape), weights
