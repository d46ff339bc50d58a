"""Imports point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import nightwatch
import nightwatch_tui

ROOT = Path(nightwatch.__file__).parent
MAY_IMPORT = {
    "election": set(),
    "forecast": {"election"},
    "log": {"election"},
    "update": {"election", "forecast", "log"},
    "scoring": {"election", "forecast", "log", "update"},
    "reporting": {"election", "forecast", "log", "update", "scoring"},
}


def imports(path):
    """Each of our modules or names that a file imports, in full."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            origin = [node.module] if isinstance(node, ast.ImportFrom) else []
            named = (".".join([*origin, alias.name]) for alias in node.names)
            yield from (name for name in named if name.startswith("nightwatch"))


def test_each_layer_imports_only_those_below_it():
    for layer, below in MAY_IMPORT.items():
        allowed = {f"nightwatch.{name}" for name in (*below, layer, "errors", "files")}
        for path in (ROOT / layer).rglob("*.py"):
            assert {".".join(name.split(".")[:2]) for name in imports(path)} <= allowed, path


def test_only_the_command_line_opens_the_ui_and_nothing_imports_a_private_name():
    for path in (*ROOT.rglob("*.py"), *Path(nightwatch_tui.__file__).parent.rglob("*.py")):
        for name in imports(path):
            assert "._" not in name, (path, name)
            assert not name.startswith("nightwatch_tui") or {"cli", "nightwatch_tui"} & set(path.parts), path


def test_reading_a_night_leaves_the_slow_libraries_unimported(small, night):
    night.add("pa7 d")
    script = """
import sys, nightwatch_tui.launch
from nightwatch.cli.main import main
slow = {"pandas", "xarray", "pymc", "scipy.stats", "jinja2"}
sys.exit(main(sys.argv[1:]) or " ".join(slow & sys.modules.keys()) or None)
"""
    subprocess.run([sys.executable, "-c", script, "status", small.path, "night.db"], check=True)
