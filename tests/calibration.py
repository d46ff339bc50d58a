"""Nights drawn from a forecast and fed through the updater, and how well its answers match their truth."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from nightwatch.log.ledger import Ledger
from nightwatch.scoring import rules
from tests.nights import call, count, report

STAGES = {"a quarter": 0.25, "a half": 0.5, "the end": 1.0}
_BANDS = (0.5, 0.7, 0.9, 0.99, 1)
_KINDS = {"call": 0.7, "count": 0.15, "listing": 0.15}
_TRIES = 30


@dataclass(frozen=True)
class Habits:
    """How reports come about. The defaults are what the likelihood assumes."""

    reports: int = 200
    close_last: bool = False
    count_lean: float = 0.0
    noise_degrees: float | None = None


def simulated(board, habits, rng, races, draws):
    """Margins, and the same as a desk sees them, in the shape to which `races` and `draws` broadcast."""
    frozen, nu = board.frozen.draws, habits.noise_degrees
    mu, sd = frozen.mu[races, draws], np.broadcast_to(frozen.sd, frozen.mu.shape)[races, draws]
    noise = rng.standard_t(nu, mu.shape) * np.sqrt(1 - 2 / nu) if nu else rng.normal(size=mu.shape)
    margins = mu + sd * noise
    return margins, rng.normal(margins, board.settings.soft_edge)


def world_with_listings(board, habits, rng, candidates):
    """A draw, its margins, the same as seen, and those of `candidates` that are listed as too close.

    The likelihood takes a listing to speak of its own race alone. Listing whichever races turned out close
    would make the others' silence speak too. So the listings come from another world, and this one is
    drawn given that they are true.
    """
    (races, draws), width = board.frozen.draws.mu.shape, board.settings.close_width
    tries = np.arange(draws)[:, None].repeat(_TRIES, axis=1)
    while True:
        _, elsewhere = simulated(board, habits, rng, candidates, rng.integers(draws))
        listed = candidates[abs(elsewhere) < width]
        tried, tried_seen = simulated(board, habits, rng, listed[:, None, None], tries)
        close = abs(tried_seen) < width
        if (odds := close.mean(axis=2).prod(axis=0)).any():
            break
    draw = rng.choice(draws, p=odds / odds.sum())
    margins, seen = simulated(board, habits, rng, np.arange(races), draw)
    first_close = np.arange(len(listed)), draw, close[:, draw].argmax(axis=1)
    margins[listed], seen[listed] = tried[first_close], tried_seen[first_close]
    return draw, margins, seen, listed


def drawn_night(board, habits, rng):
    """The true national margin, whether D wins each race, and the reports, of which some are None."""
    races = board.frozen.election.races
    order = rng.permutation([at for at, race in enumerate(races) if race.modelled])
    kinds = rng.choice(list(_KINDS), habits.reports, p=list(_KINDS.values()))
    if habits.close_last:
        kinds[:] = "call"
    draw, margins, seen, listed = world_with_listings(
        board, habits, rng, order[: habits.reports][kinds == "listing"]
    )
    if habits.close_last:
        order = order[np.argsort(-abs(margins[order]))]
    d_wins, events = margins > 0, []
    for minute, (at, kind) in enumerate(zip(order, kinds, strict=False)):
        key = races[at].key
        if kind == "call":
            d_wins[at] = seen[at] > 0
            events.append(call(key, seen[at], minute=minute))
        elif kind == "count":
            pct_in = round(rng.uniform(95, 100), 1)
            events.append(count(key, margins[at] + habits.count_lean, pct_in, rng, minute=minute))
        else:
            listing = report(key, "too close", minute=minute, source="simulated")
            events.append(listing if at in listed else None)
    return board.frozen.draws.shared["national"][draw], d_wins, events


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
