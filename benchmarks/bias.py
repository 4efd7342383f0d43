"""A billion games against the exact distribution, to look for bias in the generators"""

import numpy as np
from scipy import stats

import pipeline

from .measure import print_table


def main() -> None:
    rows = []
    for kernel in ("numba", "numpy"):
        results = pipeline.sweep(cards=[1, 5], games=10**9, kernel=kernel).squeeze(drop=True)
        for cards in results.cards.values:
            point = results.sel(cards=cards)
            counts, expected = point.histogram.values, point.exact_pmf.values * 10**9
            common = expected > 50
            rare = (counts[~common].sum(), expected[~common].sum())
            pooled = [
                np.append(x[common], r) for x, r in zip((counts, expected), rare, strict=True)
            ]
            fit = stats.chisquare(*(x[pooled[1] > 0] for x in pooled))
            mean = f"{point.mean_calls:.5f} ± {point.stderr_calls:.5f}"
            exact, z = f"{point.exact_mean_calls:.5f}", f"{point.z_score:+.2f}"
            ties = f"{point.p_tie:.6f} / {point.exact_p_tie:.6f}"
            rows.append([kernel, cards, mean, exact, z, f"{fit.pvalue:.2f}", ties])
    print_table(["kernel", "cards", "mean calls", "exact", "z", "χ² p-value", "ties / exact"], rows)
