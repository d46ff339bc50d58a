"""Each action of the terminal UI at each size, and entry while a page is kept up to date.

python -m benchmarks.desk_sizes
"""

import time
from statistics import median

import numpy as np

import nightwatch
from benchmarks.common import fresh_caches, print_results
from benchmarks.desk import FROZEN, Terminal, enter_wave
from benchmarks.sizes import SIZES, make_case, title

TABS = {
    "Races": ("\x1bOR", "by closest"),
    "Map": ("\x1bOS", "chance of D, in %"),
    "Movers": ("\x1b[15~", "since the eve"),
    "Effects": ("\x1b[17~", "flipped: Council"),
    "Watch": ("\x1b[18~", "if each open race"),
    "What if": ("\x1b[19~", "Other readings"),
    "Log": ("\x1b[20~", "Log, newest"),
}
_ENTRIES = 10


def measure(size):
    with fresh_caches() as scratch:
        case = make_case(*size, scratch)
        rows = nightwatch.ingest(case.frozen, log := scratch / "night.db", case.calls).after.row
        with Terminal("night", case.frozen.path, log, "--snapshots", scratch) as terminal:

            def timed(keys, *shows):
                pressed = time.perf_counter()
                terminal.send(keys)
                return terminal.wait_for(*shows) - pressed

            seconds = {"first screen": terminal.wait_for("D seats") - terminal.started}
            terminal.wait_for("refit ready")
            typing, entering = [], []
            for row in range(rows + 1, rows + _ENTRIES + 1):
                typing.append(timed(case.entry, "D control"))
                entering.append(timed("\r", f"row {row:,} ", "\u2713"))
            seconds |= {"a line to its preview": median(typing), "Enter to repaint": median(entering)}
            return seconds | {f"open {name}": timed(*tab) for name, tab in TABS.items()}


def main():
    columns = [measure(size) for size in SIZES]
    print_results(
        ["seconds", *(title(*size) for size in SIZES)],
        [[name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0]],
    )
    with fresh_caches() as scratch:
        night = ["night", FROZEN, scratch / "night.db", "--hold-below", 0, "--snapshots", scratch]
        entries = enter_wave(
            nightwatch.load_frozen(FROZEN), "Overview", *night, "--page", scratch / "page.html"
        )
        middle, high = 1000 * np.quantile([seconds for _, seconds in entries], [0.5, 0.95])
    print(f"\nEnter to repaint with --page: {middle:.0f} ms, p95 {high:.0f} ms")


if __name__ == "__main__":
    main()
