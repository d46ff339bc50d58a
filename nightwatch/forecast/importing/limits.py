"""How much can be imported. Each limit is checked before the data that it bounds are loaded."""

from nightwatch.errors import NightwatchError

MAX_BYTES = 2_000_000_000
MAX_RACES = 5_000
MIN_DRAWS, MAX_DRAWS = 500, 200_000
MAX_VALUES = 50_000_000
"""Draws times races."""
MAX_COLUMNS = 2 * MAX_RACES
MAX_SEATS = 100_000
"""In one body."""


def most_draws(races: int) -> int:
    return min(MAX_DRAWS, MAX_VALUES // max(races, 1))


def too_many_draws(source: str, races: int) -> NightwatchError:
    return NightwatchError(
        f"{source} is over the limit of {most_draws(races):,} draws for {races:,} races; keep fewer draws"
    )


def check_draws(source: str, draws: int, races: int) -> None:
    if draws > most_draws(races):
        raise too_many_draws(source, races)
    if draws < MIN_DRAWS:
        raise NightwatchError(f"{source} has {draws:,} draws; at least {MIN_DRAWS} are needed")


def check_bytes(source: str, size: int) -> None:
    if size > MAX_BYTES:
        raise NightwatchError(f"{source} is over the limit of {MAX_BYTES / 1e9:g} GB, once unpacked")
