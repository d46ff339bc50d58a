"""What a report is made of, whether it is printed or written as a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nightwatch.reporting.pages.figures import Figure
from nightwatch.reporting.sheets import Sheet


@dataclass(frozen=True)
class Listing:
    """A sentence that ends in a list, which a page folds away if it is long."""

    title: str
    names: Sequence[str]

    def __str__(self) -> str:
        return f"{self.title}: {', '.join(self.names)}."


@dataclass(frozen=True)
class Caution:
    """A paragraph that the reader must not miss, such as that results are provisional."""

    text: str


type Block = str | Caution | Figure | Listing | Sheet[Any]
"""A string is a paragraph. Figures and narrow tables sit side by side on a wide screen."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
