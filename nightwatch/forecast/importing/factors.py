"""Splitting simulated margins into what the races share and each race's own noise."""

import warnings

import numpy as np
from scipy.linalg import svdvals
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from nightwatch.forecast.draws import Floats
from nightwatch.forecast.prior import MAX_COMPONENTS
from nightwatch.forecast.tails import fit_student, student_scales, student_weights, swell_together

MAX_FACTORS = 200
# This share of a race's variance as own noise keeps the fit finite where one race is a sum of others.
_LEAST_NOISE = 1e-3
_FEW_RACES = 1200
_ROUNDS, _STEPS = 5, 25
_LARGEST_GROUP, _LEAST_LINK = 100, 0.04
_TAIL_DRAWS = 5000
# Mistaking one race's Normal noise for a Student-t of 15 degrees costs nothing, so little evidence is asked.
_OWN_TAIL_EVIDENCE = 6.0


class _Model:
    """Factors fitted to margins (race, draw), each draw counting by its weight.

    lengths: (draw,) each draw's squared distance from the mean, which averages one for each race.
    """

    def __init__(self, margins: Floats, weights: Floats, rng: np.random.Generator) -> None:
        weights = weights.astype(np.float32)
        self.mean = (margins @ weights / weights.sum())[:, None]
        standard = margins - self.mean
        self.spread = np.sqrt(np.einsum("rd,rd,d->r", standard, standard, weights) / len(weights))[:, None]
        standard /= self.spread
        loadings, noise = _fit_factors(standard * np.sqrt(weights), rng)
        doubt = np.linalg.inv(np.eye(loadings.shape[1]) + loadings.T / noise @ loadings)
        pull = (loadings.T / noise).astype(np.float32) @ standard
        self._expected, self._wobble = (
            doubt @ pull,
            np.linalg.cholesky(doubt) @ rng.standard_normal(pull.shape),
        )
        alone = np.einsum("rd,rd,r->d", standard, standard, (1 / noise).astype(np.float32))
        self.lengths = np.maximum(alone - (self._expected * pull).sum(axis=0), 0)
        self.loadings = (self.spread * loadings).astype(np.float32)
        self.sd = (self.spread * np.sqrt(noise)[:, None]).astype(np.float32)

    def mu(self, scale: Floats) -> Floats:
        """Each draw's factors are sampled given that draw, and so keep the forecast's own shape."""
        return np.asarray(
            self.mean + self.loadings @ (self._expected + scale * self._wobble).astype(np.float32)
        )


def separate(margins: Floats, rng: np.random.Generator) -> tuple[Floats, Floats, int]:
    """mu and sd, each (race, draw) like `margins`, and the number of factors."""
    races, scale = len(margins), np.ones(margins.shape[1], dtype=np.float32)
    model = _Model(margins, scale, rng)
    own = ((margins - (mu := model.mu(scale))) / model.sd) ** 2
    has_noise = races > 1 and model.lengths.mean() > races / 2
    if has_noise and swell_together(own[::2].mean(axis=0), own[1::2].mean(axis=0)):
        # As in a multivariate t, some draws miss by more everywhere. They must not pass for factors.
        for refit in (True, True, False):
            (degrees,), (variance,) = fit_student(model.lengths[None], races)
            if not np.isfinite(degrees):
                break
            if refit:
                model = _Model(margins, student_weights(degrees, model.lengths / variance, races), rng)
            else:
                scale *= np.sqrt(variance) * student_scales(degrees, model.lengths / variance, races, rng)
        own = ((margins - (mu := model.mu(scale))) / (model.sd * scale)) ** 2
    return mu, model.sd * scale * _own_scales(own, rng), model.loadings.shape[1]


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

    races, count = standard.shape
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
    loadings = np.hstack(
        [loadings, _small_groups(rows, loadings, noise, count)[:, : MAX_COMPONENTS - factors]]
    )
    return loadings, np.maximum(1 - (loadings**2).sum(axis=1), _LEAST_NOISE)


def _small_groups(rows: Floats, loadings: Floats, noise: Floats, count: int) -> Floats:
    """Loadings (race, group), strongest first, for the few races that still move together.

    A state's two races can be plainly correlated, and yet their eigenvalue be lost among hundreds of others.
    """
    races, sd = len(noise), np.sqrt(noise)
    left = (rows.T @ rows / len(rows) - loadings @ loadings.T) / np.outer(sd, sd)
    np.fill_diagonal(left, 0)
    beyond_chance = (2 * np.sqrt(np.log(races)) + 1.5) / np.sqrt(count)
    # Where next to no noise is left, its correlations are mere rounding.
    linked = (np.abs(left) > max(beyond_chance, _LEAST_LINK)) & (
        np.outer(sd, sd) * np.abs(left) > _LEAST_LINK
    )
    _, group_of = connected_components(csr_array(linked), directed=False)
    sizes, found = np.bincount(group_of), []
    for group in np.flatnonzero((sizes > 1) & (sizes <= _LARGEST_GROUP)):
        members, column = np.flatnonzero(group_of == group), np.zeros(races)
        values, vectors = np.linalg.eigh(left[np.ix_(members, members)])
        # Exact where the group's correlations are equal.
        shares = vectors[:, -1] * np.sqrt(values[-1] * len(members) / (len(members) - 1))
        column[members] = sd[members] * shares.clip(-0.99, 0.99)
        found.append(column)
    return np.reshape(sorted(found, key=lambda column: -column @ column), (-1, races)).T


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
