"""What people wrote against the first release still runs. tests/data/format_1 is its stored run."""

import runpy

import pytest
from helpers import DATA


def test_a_copy_of_its_example_runs_unchanged():
    example = runpy.run_path(str(DATA / "first_release" / "missed_diagonal.py"))
    mean, error = example["with_the_slip"](1, True, "random", 40_000)
    assert mean == pytest.approx(42.261, abs=5 * error)
    assert error < 0.06
    (odds,) = example["exact_odds"](example["game_of"](True, "cyclic"), [1])
    assert odds.mean == pytest.approx(42.376580)
