"""A low-rank prior fitted to a forecast's draws, so that a refit needs none of its model code."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import digamma
from threadpoolctl import threadpool_limits

from nightwatch.forecast.draws import Draws, Floats
from nightwatch.forecast.tails import fit_student, student_scales, student_weights, swell_together

MAX_COMPONENTS = 250
LEVEL_SHARES = np.array([0.5, 0.35, 0.125, 0.022, 0.003])
"""Heavy-tailed own noise is a mixture of Normals, narrowest first, with these weights."""

# The share of any race's variance that may be moved from the components into its own noise.
_REMAINDER = 0.003
# Shared quantities have no noise of their own to take a remainder, so they are weighted to leave none.
_SHARED_WEIGHT = 30.0
_TAIL_COMPONENTS = 5
# Up to this many rows, finding every component is quicker than searching for the leading ones.
_FEW_ROWS = 1200
_RANKS_TRIED = (40, MAX_COMPONENTS)
# The kurtosis, over a Normal's, of a Student-t with 12 degrees of freedom.
_HEAVY_NOISE = 1.25
_LEAST_FOR_LEVELS = 400
_COVARIANCE_STEPS = 5


@dataclass(frozen=True, eq=False)
class FittedPrior:
    """The races' mu, then the shared quantities, are mean + loadings @ z; each z has variance 1.

    mean: (race + shared,). loadings: (race + shared, component).
    noise: (level, race), each race's own sd: one level, or one for each of LEVEL_SHARES. sd: (race,) overall.
    heavy_tails: the Student-t degrees of freedom of each component that is not Normal.
    joint_tails: those of a scale that stretches every component, and the noise too if `noise_swells`.
    """

    mean: Floats
    loadings: Floats
    noise: Floats
    sd: Floats
    shared: tuple[str, ...]
    heavy_tails: dict[int, float]
    joint_tails: float | None = None
    noise_swells: bool = False

    @property
    def components(self) -> int:
        return int(self.loadings.shape[1])

    def draws(self, z: Floats, scale: Floats, rng: np.random.Generator) -> Draws:
        """From z of shape (component, draw), and the joint scale (draw,) that is already in it."""
        values = self.loadings.astype(np.float32) @ z.astype(np.float32)
        values += self.mean.astype(np.float32)[:, None]
        races, sd = len(self.sd), self.noise.T.astype(np.float32)
        if len(self.noise) > 1:
            levels = rng.choice(len(LEVEL_SHARES), (races, len(scale)), p=LEVEL_SHARES)
            sd = np.take_along_axis(sd, levels, axis=1)
        if self.noise_swells:
            sd = sd * scale.astype(np.float32)
        return Draws(values[:races], sd, dict(zip(self.shared, values[races:], strict=True)))

    def simulate(self, count: int, rng: np.random.Generator) -> Draws:
        """What a refit would draw if nothing had been reported."""
        z, unknown = rng.standard_normal((self.components, count)), np.zeros(count)
        for index, degrees in self.heavy_tails.items():
            z[index] *= student_scales(degrees, unknown, 0, rng)
        scale = student_scales(self.joint_tails, unknown, 0, rng) if self.joint_tails else np.ones(count)
        return self.draws(z * scale, scale, rng)


@dataclass(frozen=True, eq=False)
class _Tails:
    """noise_scale: (draw,) the joint scale, if the noise follows it.

    mixing: (component, component) from the fitted components, of variance 1, to the principal ones.
    """

    each: dict[int, float]
    joint: float | None
    noise_scale: Floats | None
    mixing: Floats


# One thread sums in one order, and NUTS would magnify the last bit into different draws.
@threadpool_limits.wrap(limits=1)  # type: ignore[untyped-decorator]
def fit_prior(draws: Draws) -> FittedPrior:
    """Principal components, as few as leave every race nearly all of its shared variance."""
    races = len(draws.mu)
    centred = np.vstack([draws.mu, *draws.shared.values()], dtype=np.float32)
    mean = centred.mean(axis=1, dtype=np.float64)
    weight = np.where(np.arange(len(centred)) < races, 1.0, _SHARED_WEIGHT)
    centred -= mean[:, None]
    centred[races:] *= _SHARED_WEIGHT
    shared_variance = _mean_square(centred[:races])
    allowed = _REMAINDER * (shared_variance + _mean_square(draws.sd))
    for loadings in _leading_components(centred):
        remainders = np.maximum(shared_variance[:, None] - np.cumsum(loadings[:races] ** 2, axis=1), 0)
        if (enough := (remainders <= allowed[:, None]).all(axis=0)).any():
            break
    rank = min(max(int(np.count_nonzero(~enough)) + 1, len(draws.shared) + 1), len(enough))
    loadings = loadings[:, :rank]

    variances = (loadings**2).sum(axis=0)
    z = (loadings[:, variances > 1e-6] / variances[variances > 1e-6]).T.astype(np.float32) @ centred
    tails = _tails(z.astype(np.float64), draws.sd)
    loadings[:, : len(z)] = loadings[:, : len(z)] @ tails.mixing
    own_sd = (
        draws.sd if tails.noise_scale is None else np.divide(draws.sd, tails.noise_scale, dtype=np.float32)
    )
    return FittedPrior(
        mean=mean,
        loadings=np.ascontiguousarray(loadings / weight[:, None]),
        noise=np.sqrt(_noise_levels(own_sd) + remainders[:, rank - 1]),
        sd=np.sqrt(_mean_square(own_sd) + remainders[:, rank - 1]),
        shared=tuple(draws.shared),
        heavy_tails=tails.each,
        joint_tails=tails.joint,
        noise_swells=tails.noise_scale is not None,
    )


def _mean_square(values: Floats) -> Floats:
    return np.asarray(np.einsum("rd,rd->r", values, values, dtype=np.float64) / values.shape[1])


def _leading_components(centred: Floats) -> Iterator[Floats]:
    """Loadings (row, component), largest first; and again with more components, while more can be had."""
    rows, count = centred.shape
    if rows <= _FEW_ROWS:
        precise = centred.astype(np.float64)
        variances, directions = (part[..., ::-1] for part in np.linalg.eigh(precise @ precise.T / count))
        yield (directions * np.sqrt(np.maximum(variances, 0)))[:, :MAX_COMPONENTS]
        return
    from sklearn.utils.extmath import randomized_svd

    for rank in _RANKS_TRIED:
        directions, sizes, _ = randomized_svd(centred, rank, n_iter=1, random_state=0, transpose=True)
        yield directions.astype(np.float64) * sizes / np.sqrt(count)


def _tails(z: Floats, sd: Floats) -> _Tails:
    """From the components (component, draw), whose sample covariance is the identity."""
    size, joint, noise_scale, mixing = len(z), None, None, np.eye(len(z))
    squares, log_sd = z**2, np.broadcast_to(np.log(sd).mean(axis=0, dtype=np.float64), z.shape[1])
    follows = size > 0 and swell_together(squares[0], np.exp(2 * log_sd))
    if follows or (size > 1 and swell_together(squares[0], squares[1:].mean(axis=0))):
        (degrees,), _ = fit_student(squares.sum(axis=0)[None], size)
        joint = float(degrees) if np.isfinite(degrees) else None
    if joint:
        # A few wild draws decide a sample covariance, so the Student-t's own is fitted in its place.
        for _ in range(_COVARIANCE_STEPS):
            weights = student_weights(joint, squares.sum(axis=0), size)
            covariance = (z * weights) @ z.T / weights.sum() * joint / (joint - 2)
            mixing = np.linalg.cholesky(covariance)
            squares = (np.linalg.inv(mixing) @ z) ** 2
        # Only what the joint scale leaves unexplained may count toward a component's own tails.
        squares *= student_weights(joint, squares.sum(axis=0), size)
        if follows:
            usual = (np.log((joint - 2) / 2) - digamma(joint / 2)) / 2
            noise_scale = np.exp(log_sd - log_sd.mean() + usual)
    own_degrees, variances = fit_student(squares[:_TAIL_COMPONENTS])
    heavy = np.flatnonzero(np.isfinite(own_degrees))
    mixing[:, heavy] *= np.sqrt(variances[heavy])
    return _Tails({int(index): float(own_degrees[index]) for index in heavy}, joint, noise_scale, mixing)


def _noise_levels(sd: Floats) -> Floats:
    """(level, race) variances. There are several levels only if some race's sd varies much between draws."""
    variances, count = _mean_square(sd), sd.shape[1]
    if count < _LEAST_FOR_LEVELS or (_mean_square(sd**2) < _HEAVY_NOISE * variances**2).all():
        return variances[None]
    ends = (np.cumsum(LEVEL_SHARES[:-1]) * count).astype(int)
    return np.array([_mean_square(band) for band in np.split(np.sort(sd, axis=1), ends, axis=1)])
