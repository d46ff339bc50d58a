"""The manual's examples run, and its reference matches the code."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from docs.reference import reference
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
