"""Forecasts, and the slow refit workers, are shared by the whole suite."""

import os
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

import benchmarks  # noqa: F401  One BLAS thread, as in the command.
import nightwatch
from nightwatch.cli.main import main
from nightwatch.election.names import Names
from nightwatch.forecast.draws import Draws
from nightwatch.forecast.saving import save_frozen
from nightwatch.update.board import Board

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

FROZEN, CALLS = nightwatch.demo_files()
SMALL_STATES = {"AK", "AZ", "FL", "GA", "ME", "MS", "NE", "OH", "PA", "TX", "WY"}


@pytest.fixture(scope="session", autouse=True)
def refit_cache(tmp_path_factory):
    os.environ["NIGHTWATCH_CACHE"] = str(directory := tmp_path_factory.mktemp("cache"))
    return directory


@pytest.fixture(autouse=True)
def in_scratch_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def frozen():
    return nightwatch.load_frozen(FROZEN)


@pytest.fixture(scope="session")
def names(frozen):
    return Names(frozen.election)


@pytest.fixture(scope="session")
def small(frozen, tmp_path_factory):
    """Eleven states of the real forecast with fewer draws, for tests in which the numbers matter little."""
    kept = [at for at, race in enumerate(frozen.election.races) if race.state in SMALL_STATES]
    races = tuple(frozen.election.races[at] for at in kept)
    house, senate = frozen.election.bodies
    bodies = replace(house, d_needs=60, r_needs=66), replace(senate, d_held=46, r_held=45)
    draws = frozen.draws
    thinned = Draws(
        draws.mu[kept, :4000],
        draws.sd[kept, :4000],
        {name: values[:4000] for name, values in draws.shared.items()},
    )
    path = tmp_path_factory.mktemp("frozen") / "small.nc"
    return save_frozen(path, replace(frozen.election, races=races, bodies=bodies), thinned, model="test")


@pytest.fixture(scope="session")
def board(frozen, refit_cache):
    """The real forecast, with a worker that stays warm."""
    with Board(frozen, nightwatch.Settings()) as board:
        yield board


@pytest.fixture(scope="session")
def replayed(frozen, refit_cache):
    return list(nightwatch.replay(frozen, CALLS))


@pytest.fixture
def night(small):
    with nightwatch.Night(small, "night.db") as night:
        yield night


@pytest.fixture
def run(capsys):
    """Run a command in this process, and return its exit code, output and errors."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


def first_rows(rows, path):
    path.write_text("".join(CALLS.read_text().splitlines(keepends=True)[: rows + 1]))
    return path


@pytest.fixture
def cold_worker(monkeypatch):
    """For UI tests that never refit, and so need not wait on a worker that compiles beside them."""
    monkeypatch.setattr(Board, "go_live", lambda board: None)
