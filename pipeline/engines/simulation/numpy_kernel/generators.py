"""Read the stream's generators, for many games and strips side by side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..draws import Draws
from ..program import Bytes
from ..stream import QUARTET, STEP, Bits, Stream, mix


class Generators:
    """Each quartet's generator, read on from each of several places at once.

    A place is how many outputs have gone before. Every method moves on by the outputs that it
    takes, and gives a result for each *copy*: for each game at the first place, then at the next.
    """

    def __init__(self, stream: Stream, places: Sequence[int] = (0,)) -> None:
        self._states = np.array(places, np.uint64)[:, None] * STEP + stream.seeds()
        self._games = slice(stream.skipped, stream.skipped + stream.games)

    def digits(self, draws: Draws) -> Bytes:
        """A digit below each bound of `draws`, (digit, copy)."""
        bounds = draws.bounds.tolist()
        digits = np.empty((len(bounds), *self._shape), np.uint8)
        for first, stop, product, threshold in draws.words.tolist():
            words = self._accepted_words(product, threshold).reshape(self._shape)
            products = words.astype(np.uint32)
            products *= product
            products >>= 16
            number = products.astype(np.uint16)
            for digit in range(stop - 1, first, -1):
                rest = number // bounds[digit]
                digits[digit], number = number - rest * bounds[digit], rest
            digits[first] = number
        return digits[..., self._games].reshape(len(bounds), -1)

    def long_words(self) -> Bits:
        """A whole output for each copy. The games of a quartet take one each, in order."""
        outputs = np.stack([self._next_outputs() for _ in range(QUARTET)], axis=-1)
        return outputs.reshape(self._shape)[:, self._games].ravel()

    def fractions(self) -> NDArray[np.float64]:
        """A number from 0 up to 1 for each copy."""
        return np.asarray((self.long_words() >> 11) / 2**53)

    def below(self, bounds: Sequence[int]) -> NDArray[np.uint32]:
        """A number below each place's own bound, (place, game), from half of a long word."""
        bound = np.array(bounds, np.uint64)[:, None]
        words = self.long_words().reshape(len(bounds), -1)
        while True:
            products = (words >> 32) * bound
            is_refused = products.astype(np.uint32) < (2**32 % bound).astype(np.uint32)
            if not is_refused.any():
                return (products >> 32).astype(np.uint32)
            words[is_refused] = mix(words[is_refused] + STEP)

    @property
    def _shape(self) -> tuple[int, int]:
        """(place, game), with the games of whole quartets."""
        return len(self._states), QUARTET * self._states.shape[1]

    def _next_outputs(self) -> Bits:
        self._states += STEP
        return mix(self._states)

    def _accepted_words(self, product: int, threshold: int) -> NDArray[np.uint16]:
        """Each game's quarter of the next output. One that is refused is mixed again, as needed."""
        outputs = self._next_outputs().ravel()
        words = outputs.view(np.uint16)
        (refused,) = (words * product < threshold).nonzero()
        outputs = outputs[refused // QUARTET]
        while len(refused):
            outputs = mix(outputs + STEP)
            fresh = (outputs >> (16 * (refused % QUARTET)).astype(np.uint64)).astype(np.uint16)
            words[refused], again = fresh, fresh * product < threshold
            refused, outputs = refused[again], outputs[again]
        return words
