"""Commands that bring in one's own election and forecast."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import Json
from nightwatch.errors import NightwatchError


def init(directory: Path, /, *, as_json: Json = False) -> None:
    """Write a small example of one's own election, which runs as it is.

    Parameters
    ----------
    directory
        Where to write it. No file there is replaced.
    """
    from nightwatch.cli.output import print_json, say
    from nightwatch.election.example import commands

    paths = nightwatch.init(directory)
    if as_json:
        print_json({"files": list(map(str, paths)), "commands": commands(directory)})
    else:
        say(f"Wrote {', '.join(path.name for path in paths)} to {directory}. To run it:", "")
        say(*(f"    {command}" for command in commands(directory)))


def import_draws(
    draws: Path,
    /,
    *,
    races: Path,
    output: Annotated[Path, Parameter(alias="-o")],
    scale: Literal["margin", "share", "percent", "fraction"] | None = None,
    held: list[str] | None = None,
    needs: list[str] | None = None,
    sides: str | None = None,
    name: str = "this election",
    day: str | None = None,
    variable: str = "",
    seed: int = 0,
    force: bool = False,
    as_json: Json = False,
) -> None:
    """Freeze your own forecast's simulations, and say how well the frozen file reproduces them.

    Parameters
    ----------
    draws
        A wide or long CSV (.gz too), Parquet or ArviZ NetCDF file. Higher values favour D, the first side.
    races
        A table with the columns race and body, and optionally seats, state, d_name, r_name and closes.
    output
        The frozen file to write (.nc).
    scale
        Whether a lead of 4 points is written 4, 0.52, 52 or 0.04. Asked for if the draws leave it open.
    held
        BODY=D:R, the seats of each side that are not on the ballot. Repeat it for each body.
    needs
        BODY=D:R, the seats that each side needs for control. By default a majority, so a tie is neither's.
    sides
        FIRST:SECOND, names in place of D and R, each with a short label if you like: 'Labor (ALP):Coalition'.
    name
        What messages call the election.
    day
        Election day, for times with no date. By default that of the first poll closing, or else any night.
    variable
        The column of a long table, or the variable of a NetCDF file, if several could hold the draws.
    seed
        Seeds the split into shared swings and own noise.
    force
        Replace the output if it exists.
    """
    from nightwatch.cli import output as out
    from nightwatch.cli.tables import print_import, print_status

    frozen = nightwatch.import_draws(
        draws,
        races,
        output,
        scale=scale,
        held=_seat_pairs("held", held or ()),
        needs=_seat_pairs("needs", needs or ()),
        sides=None if sides is None else sides.split(":"),
        name=name,
        day=day,
        variable=variable,
        seed=seed,
        force=force,
        progress=lambda step: out.say(step, stderr=True),
    )
    with nightwatch.Night(frozen) as night:
        eve = night.snapshot()
    if as_json:
        out.print_json(eve.as_json() | {"fingerprint": frozen.fingerprint, "provenance": frozen.provenance})
    else:
        print_import(frozen)
        print_status(eve)


def _seat_pairs(option: str, written: Sequence[str]) -> dict[str, tuple[int, int]]:
    pairs = {}
    for text in written:
        match = re.fullmatch(r"\s*(.+?)\s*=\s*([0-9]{1,9})\s*:\s*([0-9]{1,9})\s*", text)
        if match is None:
            raise NightwatchError(f"--{option} '{text}' is not BODY=D:R, as in senate=51:50")
        if match[1] in pairs:
            raise NightwatchError(f"--{option} is given twice for {match[1]}")
        pairs[match[1]] = int(match[2]), int(match[3])
    return pairs
