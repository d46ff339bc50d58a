"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nightwatch.update.settings import Settings

DEFAULTS = Settings()
SNAPSHOTS = Path("snapshots")

FrozenPath = Annotated[Path, Parameter(help="A frozen forecast (.nc).")]
LogPath = Annotated[Path, Parameter(help="The log (.db). It is created if it does not exist.")]
LogOrCsvPath = Annotated[Path, Parameter(help="A log (.db) or a call-log CSV.")]
SettingsOptions = Annotated[Settings, Parameter(name="*", group="Settings")]
Json = Annotated[bool, Parameter(name="--json", help="Print JSON instead of a table.")]
Rebind = Annotated[
    bool, Parameter(help="Move a log that was started on another frozen forecast to this one.")
]
Snapshots = Annotated[Path, Parameter(help="The directory in which snapshots are saved.")]
Csv = Annotated[Path | None, Parameter(help="Also write the tables as CSV files in this directory.")]
ForcePage = Annotated[bool, Parameter(help="Let the page replace a file that nightwatch did not write.")]
