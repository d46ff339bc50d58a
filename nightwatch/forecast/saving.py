"""Writing a frozen forecast."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from nightwatch.election.races import D_AND_R, Election
from nightwatch.errors import NightwatchError
from nightwatch.files import replacing
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.frozen import FORMAT_VERSION, STEP, Frozen, Inputs, fingerprint, load_frozen, sealed

_LIMIT = np.iinfo(np.int16).max * STEP


def save_frozen(
    path: Path,
    election: Election,
    draws: Draws,
    *,
    chains: int = 1,
    model: str,
    inputs: Inputs | None = None,
    provenance: Mapping[str, Any] | None = None,
) -> Frozen:
    """Write a frozen file and return what it holds."""
    if not all(np.all(np.abs(values) < _LIMIT) for values in (draws.mu, draws.sd, *draws.shared.values())):
        raise NightwatchError(f"the draws hold values that are missing or beyond {_LIMIT:.0f} points")
    posterior = xr.Dataset(coords={"race": [race.key for race in election.races]})
    for name, values in {"mu": draws.mu, "sd": draws.sd, **draws.shared}.items():
        steps = np.round(values.T / STEP).astype(np.int16)
        posterior[name] = xr.Variable(
            ("chain", "draw", "race")[: values.ndim + 1],
            steps.reshape(chains, -1, *steps.shape[1:]),
            {"scale_factor": STEP},
            {"zlib": True, "shuffle": True, "chunksizes": (1, draws.count // chains, *steps.shape[1:])},
        )
    races = [
        asdict(race) | {"closes": race.closes.isoformat() if race.closes else ""} for race in election.races
    ]
    groups = {
        "posterior": posterior,
        "races": _as_dataset(races, "race"),
        "bodies": _as_dataset([asdict(body) for body in election.bodies], "body"),
        "inputs": xr.Dataset(
            {
                name: ([f"{name}_{axis}" for axis in range(values.ndim)], values)
                for name, values in (inputs or {}).items()
            }
        ),
    }
    if election.sides != D_AND_R:
        groups["sides"] = _as_dataset([asdict(election.sides)], "pair")
    tree = xr.DataTree.from_dict(groups)
    attributes = {
        "nightwatch_format": FORMAT_VERSION if "sides" in groups else 1,
        "election": election.name,
        "election_day": election.day.isoformat(),
        "election_day_known": int(election.dated),
        "model": model,
        "provenance": json.dumps(provenance or {}),
    }
    arrays = {title: {str(name): group[name].values for name in group} for title, group in groups.items()}
    tree.attrs = attributes | {"fingerprint": fingerprint(attributes, arrays)}
    with replacing(path) as scratch:
        tree.to_netcdf(scratch, engine="h5netcdf")
        scratch.write_bytes(sealed(scratch.read_bytes()))
    return load_frozen(path)


def _as_dataset(records: list[dict[str, Any]], dimension: str) -> xr.Dataset:
    columns = {name: np.array([record[name] for record in records]) for name in records[0]}
    return xr.Dataset(
        {
            name: (dimension, values.astype(np.int8) if values.dtype == bool else values)
            for name, values in columns.items()
        }
    )
