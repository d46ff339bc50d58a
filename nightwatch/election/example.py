"""A small invented election to start one's own from."""

import shlex
from pathlib import Path

import numpy as np

from nightwatch.errors import NightwatchError
from nightwatch.files import check_writable, replacing

_FILES = Path(__file__).parent / "example_files"
_DRAWS = 4000
_EXPECTED_MARGINS = {
    "Harbour": 14,
    "Old Town": 6,
    "Riverside": 2,
    "Northfield": -1,
    "Millbrook": 4,
    "Station": -3,
    "Lakeside": -6,
    "Orchard": 0,
    "Uplands": -13,
    "Mayor": 2,
    "Treasurer": -2,
}
_SWING_SD, _OWN_SD = 4.0, 4.5


def init(directory: Path | str) -> list[Path]:
    """Write an example's races, simulated draws, call log and README, and return their paths.

    If any of them is there already, nothing is written.
    """
    directory = Path(directory)
    texts = {
        name: (_FILES / name).read_text(encoding="utf-8") for name in ("README.md", "races.csv", "calls.csv")
    }
    texts["README.md"] = texts["README.md"].format(commands="\n".join(f"    {line}" for line in commands()))
    texts["draws.csv"] = _simulated_draws()
    for name in texts:
        if (directory / name).exists():
            raise NightwatchError(f"{directory / name} already exists; name another directory")
        check_writable(directory / name, force=False)
    for name, text in texts.items():
        with replacing(directory / name) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return [directory / name for name in texts]


def commands(directory: Path | None = None) -> list[str]:
    """The shell commands that run the example, from inside its directory or after changing to it."""
    return [
        *([f"cd {shlex.quote(str(directory))}"] if directory else []),
        "nightwatch import-draws draws.csv --races races.csv --scale margin --sides Gold:Teal "
        "--held council=1:2 --needs council=7:8 --day 2028-11-07 -o forecast.nc",
        "nightwatch status forecast.nc calls.csv",
        "nightwatch night forecast.nc night.db",
    ]


def _simulated_draws() -> str:
    rng = np.random.default_rng(0)
    swing = rng.normal(0, _SWING_SD, (_DRAWS, 1))
    margins = swing + rng.normal(list(_EXPECTED_MARGINS.values()), _OWN_SD, (_DRAWS, len(_EXPECTED_MARGINS)))
    rows = (",".join(f"{margin:.1f}" for margin in draw) for draw in margins)
    title = "# Simulated margins in points: one swing that all races share plus noise of their own."
    return "\n".join([title, ",".join(_EXPECTED_MARGINS), *rows, ""])
