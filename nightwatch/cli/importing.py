"""Commands that bring in one's own election and forecast."""

from collections.abc import Callable

COMMANDS: list[Callable[..., object]] = []
