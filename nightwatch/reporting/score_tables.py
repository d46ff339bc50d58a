"""Scores and a night's numbers as tables to export, unrounded and with positive for D."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from nightwatch.reporting.as_json import as_json
from nightwatch.reporting.spreadsheet import flat_table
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
