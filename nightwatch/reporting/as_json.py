"""Answers as plain JSON values."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from nightwatch.election.times import EASTERN
from nightwatch.log.events import Event
from nightwatch.update.insights.races import RaceState
from nightwatch.update.snapshot import BodyOutlook, event_json


def as_json(answer: Any) -> Any:
    if isinstance(answer, BodyOutlook):
        return answer.as_json()
    if isinstance(answer, Event):
        return event_json(answer) | {"as_of": answer.as_of.astimezone(EASTERN).isoformat()}
    if isinstance(answer, RaceState):
        race = {"race": answer.race.key} | {
            name: getattr(answer.race, name) for name in ("body", "d_name", "r_name", "d_is_independent")
        }
        return race | {
            name: as_json(getattr(answer, name))
            for name in ("eve", "now", "margin", "status", "surprise", "missing")
        }
    if is_dataclass(answer):
        return {field.name: as_json(getattr(answer, field.name)) for field in fields(answer)}
    if isinstance(answer, Mapping):
        return {key: as_json(value) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [as_json(value) for value in answer]
    return round(answer, 4) if isinstance(answer, float) else answer
