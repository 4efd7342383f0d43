"""Random words for nested games, which are the same however many are drawn side by side.

NumPy is fast only on long arrays, so it plays many blocks of games, and deals several cards, at
once. How many depends on the card counts, and the games must not. So every four games have a
generator of their own, and so has each of their strips. These are SplitMix64 (Steele, Lea and
Flood, "Fast Splittable Pseudorandom Number Generators"), which takes a few operations on an array.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Unsigned = NDArray[np.unsignedinteger[Any]]
_COPIES = 4  # for each generator, since its 64 bits are four words of the usual size
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Streams:
    """A generator for each seed. Each serves four neighbouring copies of a draw."""

    def __init__(self, seeds: NDArray[np.uint64]) -> None:
        self._states = seeds.flatten()

    def words(self, bits: int) -> Unsigned:
        """A word of 16, 32 or 64 bits for each copy."""
        return _words(self._states, bits)

    def again(self, copies: NDArray[np.intp], bits: int) -> Unsigned:
        """Another word for each of these copies. Only their own generators move on."""
        owners, places = np.divmod(copies, _COPIES)
        states = self._states[owners]
        words = _words(states, bits)
        self._states[owners] = states
        return words[places + np.arange(0, len(words), _COPIES)]

    def split(self, strips: int) -> "Streams":
        """New generators for the next so many strips, in the order (strip, game)."""
        seeds = self._states + np.arange(1, strips + 1, dtype=np.uint64)[:, None] * _STEP
        self._states = seeds[-1]
        return Streams(_mix(seeds))


def _words(states: NDArray[np.uint64], bits: int) -> Unsigned:
    """Four words from each generator. The `states` move on in place."""
    outputs = []
    for _ in range(_COPIES * bits // 64):
        states += _STEP
        outputs.append(_mix(states))
    side_by_side = outputs[0] if len(outputs) == 1 else np.column_stack(outputs).ravel()
    return side_by_side.view(f"u{bits // 8}")


def _mix(states: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The random output of each state."""
    words = states >> np.uint64(30)
    words ^= states
    words *= np.uint64(0xBF58476D1CE4E5B9)
    words ^= words >> np.uint64(27)
    words *= np.uint64(0x94D049BB133111EB)
    words ^= words >> np.uint64(31)
    return words
