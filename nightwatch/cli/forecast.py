"""Commands that make a frozen forecast."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.forecast_parts import BLEND, Blend, Data
from nightwatch.cli.options import Json
from nightwatch.errors import NightwatchError
from nightwatch.forecast.options import BaselineOptions

BASELINE = BaselineOptions()


def freeze(
    *,
    cycle: int,
    output: Annotated[Path, Parameter(alias="-o")],
    data: Data = None,
    model: str = "bayes",
    draws: int = 2500,
    seed: int = 0,
    force: bool = False,
    as_json: Json = False,
    blend: Blend = BLEND,
    baseline: Annotated[BaselineOptions, Parameter(name="*", group="Options of baseline")] = BASELINE,
) -> None:
    """Fit a forecast to what was known on the eve, and save its draws.

    Parameters
    ----------
    cycle
        The election year.
    output
        The frozen file to write (.nc).
    model
        The forecaster: bayes, bayes-plus, blend or baseline.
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
    from nightwatch.reporting.forecasts import provenance_words

    if blend != BLEND and baseline != BASELINE:
        raise NightwatchError("the options of blend and those of baseline cannot be given together")
    frozen = nightwatch.freeze(
        cycle,
        output,
        data=data,
        model=model,
        options=blend if blend != BLEND else baseline if baseline != BASELINE else None,
        draws=draws,
        seed=seed,
        force=force,
        progress=lambda step: out.say(step, stderr=True),
    )
    out.say(*provenance_words(frozen.provenance), stderr=True)
    with nightwatch.Night(frozen) as night:
        eve = night.snapshot()
    if as_json:
        out.print_json(eve.as_json() | {"fingerprint": frozen.fingerprint, "provenance": frozen.provenance})
    else:
        sampled = frozen.provenance.get("diagnostics")
        how = Diagnostics(**sampled) if sampled else f"{model}, which needs no sampler"
        out.say(f"Froze {frozen.draws.count:,} draws to {output}: {how}.")
        print_status(eve)
