"""The studies' tables with plain numbers, for a spreadsheet."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from nightwatch.reporting.as_json import as_json
from nightwatch.reporting.spreadsheet import flat_table
from nightwatch.reporting.studies.common import mark
from nightwatch.reporting.studies.poll_error import new_mark
from nightwatch.scoring.ideology.analysis import Ideology
from nightwatch.scoring.poll_error.analysis import PollError
from nightwatch.scoring.poll_error.posterior import Estimates


def poll_error_tables(answer: PollError) -> dict[str, pd.DataFrame]:
    rows: dict[str, Iterable[Any]] = {
        "estimates": _estimates(answer),
        "prior-checks": answer.prior_checks,
        "posterior-checks": answer.posterior_checks,
        "races": answer.race_errors,
        "states": answer.state_errors,
    }
    tables = _tables(rows, mark(answer.basis))
    if new := answer.new_cycle:
        rows = {
            "new-cycle-races": new.race_errors,
            "new-cycle-states": new.state_errors,
            "new-cycle-estimates": _estimates(new.added) if new.added else [],
        }
        tables |= _tables(rows, new_mark(answer, new))
    return tables


def ideology_tables(answer: Ideology) -> dict[str, pd.DataFrame]:
    rows: dict[str, Iterable[Any]] = {
        "buckets": [
            {"side": plain.side, "bucket": name, "nominees": count, "beat_polls_by": plain.means[name]}
            for plain in (answer, answer.other_side)
            for name, count in plain.buckets.items()
        ],
        "contrast": [
            {"side": plain.side, "difference_in_means": plain.difference_in_means, "contrast": plain.contrast}
            for plain in (answer, answer.other_side)
        ],
        "nominees": answer.nominees,
        "balance": answer.balance,
        "coefficients": [{"name": name, "estimate": points} for name, points in answer.coefficients.items()],
        "steps": answer.steps,
        "multiverse": answer.multiverse,
        "relabelling": answer.relabelling,
        "relabelled-fits": answer.relabelled_fits.values(),
        "drift": [
            {"cycle": cycle.cycle} | vars(change) for cycle in answer.drift for change in cycle.changes
        ],
    }
    return _tables(rows, mark(answer.basis))


def _estimates(fit: Estimates) -> list[dict[str, Any]]:
    kinds = {
        "coefficient": fit.coefficients,
        "level": fit.levels,
        "scale": fit.scales,
        "share": fit.shares,
        "tails": {"nu": fit.nu},
    }
    return [
        {"kind": kind, "name": name, "estimate": points}
        for kind, named in kinds.items()
        for name, points in named.items()
    ]


def _tables(rows: Mapping[str, Iterable[Any]], marked: str) -> dict[str, pd.DataFrame]:
    """Every row carries the mark, since a table travels without its page.

    A table with no rows is kept, so that writing it replaces the one from an earlier run.
    """
    return {
        name: flat_table(map(as_json, items)).assign(note=marked.strip(" ()")) for name, items in rows.items()
    }
