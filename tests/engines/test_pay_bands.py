"""Bands for the return of many plays, against distributions that are known another way."""

import numpy as np
import pytest
from scipy import stats

from pipeline.engines.pay import bands

LEVELS = np.array([0.5, 0.9, 0.99, 0.999])
TAILS = np.array([(1 - LEVELS) / 2, (1 + LEVELS) / 2])


def bands_of(amounts, chances, plays, error=0):
    amounts, chances = np.array(amounts, float), np.array(chances)
    return bands(amounts, chances, np.array([amounts @ chances, error]), plays, LEVELS)


@pytest.mark.parametrize("plays", [1, 30, 10**4, 10**6, 10**9])
@pytest.mark.parametrize("chance", [1e-7, 0.003, 0.4, 0.9999])
def test_one_prize_has_the_quantiles_of_a_binomial_count(plays, chance):
    truth = stats.binom.ppf(TAILS, plays, chance)
    found, deviation = bands_of([7], [chance], plays) * plays / 7, stats.binom.std(plays, chance)
    assert found == pytest.approx(truth, abs=0.02 * max(deviation, 2))
    if deviation < 10:  # then the count at an edge has a large chance, and must be inside
        assert np.all((found[0] <= truth[0] + 1e-9) & (truth[1] - 1e-9 <= found[1]))


def test_a_vast_prize_that_few_runs_see_blurs_none_of_the_other_edges():
    plays, small = 10**4, stats.binom(10**4, 0.3)
    low, high = bands_of([10**7, 2], [1e-6, 0.3], plays) * plays
    no_jackpot = (1 - 1e-6) ** plays
    assert low == pytest.approx(2 * small.ppf(TAILS[0] / no_jackpot), rel=0.01)
    assert high[:2] == pytest.approx(2 * small.ppf(TAILS[1, :2] / no_jackpot), rel=0.01)
    assert high[2:] == pytest.approx(10**7, rel=0.01)


def test_the_error_of_the_mean_widens_the_bands():
    deviation = np.hypot(stats.binom.std(10**8, 0.5) / 10**8, 1e-4)
    truth = stats.norm.ppf(TAILS, 0.5, deviation)
    assert bands_of([1], [0.5], 10**8, error=1e-4) == pytest.approx(truth, abs=deviation / 50)
