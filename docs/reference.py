"""Writes commands.md from the commands' own help: python -m docs.reference"""

import re
from pathlib import Path

from nightwatch.cli.main import app

PAGE = Path(__file__).with_name("commands.md")
_SETTINGS = re.compile(r"\*\*Settings\*\*:\n\n((?:\* .*\n?)+)")
_FRAME = """\
# Commands

Generated from the code by `python -m docs.reference`.

`FROZEN` is a frozen forecast. `LOG` is a SQLite log; commands that only read also take [a file of
reports](formats.md). Results go to standard output and progress to standard error. Bad input exits with
status 1 and one message, and changes no file.

The commands under Questions write nothing. Their JSON has `row`, `as_of`, `ess`, `rough` and `alerts`, and
the answer under the command's name: `what_if` for `what-if`, `races` for `missing`, and `detail` for `races
--detail`.

{index}

{commands}

## Settings

[The method](method.md) explains these. They are not stored in the log, so give the same ones to each command.

{settings}

Refits are cached in the user's cache directory, or in `NIGHTWATCH_CACHE` if that is set. The cache stays
near 500 MB or under, and can be deleted at any time.
"""


def reference():
    groups = {}
    for name in app:
        if not name.startswith("-"):
            groups.setdefault(app[name].group[0].name, []).append(f"[`{name}`](#{name})")
    whole = app.generate_docs().replace(" *[default: False]*", "").replace(" **[required]**", " Required.")
    commands = whole[whole.index("\n## nightwatch ") :].replace("## nightwatch ", "## ")
    commands = re.sub(
        r"\n(\* .*\n)\n(?=\* )", r"\n\1", re.sub(r"\*\*(Arguments|Parameters)\*\*:\n\n", "", commands)
    )
    return _FRAME.format(
        index="\n".join(f"- {title}: {', '.join(names)}" for title, names in groups.items()),
        commands=_SETTINGS.sub("Also takes the [settings](#settings).\n", commands).strip(),
        settings=_SETTINGS.search(whole)[1].strip(),
    )


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
