"""The page that every report is laid out on."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from nightwatch.election.words import plain
from nightwatch.errors import NightwatchError
from nightwatch.files import check_writable, replacing
from nightwatch.reporting.blocks import Block, Caution, Listing, Section
from nightwatch.reporting.pages.figures import Figure
from nightwatch.reporting.sheets import Sheet

_MARK = '<meta name="generator" content="nightwatch">'


def check_page(path: Path | str, *, force: bool = False) -> Path:
    """Refuse, before any long work, to write over anything but an earlier page of ours."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise NightwatchError(f"{path} is not the name of a page; end it in .html")
    check_writable(path, force=force or (path.is_file() and _MARK.encode() in path.read_bytes()[:1000]))
    return path


def write_page(
    path: Path | str,
    title: str,
    sections: Sequence[Section],
    *,
    lead: Sequence[Block] = (),
    force: bool = False,
    template: str = "page.html",
    **context: Any,
) -> Path:
    """Write the page whole or not at all. `lead` goes under the title."""
    path = check_page(path, force=force)
    html = render(template, title=title, lead=lead, sections=sections, mark=Markup(_MARK), **context)
    with replacing(path) as scratch:
        scratch.write_text(html, encoding="utf-8")
    return path


def render(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(**context)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    templates.tests |= {
        kind.__name__.lower(): lambda block, kind=kind: isinstance(block, kind)
        for kind in (Caution, Figure, Listing, Sheet)
    }
    return templates
