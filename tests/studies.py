"""Tables for the studies of poll error and ideology: the built-in ones altered, and simulated ones."""

import shutil
from pathlib import Path

import pandas as pd

from nightwatch.election.columns import BUILT_IN
from nightwatch.election.names import STATE_NAMES

FURTHER = [f"outside_{number}" for number in range(1, 7)]


def table(name):
    return pd.read_csv(BUILT_IN / f"{name}.csv", dtype=str, keep_default_na=False)


def own_tables(*, whole=False, **tables):
    """A directory with these tables, beside copies of all the others if `whole`."""
    directory = Path("own")
    directory.mkdir(exist_ok=True)
    for path in list(BUILT_IN.glob("*.csv")) * whole:
        shutil.copy(path, directory)
    for name, frame in tables.items():
        frame.to_csv(directory / f"{name}.csv", index=False)
    return directory


def late_lists(day="2022-11-08"):
    lists = table("lists")
    lists.loc[(lists["cycle"] == "2022") & (lists["list"] == "ndc"), "dated_by"] = day
    return lists


def simulated_tables(directory, rng, *, d_contrast, r_contrast, spending):
    """800 simulated House races with one poll each. `spending` is the effect of an sd of R's outside_4."""
    states = list(STATE_NAMES)[:40]
    races = pd.DataFrame(
        [
            (cycle, f"{state}-{seat:02}", state)
            for cycle in (2018, 2022)
            for state in states
            for seat in range(1, 11)
        ],
        columns=["cycle", "race", "state"],
    )
    count, keys = len(races), races[["cycle", "race"]]
    lean, polled = rng.normal(0, 10, (2, count)).round(1)
    error = rng.normal(0, 2, count // 10).repeat(10) + 3 * rng.standard_t(10, count) + 0.1 * lean
    nominees, labels, lists = [], [], []
    for side, wing, effect in (("D", "left", d_contrast), ("R", "right", -r_contrast)):
        logged = {name: rng.normal(size=count) for name in ("party_direct", *FURTHER)}
        nominees.append(
            keys.assign(side=side, **{name: (10 ** (5.5 + z / 4)).round() for name, z in logged.items()})
        )
        camp = rng.choice([wing, "centre", ""], count)
        labels.append(keys.assign(side=side, list=side + camp)[camp != ""])
        lists += [
            (cycle, side + c, side, c, f"{cycle}-10-01") for cycle in (2018, 2022) for c in (wing, "centre")
        ]
        error += effect * (camp == "centre") + spending * logged["outside_4"] * (side == "R")
    receipts = {name: (10 ** rng.normal(6, 0.4, count)).round() for name in ("d_receipts", "r_receipts")}
    frames = {
        "cycles": table("cycles"),
        "races": races.assign(
            office="house", seat=1, ballot="contested", lean=lean, incumbent="", **receipts
        ),
        "results": keys.assign(margin=(polled + error).round(3)),
        "polls": keys.assign(
            pollster="Simulated",
            sponsor="",
            end=races["cycle"].astype(str) + "-10-30",
            n=600,
            d_pct=(50 + polled / 2).round(2),
            r_pct=(50 - polled / 2).round(2),
        ),
        "nominees": pd.concat(nominees),
        "labels": pd.concat(labels),
        "lists": pd.DataFrame(lists, columns=["cycle", "list", "side", "camp", "dated_by"]),
    }
    for name, frame in frames.items():
        frame.to_csv(directory / f"{name}.csv", index=False)
    return directory
