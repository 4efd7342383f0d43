"""The error of a difference, against the exact difference over many seeds."""

from math import sqrt

import numpy as np
import pytest
import xarray as xr

import pipeline
from pipeline.results.differences import FALSE_ALARMS, differences

SEEDS, TRIALS = 200, 400


def enough(trials):
    """A right 95% interval covers the truth less often than this about 1 time in 1,000."""
    return 0.95 - 3.1 * sqrt(0.95 * 0.05 / trials)


def over_seeds(sweep, games=300, **keys):
    """The same points played with many seeds, and solved exactly."""
    return sweep(seed=range(SEEDS), games=games, exact=False, **keys), sweep(games=0, **keys)


def check_coverage(played, truth, by, figure="mean_calls"):
    """Each plain 95% interval covers the truth, and all the margins of one seed do so at once."""
    seeds = played.sizes["seed"]
    found = differences(played, by, 0, figure, FALSE_ALARMS * seeds).isel({by: slice(1, None)})
    miss = abs(found["difference"] - truth).where(found["difference"].notnull())
    covered = (miss <= 1.96 * found["stderr_difference"]).where(miss.notnull())
    assert covered.mean("seed").min() >= enough(seeds)
    assert 1 - (miss > found["margin"]).any(set(miss.dims) - {"seed"}).mean() >= enough(seeds)
    return found


def check_against_exact(played, exact, by, figure="mean_calls"):
    truth = differences(exact, by, 0, figure)
    assert truth["stderr_difference"].max() == 0
    return check_coverage(played, truth["difference"].reset_coords(drop=True), by, figure)


def overstatement(found):
    return found["stderr_difference"].mean("seed") / found["difference"].std("seed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("by", "keys"),
    [
        ("calling", {"cards": 20, "calling": ["random", "cyclic"]}),
        ("cards", {"cards": [20, 21], "nested": False}),
    ],
)
def test_separate_games_have_just_the_right_error(sweep, by, keys):
    played, exact = over_seeds(sweep, **keys)
    for figure in ("mean_calls", "p_tie"):
        found = check_against_exact(played, exact, by, figure)
        assert abs(overstatement(found) - 1).max() < 0.17

    # An error that left out the baseline's would be found out.
    played["stderr_calls"][{by: 0}] = 0
    with pytest.raises(AssertionError):
        check_against_exact(played, exact, by)


@pytest.mark.slow
def test_shared_games_never_have_too_small_an_error(sweep):
    keys = {"cards": [20, 21, 60], "pattern": "line+blackout"}
    played, exact = over_seeds(sweep, **keys)
    for by in ("cards", "stage"):
        for figure in ("mean_calls", "p_tie", "mean_winners"):
            check_against_exact(played, exact, by, figure)
    # Neighbouring counts differ in few games, so their error is well below that of separate ones.
    near = differences(played, "cards").sel(cards=21)
    assert (near["stderr_difference"] / near["stderr_value"]).mean() < 0.5

    one_side = played.assign(
        exact_mean_calls=exact["exact_mean_calls"]
        .reset_coords(drop=True)
        .where(exact["cards"] == 20)
        .broadcast_like(played["mean_calls"])
    )
    assert abs(overstatement(check_against_exact(one_side, exact, "cards")) - 1).max() < 0.17


@pytest.mark.slow
def test_my_cards_and_prizes_share_their_games(sweep):
    played, exact = over_seeds(sweep, cards=30, my_cards=[5, 6])
    assert overstatement(check_against_exact(played, exact, "my_cards", "p_my_win")).max() < 1.25
    played, exact = over_seeds(sweep, cards=30, prizes=[1, 2])
    for figure in ("mean_calls", "p_tie"):
        check_against_exact(played, exact, "prizes", figure)


@pytest.mark.slow
def test_a_longer_run_does_not_differ_from_a_shorter(sweep):
    played = sweep(seed=range(SEEDS), games=[100, 400], exact=False)
    check_coverage(played, 0, "games")


