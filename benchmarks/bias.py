"""Billions of games against the exact distribution, to look for bias in the stream"""

from collections import defaultdict

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy import stats

import pipeline
from pipeline.engines.simulation import Stream
from pipeline.engines.simulation.numpy_kernel import call, deal
from pipeline.engines.simulation.program import Bytes, compile_game

from .measure import print_table, scenario

HEADER = ["cards", "games", "mean calls", "exact", "z", "χ² p-value", "ties / exact"]
_LINE = scenario()
_BATCH, _BATCHES = 2**15, 600  # of games, for the tests of independence


def main() -> None:
    """The kernels count alike, so the faster one stands for both."""
    rows = []
    for cards, games in ((1, 10**9), (5, 10**9), (100, 10**8)):
        point = pipeline.sweep(cards=cards, games=games, kernel="numba").squeeze(drop=True)
        rows.append([cards, *_against_exact(point)])
    # A bias would recur from seed to seed, and so add up.
    seeds = pipeline.sweep(seed=range(1, 6), games=10**9, kernel="numba")
    pooled = pipeline.combine([seeds], pool_seeds=True).squeeze(drop=True)
    print_table(HEADER, [*rows, ["1, seeds 1 to 5", *_against_exact(pooled)]])
    _independence()


def _independence() -> None:
    """Each pair is of two numbers below 15, and all 225 pairs should be equally common."""
    counts: dict[str, NDArray[np.intp]] = defaultdict(lambda: np.zeros(225, np.intp))
    for start in range(0, _BATCH * _BATCHES, _BATCH):
        ours, next_seed = (_first_draws(seed, start) for seed in (0, 1))
        quartets = ours.reshape(3, -1, 2, 4)
        pairs = {
            "games of one quartet": (ours[:, ::2], ours[:, 1::2]),
            "games of neighbouring quartets": (quartets[:, :, 0], quartets[:, :, 1]),
            "the calls and a card": (ours[0], ours[1]),
            "neighbouring cards": (ours[1], ours[2]),
            "neighbouring seeds": (ours, next_seed),
        }
        for name, (one, other) in pairs.items():
            counts[name] += np.bincount((one * 15 + other).ravel(), minlength=225)
    rows = [
        [name, f"{each.sum():.0e}", f"{stats.chisquare(each).pvalue:.2f}"]
        for name, each in counts.items()
    ]
    print_table(["draws of", "pairs", "χ² p-value"], rows)


def _first_draws(seed: int, start: int) -> Bytes:
    """Which five calls have ball 1, and the first ball of each of two cards, (3, game)."""
    stream, program = Stream.of(_LINE, seed, start, start + _BATCH), compile_game(_LINE.game)
    cards = np.concatenate(list(deal(program, stream, 2)[0]), axis=1)
    return np.vstack([call(program, stream)[0] // 5, cards[0]])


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
        f"{fit.pvalue:.2g}",
        f"{point.p_tie:.6f} / {point.exact_p_tie:.6f}",
    ]
