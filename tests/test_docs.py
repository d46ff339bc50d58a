"""The manual's examples run, and its reference matches the code."""

import re
import shlex
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

import nightwatch
from docs.reference import reference
from nightwatch.cli.main import app
from nightwatch.election.columns import BUILT_IN
from nightwatch.log.csv_format import COLUMNS
from nightwatch.log.entry import parse_entry
from nightwatch.log.ledger import Ledger

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_python_examples_run(replayed):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL):
        exec(example, names)
    assert names["middle"] == pytest.approx(replayed[-1].shared["national"][1], abs=0.3)


def example_commands():
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))):
        text = "" if path.name == "commands.md" else path.read_text(encoding="utf-8")
        for line in re.findall(rf"^ *nightwatch ((?:{'|'.join(app)})(?: .*)?)$", text, re.MULTILINE):
            yield shlex.split(line, comments=True)


def test_the_example_commands_parse_and_the_quick_ones_run(replayed, run):
    for name in ("frozen", "calls_log"):
        Path(name).symlink_to(ROOT / name)
    shutil.copy(BUILT_IN / "results.csv", ".")
    ran = set()
    for arguments in example_commands():
        app.parse_args(arguments, exit_on_error=False)
        # The others need a terminal, a sampler or a file of the reader's own, and have tests of their own.
        if (
            arguments[0] in ("add", "status", "report", "score", "init", "simulate", "race")
            or "--approval" in arguments
        ):
            shutil.rmtree("example", ignore_errors=True)
            code, _, errors = run(*arguments)
            assert code == 0, (arguments, errors)
            ran.add(arguments[0])
    assert len(ran) == 8


def test_every_command_is_a_function():
    other_names = {"states": "state_shares", "missing": "races", "night": "Night", "demo": "demo_files"}
    for name in app:
        assert name.startswith("-") or callable(
            getattr(nightwatch, other_names.get(name, name.replace("-", "_")))
        )


def test_the_example_entries_are_understood(names):
    table = page("night.md").split("| Type | Means |")[1].split("\n\n")[0]
    entries = re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|([^|]+)\|", table, re.MULTILINE)))
    assert len(entries) > 15
    assert all(parse_entry(entry, names, Ledger(), datetime.now(UTC)) for entry in entries)


def test_the_command_reference_is_that_of_the_code():
    assert page("commands.md") == reference(), "run python -m docs.reference"


def test_every_column_and_snapshot_field_is_described(replayed):
    snapshot = replayed[-1].as_json()
    for name in (*COLUMNS, *snapshot, *snapshot["bodies"]["house"]):
        assert re.search(rf"[`,]{name}\b", page("formats.md")), name


def test_links_lead_to_files():
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), (path, target)
