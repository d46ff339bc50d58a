"""Reading a file of reports, whichever kind it is."""

from datetime import UTC, datetime
from pathlib import Path

from nightwatch.election.names import Names
from nightwatch.election.reader import read_bytes
from nightwatch.log.ap.changes import Reports
from nightwatch.log.csv_format import CallLog, read_call_log

type Source = CallLog | Reports


def is_ap_response(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def read_source(
    path: Path, names: Names, arrival: datetime | None = None, *, any_day: bool = False
) -> Source:
    """A call log or an AP response. `arrival`, now by default, is the time of reports that give none."""
    if not is_ap_response(path):
        return read_call_log(path, names, arrival)
    # Imported late, since pydantic would slow down every command.
    from nightwatch.log.ap.reports import read_reports
    from nightwatch.log.ap.response import parse_response

    response = parse_response(read_bytes(path), str(path))
    return read_reports(response, names, arrival or datetime.now(UTC), any_day=any_day)
