"""How far DW-NOMINATE scores moved between their dated capture and their later estimate."""

from dataclasses import dataclass

from nightwatch.election.races import Side
from nightwatch.scoring.ideology.buckets import FEWEST
from nightwatch.scoring.poll_error.study import Study


@dataclass(frozen=True)
class ScoreChange:
    race: str
    dated: float
    later: float


@dataclass(frozen=True)
class Drift:
    """Of one cycle's nominees with both scores. spread: the sd of the dated ones. changes: largest first."""

    cycle: int
    nominees: int
    mean_size: float
    largest: float
    spread: float
    correlation: float | None
    changes: list[ScoreChange]


def drift(study: Study, side: Side) -> list[Drift]:
    records = study.nominees.records
    records = records[(records["side"] == side) & records["cycle"].isin(study.basis.races_by_cycle)]
    found = []
    for _, rows in records.dropna(subset=["nominate", "nominate_today"]).groupby("cycle"):
        if len(rows) < FEWEST:
            continue
        dated, later = rows["nominate"].astype(float), rows["nominate_today"].astype(float)
        changes = [ScoreChange(*row) for row in zip(rows["race"], dated, later, strict=True)]
        found.append(
            Drift(
                cycle=int(rows["cycle"].iloc[0]),
                nominees=len(rows),
                mean_size=float((later - dated).abs().mean()),
                largest=float((later - dated).abs().max()),
                spread=float(dated.std()),
                correlation=float(dated.corr(later)) if min(dated.nunique(), later.nunique()) > 1 else None,
                changes=sorted(changes, key=lambda change: (-abs(change.later - change.dated), change.race)),
            )
        )
    return found
