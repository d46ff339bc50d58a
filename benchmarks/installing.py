"""Installing from a wheel and from a git URL into clean environments, and using each away from here.

python -m benchmarks.installing UV [PYTHON ...]
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.common import fresh_caches, print_results, run
from benchmarks.desk import Terminal

ROOT = Path(__file__).parents[1]


def try_out(environment):
    """The demo's last row, the replay's last national margin, and the Brier score."""
    command, python = environment / "bin" / "nightwatch", environment / "bin" / "python"
    frozen, calls = run(python, "-c", "import nightwatch; print(*nightwatch.demo_files(), sep='\\n')")[
        1
    ].splitlines()
    assert Path(frozen).is_relative_to(environment), frozen
    with Terminal("demo", program=command) as terminal:
        terminal.wait_for("D seats")
        terminal.send("\x1b[F")
        terminal.wait_for("row 73/73")
    last = json.loads(run(command, "replay", frozen, calls, "--json")[1].splitlines()[-1])
    results = Path(frozen).parents[2] / "election" / "data" / "results.csv"
    brier = json.loads(run(command, "score", frozen, results, "--json")[1])["brier"]
    run(command, "report", frozen, calls, "--results", results, "-o", "night.html")
    run(command, "init", f"{environment.name}-example")
    return ["to row 73", last["shared"]["national"], f"{brier:.4f}"]


def main(uv, *pythons):
    rows = []
    os.environ.pop("PYTHONPATH", None)
    with fresh_caches() as scratch:
        os.chdir(scratch)
        subprocess.run([uv, "build", "-q", "--wheel", "-o", scratch, ROOT], check=True)
        head = run("git", "-C", ROOT, "rev-parse", "HEAD")[1].strip()
        sources = {"wheel": next(scratch.glob("*.whl")), "git": f"git+{ROOT.as_uri()}@{head}"}
        for number, python in enumerate(pythons or ("3.12", "3.13")):
            for name, source in sources.items():
                environment = scratch / f"{name}-{number}"
                run(uv, "venv", "--python", python, environment)
                run(uv, "pip", "install", "--compile-bytecode", "--python", environment, source)
                version = run(environment / "bin" / "python", "--version")[1].strip()
                rows.append([version, name, *try_out(environment)])
        os.chdir(ROOT)
    print_results(["on", "from", "demo", "replay: national margin", "score: Brier"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
