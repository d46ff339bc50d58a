"""Tables small enough to forecast by hand: four districts in 2026, under a Republican president."""

from pathlib import Path

from nightwatch.election.tables import read_tables
from nightwatch.forecast.forecaster import Request

TABLES = {
    "cycles": """cycle,election_day,president,national_margin
2024,2024-11-05,D,-2
2026,2026-11-03,R,
""",
    "races": """cycle,race,office,state,seat,ballot,lean,incumbent,d_receipts,r_receipts
2024,PA-01,house,PA,1,contested,2,D,,
2024,PA-02,house,PA,1,contested,-10,R,,
2026,PA-01,house,PA,1,contested,2,D,,
2026,PA-02,house,PA,1,contested,-10,,,
2026,OH-01,house,OH,1,contested,-4,R,,
2026,OH-02,house,OH,1,r_only,,R,,
""",
    # The winners ran 6 and 8 points ahead of lean and nation: a root mean square of sqrt(50).
    "results": """cycle,race,winner,margin
2024,PA-01,D,6
2024,PA-02,R,-20
""",
    "poll_errors": """cycle,office,error
2024,generic,3
2024,house,5
2024,house,-5
""",
}
POLLS = "cycle,race,pollster,sponsor,start,end,n,population,d_pct,r_pct,kind"
GENERIC = "US,Firm G,,,2026-11-02,600,lv,53,47"


def toy(*polls, **tables):
    """The directory, with these polls of 2026. The first is on line 2."""
    (directory := Path("toy")).mkdir(exist_ok=True)
    listed = "\n".join([POLLS, *(f"2026,{poll}" for poll in polls)])
    for name, text in (TABLES | {"polls": listed} | tables).items():
        (directory / f"{name}.csv").write_text(text)
    return directory


def request(directory, options=None):
    return Request(read_tables(directory), 2026, "", 2500, 0, options=options)
