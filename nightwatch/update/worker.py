"""The refit process: it compiles one model, then answers pickled requests until its parent goes."""

import gc
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import Any


def main() -> None:
    # Anything that a library prints must stay out of the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.nice(10)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    # Imports and compiling make millions of long-lived objects; collecting among them wastes a second.
    gc.disable()
    from nightwatch.forecast.design import Design
    from nightwatch.update.full_model import FullModel
    from nightwatch.update.quick_start import trim_compiling
    from nightwatch.update.refit_models import FittedModel

    trim_compiling()

    basis, soft_edge = pickle.loads(requests.get())
    model = FullModel(basis, soft_edge) if isinstance(basis, Design) else FittedModel(basis, soft_edge)
    gc.freeze()
    gc.enable()
    reply: Any = None
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        fit = model.fit(*pickle.loads(requests.get()))
        reply = (fit.draws, fit.diagnostics)


def _listen(requests: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, even by kill -9, and then so do we."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
