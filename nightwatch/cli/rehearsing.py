"""The command that makes up a night to practise on."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import FrozenPath, Json


def simulate(
    frozen: FrozenPath,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    results: Path | None = None,
    certified: bool = False,
    calls_only: bool = False,
    seed: int = 0,
    force: bool = False,
    as_json: Json = False,
) -> None:
    """Make up a night's call log to practise on, from a draw of the forecast or from results.

    Parameters
    ----------
    output
        The call-log CSV to write. Without it, the log goes to standard output.
    results
        A results file to take as the truth, in place of a draw.
    certified
        Take the built-in certified results of the forecast's cycle as the truth.
    calls_only
        Leave out counts and too-close listings.
    seed
        Another seed gives another night.
    force
        Replace the output if it exists.
    """
    import sys

    from nightwatch.cli.output import print_json, say
    from nightwatch.election.words import plural
    from nightwatch.reporting.as_json import as_json as plain_values

    night = nightwatch.simulate(
        frozen, output, results=results, certified=certified, calls_only=calls_only, seed=seed, force=force
    )
    if as_json:
        truth = {"margins": night.world.margins, "shared": night.world.shared}
        print_json(
            plain_values({"simulated": True, **truth, "uncalled": night.uncalled, "events": night.events})
        )
    elif not output:
        sys.stdout.write(night.as_csv())
    calls = plural(sum(bool(event.winner) for event in night.events), "call")
    where = f" to {output}" if output else ""
    say(f"Wrote a simulated night{where}: {plural(len(night.events), 'report')}, with {calls}.", stderr=True)
    if night.uncalled:
        say(f"Never called, since the results name no winner: {', '.join(night.uncalled)}.", stderr=True)
