"""Commands that make a frozen forecast."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import Json


def freeze(
    *,
    cycle: int,
    output: Annotated[Path, Parameter(alias="-o")],
    data: Path | None = None,
    model: str = "bayes",
    draws: int = 2500,
    seed: int = 0,
    force: bool = False,
    as_json: Json = False,
) -> None:
    """Fit a forecast to what was known on the eve, and save its draws.

    Parameters
    ----------
    cycle
        The election year.
    output
        The frozen file to write (.nc).
    data
        A directory of your own tables, in place of the built-in ones.
    model
        The forecaster.
    draws
        Draws in each of four chains.
    seed
        Seeds the sampler.
    force
        Replace the output if it exists.
    """
    from nightwatch.cli import output as out
    from nightwatch.cli.tables import print_status
    from nightwatch.forecast.diagnostics import Diagnostics

    frozen = nightwatch.freeze(
        cycle,
        output,
        data=data,
        model=model,
        draws=draws,
        seed=seed,
        force=force,
        progress=lambda step: out.say(step, stderr=True),
    )
    with nightwatch.Night(frozen) as night:
        eve = night.snapshot()
    if as_json:
        out.print_json(eve.as_json() | {"fingerprint": frozen.fingerprint, "provenance": frozen.provenance})
    else:
        diagnostics = Diagnostics(**frozen.provenance["diagnostics"])
        out.say(f"Froze {frozen.draws.count:,} draws to {output}: {diagnostics}.")
        print_status(eve)


COMMANDS: list[Callable[..., object]] = [freeze]
