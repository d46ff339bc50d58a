"""What labelling nominees after the result would make of the contrast, here and where there is no effect."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nightwatch.forecast.draws import Floats
from nightwatch.scoring.ideology.buckets import BOTH, NONE, Buckets
from nightwatch.scoring.ideology.contrast import LEAD
from nightwatch.scoring.ideology.multiverse import Specification
from nightwatch.scoring.poll_error.covariates import CENTRE, WING, own_sign
from nightwatch.scoring.poll_error.posterior import Posterior, Triple, triple

SHARES = (0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1)
PICKS = 1000
WORLDS = 400
_MODELLED_SHARES = (0.1, 0.2, 0.5, 1)

type Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Relabelled:
    """The difference in means over random picks of whom to relabel, with the real errors and with no effect.

    no_effect_gap: the share of the no-effect worlds in which the buckets differ by `LEAD` points or more.
    """

    share: float
    nominees: int
    difference_in_means: Triple
    no_effect: Triple
    no_effect_gap: float


@dataclass(frozen=True)
class NoEffect:
    """The difference in means, by the dated labels, in worlds simulated with both camps' effects at 0.

    mean: not 0 where the buckets differ in their covariates, whose effects are kept.
    gap, as_large: the shares of worlds with a gap of `LEAD` points or more, and of the real gap or more.
    """

    worlds: int
    mean: float
    sd: float
    gap: float
    as_large: float


def relabelling(
    buckets: Buckets, fit: Posterior, rng: np.random.Generator
) -> tuple[list[Relabelled], NoEffect]:
    simulated = fit.without(*buckets.names[:2]).simulate(buckets.races, rng)
    worlds = own_sign(buckets.side) * rng.choice(simulated, WORLDS, replace=False)
    real = np.tile(buckets.beat, (PICKS, 1))
    curve = []
    for share in SHARES:
        count = _count(buckets, share)
        found, invented = (_differences(buckets, beat, count, rng) for beat in (real, worlds))
        curve.append(Relabelled(share, count, triple(found), triple(invented), _at_least(invented, LEAD)))
    dated, observed = _differences(buckets, worlds, 0, rng), curve[0].difference_in_means[1]
    return curve, NoEffect(
        WORLDS,
        float(dated.mean()),
        float(dated.std()),
        curve[0].no_effect_gap,
        _at_least(dated, abs(observed)),
    )


def relabelled_specifications(main: Specification, rng: np.random.Generator) -> dict[int, Specification]:
    """A few random picks to put through the full model, by how many nominees each relabels."""
    buckets, found = main.buckets, {}
    for count in sorted({_count(buckets, share) for share in _MODELLED_SHARES} - {0}):
        picked, beat = _picks(buckets, count, 1, rng)[0], buckets.beat > 0
        camps = {CENTRE: beat, WING[buckets.side]: ~beat}
        races = buckets.races.assign(
            **{camp: np.where(picked, called, buckets.races[camp]) for camp, called in camps.items()}
        )
        found[count] = replace(main.varied(f"{count} relabelled", races=races), post_hoc=True)
    return found


def _open_to_relabel(buckets: Buckets) -> Flags:
    return np.isin(buckets.bucket, [BOTH, NONE])


def _count(buckets: Buckets, share: float) -> int:
    return round(share * int(_open_to_relabel(buckets).sum()))


def _picks(buckets: Buckets, count: int, times: int, rng: np.random.Generator) -> Flags:
    """(time, race): `count` of the nominees on no list or on both."""
    free = _open_to_relabel(buckets)
    picked = np.zeros((times, len(free)), bool)
    picked[:, free] = rng.permuted(np.tile(np.arange(free.sum()) < count, (times, 1)), axis=1)
    return picked


def _differences(buckets: Buckets, beat: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(row,) for (row, race): centre less wing, once each picked nominee is named for the result."""
    picked = _picks(buckets, count, len(beat), rng)
    centre = (buckets.bucket == CENTRE) | (picked & (beat > 0))
    wing = (buckets.bucket == WING[buckets.side]) | (picked & (beat <= 0))
    differences: Floats = beat.mean(axis=1, where=centre) - beat.mean(axis=1, where=wing)
    return differences


def _at_least(differences: Floats, size: float) -> float:
    return float(np.mean(np.abs(differences) >= size))
