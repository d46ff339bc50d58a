"""A saved night, moment by moment."""

from collections.abc import Iterator

import numpy as np

from nightwatch.log.ledger import Ledger, in_time_order
from nightwatch.update.board import Board
from nightwatch.update.insights.moment import Moment


def history(board: Board, whole: Ledger, most: int) -> Iterator[Moment]:
    """The eve, then the night after each row in time order, or after `most` evenly spaced ones."""
    events, ledger = in_time_order(whole.events), Ledger()
    yield Moment.of(board, ledger)
    for row in np.unique(np.linspace(0, len(events), most + 1).round().astype(int))[1:].tolist():
        for event in events[len(ledger.events) : row]:
            ledger.append(event)
        board.update(ledger)
        yield Moment.of(board, ledger)
