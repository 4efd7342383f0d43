"""How far the return of many plays may stray. With a rare prize it is far from a bell curve."""

from statistics import NormalDist

import numpy as np

from ..exact.binomial import Floats

_STEPS = 2**12  # across a window of sums; the transform's period is twice as long
_BLUR = 2  # steps, the deviation of a smoothing that stops lumps from ringing
_DAMPING = 12  # so sums past the period wrap round with a weight of only exp(-12)
_BELOW = 36  # sums below the window have a chance of less than exp(-36)


def bands(amounts: Floats, chances: Floats, mean: Floats, plays: float, levels: Floats) -> Floats:
    """The (low or high, level) between which the mean prize of so many plays lies that often.

    One play pays each amount with its chance, and otherwise nothing. `mean` is its best known mean
    and the error of that. Simulated chances are brought into line with it, and the error widens
    the bands.
    """
    amounts, chances = np.append(amounts, 0), np.append(chances, 1 - chances.sum())
    is_possible = chances > np.append(np.zeros(len(chances) - 1), 1e-14)
    amounts, which = np.unique(amounts[is_possible], return_inverse=True)
    chances = np.bincount(which, chances[is_possible]) / chances[is_possible].sum()
    amounts = amounts * (mean[0] / (amounts @ chances or 1))

    tails = (1 - levels) / 2
    edges = np.zeros((2, len(tails)))
    if len(amounts) > 1:
        edges = _quantiles(amounts - amounts[0], chances, plays, np.array([tails, 1 - tails]))
    low, high = (edges / plays + amounts[0]).clip(amounts[0], amounts[-1])
    doubt = [-NormalDist().inv_cdf(tail) * mean[1] for tail in tails]
    wider = np.hypot((high - low) / 2, doubt) - (high - low) / 2
    return np.array([(low - wider).clip(0), high + wider])


def _quantiles(amounts: Floats, chances: Floats, plays: float, shares: Floats) -> Floats:
    """Of the sum of the plays, for (low or high, level). The amounts rise from 0."""
    mean = amounts @ chances
    deviation = np.sqrt(plays * (amounts - mean) ** 2 @ chances)
    # Bernstein's inequality bounds the sum from below, best if the rarest prizes are left out.
    means, squares = (np.cumsum(amounts**power * chances) for power in (1, 2))
    spreads = np.sqrt(2 * _BELOW * plays * (squares - means**2).clip(0))
    start = max((plays * means - spreads - _BELOW * means).max(), 0)
    width = plays * mean + 1.1 * deviation / np.sqrt(1 - shares.max()) - start  # by Cantelli's

    edges, cdf = np.empty(shares.shape), _cdf(amounts, chances, plays, start, width)
    for at in sorted(np.ndindex(shares.shape), key=lambda at: -shares[at]):
        # Look closer while the edge lies in a corner of the window.
        while (step := (cdf >= shares[at]).argmax()) < _STEPS / 4 and width > amounts[1] / 4:
            width *= 1.5 * (step + 8 * _BLUR) / _STEPS
            cdf = _cdf(amounts, chances, plays, start, width)
        edge = _onto_a_lump(cdf, step) + (1 if at[0] else -1)  # so that the lump is inside
        edges[at] = start + (edge - 8 * _BLUR) * width / _STEPS
    return edges


def _onto_a_lump(cdf: Floats, step: np.intp) -> int:
    """If one sum has a chance of its own there, the smoothing spread it out. This is its step."""
    near = np.diff(cdf[step - 4 * _BLUR - 1 : step + 4 * _BLUR + 1])
    is_peak = (near[1:-1] >= np.maximum(near[:-2], near[2:])) & (near[1:-1] > 2 * near.min())
    return int(step + min(np.flatnonzero(is_peak) + 1 - 4 * _BLUR, key=abs, default=0))


def _cdf(amounts: Floats, chances: Floats, plays: float, start: float, width: float) -> Floats:
    """Of the sum, at each step from a little before `start`, by inverting its Laplace transform."""
    step, count = width / _STEPS, 2 * _STEPS
    rates = (_DAMPING + 2j * np.pi * np.arange(_STEPS + 1)) / (count * step)
    one = sum(chance * np.exp(-rates * each) for each, chance in zip(amounts, chances, strict=True))
    first, blur = start - 8 * _BLUR * step, _BLUR * step
    damped = np.fft.irfft(np.exp(plays * np.log(one) + rates * first + (rates * blur) ** 2 / 2))
    return np.asarray((damped * np.exp(_DAMPING * np.arange(count) / count)).cumsum())
