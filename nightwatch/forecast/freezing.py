"""Fitting a forecast and freezing it."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nightwatch.election.tables import read_tables
from nightwatch.errors import NightwatchError, check_seed
from nightwatch.files import check_writable
from nightwatch.forecast.baseline import fit_baseline
from nightwatch.forecast.bayes_fit import fit_bayes
from nightwatch.forecast.blend import fit_blend
from nightwatch.forecast.forecaster import CHAINS, Fitted, Request
from nightwatch.forecast.frozen import Frozen
from nightwatch.forecast.options import BaselineOptions, BlendOptions, Options
from nightwatch.forecast.saving import save_frozen

MODELS: dict[str, Callable[[Request], Fitted]] = {
    "bayes": fit_bayes,
    "bayes-plus": fit_bayes,
    "blend": fit_blend,
    "baseline": fit_baseline,
}
_OPTIONS_OF = {BlendOptions: "blend", BaselineOptions: "baseline"}
MAX_DRAWS_PER_CHAIN = 25_000
_FILES = ("unemployment", "raw_polls", "leans")
_LIBRARIES = ("nightwatch-elections", "pymc", "pytensor", "nutpie", "arviz", "numba", "numpy")


def freeze(
    cycle: int,
    output: Path | str,
    *,
    data: Path | str | None = None,
    model: str = "bayes",
    options: Options | None = None,
    draws: int = 2500,
    seed: int = 0,
    force: bool = False,
    progress: Callable[[str], None] | None = None,
) -> Frozen:
    """Fit `model` to what was known on the eve of `cycle`, and save four chains of `draws` to `output`.

    `data` is a directory of tables, the built-in ones by default. A fit that does not converge is not saved.
    `options` are the BlendOptions of `blend` or the BaselineOptions of `baseline`.
    `progress` is told when the long work starts, and turns on the sampler's progress bar.
    """
    output = Path(output)
    if model not in MODELS:
        raise NightwatchError(f"there is no model '{model}'; choose from {', '.join(MODELS)}")
    if options and (owner := _OPTIONS_OF[type(options)]) != model:
        raise NightwatchError(f"those options are for the model '{owner}', not '{model}'")
    if not 4 <= draws <= MAX_DRAWS_PER_CHAIN:
        raise NightwatchError(f"draws per chain must be between 4 and {MAX_DRAWS_PER_CHAIN:,}")
    check_seed(seed)
    check_writable(output, force=force)
    tables = read_tables(Path(data) if data else None)
    election = tables.election(cycle)
    fitted = MODELS[model](Request(tables, cycle, model, draws, seed, progress, options))
    provenance = {
        "cycle": cycle,
        "seed": seed,
        "tables": tables.hashes,
        "options": _recorded(options) if options else {},
        "versions": {name: version(name) for name in _LIBRARIES},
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


def _recorded(options: Options) -> dict[str, Any]:
    """A file is recorded by its hash, as the tables are."""
    return {
        name: hashlib.sha256(Path(value).read_bytes()).hexdigest() if name in _FILES and value else value
        for name, value in asdict(options).items()
    }
