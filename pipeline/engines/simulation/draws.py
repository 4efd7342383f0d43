"""How ordered samples are drawn from 16-bit random words, with no bias at all.

Multiply a word by the product of some bounds. The high half, written in the mixed radix of those
bounds, has a digit below each. The digits are exactly uniform once the few words whose low half
falls under 2**16 mod the product are thrown away. This is the batched form of Lemire's method
(Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation").

Digits below n, n-1, n-2, ... are the Lehmer code of an ordered sample from n things.
"""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WORD = 2**16
# Digits share a word only if at most this many of its WORD values are thrown away. That must be
# rare, because one bad word makes the Numba kernel mix a whole vector of outputs again.
# The stream rests on this number, and so do the cards that `deal` gives for a seed.
_MOST_REJECTED = 64


class Draws(NamedTuple):
    """A recipe for several ordered samples, laid end to end."""

    bounds: NDArray[np.uint16]  # (digit,)
    words: NDArray[np.uint32]  # (word, 4): first digit, stop digit, product, rejection threshold
    samples: NDArray[np.uint32]  # (sample, 2): first digit, stop digit


def plan_draws(population: int, sizes: list[int]) -> Draws:
    """A recipe for one sample of each size, each taken from range(population)."""
    return plan_samples([population] * len(sizes), sizes)


def plan_samples(populations: list[int], sizes: list[int]) -> Draws:
    """A recipe for one sample of each size, each taken from the range of its own population."""
    samples = zip(populations, sizes, strict=True)
    bounds = [population - taken for population, size in samples for taken in range(size)]
    words, first = [], 0
    while first < len(bounds):
        stop = first + 1
        for longer in range(first + 2, len(bounds) + 1):
            product = prod(bounds[first:longer])
            if product >= WORD:
                break
            if WORD % product <= _MOST_REJECTED:
                stop = longer
        product = prod(bounds[first:stop])
        words.append((first, stop, product, WORD % product))
        first = stop
    edges = np.cumsum([0, *sizes], dtype=np.uint32)
    return Draws(
        np.array(bounds, np.uint16),
        np.array(words, np.uint32),
        np.column_stack([edges[:-1], edges[1:]]),
    )
