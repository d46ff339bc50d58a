"""Draws as they were given, lined up with an election's races."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightwatch.election.cells import simplify
from nightwatch.election.names import Names, split_words
from nightwatch.errors import NightwatchError
from nightwatch.forecast.draws import Floats

NATIONAL = "national"
_LISTED = 5


@dataclass(frozen=True, eq=False)
class Simulations:
    """values: (key, draw), on the forecaster's own scale. keys: races, and perhaps NATIONAL.

    quantity: what the source calls the values. notes: what was assumed or passed over.
    """

    source: str
    keys: Sequence[str]
    values: Floats
    quantity: str = ""
    notes: Sequence[str] = ()


def key_for(label: object, names: Names) -> str | None:
    """The race that a column or a coordinate names, if it names just one."""
    text = label.decode() if isinstance(label, bytes) else str(label)
    if len(races := names.races(split_words(text))) == 1:
        return races[0].key
    return NATIONAL if simplify(text) in (NATIONAL, "national margin", "popular vote") else None


def line_up(source: str, labels: Sequence[object], names: Names) -> tuple[dict[str, int], list[str]]:
    """Each key's place among the labels, in the election's order; and a note on the labels left over."""
    places: dict[str, int] = {}
    unused = []
    for place, label in enumerate(labels):
        if (key := key_for(label, names)) is None:
            unused.append(str(label))
        elif key in places:
            raise NightwatchError(f"{source}: '{labels[places[key]]}' and '{label}' are both {key}")
        else:
            places[key] = place
    unused = [label for label in unused if label.strip() and not is_draw_number(label)]
    races = names.election.races
    if absent := [race.key for race in races if race.key not in places and not race.unopposed]:
        hint = f"; it has {listed(unused)}, which the races file lacks" if unused else ""
        raise NightwatchError(f"{source} has no draws for {listed(absent)}{hint}")
    wanted = [*(race.key for race in races if not race.unopposed), NATIONAL]
    notes = [f"Passed over, as not in the races file: {listed(unused)}."] if unused else []
    return {key: places[key] for key in wanted if key in places}, notes


def is_draw_number(label: str) -> bool:
    """Whether a column's name says that it tells one draw from another."""
    kind, *rest = simplify(label).split() or [""]
    counted = (
        "chain",
        "draw",
        "sim",
        "simulation",
        "iter",
        "iteration",
        "sample",
        "run",
        "trial",
        "index",
        "id",
    )
    return kind in counted and rest in ([], ["id"], ["no"], ["num"], ["number"], ["index"])


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
