"""A saved night gone through again from the eve, in time order."""

from collections.abc import Iterator

import numpy as np

from nightwatch.log.ledger import Ledger, in_time_order
from nightwatch.update.board import Board
from nightwatch.update.insights.moment import Moment
from nightwatch.update.snapshot import Snapshot


def row_by_row(board: Board, whole: Ledger) -> Iterator[Snapshot]:
    """The eve, then a snapshot after every row."""
    yield board.eve
    yield from map(board.update, _growing(whole, len(whole.events)))


def history(board: Board, whole: Ledger, most: int) -> Iterator[Moment]:
    """The eve, then the night after each row, or after `most` evenly spaced ones."""
    yield Moment.of(board, Ledger())
    for ledger in _growing(whole, most):
        board.update(ledger)
        yield Moment.of(board, ledger)


def evenly_spaced(last: int, most: int) -> list[int]:
    """0, and up to `most` further numbers that end at `last`."""
    return [int(at) for at in np.unique(np.linspace(0, last, most + 1).round())]


def _growing(whole: Ledger, steps: int) -> Iterator[Ledger]:
    events, ledger = in_time_order(whole.events), Ledger()
    for row in evenly_spaced(len(events), steps)[1:]:
        for event in events[len(ledger.events) : row]:
            ledger.append(event)
        yield ledger
