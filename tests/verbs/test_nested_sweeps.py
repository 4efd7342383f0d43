"""Card counts that share a deal, from end to end: sweeps, checkpoints, precision and joins."""

from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from helpers import KERNELS, same_counts
from processes import wait_until

import pipeline
from pipeline.engines import tasks
from pipeline.rules import InputError

USUAL = {"exact": False, "games": 1000}


@pytest.fixture
def played(monkeypatch):
    """The card counts, first game and stop game of all that is played from now on."""
    calls = []

    def together(case, fewer, seed, start, stop, kernel, real=tasks.simulate_together):
        calls.extend([([*fewer, case.cards], start, stop)] * (start < stop))
        return real(case, fewer, seed, start, stop, kernel)

    monkeypatch.setattr(tasks, "simulate_together", together)
    return calls


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_sweep_deals_once_and_gives_each_count_what_it_has_alone(sweep, played, kernel):
    results = sweep(cards=range(1, 41), kernel=kernel, **USUAL)
    assert sum(stop - start for _, start, stop in played) == 1000
    assert (results.games_played == 1000).all()
    assert (results.mean_calls.diff("cards") <= 0).all()
    assert same_counts(results.sel(cards=[17]), sweep(cards=17, kernel=kernel, **USUAL))


def test_points_that_are_played_apart_have_their_own_counts_too(sweep):
    """Three prizes for three cards, and the whole deck, each need a task of their own."""
    cards = pipeline.sample(cards=8, games=1).numbers.values[0]
    keys = USUAL | {"deck": cards.tolist(), "prizes": 3, "my_cards": 1, "pattern": "line+x"}
    results = sweep(cards=[3, 4, 7, 8], won_by=True, **keys)
    assert (results.mean_calls.diff("cards") < 0).all()
    for count in (3, 7, 8):
        alone = sweep(cards=count, won_by=True, **keys)
        xr.testing.assert_equal(results.sel(cards=[count]), alone)


def test_counts_with_different_budgets_share_what_they_can(sweep, played):
    keys = USUAL | {"cards": [2, 9], "games": [130, 700]}
    results = sweep(**keys)
    assert ([2, 9], 0, 128) in played
    for cards, games in [(2, 130), (9, 130), (2, 700)]:
        alone = sweep(**USUAL | {"cards": cards, "games": games})
        assert same_counts(results.sel(cards=[cards]).sel(games=games), alone)


def test_each_count_stops_at_its_own_precision(sweep):
    keys = {"exact": False, "precision": 0.1}
    results = sweep(cards=[1, 2, 60], **keys)
    assert (results.stderr_calls <= 0.1).all()
    assert (results.games_played.diff("cards") < 0).all()
    assert same_counts(results.sel(cards=[2]), sweep(cards=2, **keys))


def test_counts_catch_up_from_their_own_checkpoints_and_then_share(sweep, played):
    keys = USUAL | {"checkpoints": "kept"}
    sweep(**keys | {"cards": [3, 8], "games": 256})
    sweep(**keys | {"cards": 8, "games": 512})
    played.clear()
    resumed = sweep(**keys | {"cards": [3, 5, 8], "games": 1024})
    games = {tuple(cards): 0 for cards, _, _ in played}
    for cards, start, stop in played:
        games[tuple(cards)] += stop - start
    assert games == {(5,): 256, (3, 5): 256, (3, 5, 8): 512}
    assert same_counts(resumed, sweep(**USUAL | {"cards": [3, 5, 8], "games": 1024}))


@pytest.mark.slow
def test_the_counts_are_the_same_after_a_kill_and_on_other_workers(sweep, processes):
    keys = ["cards=range(2,60,7)", "exact=false", "checkpoints=kept"]
    run = processes.run(*keys, "games=1e12", "cluster.workers=1")
    wait_until(lambda: len(list(Path("kept").glob("*.gz"))) >= 9)
    run.kill()
    resumed = processes.run(*keys, "games=3e6", "cluster.workers=2", "cluster.processes=true")
    assert resumed.finish() == 0
    assert "reused 0 " not in resumed.said
    fresh = sweep(**USUAL | {"cards": range(2, 60, 7), "games": 3 * 10**6})
    assert same_counts(xr.load_dataset("run/results.nc"), fresh)


def test_nested_and_plain_games_never_share_a_checkpoint(sweep):
    keys = USUAL | {"cards": 4, "checkpoints": "kept"}
    plain, nested = sweep(**keys | {"nested": False}), sweep(**keys)
    assert not same_counts(plain, nested)
    assert same_counts(nested, sweep(**USUAL | {"cards": 4}))
    assert same_counts(plain, sweep(cards=4, nested=False, **USUAL))


def test_the_exact_answers_are_the_same(sweep):
    results = sweep(cards=[1, 30], nested=[False, True], games=0)
    plain, nested = (results.sel(nested=value, drop=True) for value in (False, True))
    xr.testing.assert_equal(plain, nested)
    assert np.isfinite(nested.exact_mean_calls).all()


def test_a_join_keeps_nested_and_plain_counts_apart(sweep):
    plain = sweep(cards=[2, 5], nested=False, **USUAL)
    nested = [sweep(cards=[2, 5], seed=seed, **USUAL) for seed in (0, 1)]
    joined = pipeline.combine([plain, nested[0]])
    assert same_counts(joined.sel(nested=False), plain)
    assert same_counts(joined.sel(nested=True), nested[0])

    pooled = pipeline.combine([plain, *nested], pool_seeds=True).histogram
    assert np.array_equal(pooled.sel(nested=False), plain.histogram)
    assert np.array_equal(pooled.sel(nested=True), nested[0].histogram + nested[1].histogram.values)


def test_a_join_of_nested_runs_can_be_joined_again(sweep):
    joined = pipeline.combine([sweep(cards=cards, **USUAL) for cards in ([2, 3], 5)])
    assert same_counts(pipeline.combine([joined]), joined)


def test_a_task_that_fails_spares_the_smaller_counts(sweep, monkeypatch):
    def up_to_six(case, *others, real=tasks.simulate_together):
        return real(case, *others) if case.cards <= 6 else 1 / 0

    monkeypatch.setattr(tasks, "simulate_together", up_to_six)
    with pytest.raises(pipeline.SweepError, match=r"2 of the points failed.*ZeroDiv") as failure:
        sweep(cards=[2, 5, 7, 9], **USUAL)
    assert same_counts(failure.value.dataset.sel(cards=[2, 5]), sweep(cards=[2, 5], **USUAL))


def test_more_games_play_only_the_new_ones_on_either_kernel(sweep, played):
    sweep(games=20_000, kernel="numba", checkpoints="kept")
    played.clear()
    more = sweep(games=30_000, kernel="numpy", checkpoints="kept")
    assert sum(stop - start for _, start, stop in played) == 10_000
    assert same_counts(more, sweep(games=30_000))


def test_sample_has_no_nested_games():
    with pytest.raises(InputError, match="nested"):
        pipeline.sample(1, cards=3, nested=True)
