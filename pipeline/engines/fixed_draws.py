"""The random draws behind everything that people print: a seed's cards, and its order of calls.

Folders and books store only the seed, so nothing here may ever give other numbers. That is why
these draws are apart from the simulation's stream, which has a version and may change.
"""

import numpy as np

from .simulation.draws import WORD, Draws
from .simulation.program import Bytes
from .simulation.stream import Bits


class FixedDraws:
    """A source of draws for so many copies. NumPy promises that SFC64's raw bits stay the same."""

    def __init__(self, seed: int | np.random.SeedSequence, copies: int) -> None:
        self._bits, self._copies = np.random.SFC64(seed), copies

    def digits(self, draws: Draws) -> Bytes:
        """(digit, copy). A word is cut into equal shares, and one that is left over is redrawn."""
        digits = np.empty((len(draws.bounds), self._copies), np.uint8)
        for first, stop, product, _ in draws.words.tolist():
            share = (WORD - 1) // product
            words, again = np.empty(self._copies, np.uint16), np.arange(self._copies)
            while len(again):
                fresh = self._bits.random_raw(len(again) // 4 + 1).view(np.uint16)
                words[again] = fresh[: len(again)]
                again = again[words[again] >= product * share]
            words //= share
            for digit in range(first, stop):
                words, digits[digit] = np.divmod(words, draws.bounds[digit])
        return digits

    def long_words(self) -> Bits:
        return self._bits.random_raw(self._copies)
