"""The one formula for a simulated figure's error."""

import numpy as np
import pytest
import xarray as xr
from scipy import stats

from pipeline.engines.uncertainty import share_error, standard_error


def test_games_that_vary_have_the_usual_error():
    values = np.random.default_rng(0).exponential(5, 400)
    assert standard_error(values.var(), 400) == pytest.approx(stats.sem(values, ddof=0))
    assert share_error(0.3, 400) == pytest.approx(stats.binom(400, 0.3).std() / 400)


def test_games_that_were_all_alike_have_the_error_of_one_more_that_differs():
    assert standard_error(0, 200, one_game=5000) == 25
    assert list(share_error(np.array([0, 1]), 200)) == [0.005, 0.005]


def test_no_games_give_no_error_and_labelled_arrays_meet_by_name():
    games = xr.DataArray([0, 100], dims="cards")
    errors = share_error(xr.DataArray([0, 0.5, 1], dims="minutes"), games)
    assert errors.isel(cards=0).isnull().all()
    assert list(errors.isel(cards=1).values) == [0.01, 0.05, 0.01]
