"""Sparing the refit process work that Numba would otherwise do at every start."""

from numba.extending import register_jitable
from numba.np import arrayobj


def trim_compiling() -> None:
    """nutpie's wrapper cannot be cached, and much of its compile time goes on a message that it discards.

    This changes the wording of a Numba error for the whole process, so it is only for one of our own.
    """
    arrayobj.raise_with_shape_context = _refuse_shapes


@register_jitable
def _refuse_shapes(source: tuple[int, ...], target: tuple[int, ...]) -> None:
    raise ValueError("cannot assign a slice from an input of another shape")
