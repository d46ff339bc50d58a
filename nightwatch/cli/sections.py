"""A page's words and tables, printed in a terminal."""

from collections.abc import Iterable
from textwrap import TextWrapper

from nightwatch.cli.output import console, say
from nightwatch.cli.tables import print_sheet
from nightwatch.reporting.blocks import Block, Caution, Listing, Section
from nightwatch.reporting.sheets import Sheet

_LINE = 100


def print_sections(title: str, lead: Iterable[Block], sections: Iterable[Section]) -> None:
    for section in (Section(title, list(lead)), *sections):
        say(section.title, "=" * min(len(section.title), console().width), style="bold")
        print_blocks(section.blocks)


def print_blocks(blocks: Iterable[Block]) -> None:
    """Figures are for pages only."""
    for block in blocks:
        if isinstance(block, Sheet):
            print_sheet(block)
        elif isinstance(block, Caution):
            say(_wrapped(block.text), "", style="bold")
        elif isinstance(block, str | Listing):
            say(_wrapped(str(block)), "")


def _wrapped(text: str) -> str:
    """In a file or a pipe a paragraph stays one line, to be searched or pasted."""
    if not (screen := console()).is_terminal:
        return text
    wrapper = TextWrapper(min(_LINE, screen.width), break_on_hyphens=False, break_long_words=False)
    return "\n".join(map(wrapper.fill, text.splitlines()))
