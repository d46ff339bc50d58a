"""Scores and a night's numbers as tables to export, unrounded and with positive for D."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from nightwatch.reporting.as_json import as_json
from nightwatch.scoring.scorecard import Scorecard
from nightwatch.update.insights.moment import Moment
from nightwatch.update.insights.races import races
from nightwatch.update.snapshot import Snapshot


def score_tables(card: Scorecard) -> dict[str, pd.DataFrame]:
    scores, tables = card.as_json(), {}
    if card.eve:
        groups = {"all": card.eve.overall, **card.eve.by_body, "close": card.eve.close}
        tables["scores"] = [{"group": name, **asdict(group)} for name, group in groups.items()]
        tables["results"] = [
            row | {name: getattr(one.race, name) for name in ("d_name", "r_name")}
            for row, one in zip(scores["by_race"], card.eve.by_race, strict=True)
        ]
        tables["reliability"] = scores["reliability"]
    if card.calls:
        tables["calls"] = scores["calls"]["by_race"]
    if card.night:
        tables["night"] = scores["night"]["snapshots"]
    return {name: flat_table(rows) for name, rows in tables.items() if rows}


def night_tables(snapshots: Sequence[Snapshot], latest: Moment) -> dict[str, pd.DataFrame]:
    def trace_row(snapshot: dict[str, Any]) -> dict[str, Any]:
        kept = {
            key: snapshot[key] for key in ("row", "as_of", "event", "method", "ess", "rough", "one_sided")
        }
        return {**kept, **snapshot["bodies"], **snapshot["shared"]}

    return {
        "trace": flat_table([trace_row(snapshot.as_json()) for snapshot in snapshots]),
        "races": flat_table(as_json(races(latest, sort="race"))),
    }


def flat_table(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """One column for each nested value, and three for the 5%, 50% and 95% points."""
    table = pd.json_normalize(list(rows), sep="_")
    columns: dict[str, Any] = {}
    for name, column in table.items():
        if column.map(lambda cell: isinstance(cell, list | tuple)).any():
            columns |= {f"{name}_{level}": column.str[at] for at, level in enumerate(("p05", "p50", "p95"))}
        else:
            columns[str(name)] = column
    return pd.DataFrame(columns)
