"""Nights drawn from a forecast and fed through the updater, and how well its answers match their truth."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from nightwatch.log.ledger import Ledger
from nightwatch.scoring import rules
from tests.nights import call, count, report

STAGES = {"a quarter": 0.25, "a half": 0.5, "the end": 1.0}
_BANDS = (0.5, 0.7, 0.9, 0.99, 1)
_CALLED, _COUNTED = 0.7, 0.15


@dataclass(frozen=True)
class Habits:
    """How reports come about. The defaults are what the likelihood assumes."""

    reports: int = 200
    close_last: bool = False
    count_lean: float = 0.0
    noise_degrees: float | None = None


def drawn_night(board, habits, rng):
    """The true national margin, whether D wins each race, and the reports, of which some are None.

    A race is called, counted, or looked at for closeness. One that is looked at and is not close gets no
    report, a silence that the likelihood does not hear.
    """
    draws, races, settings = board.frozen.draws, board.frozen.election.races, board.settings
    draw, nu = rng.integers(draws.count), habits.noise_degrees
    noise = rng.standard_t(nu, len(races)) * np.sqrt(1 - 2 / nu) if nu else rng.normal(size=len(races))
    margins = draws.mu[:, draw] + draws.sd[:, draw] * noise
    seen = rng.normal(margins, settings.soft_edge)
    order = rng.permutation([at for at, race in enumerate(races) if race.modelled]).tolist()
    if habits.close_last:
        order.sort(key=lambda at: -abs(margins[at]))
    d_wins, events = margins > 0, []
    for minute, at in enumerate(order[: habits.reports]):
        key, kind = races[at].key, rng.random()
        if kind < _CALLED or habits.close_last:
            d_wins[at] = seen[at] > 0
            events.append(call(key, seen[at], minute=minute))
        elif kind < _CALLED + _COUNTED:
            pct_in = round(rng.uniform(95, 100), 1)
            events.append(count(key, margins[at] + habits.count_lean, pct_in, rng, minute=minute))
        else:
            is_close = abs(seen[at]) < settings.close_width
            events.append(report(key, "too close", minute=minute, source="simulated") if is_close else None)
    return draws.shared["national"][draw], d_wins, events


@dataclass(frozen=True)
class Trial:
    """One night at one stage. chances, eve, d_wins: (open race,)."""

    covered: bool
    width: float
    seat_pit: float
    chances: np.ndarray
    eve: np.ndarray
    d_wins: np.ndarray
    rough: bool


def follow_night(board, habits, rng):
    """A trial for each stage."""
    national, d_wins, events = drawn_night(board, habits, rng)
    election, ledger, done = board.frozen.election, Ledger(), 0
    seats = board.updater.eve.rules.totals(d_wins[:, None])[0, 0, 0]
    board.update(ledger)
    for share in STAGES.values():
        batch, done = events[done : round(share * len(events))], round(share * len(events))
        for event in board.judge.admit(list(filter(None, batch)), ledger):
            ledger.append(event)
        snapshot = board.update(ledger)
        low, _, high = snapshot.shared["national"]
        seat_chances = snapshot.bodies[election.bodies[0].name].seat_chances
        uncalled = [
            race.key for race in election.races if race.modelled and not ledger.standing(race.key).winner
        ]
        yield Trial(
            covered=low <= national <= high,
            width=high - low,
            seat_pit=seat_chances[:seats].sum() + rng.random() * seat_chances[seats : seats + 1].sum(),
            chances=np.array([snapshot.races[key] for key in uncalled]),
            eve=np.array([board.eve.races[key] for key in uncalled]),
            d_wins=d_wins[[election.position[key] for key in uncalled]],
            rough=snapshot.rough,
        )


@dataclass(frozen=True)
class Calibration:
    """Over many nights. uniform_p: a Kolmogorov-Smirnov test of the first body's randomised seat PIT.

    favourites: bands of the favourite's chance. worst_z: the largest gap in a band, in standard errors.
    """

    nights: int
    coverage: float
    width: float
    uniform_p: float
    favourites: list[rules.Band]
    worst_z: float
    log_score: float
    eve_log_score: float
    rough: int

    @property
    def coverage_error(self):
        return (0.9 * 0.1 / self.nights) ** 0.5

    @classmethod
    def of(cls, trials):
        chances, eve, d_wins = (
            np.concatenate([getattr(trial, name) for trial in trials])
            for name in ("chances", "eve", "d_wins")
        )
        said, won = np.maximum(chances, 1 - chances), d_wins == (chances > 0.5)
        # A night's races share its errors, so the night is the unit of the standard error.
        gaps = np.zeros((len(trials), len(_BANDS) - 1))
        nights = np.repeat(range(len(trials)), [len(trial.chances) for trial in trials])
        np.add.at(gaps, (nights, np.digitize(said, _BANDS[1:-1])), won - said)
        variances = np.bincount(np.digitize(said, _BANDS[1:-1]), said * (1 - said), len(_BANDS) - 1)
        errors = np.sqrt(np.maximum(len(trials) * gaps.var(axis=0), variances))
        return cls(
            nights=len(trials),
            coverage=np.mean([trial.covered for trial in trials]),
            width=np.mean([trial.width for trial in trials]),
            uniform_p=stats.kstest([trial.seat_pit for trial in trials], "uniform").pvalue,
            favourites=rules.reliability(said, won, _BANDS),
            worst_z=np.max(abs(gaps.sum(axis=0))[errors > 0] / errors[errors > 0]),
            log_score=rules.log_score(chances, d_wins).mean(),
            eve_log_score=rules.log_score(eve, d_wins).mean(),
            rough=sum(trial.rough for trial in trials),
        )


def calibrate(board, habits, nights, seed):
    """A calibration for each stage."""
    trials = [
        list(follow_night(board, habits, np.random.default_rng([seed, night]))) for night in range(nights)
    ]
    return dict(zip(STAGES, map(Calibration.of, zip(*trials, strict=True)), strict=True))
