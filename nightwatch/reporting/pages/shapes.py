"""The geometry of the pictures that the slider replays. The templates turn it into SVG and tiles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nightwatch.election.words import chance_words, time_words
from nightwatch.reporting.state_grid import GRID
from nightwatch.update.insights.races import StateShare
from nightwatch.update.snapshot import BodyOutlook, Snapshot

WIDTH = 300
"""Of every plot, in the SVG's own units."""

_MOST_BARS, _TICKS, _TAIL = 60, 5, 0.001
_LEAST_ESS = 10


@dataclass(frozen=True)
class Histogram:
    """Outlines 100 high: totals that give D control, the others, and the eve's. line: the x of control."""

    enough: str
    short: str
    eve: str
    line: float
    ticks: Mapping[float, int]


@dataclass(frozen=True)
class Tile:
    """lean: from -1 (all R) to 1 (all D); None for a state with no race."""

    state: str
    row: int
    column: int
    figure: str
    lean: float | None


@dataclass(frozen=True)
class Trace:
    """Lines 100 high. places: each snapshot's x. refits: the x and y of the ESS after each one."""

    places: Sequence[float]
    control: Mapping[str, str]
    ess: str
    ess_ticks: Mapping[float, str]
    refits: Sequence[tuple[float, float]]
    times: Mapping[float, str]


def histogram(now: BodyOutlook, eve: BodyOutlook) -> Histogram:
    needs = now.body.d_needs
    ends = [np.searchsorted(np.cumsum(one.seat_chances), [_TAIL, 1 - _TAIL]) for one in (now, eve)]
    low, high = min(int(np.min(ends)), needs - 1), max(int(np.max(ends)), needs) + 1
    # A bar ends where control begins, so that none mixes wins with losses.
    step = math.ceil((high - low) / _MOST_BARS)
    edges = needs + step * np.arange((low - needs) // step, math.ceil((high - needs) / step) + 1)
    bars, eve_bars = (
        np.histogram(np.arange(len(one.seat_chances)), edges - 0.5, weights=one.seat_chances)[0]
        for one in (now, eve)
    )
    scale, places = 100 / max(bars.max(), eve_bars.max()), np.linspace(0, WIDTH, len(edges))

    def outline(heights: np.ndarray) -> str:
        steps = (
            f"V{100 - scale * height:.1f}H{x:.1f}" for height, x in zip(heights, places[1:], strict=True)
        )
        return f"M0 100{''.join(steps)}V100"

    span, enough = edges[-1] - edges[0], edges[:-1] >= needs
    every = next(
        size * 10**power for power in range(9) for size in (1, 2, 5) if span / size / 10**power <= _TICKS + 1
    )
    ticks = {
        round(float(np.interp(seats + 0.5, edges, places)), 1): seats
        for seats in range(max(edges[0], 0), edges[-1])
        if seats % every == 0
    }
    line = round(float(np.interp(needs, edges, places)), 1)
    return Histogram(outline(bars * enough), outline(bars * ~enough), outline(eve_bars), line, ticks)


def tiles(shares: Mapping[str, StateShare]) -> list[Tile]:
    """Nothing for a body with no races in the states on the grid."""
    laid = [
        Tile(state, row, column, chance_words(share.now, certain=share.settled), round(2 * share.now - 1, 2))
        if (share := shares.get(state))
        else Tile(state, row, column, "", None)
        for row, states in enumerate(GRID, start=1)
        for column, state in enumerate(states, start=1)
        if state.isalpha()
    ]
    return laid if sum(tile.lean is not None for tile in laid) > 1 else []


def trace(snapshots: Sequence[Snapshot]) -> Trace:
    places = [round(WIDTH * snapshot.row / max(snapshots[-1].row, 1), 1) for snapshot in snapshots]
    top = max(math.ceil(math.log10(max(snapshot.ess for snapshot in snapshots)) - 1e-6), 2)

    def line(heights: Sequence[float]) -> str:
        return " ".join(f"{x},{y:.1f}" for x, y in zip(places, heights, strict=True))

    def ess_height(ess: float) -> float:
        return round(float(np.interp(math.log10(ess), [math.log10(_LEAST_ESS), top], [100, 0])), 1)

    labelled = np.unique(np.searchsorted(places, np.linspace(0, places[-1], _TICKS - 1)))
    return Trace(
        places=places,
        control={
            outlook.body.title: line([100 - 100 * snapshot.bodies[name].p_d for snapshot in snapshots])
            for name, outlook in snapshots[0].bodies.items()
        },
        ess=line([ess_height(snapshot.ess) for snapshot in snapshots]),
        ess_ticks={ess_height(10**power): f"{10**power:,}" for power in range(1, top + 1)},
        refits=[
            (x, ess_height(snapshot.ess))
            for x, snapshot in zip(places, snapshots, strict=True)
            if snapshot.method == "refit"
        ],
        times={
            places[at]: time_words(when, snapshots[at].election) if (when := snapshots[at].as_of) else "eve"
            for at in labelled
        },
    )
