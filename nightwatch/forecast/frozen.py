"""The frozen forecast, and reading its NetCDF file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

import h5netcdf
import numpy as np
from numpy.typing import NDArray

from nightwatch.election.races import D_AND_R, Body, Election, Race, Sides
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Draws

FORMAT_VERSION = 2
"""Format 2 adds the sides' names. A file that has no need of them is still written as format 1."""
# Hundredths of a point are far finer than sampling noise, and take a third of the space of floats.
STEP = 0.01
_SEAL = b"nightwatch-sha256:"

type Arrays = Mapping[str, NDArray[Any]]
type Inputs = Arrays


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


def load_frozen(path: Path | str) -> Frozen:
    """Read a frozen file, refusing one that is damaged or from a later version."""
    path = Path(path)
    if not path.is_file():
        raise NightwatchError(f"there is no frozen forecast at {path}")
    try:
        _check_seal(path)
        # Not through xarray, whose import would add a quarter to the start of every command.
        with h5netcdf.File(path, "r", decode_vlen_strings=True) as file:
            attributes = dict(file.attrs)
            if (version := attributes.get("nightwatch_format")) is None:
                raise NightwatchError(f"{path} is a NetCDF file, but not a frozen forecast")
            if version > FORMAT_VERSION:
                raise NightwatchError(
                    f"{path} is in format {version}, from a newer nightwatch; upgrade to open it"
                )
            groups = {
                title: {
                    name: values[...]
                    for name, values in group.variables.items()
                    if name not in group.dimensions
                }
                for title, group in file.groups.items()
            }
        if fingerprint(attributes, groups) != attributes["fingerprint"]:
            raise ValueError("its contents do not match their checksum")
        return _from_groups(attributes, groups, path)
    except NightwatchError:
        raise
    except Exception as error:  # A damaged HDF5 file can raise nearly anything.
        raise NightwatchError(
            f"{path} is damaged or is not a frozen forecast ({error}); restore it from a copy"
        ) from None


def sealed(contents: bytes) -> bytes:
    """The file followed by its own hash, which NetCDF readers pass over."""
    return contents + _SEAL + hashlib.sha256(contents).digest()


def _check_seal(path: Path) -> None:
    """Some damage makes the HDF5 library loop for ever, so it must be found before the file is opened.

    A copy that another program saved again has no seal, and is checked by its fingerprint alone.
    """
    whole = path.read_bytes()
    contents, seal, _ = whole.rpartition(_SEAL)
    if seal and sealed(contents) != whole:
        raise ValueError("its bytes do not match their checksum")


def _from_groups(attributes: Mapping[str, Any], groups: Mapping[str, Arrays], path: Path) -> Frozen:
    races = tuple(map(_as_race, _as_records(groups["races"])))
    bodies = tuple(Body(**row) for row in _as_records(groups["bodies"]))
    sides = Sides(**_as_records(groups["sides"])[0]) if "sides" in groups else D_AND_R
    arrays = {
        name: np.ascontiguousarray(steps.reshape(-1, *steps.shape[2:]).T) * np.float32(STEP)
        for name, steps in groups["posterior"].items()
    }
    mu, sd = arrays.pop("mu"), arrays.pop("sd")
    return Frozen(
        election=Election(
            attributes["election"],
            date.fromisoformat(attributes["election_day"]),
            bodies,
            races,
            sides,
            dated=bool(attributes.get("election_day_known", True)),
        ),
        # An sd of 0 is a margin known exactly; the smallest step keeps every ratio finite.
        draws=Draws(mu, np.maximum(sd, STEP, out=sd), arrays),
        model=attributes["model"],
        inputs=groups["inputs"],
        provenance=json.loads(attributes["provenance"]),
        fingerprint=attributes["fingerprint"],
        path=path,
    )


def _as_race(record: dict[str, Any]) -> Race:
    closes, independent = record.pop("closes"), bool(record.pop("d_is_independent"))
    return Race(
        **record, d_is_independent=independent, closes=datetime.fromisoformat(closes) if closes else None
    )


def _as_records(columns: Arrays) -> list[dict[str, Any]]:
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def fingerprint(attributes: Mapping[str, Any], groups: Mapping[str, Arrays]) -> str:
    """Part of the format: changing how this is computed needs a new format version."""
    digest = hashlib.sha256(
        json.dumps([attributes[name] for name in ("election", "election_day", "model")]).encode()
    )
    for group in sorted(groups):
        for name, values in sorted(groups[group].items()):
            digest.update(f"{group}/{name}{values.shape}".encode())
            if values.dtype.kind in "OUST":
                digest.update(json.dumps(values.tolist()).encode())
            else:
                digest.update(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
    return digest.hexdigest()
