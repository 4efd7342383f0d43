"""Random words for nested games, which are the same however many are drawn side by side.

NumPy is fast only on long arrays, so it plays many blocks of games, and deals several cards, at
once. How many depends on the card counts, and the games must not. So each block has a generator of
its own, and so has each of its strips. They are SplitMix64 (Steele, Lea and Flood, "Fast Splittable
Pseudorandom Number Generators"), whose next words can all be worked out in one step.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..program import NESTED_BLOCK

Unsigned = NDArray[np.unsignedinteger[Any]]
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Streams:
    """A generator for each seed. Each serves NESTED_BLOCK neighbouring copies of a draw."""

    def __init__(self, seeds: NDArray[np.uint64]) -> None:
        self._states = seeds.flatten()

    def words(self, bits: int) -> Unsigned:
        """A word for each copy."""
        return self._next(NESTED_BLOCK * bits // 64).reshape(-1).view(f"u{bits // 8}")

    def again(self, copies: NDArray[np.intp], bits: int) -> Unsigned:
        """Another word for each of these copies. Only their own generators move on."""
        owners, places = np.divmod(copies, NESTED_BLOCK)
        states = self._states[owners]
        self._states[owners] = states + np.array(NESTED_BLOCK, np.uint64) * _STEP
        return _mix(states + (places.astype(np.uint64) + 1) * _STEP).astype(f"u{bits // 8}")

    def split(self, strips: int) -> "Streams":
        """New generators for the next so many strips, in the order (strip, block)."""
        return Streams(self._next(strips).T)

    def _next(self, count: int) -> NDArray[np.uint64]:
        """So many words from each generator, (generator, word)."""
        states = self._states[:, None] + np.arange(1, count + 1, dtype=np.uint64) * _STEP
        self._states = states[:, -1].copy()
        return _mix(states)


def _mix(states: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Turn states into random words, in place."""
    states ^= states >> 30
    states *= 0xBF58476D1CE4E5B9
    states ^= states >> 27
    states *= 0x94D049BB133111EB
    states ^= states >> 31
    return states
