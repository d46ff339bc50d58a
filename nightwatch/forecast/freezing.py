"""Fitting a forecast and freezing it."""

from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError
from nightwatch.files import check_writable
from nightwatch.forecast.bayes_fit import fit_bayes
from nightwatch.forecast.forecaster import CHAINS, Fitted, Request
from nightwatch.forecast.frozen import Frozen, save_frozen
from nightwatch.forecast.polls import eve_polls

MODELS: dict[str, Callable[[Request], Fitted]] = {"bayes": fit_bayes, "bayes-plus": fit_bayes}
MAX_DRAWS_PER_CHAIN = 25_000
_LIBRARIES = ("nightwatch-elections", "pymc", "pytensor", "nutpie", "arviz", "numba", "numpy")


def freeze(
    cycle: int,
    output: Path | str,
    *,
    data: Path | str | None = None,
    model: str = "bayes",
    draws: int = 2500,
    seed: int = 0,
    force: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Frozen:
    """Fit `model` to what was known on the eve of `cycle`, and save four chains of `draws` to `output`.

    `data` is a directory of tables, the built-in ones by default. A fit that does not converge is not saved.
    `progress` is told when the long work starts, and turns on the sampler's progress bar.
    """
    output = Path(output)
    if model not in MODELS:
        raise NightwatchError(f"there is no model '{model}'; choose from {', '.join(MODELS)}")
    if not 4 <= draws <= MAX_DRAWS_PER_CHAIN:
        raise NightwatchError(f"draws per chain must be between 4 and {MAX_DRAWS_PER_CHAIN:,}")
    if not 0 <= seed < 2**32:
        raise NightwatchError("seed must be between 0 and 4,294,967,295")
    check_writable(output, force=force)
    tables = read_tables(Path(data) if data else None)
    election = tables.election(cycle)
    fitted = MODELS[model](Request(tables, cycle, model, draws, seed, progress))
    provenance = {
        "cycle": cycle,
        "seed": seed,
        "tables": tables.hashes,
        "versions": {name: version(name) for name in _LIBRARIES},
        "poll_notes": [asdict(note) for note in eve_polls(tables, cycle).notes],
        **fitted.provenance,
    }
    check_writable(output, force=force)
    return save_frozen(
        output,
        election,
        fitted.draws,
        chains=CHAINS,
        model=model,
        inputs=fitted.inputs,
        provenance=provenance,
    )
