"""The likelihood against brute force: simulate margins, and apply the reports to them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.special import logsumexp

from nightwatch.update.likelihood import (
    CALLED_D,
    CALLED_R,
    FAR,
    NOTHING,
    Observation,
    chance_of_d,
    log_likelihood,
)

EDGE, SIMULATIONS = 0.5, 400_000
intervals = st.sampled_from([NOTHING, CALLED_D, CALLED_R, Observation(-3.0, 3.0), Observation(-1.5, 1.5)])
sds = st.floats(1, 10)


def with_count(interval, count, count_sd):
    return interval._replace(count=count, precision=count_sd**-2)


def simulate(seen, mu, sd, proposal):
    """The log chance of the reports, and the chance of D given them, by importance sampling."""
    rng = np.random.default_rng(0)
    margins = rng.normal(*proposal, SIMULATIONS)
    weights = stats.norm.logpdf(margins, mu, sd) - stats.norm.logpdf(margins, *proposal)
    if seen.precision:
        # The likelihood leaves out the count's normalising constant, which no draw depends on.
        weights -= 0.5 * seen.precision * (seen.count - margins) ** 2
    blurred = margins + rng.normal(0, EDGE, SIMULATIONS)
    fits = (seen.low < blurred) & (blurred < seen.high)
    total = logsumexp(weights[fits])
    return total - np.log(SIMULATIONS), np.exp(weights[fits & (margins > 0)] - total).sum()


@given(intervals, st.floats(-1.5, 1.5), sds)
def test_a_status_matches_plain_simulation(seen, sds_out, sd):
    mu = sds_out * sd
    assert log_likelihood(seen, mu, sd, EDGE) == approx(simulate(seen, mu, sd, (mu, sd))[0], abs=0.03)


@given(intervals, st.floats(-12, 12), st.floats(3, 10), st.floats(-1, 1), st.floats(0.5, 1.6))
def test_a_count_with_a_status_matches_simulation(interval, mu, sd, count, count_sd):
    seen = with_count(interval, count, count_sd)
    assert log_likelihood(seen, mu, sd, EDGE) == approx(simulate(seen, mu, sd, (count, 3))[0], abs=0.04)


@given(st.sampled_from([CALLED_D, CALLED_R, Observation(-3.0, 3.0)]), st.floats(5, 12), st.floats(5, 10))
def test_far_tails_match_simulation(seen, sds_out, sd):
    mu, edge = (-sds_out * sd, seen.low) if seen.low > -FAR else (sds_out * sd, seen.high)
    assert log_likelihood(seen, mu, sd, EDGE) == approx(simulate(seen, mu, sd, (edge, 2))[0], abs=0.06)


@given(intervals, st.floats(-60, 60), st.floats(0.3, 3), st.none() | st.floats(-20, 20))
def test_extreme_tails_match_summing_over_a_grid_of_margins(interval, sds_out, sd, count):
    seen, mu = interval if count is None else with_count(interval, count, 1.0), sds_out * sd
    margins, step = np.linspace(-220, 220, 88_001, retstep=True)
    above, below = stats.norm.logcdf(margins, seen.low, EDGE), stats.norm.logsf(margins, seen.high, EDGE)
    # The ends are six soft edges apart or more, so their two factors multiply to within a millionth.
    inside = above + below
    terms = stats.norm.logpdf(margins, mu, sd) + inside - 0.5 * seen.precision * (seen.count - margins) ** 2
    assert log_likelihood(seen, mu, sd, EDGE) == approx(logsumexp(terms) + np.log(step), abs=1e-3)


def test_forty_sds_out_is_finite_and_right():
    spread = np.hypot(5, EDGE)
    series = -800 - np.log(40 * np.sqrt(2 * np.pi)) + np.log1p(-1 / 1600)
    assert log_likelihood(CALLED_D, -40 * spread, 5.0, EDGE) == approx(series, abs=1e-5)


@pytest.mark.parametrize("sds_inside", [[9, 30], [-2, 30], [4, 8.4]])
def test_only_a_call_that_is_certain_in_every_draw_adds_nothing(sds_inside):
    found = log_likelihood(CALLED_D, np.hypot(5, EDGE) * np.array(sds_inside), 5.0, EDGE)
    assert found == approx(stats.norm.logcdf(sds_inside), rel=1e-9, abs=1e-17)


def test_multiplying_the_two_marginals_would_be_wrong():
    mu, count = np.array([-6.0, 6.0]), with_count(NOTHING, 5.0, 0.6)
    joint = log_likelihood(count._replace(low=0.0), mu, 6.0, EDGE)
    # A count of D+5 at the end already implies the call, which must then add nothing.
    assert joint == approx(log_likelihood(count, mu, 6.0, EDGE), abs=1e-6)


@pytest.mark.parametrize("interval", [NOTHING, Observation(-3.0, 3.0)])
@given(mu=st.floats(-15, 15), sd=st.floats(4, 10), count=st.none() | st.floats(-1.5, 1.5))
def test_a_races_own_chance_matches_simulation(interval, mu, sd, count):
    seen = interval if count is None else with_count(interval, count, 1.0)
    proposal = (mu, sd) if seen == NOTHING else (0, 3)
    assert chance_of_d(seen, np.array(mu), np.array(sd)) == approx(
        simulate(seen, mu, sd, proposal)[1], abs=0.015
    )
