"""The standard error of each simulated figure whose error the stored counts can give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engines.exact.binomial import Floats
from ..engines.uncertainty import share_error, standard_error
from .variables import SHARES


def fill_standard_errors(data: Mapping[str, NDArray[Any]], places: tuple[Any, ...]) -> None:
    """At these places of the dataset's arrays. An error that is 0 for certain stays so."""
    games = data["games_played"][places]
    errors = {name: share_error(data[name][places].T, games).T for name in SHARES if name in data}

    # The last bin holds larger numbers too. The sum of the winners tells whether there were any.
    counts, means = data["winners_histogram"][places], data["mean_winners"][places]
    excess = np.round(means * games - counts @ np.arange(1, counts.shape[1] + 1))
    errors["mean_winners"] = np.where(excess == 0, _error_of_mean(counts), np.nan)
    if "mean_gap" in data:
        errors["mean_gap"] = _error_of_mean(data["gap_histogram"][places])
    for name, error in errors.items():
        stored = data[f"stderr_{name}"]
        stored[places] = np.where(stored[places] == 0, 0, error)


def _error_of_mean(counts: NDArray[np.int64]) -> Floats:
    """For histograms, (point, bin), whose bins are 1 apart."""
    games, bins = counts.sum(axis=1), np.arange(counts.shape[1])
    games = np.where(games > 1, games, np.nan)
    squares = (bins - (counts @ bins / games)[:, None]) ** 2
    variance = (counts * squares).sum(axis=1) / (games - 1)
    return np.asarray(standard_error(variance, games))
