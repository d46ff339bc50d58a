"""The help page."""

from collections.abc import Callable
from dataclasses import asdict
from importlib.resources import files

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from nightwatch.election.races import Election
from nightwatch.log.examples import Examples
from nightwatch_tui.screens.overlay import Overlay
from nightwatch_tui.styling import lines, text

_MEANING_AT = 35


class Help(Overlay):
    def __init__(self, election: Election, type_on: Callable[[str], None]) -> None:
        super().__init__(type_on)
        self._words = asdict(Examples.of(election)) | {"D": election.sides.d, "R": election.sides.r}

    def compose(self) -> ComposeResult:
        page = files("nightwatch_tui").joinpath("help.txt").read_text(encoding="utf-8")
        with VerticalScroll():
            yield Static(
                lines(
                    text((self._filled(line), "" if line.startswith(" ") else "bold"))
                    for line in page.splitlines()
                )
            )

    def _filled(self, line: str) -> str:
        """A line with this election's examples, and what follows its bar in a column of its own."""
        example, _, meaning = (part.format(**self._words).rstrip() for part in line.partition("|"))
        if meaning and len(example) >= _MEANING_AT:
            return f"{example}\n{'':{_MEANING_AT}}{meaning}"
        return f"{example:{_MEANING_AT}}{meaning}".rstrip()
