"""Commands that test forecasters on past cycles."""

from collections.abc import Callable

COMMANDS: list[Callable[..., object]] = []