@pytest.mark.slow
def test_adding_the_variances_would_fail_for_figures_that_are_opposed(sweep):
    """A game that a row wins is seldom won by a column, and on one card they are equally likely."""
    played = sweep(seed=range(TRIALS), games=300, exact=False, free_space=False, won_by=True)
    played = played.sel(shape_kind=["row", "column"])
    found = check_coverage(played, 0, "shape_kind", "won_by")
    added = np.sqrt((played["stderr_won_by"] ** 2).sum("shape_kind"))
    assert (abs(found["difference"]) <= 1.96 * added).mean() < enough(TRIALS)


def by_seed(values, errors, games, figure="p_tie"):
    """A dataset of made-up samples, (trial, seed)."""
    dims, error = ("trial", "seed"), "stderr_calls" if figure == "mean_calls" else "stderr_p_tie"
    variables = {figure: values, error: errors, "games_played": np.full(values.shape, games)}
    variables = {name: (dims, each) for name, each in variables.items()}
    return xr.Dataset(variables, {"seed": range(values.shape[1])})


def false_alarms(dataset, figure):
    """The share of the trials in which any difference is called real, though none is."""
    found = differences(dataset, "seed", 0, figure, FALSE_ALARMS * dataset.sizes["trial"])
    plain = abs(found["difference"]) > 1.96 * found["stderr_difference"]
    return found["is_real"].any("seed").mean(), plain.any("seed").mean()


@pytest.mark.parametrize("games", [2, 5, 200])
def test_many_looks_at_few_games_raise_no_more_false_alarms(games):
    calls = np.random.default_rng(0).normal(40, 10, (TRIALS, 20, games)).round()
    errors = calls.std(axis=2, ddof=1) / sqrt(games)
    ours, plain = false_alarms(by_seed(calls.mean(2), errors, games, "mean_calls"), "mean_calls")
    assert ours <= 1 - enough(TRIALS) < plain


def test_a_rare_event_that_was_seldom_seen_is_not_told_from_its_exact_chance():
    shares = np.random.default_rng(0).binomial(1000, 0.006, (TRIALS, 20)) / 1000
    played = by_seed(shares, np.sqrt(shares.clip(1e-3) / 1000), 1000)
    exact = xr.full_like(played["p_tie"], 0.006).where(played["seed"] == 0)
    ours, plain = false_alarms(played.assign(exact_p_tie=exact), "p_tie")
    assert ours <= 1 - enough(TRIALS) < plain


@pytest.fixture(scope="module")
def neighbours(client):
    return pipeline.sweep(client=client, cards=[20, 21], games=1000, exact=False)


@pytest.mark.parametrize(
    "doubt",
    [
        lambda run: run.assign_attrs(stream_version=1, kernel="numba, numpy", parts="[]"),
        lambda run: run.assign_attrs(stream_version=[1, 2]),
        lambda run: run.assign_attrs(pooled_seeds="[0, 1]"),
        lambda run: run.assign(earlier_games=run["games_played"] // 2),
        lambda run: run.assign(games_played=run["games_played"] + run["cards"]),
        lambda run: run.sel(call=slice(1, 20)),
    ],
)
def test_games_that_may_be_shared_only_in_part_get_the_sum_of_the_errors(neighbours, doubt):
    def error(run):
        return differences(run, "cards")["stderr_difference"].sel(cards=21).item()

    summed = neighbours["stderr_calls"].sum().item()
    assert error(neighbours) < summed / 3
    assert error(doubt(neighbours)) == pytest.approx(summed)


def test_games_that_were_all_alike_do_not_pass_for_exact(sweep):
    played = sweep(cards=50_000, calling=["column_b", "column_i"], games=3, exact=False)
    assert played["stderr_calls"].max() == 0
    assert differences(played, "calling")["stderr_difference"].max() > 0
