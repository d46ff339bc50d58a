"""Splitting simulated margins into what the races share and each race's own noise."""

import warnings

import numpy as np
from scipy.linalg import svdvals

from nightwatch.forecast.draws import Floats
from nightwatch.forecast.tails import fit_student, student_scales, swell_together

MAX_FACTORS = 200
# This share of a race's variance as own noise keeps the fit finite where one race is a sum of others.
_LEAST_NOISE = 1e-3
_FEW_RACES = 1200
_ROUNDS, _STEPS = 5, 25
_TAIL_DRAWS = 5000
# Mistaking one race's Normal noise for a Student-t of 15 degrees costs nothing, so little evidence is asked.
_OWN_TAIL_EVIDENCE = 6.0


def separate(margins: Floats, rng: np.random.Generator) -> tuple[Floats, Floats, int]:
    """mu and sd, each (race, draw) like `margins`, and the number of factors.

    Each draw's factors are sampled given that draw, so they keep whatever shape the forecast gave them.
    """
    mean = margins.mean(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    spread = margins.std(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    standard = (margins - mean) / spread
    loadings, noise = _fit_factors(standard, rng)
    weighted = loadings.T / noise
    doubt = np.linalg.inv(np.eye(len(weighted)) + weighted @ loadings)
    pull = weighted.astype(np.float32) @ standard
    expected, wobble = doubt @ pull, np.linalg.cholesky(doubt) @ rng.standard_normal(pull.shape)
    sd = np.sqrt(noise).astype(np.float32)[:, None]

    def shared_part(scale: Floats) -> Floats:
        return loadings.astype(np.float32) @ (expected + scale * wobble).astype(np.float32)

    scale = np.ones(margins.shape[1], dtype=np.float32)
    own = ((standard - (shared := shared_part(scale))) / sd) ** 2
    if len(own) > 1 and swell_together(own[::2].mean(axis=0), own[1::2].mean(axis=0)):
        # As in a multivariate t, some draws miss by more everywhere.
        lengths = np.maximum((1 / noise) @ standard**2 - (expected * pull).sum(axis=0), 0)
        (degrees,), (variance,) = fit_student(lengths[None], len(own))
        if np.isfinite(degrees):
            scale = (np.sqrt(variance) * student_scales(degrees, lengths / variance, len(own), rng)).astype(
                np.float32
            )
            own = ((standard - (shared := shared_part(scale))) / (sd * scale)) ** 2
    return mean + spread * shared, spread * sd * scale * _own_scales(own, rng), len(weighted)


def _own_scales(squares: Floats, rng: np.random.Generator) -> Floats:
    """(race, draw): 1, but varying as a Student-t's scale does where a race's noise has heavy tails."""
    step = -(-squares.shape[1] // _TAIL_DRAWS)
    degrees, variances = fit_student(np.ascontiguousarray(squares[:, ::step]), evidence=_OWN_TAIL_EVIDENCE)
    scales = np.ones_like(squares)
    for race in np.flatnonzero(np.isfinite(degrees)):
        variance = variances[race]
        scales[race] = np.sqrt(variance) * student_scales(degrees[race], squares[race] / variance, 1, rng)
    return scales


def _fit_factors(standard: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Loadings (race, factor) and own variances (race,), with as many factors as stand out from chance."""
    from sklearn.decomposition import FactorAnalysis
    from sklearn.exceptions import ConvergenceWarning

    races = len(standard)
    rows, noise = _stand_in(standard)
    factors, seed = 0, int(rng.integers(2**31))
    for _ in range(_ROUNDS):
        found = _count_factors(rows, standard, noise)
        if factors and found <= factors + factors // 20:
            break
        factors = found
        model = FactorAnalysis(
            factors,
            # The gain in log likelihood, for each race and row, below which another step is not worth taking.
            tol=1e-6 * rows.size,
            max_iter=_STEPS,
            noise_variance_init=noise,
            svd_method="lapack" if races < 4 * factors or races < 100 else "randomized",
            iterated_power=2,
            random_state=seed,
        )
        with warnings.catch_warnings():
            # What counts is how well the result reproduces the draws, and that is checked afterwards.
            warnings.simplefilter("ignore", ConvergenceWarning)
            loadings = model.fit(rows).components_.T.astype(np.float64)
        noise = np.maximum(1 - (loadings**2).sum(axis=1), _LEAST_NOISE)
    return loadings, noise


def _stand_in(standard: Floats) -> tuple[Floats, Floats]:
    """Rows (row, race) with the draws' correlations, as few as can be; and a guess at the own variances."""
    races, count = standard.shape
    if races > _FEW_RACES or count < 2 * races:
        return standard.T, np.full(races, 0.5)
    correlation = (standard @ standard.T).astype(np.float64) / count + _LEAST_NOISE * np.eye(races)
    root = np.linalg.cholesky(correlation).T * np.sqrt(races)
    # What the other races leave unexplained is the most that a race's own noise can be.
    unexplained = count / (count - races) / np.diag(np.linalg.inv(correlation))
    return np.vstack([root, -root]), np.minimum(unexplained, 0.99)


def _count_factors(rows: Floats, standard: Floats, noise: Floats) -> int:
    """Eigenvalues beyond the largest that independent noise would give (the Marchenko-Pastur edge)."""
    from sklearn.utils.extmath import randomized_svd

    races, count = standard.shape
    whitened = rows / np.sqrt(noise * len(rows)).astype(rows.dtype)
    if races <= _FEW_RACES:
        sizes = svdvals(whitened)
    else:
        sizes = randomized_svd(whitened, MAX_FACTORS, n_iter=2, random_state=0)[1]
    # The largest of those strays past the edge, by less the more races there are.
    edge = 1 + np.sqrt(races / count) * (1 + 2 * races ** (-2 / 3))
    return int(
        np.clip(
            np.count_nonzero(sizes > edge),
            1,
            min(MAX_FACTORS, max(races - 1, 1)),
        )
    )
