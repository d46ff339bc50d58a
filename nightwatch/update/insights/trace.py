"""What the trace of control keeps of each snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from nightwatch.update.snapshot import Snapshot


@dataclass(frozen=True)
class Point:
    """p_d: the chance of D control, by body."""

    row: int
    as_of: datetime | None
    p_d: Mapping[str, float]
    refit: bool
    rough: bool

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Point":
        p_d = {name: body.p_d for name, body in snapshot.bodies.items()}
        return cls(snapshot.row, snapshot.as_of, p_d, snapshot.method == "refit", snapshot.rough)
