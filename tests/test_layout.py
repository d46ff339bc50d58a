"""Imports point one way."""

import ast
from pathlib import Path

import nightwatch

MAY_IMPORT = {
    "election": set(),
    "forecast": {"election"},
    "log": {"election"},
    "update": {"election", "forecast", "log"},
    "scoring": {"election", "forecast", "log", "update"},
    "reporting": {"election", "forecast", "log", "update", "scoring"},
}


def test_each_layer_imports_only_those_below_it():
    root = Path(nightwatch.__file__).parent
    for layer, below in MAY_IMPORT.items():
        allowed = {f"nightwatch.{name}" for name in (*below, layer, "errors", "files")}
        for path in (root / layer).rglob("*.py"):
            modules = {
                node.module
                for node in ast.walk(ast.parse(path.read_text()))
                if isinstance(node, ast.ImportFrom)
            }
            ours = {".".join(module.split(".")[:2]) for module in modules if module.startswith("nightwatch")}
            assert ours <= allowed, path
