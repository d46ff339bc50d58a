"""The contrast that a fitted specification gives."""

from dataclasses import dataclass

import numpy as np

from nightwatch.scoring.ideology.multiverse import SCORE, Specification
from nightwatch.scoring.poll_error.covariates import CENTRE, WING
from nightwatch.scoring.poll_error.posterior import Posterior, Triple, triple

LEAD = 2.0
"""The points of margin from which a contrast would matter to a campaign."""


@dataclass(frozen=True)
class Contrast:
    """How much more centre nominees beat their polls than the wing's.

    p_centre_leads, p_wing_leads: the chances that it is by `LEAD` points or more, either way.
    """

    specification: str
    races: int
    buckets: dict[str, int]
    contrast: Triple
    p_centre_leads: float
    p_wing_leads: float
    post_hoc: bool
    rough: bool

    @property
    def name(self) -> str:
        return self.specification + " (post hoc)" * self.post_hoc + " (rough)" * self.rough

    @property
    def excludes_zero(self) -> bool:
        return self.contrast[0] > 0 or self.contrast[2] < 0


def contrast_of(specification: Specification, fit: Posterior, name: str = "") -> Contrast:
    slopes, buckets = fit.coefficients, specification.buckets
    draws = slopes[SCORE] if SCORE in slopes else slopes[CENTRE] - slopes[WING[buckets.side]]
    return Contrast(
        specification=name or specification.name,
        races=len(buckets.races),
        buckets=buckets.counts,
        contrast=triple(draws),
        p_centre_leads=float(np.mean(draws >= LEAD)),
        p_wing_leads=float(np.mean(draws <= -LEAD)),
        post_hoc=specification.post_hoc,
        rough=fit.rough,
    )
