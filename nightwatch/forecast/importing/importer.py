"""From simulations and a table of races to a frozen file."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from nightwatch.election.names import Names
from nightwatch.election.races import Election, Race
from nightwatch.election.times import parse_date
from nightwatch.errors import NightwatchError, check_seed
from nightwatch.files import check_writable
from nightwatch.forecast.draws import CERTAIN_MARGIN, Draws, Floats
from nightwatch.forecast.frozen import Frozen
from nightwatch.forecast.importing.ballot import SeatPairs, read_election, read_sides
from nightwatch.forecast.importing.factors import separate
from nightwatch.forecast.importing.fidelity import Reference
from nightwatch.forecast.importing.scales import Scale, as_margins
from nightwatch.forecast.importing.simulations import NATIONAL, Simulations, listed
from nightwatch.forecast.importing.sources import Source, read_simulations
from nightwatch.forecast.prior import FittedPrior, fit_prior
from nightwatch.forecast.saving import save_frozen

MODEL = "imported"
_LIBRARIES = ("nightwatch-elections", "scikit-learn", "numpy")
_LEAST_SPREAD = 0.005
_WALKOVER = 99.0
_WIDEST_MU, _SD_RANGE = 300, (0.01, 300)


def import_draws(
    draws: Source,
    races: Path | str,
    output: Path | str,
    *,
    scale: Scale | None = None,
    held: SeatPairs | None = None,
    needs: SeatPairs | None = None,
    sides: Sequence[str] | None = None,
    name: str = "this election",
    day: date | str | None = None,
    variable: str = "",
    seed: int = 0,
    force: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Frozen:
    """Freeze simulated results, with higher values favouring the first side, to `output`.

    draws: a CSV, Parquet or ArviZ NetCDF file; a data frame, wide or long; a PyMC trace; or an array
    (draw, race) in the order of the table of `races`. `variable` picks a column or variable among several.
    held, needs: by body, each side's seats that are not on the ballot, and the seats it needs for control.
    sides: two names, such as ("Labor (ALP)", "Coalition").
    How well the file reproduces the draws is in its `provenance["import"]`; if poorly, nothing is saved.
    """
    output, say = Path(output), progress or (lambda _: None)
    check_seed(seed)
    check_writable(output, force=force)
    for source in (draws, races):
        if isinstance(source, str | Path) and Path(source).resolve() == output.resolve():
            raise NightwatchError(f"{output} is being read; name another file to write")
    day = parse_date(day) if isinstance(day, str) else day
    election = read_election(Path(races), name, day, read_sides(sides), held or {}, needs or {})
    if all(race.unopposed for race in election.races):
        raise NightwatchError(f"{races}: every race is unopposed")
    given = read_simulations(draws, names := Names(election), variable)
    values, scale = as_margins(given, scale, names)
    election, margins, shared, notes = _lay_out(election, given, values)
    source = given.source
    del given, values

    say(f"Fitting factors to {margins.shape[1]:,} draws of {len(margins):,} races")
    # One thread sums in one order, so the same input gives the same fingerprint.
    with threadpool_limits(1):
        rng = np.random.default_rng(seed)
        split, factors = _split(election, margins, shared, rng)
        say("Checking the fit against the draws")
        reference, prior = Reference(source, election, margins), fit_prior(split)
        report = {
            "scale": scale,
            "factors": factors,
            "heavy_tails": _tails(prior),
            "notes": notes,
            "given": {body: asdict(seats) for body, seats in reference.bodies.items()},
            "frozen": asdict(reference.check(split, rng)),
            "refit": asdict(reference.check(prior.simulate(reference.simulations, rng), rng)),
        }
    provenance = {"seed": seed, "versions": {name: version(name) for name in _LIBRARIES}, "import": report}
    check_writable(output, force=force)
    return save_frozen(output, election, split, model=MODEL, provenance=provenance)


def _lay_out(
    election: Election, given: Simulations, values: Floats
) -> tuple[Election, Floats, dict[str, Floats], list[str]]:
    """The election with its certain races marked, margins (race, draw), shared quantities, and notes."""
    rows = dict(zip(given.keys, values, strict=True))
    races = tuple(
        _marked(race, rows[race.key], given.source) if race.modelled else race for race in election.races
    )
    if not any(race.modelled for race in races):
        raise NightwatchError(f"{given.source}: every draw is the same")
    margins = np.empty((len(races), values.shape[1]), dtype=np.float32)
    for row, race in zip(margins, races, strict=True):
        for_d = race.ballot == "d_only" if race.unopposed else rows[race.key][0] > 0
        row[:] = rows[race.key] if race.modelled else CERTAIN_MARGIN if for_d else -CERTAIN_MARGIN
    certain = [race.key for race, was in zip(races, election.races, strict=True) if race != was]
    notes = [f"Taken as certain, since the draws leave no doubt: {listed(certain)}."] if certain else []
    has_national = (
        NATIONAL in rows and NATIONAL not in election.position and rows[NATIONAL].std() > _LEAST_SPREAD
    )
    shared = {NATIONAL: rows[NATIONAL].copy()} if has_national else {}
    return replace(election, races=races), margins, shared, [*given.notes, *notes]


def _marked(race: Race, margins: Floats, source: str) -> Race:
    """A race that never varies, or is always a walkover, has no margin to learn from."""
    low, high = float(margins.min()), float(margins.max())
    fixed, typical = high - low < _LEAST_SPREAD, float(margins.mean())
    if fixed and low <= 0 <= high:
        raise NightwatchError(f"{source}: {race.key} is an exact tie in every draw")
    if fixed and abs(typical) >= _WALKOVER:
        return replace(race, ballot="d_only" if typical > 0 else "r_only")
    return replace(race, ballot="jungle") if fixed or (abs(typical) >= _WALKOVER and low * high > 0) else race


def _split(
    election: Election, margins: Floats, shared: dict[str, Floats], rng: np.random.Generator
) -> tuple[Draws, int]:
    modelled = np.flatnonzero([race.modelled for race in election.races])
    fitted_mu, fitted_sd, factors = separate(np.vstack([margins[modelled], *shared.values()]), rng)
    mu, sd = margins.copy(), np.ones_like(margins)
    mu[modelled] = fitted_mu[: len(modelled)].clip(-_WIDEST_MU, _WIDEST_MU)
    sd[modelled] = fitted_sd[: len(modelled)].clip(*_SD_RANGE)
    return Draws(mu, sd, shared), factors


def _tails(prior: FittedPrior) -> list[str]:
    kinds = {
        "the main swings": bool(prior.heavy_tails),
        "all races at once": prior.joint_tails is not None,
        "races' own noise": len(prior.noise) > 1,
    }
    return [kind for kind, found in kinds.items() if found]
