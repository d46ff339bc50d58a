"""How votes come in. These are assumptions, and share nothing with the rules by which the updater reads."""

from dataclasses import dataclass

import numpy as np

from nightwatch.forecast.draws import Floats

HOURS = np.geomspace(0.1, 24 * 30, 400)
"""The times, after a race's polls close, at which its count is looked at."""

# The sd of the margin in the votes counted less that in the votes still out: a state's part, and a race's.
_STATE_GAP_SD, _RACE_GAP_SD = 12.0, 16.0
GAP_SD = float(np.hypot(_STATE_GAP_SD, _RACE_GAP_SD))


@dataclass(frozen=True)
class Counting:
    """Most votes are counted in a few times `hours`, and the `late` share over a few times `late_hours`.

    States that vote by mail leave `mail_late` for later. Each state and race varies around these.
    """

    hours: float = 1.5
    late: float = 0.02
    late_hours: float = 96.0
    mail_late: float = 0.25
    mail_states: frozenset[str] = frozenset({"AK", "AZ", "CA", "CO", "MD", "NV", "OR", "UT", "WA"})


@dataclass(frozen=True)
class Pace:
    """One state's count on one night."""

    hours: float
    late: float
    late_hours: float
    gap: float

    @classmethod
    def of(cls, state: str, counting: Counting, rng: np.random.Generator) -> "Pace":
        late = counting.mail_late if state in counting.mail_states else counting.late
        return cls(
            counting.hours * rng.lognormal(0, 0.35),
            min(late * rng.lognormal(0, 0.3), 0.5),
            counting.late_hours,
            rng.normal(0, _STATE_GAP_SD),
        )

    def tally(self, margin: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """At each of `HOURS`, the share of a race's vote that is out, and the margin in the rest."""
        on_the_night = np.exp(-((HOURS / (self.hours * rng.lognormal(0, 0.3))) ** 1.5))
        out = (1 - self.late) * on_the_night + self.late * np.exp(-HOURS / self.late_hours)
        return out, (margin + out * rng.normal(self.gap, _RACE_GAP_SD)).clip(-99, 99)
