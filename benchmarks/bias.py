"""Billions of games against the exact distribution, to look for bias in the generators"""

import numpy as np
import xarray as xr
from scipy import stats

import pipeline

from .measure import print_table

HEADER = ["kernel", "cards", "games", "mean calls", "exact", "z", "χ² p-value", "ties / exact"]


def main() -> None:
    rows = []
    for kernel in ("numba", "numpy"):
        results = pipeline.sweep(cards=[1, 5], games=10**9, kernel=kernel).squeeze(drop=True)
        rows += [[kernel, cards, *_against_exact(results.sel(cards=cards))] for cards in (1, 5)]
    print_table(HEADER, [*rows, pooled_seeds()])


def pooled_seeds() -> list[object]:
    """A bias would recur from seed to seed, and so add up."""
    seeds = pipeline.sweep(seed=range(1, 6), games=4 * 10**9, kernel="numba")
    pooled = pipeline.combine([seeds], pool_seeds=True).squeeze(drop=True)
    return ["numba, seeds 1 to 5 pooled", 1, *_against_exact(pooled)]


def _against_exact(point: xr.Dataset) -> list[str]:
    games = int(point.games_played)
    counts, expected = point.histogram.values, point.exact_pmf.values * games
    is_common = expected > 50
    counts, expected = (np.append(x[is_common], x[~is_common].sum()) for x in (counts, expected))
    fit = stats.chisquare(counts[expected > 0], expected[expected > 0])
    return [
        f"{games:.0e}",
        f"{point.mean_calls:.5f} ± {point.stderr_calls:.5f}",
        f"{point.exact_mean_calls:.5f}",
        f"{point.z_score:+.2f}",
        f"{fit.pvalue:.2f}",
        f"{point.p_tie:.6f} / {point.exact_p_tie:.6f}",
    ]
