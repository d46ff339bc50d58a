"""Imported forecasts give the answers that their makers would."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import ndtr

import nightwatch
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.prior import fit_prior
from nightwatch.update.likelihood import CALLED_D, Observation, log_likelihood
from tests.conftest import CALLS
from tests.forecasts import simulated_margins, ward_keys, write_races

OUTSIDE = Path(__file__).parents[2] / "shared" / "outside"
CLINTON = "CA CO CT DE HI IL MA MD ME MN NH NJ NM NV NY OR RI VA VT WA"


@pytest.fixture(scope="module")
def kremp(tmp_path_factory):
    if not OUTSIDE.is_dir():
        pytest.skip("Kremp's draws are not here")
    return nightwatch.import_draws(
        OUTSIDE / "kremp_2016_draws.csv.gz",
        OUTSIDE / "kremp_2016_races.csv",
        tmp_path_factory.mktemp("kremp") / "2016.nc",
        held={"electoral_college": (3, 0)},
    )


def test_kremps_published_answers_and_the_real_map(kremp):
    with nightwatch.Night(kremp) as night:
        found = [night.snapshot()]
        for entry in ("nh d", "pa r", "oh r"):
            night.add(entry)
            found.append(night.snapshot())
        chances = [snapshot.bodies["electoral_college"].p_d for snapshot in found]
        assert chances == approx([0.90, 0.93, 0.25, 0.22], abs=0.04)
        for state in sorted(kremp.election.position.keys() - {"NH", "PA", "OH"}):
            night.add(f"{state} {'d' if state in CLINTON.split() else 'r'}")
            found.append(night.snapshot())
    assert len(found) == 51 and all(one.ess >= 500 and not (one.rough or one.held) for one in found)
    # The real 232, with Maine's second district and no faithless electors.
    assert found[-1].bodies["electoral_college"].d_seats == (233, 233, 233)


def test_the_2026_forecast_as_plain_margins_follows_the_native_one(frozen, replayed):
    races, senate = frozen.election.races, frozen.election.body("senate")
    margins = np.random.default_rng(0).normal(frozen.draws.mu, frozen.draws.sd).T.round(2)
    pd.DataFrame(margins, columns=[race.key for race in races]).to_parquet("draws.parquet")
    columns = {name: [getattr(race, name) for race in races] for name in ("body", "seats", "later_round")}
    imported = nightwatch.import_draws(
        "draws.parquet",
        write_races([race.key for race in races], **columns),
        "imported.nc",
        held={"senate": (senate.d_held, senate.r_held)},
        needs={"senate": (senate.d_needs, senate.r_needs)},
        day=frozen.election.day,
    )
    gaps = []
    for native, ours in zip(replayed, nightwatch.replay(imported, CALLS), strict=True):
        in_doubt = [key for key, chance in native.races.items() if 0.05 < chance < 0.95]
        gaps.append(np.mean([abs(ours.races[key] - native.races[key]) for key in in_doubt]))
        assert not ours.rough and not ours.held
        assert ours.bodies["senate"].p_d == approx(native.bodies["senate"].p_d, abs=0.03)
    assert max(gaps) < 0.02


@pytest.mark.parametrize(
    ("tails", "kept"),
    [
        (None, []),
        ("swing", ["the main swings"]),
        ("own", ["races' own noise"]),
        ("all", ["all races at once"]),
    ],
)
def test_heavy_tails_are_kept_where_the_draws_have_them(tails, kept):
    given = simulated_margins(6000, 20, tails=tails)
    frozen = nightwatch.import_draws(given, write_races(ward_keys(20)), "tails.nc")
    assert frozen.provenance["import"]["heavy_tails"] == kept
    # A landslide, and one race far from all the others, each rare enough for the tails to decide it.
    rng, truth = np.random.default_rng(1), simulated_margins(100_000, 20, seed=2, tails=tails)

    def rarities(margins):
        swing = margins.mean(axis=1, keepdims=True)
        return [np.mean(abs(swing) > 10), np.mean(abs(margins - swing - margins.mean(axis=0)) > 14)]

    for draws in (frozen.draws, fit_prior(frozen.draws).simulate(50_000, rng)):
        assert rarities(rng.normal(draws.mu, draws.sd).T) == approx(rarities(truth), rel=0.3)


def test_a_refit_samples_joint_tails_and_heavy_noise_as_weighting_would():
    from nightwatch.update.refit_models import FittedModel

    rng = np.random.default_rng(0)
    scale = np.sqrt(2 / rng.chisquare(4, 20_000))
    mu = -9 + (rng.normal(0, 3, 20_000) + rng.normal(0, 2, (3, 20_000)).repeat(4, axis=0)) * scale
    prior = fit_prior(Draws(mu, 3 * scale * np.sqrt(3 / rng.chisquare(5, mu.shape)), {}))
    assert (prior.joint_tails, prior.noise_swells, len(prior.noise)) == (4, True, 5)
    heard = {0: CALLED_D, 1: CALLED_D, 4: CALLED_D, 5: Observation(count=12.0, precision=1.0)}
    fit = FittedModel(prior, 0.5).fit(heard, 2000, 0)
    many = prior.simulate(600_000, rng)
    weights = np.exp(
        sum(log_likelihood(seen, many.mu[race], many.sd[race], 0.5) for race, seen in heard.items())
    )
    weights /= weights.sum()
    assert fit.diagnostics.sound
    assert ndtr(fit.draws.mu / fit.draws.sd).mean(axis=1) == approx(
        ndtr(many.mu / many.sd) @ weights, abs=0.025
    )
    assert np.log(fit.draws.sd).mean(axis=1) == approx(np.log(many.sd) @ weights, abs=0.05)


def test_the_prior_of_thousands_of_races_keeps_their_covariance_and_repeats():
    rng = np.random.default_rng(0)
    mu = (rng.normal(size=(1500, 60)) @ rng.normal(size=(60, 800))).astype(np.float32)
    first, second = (fit_prior(Draws(mu, np.ones_like(mu), {})) for _ in range(2))
    assert first.components == 60 and np.array_equal(first.loadings, second.loadings)
    assert abs(first.loadings @ first.loadings.T - np.cov(mu, bias=True)).max() < 0.01
