"""The short cuts that save time change no answer."""

import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from helpers import scenario

from pipeline.config.planner import make_plan
from pipeline.engines.exact import exact_odds
from pipeline.runner.work import Work


@pytest.mark.parametrize(
    "cards", [range(1, 251), range(1000, 10**6, 9973), [1, 2, 3, 50, 51, 999, 10**9, 10**12]]
)
def test_many_card_counts_have_the_tails_of_each_alone(cards):
    game = scenario(variant="speed30").game
    together = exact_odds(game, cards)
    for place in np.linspace(0, len(cards) - 1, 8, dtype=int):
        (alone,) = exact_odds(game, [cards[place]])
        assert together[place].pmf == pytest.approx(alone.pmf, rel=1e-10, abs=1e-290)
        assert together[place].cdf == pytest.approx(alone.cdf, rel=1e-12, abs=0)
        assert together[place].mean_winners == pytest.approx(alone.mean_winners, rel=1e-12)
        assert together[place].winners_pmf == pytest.approx(alone.winners_pmf, abs=1e-12)


def batches(threads, **keys):
    work = Work(make_plan(keys={"exact": False, "checkpoints": None} | keys), "numba")
    return list(iter(lambda: work.take(threads), []))


def test_small_points_travel_together_but_every_thread_gets_some():
    few = batches(threads=2, seed=range(1000), games=100)
    assert sorted(each.task.seed for batch in few for each in batch) == [*range(1000)]
    assert len(few) < 40
    assert len(batches(threads=50, seed=range(1000), games=100)) >= 100


def test_long_tasks_travel_alone():
    work = Work(make_plan(keys={"cards": [100, 200], "games": 10**9, "exact": False}), "numba")
    assert [len(work.take(threads=2)) for _ in range(5)] == [1] * 5


def test_a_quick_exact_answer_needs_neither_dask_nor_numba(sweep):
    command = [sys.executable, "-X", "importtime", "-m", "pipeline", "cards=7,100", "games=0"]
    done = subprocess.run([*command, "report=false"], capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "xarray" in imported
    assert not {"distributed", "dask.array", "numba", "matplotlib"} & imported
    saved = xr.load_dataset("outputs/latest/results.nc")
    xr.testing.assert_allclose(saved, sweep(cards=[7, 100], games=0), rtol=1e-12)
