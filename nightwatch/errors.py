"""The errors that users are meant to read."""

from collections.abc import Mapping

_SHOWN = 8


class NightwatchError(Exception):
    """Something the user can put right. The message names the cause, and no file was changed."""


class AmbiguousError(NightwatchError):
    """Text with several readings, of which none is assumed.

    choices: what to write in place of `text` for each reading, and that reading in words.
    """

    def __init__(self, text: str, choices: Mapping[str, str]) -> None:
        readings = list(choices.values())
        more = f"; and {len(readings) - _SHOWN} more" if len(readings) > _SHOWN else ""
        super().__init__(f"'{text}' could mean: {'; '.join(readings[:_SHOWN])}{more}")
        self.text, self.choices = text, choices


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise NightwatchError(f"seed must be between 0 and {2**32 - 1:,}, not {seed}")
