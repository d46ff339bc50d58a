"""The fast refit against the full model, and the worker and cache behind it."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import psutil
import pytest
from pytest import approx
from scipy import stats

import nightwatch
from nightwatch import Night, NightwatchError, Settings
from nightwatch.election.races import Body, Election, Race
from nightwatch.forecast.diagnostics import Diagnostics
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.sampling import diagnose
from nightwatch.forecast.saving import save_frozen
from nightwatch.log.ledger import Ledger
from nightwatch.update.board import Board
from nightwatch.update.evidence import heard_in
from nightwatch.update.refitter import Refitter
from nightwatch.update.snapshot import body_outlooks
from nightwatch.update.updater import Updater
from nightwatch.update.worker_process import WorkerDiedError, WorkerProcess
from tests.conftest import CALLS, first_rows
from tests.nights import NIGHTS, Gap, call, real_2026, refitted, report


@pytest.fixture(scope="module")
def full(frozen, refit_cache):
    with Board(frozen, Settings(exact=True)) as board:
        yield board


@pytest.fixture(scope="module")
def real(frozen, board):
    """The evidence after each row of the real log."""
    events = real_2026(frozen, None)
    return [board.evidence(Ledger(events[:row])) for row in range(74)]


@pytest.fixture
def no_worker(monkeypatch):
    monkeypatch.setattr(WorkerProcess, "__init__", lambda _: pytest.fail("a worker was started"))


@pytest.mark.parametrize("name", NIGHTS)
def test_the_fast_refit_matches_the_full_model(frozen, board, full, name):
    events = NIGHTS[name](frozen, np.random.default_rng(1))
    fast, reference = refitted(board, events), refitted(full, events)
    gap = Gap.between(fast, reference)
    assert fast.sound and reference.sound and gap.races >= 15
    assert gap.mean_race <= 0.01 and gap.worst_race <= 0.04 and gap.control <= 0.03 and gap.seats <= 2
    if name == "knife_edge":
        assert 0.2 < body_outlooks(reference)["house"].p_d < 0.8
    if name == "republican_wave":
        assert board.updater.eve.given(fast.evidence).weights.ess < 20


def test_a_refit_agrees_with_reweighting_where_both_work(frozen, board, real):
    gap = Gap.between(refitted(board, real_2026(frozen, None)[:28]), board.updater.eve.given(real[28]))
    assert gap.mean_race < 0.006 and gap.control < 0.01


def test_the_screen_finds_the_race_that_arviz_judges_worst(frozen, board):
    draws = refitted(board, real_2026(frozen, None)).sample.draws
    for spoil in (
        lambda chain: chain + chain.std() / 2,
        lambda chain: 2 * chain - chain.mean(),
        lambda chain: np.repeat(chain[:25], 40),
    ):
        mu = draws.mu[:60].copy()
        mu[33, :1000] = spoil(mu[33, :1000])
        screened, whole = (
            diagnose(Draws(mu, draws.sd, draws.shared), 0, screen=screen) for screen in (True, False)
        )
        assert screened.r_hat == whole.r_hat and screened.sound == whole.sound and not whole.sound


def test_a_refit_keeps_heavy_tails():
    rng = np.random.default_rng(0)
    swing = 3 * rng.standard_t(4, 20_000) / np.sqrt(2)
    races = tuple(Race(f"R{number}", "house") for number in range(12))
    election = Election("a test", date(2028, 11, 7), (Body("house", 0, 0, 7, 7),), races)
    mu = swing - 14 + np.zeros((12, 1))
    frozen = save_frozen(
        Path("tails.nc"), election, Draws(mu, np.full_like(mu, 3), {"national": swing}), model="test"
    )
    with Board(frozen, Settings()) as board:
        assert board.prior().heavy_tails == {0: 4}
        found = np.median(
            refitted(board, [call(race.key, 1) for race in races[:6]]).sample.draws.shared["national"]
        )
    grid = np.linspace(0, 200, 20_001)
    density = stats.t.pdf(grid, 4, scale=3 / np.sqrt(2)) * stats.norm.cdf((grid - 14) / np.hypot(3, 0.5)) ** 6
    # With Normal tails the median would be near 12.
    assert found == approx(grid[np.searchsorted(density.cumsum(), density.sum() / 2)], abs=0.6)


def test_a_restart_needs_no_sampling(frozen, replayed, no_worker, tmp_path):
    assert nightwatch.status(frozen, first_rows(60, tmp_path / "sixty.csv")).races == approx(
        replayed[60].races, abs=0.04
    )
    assert [snapshot.races for snapshot in nightwatch.replay(frozen, CALLS)] == [
        snapshot.races for snapshot in replayed
    ]


def test_the_cache_is_kept_apart_by_forecast_settings_and_evidence(frozen, small, board, real):
    heard = heard_in(real[73])
    board.refitter.submit(heard).result()
    board.refitter.submit(heard).result()

    def cached(forecast, settings, evidence):
        return Refitter(forecast, board.prior, settings).cache.get(evidence) is not None

    assert cached(frozen, Settings(), heard)
    assert not cached(small, Settings(), heard) and not cached(frozen, Settings(), heard_in(real[72]))
    assert not any(
        cached(frozen, other, heard)
        for other in (Settings(seed=1), Settings(soft_edge=1), Settings(refit_draws=2000))
    )


def test_a_damaged_cache_is_passed_over(frozen, replayed, refit_cache, real, monkeypatch, tmp_path):
    shutil.copytree(refit_cache, tmp_path / "cache")
    monkeypatch.setenv("NIGHTWATCH_CACHE", str(tmp_path / "cache"))
    cache = Board(frozen, Settings()).refitter.cache
    assert list(cache.near(heard_in(real[73])))
    for path in tmp_path.glob("cache/**/*.npz"):
        path.write_bytes(path.read_bytes()[:-500])
    assert not list(cache.near(heard_in(real[73])))


def test_entry_goes_on_while_a_refit_runs_and_undo_returns_to_the_old_draws(board, real, monkeypatch):
    updater, later = Updater(board.updater.eve, board.refitter), Future()
    last_sound = next(row for row in range(73) if not updater.eve.given(real[row + 1]).sound)
    updater.update(real[last_sound])
    before = updater.posterior
    sample = board.refitter.submit(heard_in(real[last_sound + 1])).result()
    monkeypatch.setattr(board.refitter, "submit", lambda heard: later)

    for row in (last_sound + 1, last_sound + 2):
        updater.update(real[row])
        assert not updater.collect(wait=False) and updater.refitting and not updater.posterior.sound
    later.set_result(sample)
    assert updater.collect(wait=False) and updater.posterior.sound
    assert updater.posterior.sample is sample and updater.posterior.evidence == real[last_sound + 2]
    assert 500 < updater.posterior.weights.ess < 4000

    updater.update(real[last_sound])
    assert updater.posterior.sample is before.sample
    assert updater.posterior.chances == approx(before.chances, abs=1e-6)


def test_a_heavy_tail_calls_for_a_refit_even_when_ess_looks_fine(frozen, board):
    posterior = refitted(board, [report("PA-07", "called", "R")])
    tail = 0.02 * np.random.default_rng(0).pareto(1.0, 4000)
    skewed = replace(posterior, weights=posterior.weights.add(np.log1p(tail)))
    assert skewed.weights.ess > 500 and skewed.weights.pareto_k > 0.7 and not skewed.sound


@pytest.mark.parametrize("failure", ["dies", "does not converge"])
def test_a_failed_refit_is_never_shown_as_sound(frozen, monkeypatch, tmp_path, failure):
    def ask(self, heard):
        if failure == "dies":
            raise WorkerDiedError("exit code -9")
        return frozen.draws, Diagnostics(1.2, 30, 0.1)

    monkeypatch.setenv("NIGHTWATCH_CACHE", str(tmp_path))
    monkeypatch.setattr(Refitter, "_ask", ask)
    snapshot = nightwatch.status(frozen, CALLS)
    assert snapshot.rough and snapshot.alerts[0].startswith("Rough numbers")
    assert not list(tmp_path.glob("**/*.npz"))


def test_exact_needs_a_model(small):
    with pytest.raises(NightwatchError, match="no model to sample again"):
        Night(small, settings=Settings(exact=True))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_the_worker_ends_when_its_parent_is_killed():
    script = "from nightwatch.update.worker_process import *; import time; "
    script += "w = WorkerProcess(); print(w.pid, flush=True); time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        os.kill(parent.pid, signal.SIGKILL)
    deadline = time.monotonic() + 30
    with contextlib.suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
