"""Draws from an array, or from the labelled arrays of ArviZ and PyMC."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from nightwatch.election.names import Names
from nightwatch.errors import NightwatchError
from nightwatch.forecast.importing import limits
from nightwatch.forecast.importing.simulations import Simulations, key_for, line_up, listed

_GROUPS = ("posterior", "posterior_predictive", "predictions")
_DRAW_AXES = ("chain", "draw", "sample")


def read_array(values: ArrayLike, names: Names) -> Simulations:
    """(draw, race) or (chain, draw, race), with the races in the order of their file."""
    try:
        array = np.asarray(values, dtype=np.float32)
    except (TypeError, ValueError):
        raise NightwatchError("draws must be a file, an array of numbers, a data frame or a trace") from None
    if array.ndim not in (2, 3) or array.shape[-1] != len(names.election.races):
        raise NightwatchError(
            f"the array has shape {array.shape}; it must be (draws, {len(names.election.races)}), "
            "a column for each race"
        )
    return _read(xr.DataArray(array, dims=("chain", "draw", "race")[-array.ndim :]), "the array", names)


def read_trace(
    trace: xr.DataTree | xr.Dataset | xr.DataArray, source: str, names: Names, variable: str
) -> Simulations:
    """The one variable that runs over draws and races, or the one named by `variable` or 'group/variable'."""
    if "nightwatch_format" in trace.attrs:
        raise NightwatchError(f"{source} is a frozen forecast already; use it as it is")
    if isinstance(trace, xr.DataArray):
        trace = trace.to_dataset(name=trace.name or "")
    groups = {"": trace.to_dataset() if isinstance(trace, xr.DataTree) else trace}
    if isinstance(trace, xr.DataTree):
        groups |= {f"{name}/": trace[name].to_dataset() for name in _GROUPS if name in trace.children}
    arrays = {
        f"{prefix}{name}": array
        for prefix, group in groups.items()
        for name, array in group.items()
        if len(_other_axes(array)) == 1 and array.ndim > 1
    }
    if variable:
        found = [path for path in arrays if variable in (path, path.rpartition("/")[2])]
    else:
        found = [path for path, array in arrays.items() if _covers_races(array, names)] or list(arrays)
    if not arrays:
        raise NightwatchError(f"{source} has no variable with the dimensions chain, draw and one for races")
    if len(found) != 1:
        raise NightwatchError(
            f"{source}: say with --variable which holds the races' results, own noise included; "
            f"it has {listed(found or list(arrays))}"
        )
    return _read(arrays[found[0]], source, names)


def _other_axes(array: xr.DataArray) -> list[str]:
    return [str(axis) for axis in array.dims if axis not in _DRAW_AXES]


def _labels(array: xr.DataArray, names: Names) -> Sequence[object] | None:
    """None for an axis that is only numbered from 0, as PyMC leaves one that was given no coords."""
    labels = array[_other_axes(array)[0]].values.tolist()
    return None if labels == list(range(len(labels))) and key_for(0, names) is None else labels


def _covers_races(array: xr.DataArray, names: Names) -> bool:
    races = names.election.races
    if array.sizes[_other_axes(array)[0]] > limits.MAX_COLUMNS:
        return False
    if (labels := _labels(array, names)) is None:
        return array.sizes[_other_axes(array)[0]] == len(races)
    return {race.key for race in races if not race.unopposed} <= {key_for(label, names) for label in labels}


def _read(array: xr.DataArray, source: str, names: Names) -> Simulations:
    (axis,), races = _other_axes(array), names.election.races
    if array.sizes[axis] > limits.MAX_COLUMNS:
        raise NightwatchError(f"{source} is over the limit of {limits.MAX_RACES:,} races")
    limits.check_draws(source, count := array.size // max(array.sizes[axis], 1), array.sizes[axis])
    if array.dtype.kind not in "fiub":
        raise NightwatchError(f"{source}: {array.name} does not hold numbers")
    labels, assumed = _labels(array, names), []
    if labels is None:
        if array.sizes[axis] != len(races):
            raise NightwatchError(
                f"{source}: {array.name} has {array.sizes[axis]:,} unnamed entries for {len(races):,} races"
            )
        labels, assumed = list(names.election.position), ["Races were taken in the order of the races file."]
    places, notes = line_up(source, labels, names)
    draw_axes, keys = [name for name in array.dims if name != axis], list(places)
    values = array.load().transpose(axis, *draw_axes).values.reshape(-1, count)[list(places.values())]
    values = values.astype(np.float32, copy=False)
    if not (finite := np.isfinite(values)).all():
        key, draw = np.unravel_index(finite.argmin(), finite.shape)
        raise NightwatchError(f"{source}, draw {draw + 1}: {keys[key]} is missing or infinite")
    return Simulations(source, keys, values, str(array.name or ""), [*assumed, *notes])
