"""The frozen forecast, and its NetCDF file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from nightwatch.election.races import D_AND_R, Body, Election, Race, Sides
from nightwatch.errors import NightwatchError
from nightwatch.files import replacing
from nightwatch.forecast.draws import Draws

FORMAT_VERSION = 2
"""Format 2 adds the sides' names. A file that has no need of them is still written as format 1."""
# Hundredths of a point are far finer than sampling noise, and take a third of the space of floats.
_STEP = 0.01
_LIMIT = np.iinfo(np.int16).max * _STEP
_SEAL = b"nightwatch-sha256:"

type Inputs = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Frozen:
    """A forecast as it stood on the eve.

    inputs: the arrays from which `model` can be built again; empty if it cannot.
    provenance: seed, hashes of the tables, library versions and sampler diagnostics.
    fingerprint: a hash of the contents, by which logs and caches know this forecast.
    """

    election: Election = field(repr=False)
    draws: Draws = field(repr=False)
    model: str
    inputs: Inputs = field(repr=False)
    provenance: Mapping[str, Any] = field(repr=False)
    fingerprint: str
    path: Path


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
        steps = np.round(values.T / _STEP).astype(np.int16)
        posterior[name] = xr.Variable(
            ("chain", "draw", "race")[: values.ndim + 1],
            steps.reshape(chains, -1, *steps.shape[1:]),
            {"scale_factor": _STEP},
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
    tree.attrs = {
        "nightwatch_format": FORMAT_VERSION if "sides" in groups else 1,
        "election": election.name,
        "election_day": election.day.isoformat(),
        "election_day_known": int(election.dated),
        "model": model,
        "provenance": json.dumps(provenance or {}),
    }
    tree.attrs["fingerprint"] = _fingerprint(tree)
    with replacing(path) as scratch:
        tree.to_netcdf(scratch, engine="h5netcdf")
        scratch.write_bytes(_sealed(scratch.read_bytes()))
    return load_frozen(path)


def load_frozen(path: Path | str) -> Frozen:
    """Read a frozen file, refusing one that is damaged or from a later version."""
    path = Path(path)
    if not path.is_file():
        raise NightwatchError(f"there is no frozen forecast at {path}")
    try:
        _check_seal(path)
        with h5py.File(path) as file:
            version = file.attrs.get("nightwatch_format")
        if version is None:
            raise NightwatchError(f"{path} is a NetCDF file, but not a frozen forecast")
        if (version := int(np.ravel(version)[0])) > FORMAT_VERSION:
            raise NightwatchError(
                f"{path} is in format {version}, from a newer nightwatch; upgrade to open it"
            )
        with xr.open_datatree(path, engine="h5netcdf", decode_cf=False) as tree:
            if _fingerprint(tree.load()) != tree.attrs["fingerprint"]:
                raise ValueError("its contents do not match their checksum")
            return _from_tree(tree, path)
    except NightwatchError:
        raise
    except Exception as error:  # A damaged HDF5 file can raise nearly anything.
        raise NightwatchError(
            f"{path} is damaged or is not a frozen forecast ({error}); restore it from a copy"
        ) from None


def _sealed(contents: bytes) -> bytes:
    """The file followed by its own hash, which NetCDF readers pass over."""
    return contents + _SEAL + hashlib.sha256(contents).digest()


def _check_seal(path: Path) -> None:
    """Some damage makes the HDF5 library loop for ever, so it must be found before the file is opened.

    A copy that another program saved again has no seal, and is checked by its fingerprint alone.
    """
    whole = path.read_bytes()
    contents, seal, _ = whole.rpartition(_SEAL)
    if seal and _sealed(contents) != whole:
        raise ValueError("its bytes do not match their checksum")


def _from_tree(tree: xr.DataTree, path: Path) -> Frozen:
    races = tuple(map(_as_race, _as_records(tree["races"].to_dataset())))
    bodies = tuple(Body(**row) for row in _as_records(tree["bodies"].to_dataset()))
    sides = Sides(**_as_records(tree["sides"].to_dataset())[0]) if "sides" in tree.children else D_AND_R
    arrays = {
        str(name): np.ascontiguousarray(steps.values.reshape(-1, *steps.shape[2:]).T) * np.float32(_STEP)
        for name, steps in tree["posterior"].to_dataset().items()
    }
    mu, sd = arrays.pop("mu"), arrays.pop("sd")
    return Frozen(
        election=Election(
            tree.attrs["election"],
            date.fromisoformat(tree.attrs["election_day"]),
            bodies,
            races,
            sides,
            dated=bool(tree.attrs.get("election_day_known", True)),
        ),
        # An sd of 0 is a margin known exactly; the smallest step keeps every ratio finite.
        draws=Draws(mu, np.maximum(sd, _STEP, out=sd), arrays),
        model=tree.attrs["model"],
        inputs={str(name): values.values for name, values in tree["inputs"].to_dataset().items()},
        provenance=json.loads(tree.attrs["provenance"]),
        fingerprint=tree.attrs["fingerprint"],
        path=path,
    )


def _as_race(record: dict[str, Any]) -> Race:
    closes, independent = record.pop("closes"), bool(record.pop("d_is_independent"))
    return Race(
        **record, d_is_independent=independent, closes=datetime.fromisoformat(closes) if closes else None
    )


def _as_dataset(records: list[dict[str, Any]], dimension: str) -> xr.Dataset:
    columns = {name: np.array([record[name] for record in records]) for name in records[0]}
    return xr.Dataset(
        {
            name: (dimension, values.astype(np.int8) if values.dtype == bool else values)
            for name, values in columns.items()
        }
    )


def _as_records(dataset: xr.Dataset) -> list[dict[str, Any]]:
    names = [str(name) for name in dataset]
    return [
        dict(zip(names, row, strict=True))
        for row in zip(*(dataset[name].values.tolist() for name in names), strict=True)
    ]


def _fingerprint(tree: xr.DataTree) -> str:
    """Part of the format: changing how this is computed needs a new format version."""
    digest = hashlib.sha256(
        json.dumps([tree.attrs[name] for name in ("election", "election_day", "model")]).encode()
    )
    for group in sorted(tree.children):
        for name, variable in sorted(tree[group].to_dataset().items()):
            values = variable.values
            digest.update(f"{group}/{name}{values.shape}".encode())
            if values.dtype.kind in "OUST":
                digest.update(json.dumps(values.tolist()).encode())
            else:
                digest.update(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
    return digest.hexdigest()
