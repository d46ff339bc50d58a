"""Commands that show the parts of `blend` and `baseline`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import nightwatch
from nightwatch.cli.options import Json
from nightwatch.forecast.options import BlendOptions

BLEND = BlendOptions()

Blend = Annotated[BlendOptions, Parameter(name="*", group="Options of blend")]
Data = Annotated[
    Path | None, Parameter(help="A directory of your own tables, in place of the built-in ones.")
]
Cycle = Annotated[int | None, Parameter(help="The election year; the tables' latest by default.")]


def race(
    name: Annotated[str, Parameter(name="race")],
    /,
    *,
    cycle: Cycle = None,
    data: Data = None,
    top: int = 10,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    force: bool = False,
    as_json: Json = False,
    options: Blend = BLEND,
) -> None:
    """Explain one race under blend: its polls and weights, fundamentals, chance and sensitivity.

    Parameters
    ----------
    name
        A race as you would type it on the night, such as GA-S or pa7.
    top
        How many of the heaviest polls to list; 0 for all.
    output
        Also write a page (.html), with the margin's distribution and the polls over time.
    force
        Replace the output even if it is not an earlier page.
    """
    from nightwatch.cli.output import print_json, say
    from nightwatch.cli.tables import print_sheet
    from nightwatch.election.words import race_words
    from nightwatch.reporting import forecasts

    forecast = nightwatch.race(name, cycle=cycle, data=data, options=options)
    if output:
        say(f"Wrote {nightwatch.race_page(forecast, output, force=force)}.", stderr=True)
    if as_json:
        print_json(forecasts.race_json(forecast))
        return
    say(f"{race_words(forecast.race)}, {forecast.day.year}", style="bold")
    say(*forecasts.race_lines(forecast), "")
    print_sheet(forecasts.poll_sheet(forecast, top if top > 0 else None))
    print_sheet(forecasts.sensitivity_sheet(forecast))
    say(*forecasts.race_notes(forecast))


def ratings(
    *, cycle: Cycle = None, data: Data = None, raw_polls: Path | None = None, as_json: Json = False
) -> None:
    """Rate pollsters on their late polls of the six years before an election, as baseline does.

    Parameters
    ----------
    raw_polls
        A file laid out like FiveThirtyEight's raw polls, in place of the tables' polls and results.
    """
    from nightwatch.cli.output import print_json, say
    from nightwatch.cli.tables import print_sheet
    from nightwatch.reporting.as_json import as_json as plain_values
    from nightwatch.reporting.forecasts import rating_sheet

    found = nightwatch.ratings(cycle, data=data, raw_polls=raw_polls)
    if as_json:
        print_json(plain_values(found))
    else:
        print_sheet(rating_sheet(found))
        say(
            f"A rating multiplies a poll's weight. An unrated pollster gets {found.unrated:.2f}.",
            *found.notes,
        )


def leans(
    precincts: Path,
    overlaps: Path,
    /,
    *,
    national: float | None = None,
    csv: Path | None = None,
    as_json: Json = False,
) -> None:
    """Work out districts' leans from precincts' presidential votes, as after redistricting.

    Parameters
    ----------
    precincts
        A table of precinct,d_votes,r_votes.
    overlaps
        A table of precinct,race,fraction: the share of each precinct that lies in each district.
    national
        The nation's two-party margin in that election, positive for D. Needed without all 50 states.
    csv
        A directory in which to write leans-districts.csv, which freeze takes as --leans.
    """
    import pandas as pd

    from nightwatch.cli.output import print_json, say
    from nightwatch.cli.tables import print_sheet
    from nightwatch.reporting.as_json import as_json as plain_values
    from nightwatch.reporting.forecasts import lean_sheet
    from nightwatch.reporting.spreadsheet import write_tables

    found = nightwatch.leans(precincts, overlaps, national=national)
    if csv:
        (path,) = write_tables(csv, "leans", {"districts": pd.DataFrame(found.districts)})
        say(f"Wrote {path}.", stderr=True)
    if as_json:
        print_json(plain_values(found))
    else:
        print_sheet(lean_sheet(found))
    say(*found.notes, stderr=True)
