"""A page's words and tables, printed in a terminal."""

from collections.abc import Iterable
from textwrap import fill

from nightwatch.cli.output import console, say
from nightwatch.cli.tables import print_sheet
from nightwatch.reporting.pages.document import Block, Caution, Section
from nightwatch.reporting.sheets import Sheet

_LINE = 100


def print_sections(title: str, lead: Iterable[Block], sections: Iterable[Section]) -> None:
    for section in (Section(title, list(lead)), *sections):
        say(section.title, "=" * min(len(section.title), console().width), style="bold")
        for block in section.blocks:
            if isinstance(block, Sheet):
                print_sheet(block)
            elif isinstance(block, Caution):
                say(_wrapped(block.text), "", style="bold")
            elif isinstance(block, str):
                say(_wrapped(block), "")


def _wrapped(text: str) -> str:
    return fill(text, min(_LINE, console().width), break_on_hyphens=False, break_long_words=False)
