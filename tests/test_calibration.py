"""A small seeded run of benchmarks/calibration.py."""

import pytest

from nightwatch import Settings
from nightwatch.update.board import Board
from tests.calibration import Habits, calibrate


@pytest.fixture(scope="module")
def own_board(frozen):
    with Board(frozen, Settings()) as board:
        yield board


def test_the_updater_is_calibrated_and_sharper_than_the_eve(own_board):
    low, _, high = own_board.eve.shared["national"]
    for stage in calibrate(own_board, Habits(reports=60), nights=40, seed=0).values():
        assert abs(stage.coverage - 0.9) < 3 * stage.coverage_error
        assert stage.uniform_p > 0.005 and stage.worst_z < 3.5 and not stage.rough
        assert stage.log_score < stage.eve_log_score and stage.width < 0.9 * (high - low)


def test_the_check_fails_when_counts_lean(own_board):
    end = calibrate(own_board, Habits(reports=60, count_lean=6), nights=12, seed=0)["the end"]
    assert end.uniform_p < 0.005 and end.log_score > end.eve_log_score
