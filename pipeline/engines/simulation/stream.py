"""Where every game's random bits come from. docs/method.md states the whole stream.

A name gives an endless sequence of games. Each four of them, a quartet, share a SplitMix64
generator (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators"), which they read
from its start: first for their calls, and then for their cards in order. Its n-th output is
`mix(seed + n * STEP)`, so a kernel can deal any cards of any games, in whatever order suits it.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...rules import Scenario

# Raise this whenever a seed would give other counts.
STREAM_VERSION = 2
QUARTET = 4  # games; an output of 64 bits has a word of 16 for each
BLOCK = 128  # games that the Numba kernel plays at once, so work is best cut at its multiples

Bits = NDArray[np.uint64]
STEP = np.uint64(0x9E3779B97F4A7C15)
FIRST_FACTOR, SECOND_FACTOR = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def mix(states: Bits) -> Bits:
    """The output of SplitMix64 in each of these states."""
    bits = states >> np.uint64(30)
    bits ^= states
    bits *= FIRST_FACTOR
    bits ^= bits >> 27
    bits *= SECOND_FACTOR
    bits ^= bits >> 31
    return bits


@dataclass(frozen=True)
class Stream:
    """Games `start` to `stop` of the sequence that has this name."""

    name: str
    start: int
    stop: int

    @classmethod
    def of(cls, scenario: Scenario, seed: int, start: int, stop: int) -> Self:
        """The games that a sweep counts.

        The name leaves out the prizes. Three prizes among three cards are written as "all", and
        those cards must still be the first three of four.
        """
        name = f"{scenario.game.for_one_prize.digest} {seed}"
        return cls(name if scenario.game.nested else f"{name} {scenario.cards}", start, stop)

    @property
    def games(self) -> int:
        return self.stop - self.start

    @property
    def skipped(self) -> int:
        """How many games of the first quartet come before `start`."""
        return self.start % QUARTET

    def seeds(self) -> Bits:
        """The seed of each quartet that has any of these games."""
        first, second = np.frombuffer(hashlib.sha256(self.name.encode()).digest(), "<u8", 2)
        quartets = np.arange(self.start // QUARTET, -(-self.stop // QUARTET), dtype=np.uint64)
        return np.asarray(mix(first + (quartets + 1) * STEP) ^ second)

    def branch(self, purpose: str) -> Self:
        """Other, independent bits for the same games."""
        return replace(self, name=f"{self.name} {purpose}")

    def batches(self, games: int) -> Iterator[Self]:
        """The same games, so many at a time."""
        for start in range(self.start, self.stop, games):
            yield replace(self, start=start, stop=min(start + games, self.stop))
