"""What a race would be expected to do if nobody had polled it."""

from pathlib import Path

import pandas as pd
import us

from nightwatch.election import cells
from nightwatch.election.columns import Column, race_key, read_table
from nightwatch.election.tables import GENERIC_BALLOT
from nightwatch.errors import NightwatchError
from nightwatch.forecast.options import BlendOptions
from nightwatch.forecast.slate import Slate

_PER_POINT_OF_APPROVAL = 0.3
_PER_POINT_OF_UNEMPLOYMENT = -0.8
_STATES = {cells.simplify(state.name): state.abbr for state in (*us.STATES_AND_TERRITORIES, us.states.DC)} | {
    "united states": GENERIC_BALLOT
}


def fundamentals(
    slate: Slate, generic: float | None, options: BlendOptions
) -> tuple[pd.DataFrame, list[str]]:
    """By modelled race, a column for each term that has its input; and a sentence on each that has not."""
    terms, notes = slate.modelled[["lean"]].copy(), []
    if options.approval is not None:
        terms["approval"] = slate.president * _PER_POINT_OF_APPROVAL * (options.approval - 50)
    elif generic is not None:
        terms["generic_ballot"] = generic
        notes.append("No approval was given, so the generic ballot stands in for it.")
    else:
        notes.append("With no approval and no generic-ballot poll, the national term dropped out.")
    if options.unemployment is None:
        notes.append("No unemployment was given, so that term dropped out.")
        return terms, notes
    excess = _excess_unemployment(Path(options.unemployment), slate)
    terms["unemployment"] = slate.president * _PER_POINT_OF_UNEMPLOYMENT * excess.fillna(0)
    if lacking := excess.isna().sum():
        notes.append(
            f"The unemployment term dropped out of {lacking} of {len(excess)} races, which have no rate."
        )
    return terms, notes


def _excess_unemployment(path: Path, slate: Slate) -> "pd.Series[float]":
    """By modelled race: its own rate, or else its state's, less the nation's."""
    table = read_table(path, [Column("place", _place), Column("unemployment", _rate)], ["place"])
    known = {GENERIC_BALLOT, *slate.races.index, *slate.races["state"], *_STATES.values()}
    for place, where in table.loc[~table["place"].isin(known), ["place", "where"]].itertuples(index=False):
        raise NightwatchError(f"{where}: '{place}' is not US, a state or a race of {slate.cycle}")
    rates = table.set_index("place")["unemployment"]
    if GENERIC_BALLOT not in rates:
        raise NightwatchError(f"{path} needs a row for US, the nation's rate")
    races = slate.modelled
    local = rates.reindex(races.index).fillna(races["state"].map(rates))
    excess: pd.Series[float] = local - rates[GENERIC_BALLOT]
    return excess


def _place(text: str) -> str:
    return _STATES.get(cells.simplify(text)) or race_key(text)


def _rate(text: str) -> float:
    if 0 < (rate := cells.percent(text)) < 0.5 and not text.endswith("%"):
        raise NightwatchError(f"'{text}' looks like a fraction; write {100 * rate:g}")
    return rate
