"""Commands that study the polls' error."""

from collections.abc import Callable

COMMANDS: list[Callable[..., object]] = []
