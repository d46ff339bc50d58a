"""The terminal UI through a real pseudo-terminal: launch, Enter to repaint, reopening, memory.

python -m benchmarks.desk
"""

import os
import pty
import re
import select
import subprocess
import termios
import time
from statistics import median

import numpy as np
import psutil

import nightwatch
from benchmarks.common import NIGHTWATCH, PeakMemory, fresh_caches, print_results
from nightwatch.log.csv_format import write_csv
from tests.nights import feed_night, republican_wave

FROZEN = nightwatch.demo_files()[0]
TABS = {"Overview": "\x1bOQ", "Races": "\x1bOR", "Watch": "\x1b[18~"}
QUIET_SECONDS = 0.04


class Terminal:
    def __init__(self, *arguments, program=NIGHTWATCH):
        self._fd, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 160))
        self.started, self._seen = time.perf_counter(), ""
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "160", "LINES": "50"}
        self.process = subprocess.Popen(
            [program, *map(str, arguments)], env=environment, start_new_session=True, **streams
        )
        os.close(theirs)

    def send(self, keys):
        self._seen = ""
        os.write(self._fd, keys.encode())

    def wait_for(self, *patterns):
        """When the screen last changed, once it has shown these and gone quiet."""
        changed = time.perf_counter()
        while True:
            text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", self._seen)
            shown = all(re.search(pattern, text) for pattern in patterns)
            if not select.select([self._fd], [], [], QUIET_SECONDS if shown else 120)[0]:
                assert shown, text[-2000:]
                return changed
            self._seen += os.read(self._fd, 1 << 20).decode(errors="replace")
            changed = time.perf_counter()

    def worker_seconds(self):
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process(self.process.pid).children())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.send("\x11")
        while self.process.poll() is None:
            if select.select([self._fd], [], [], 0.05)[0]:
                try:
                    os.read(self._fd, 1 << 20)
                except OSError:
                    self.process.wait()
        os.close(self._fd)


def launch(*arguments, shows):
    with Terminal(*arguments) as terminal:
        return terminal.wait_for(shows) - terminal.started


def demo_memory():
    with fresh_caches(), Terminal("demo") as terminal, PeakMemory(terminal.process.pid) as peak:
        terminal.wait_for("D seats")
        terminal.send("\x1b[F")
        terminal.wait_for("row 73/73")
    return peak.bytes


def enter_to_repaint(frozen, tab, scratch):
    """Seconds for each entry of a simulated wave, by whether the worker was busy meanwhile."""
    seconds = {False: [], True: []}
    for options in ([], ["--exact", "--min-ess", 2000]):
        # The second night's refits are slow and frequent, so that most of its entries meet one.
        log = scratch / f"{tab}{len(options)}.db"
        for busy, took in enter_wave(
            frozen, tab, "night", FROZEN, log, "--hold-below", 0, "--snapshots", scratch, *options
        ):
            seconds[busy].append(took)
    return seconds


def enter_wave(frozen, tab, *arguments):
    with fresh_caches(), Terminal(*arguments) as terminal:
        terminal.wait_for("refit ready")
        terminal.send(TABS[tab])
        for row, event in enumerate(republican_wave(frozen, np.random.default_rng(7))[:120], 1):
            terminal.send(f"{event.race} {event.winner}")
            terminal.wait_for("called for")
            busy, pressed = terminal.worker_seconds(), time.perf_counter()
            terminal.send("\r")
            took = terminal.wait_for(f"row {row} ", "\u2713") - pressed
            yield terminal.worker_seconds() - busy > took / 2, took


def main():
    frozen, rows = nightwatch.load_frozen(FROZEN), []
    rows.append(
        [
            "`demo` to its first screen",
            f"{median(launch('demo', shows='D seats') for _ in range(5)):.2f} s",
            "2.5 s",
        ]
    )
    rows.append(["peak memory of `demo` with its worker", f"{demo_memory() / 1e9:.2f} GB", "1.5 GB"])
    with fresh_caches() as scratch:
        (scratch / "feed.csv").write_text(write_csv(feed_night(frozen, 5000, np.random.default_rng(7))))
        nightwatch.ingest(frozen, scratch / "feed.db", scratch / "feed.csv")
        reopen = ["night", FROZEN, scratch / "feed.db", "--snapshots", scratch]
        seconds = median(launch(*reopen, shows=r"row 5,000 \S+ \S+  ESS [\d,]+  [a-z]") for _ in range(5))
        rows.append(["reopening 5,000 simulated events, to sound numbers", f"{seconds:.2f} s", "3 s"])
        for tab in TABS:
            for busy, seconds in enter_to_repaint(frozen, tab, scratch).items():
                worker = "during a refit" if busy else "worker idle"
                name = f"Enter to repaint on {tab}, {worker} ({len(seconds)} entries)"
                rows.append(
                    [
                        name,
                        "{:.0f} ms, p95 {:.0f} ms".format(*1000 * np.quantile(seconds, [0.5, 0.95])),
                        "p95 100 ms",
                    ]
                )
    print_results(["", "measured", "target"], rows)


if __name__ == "__main__":
    main()
