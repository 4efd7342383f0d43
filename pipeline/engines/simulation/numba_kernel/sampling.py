"""Random draws, from the states of a generator for each quartet of lanes. See stream.py."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..draws import Draws
from ..program import Bytes
from ..stream import FIRST_FACTOR, QUARTET, SECOND_FACTOR, STEP
from .jit import inline
from .lanes import as_words, by_game, count, excess, full, high_half, load, store, where
from .memory import ALONE

_27, _30, _31, _32 = map(np.uint64, (27, 30, 31, 32))  # or Numba would turn uint64 into int64


@inline
def mix(states: Any) -> Any:
    """The output of SplitMix64, for a vector of states or for one."""
    bits = (states ^ (states >> _30)) * FIRST_FACTOR
    bits = (bits ^ (bits >> _27)) * SECOND_FACTOR
    return bits ^ (bits >> _31)


@inline
def sample(states: Any, draws: Draws, row: int, out: Bytes) -> None:
    """Fill `out` with the ordered samples of `draws`, for a row of a hand, or ALONE."""
    for word in range(len(draws.words)):
        states = states + STEP
        first, stop = draws.words[word, 0], draws.words[word, 1]
        product, threshold = draws.words[word, 2], draws.words[word, 3]
        outputs = mix(states)
        words = as_words(outputs)
        while count(words * product < threshold):
            outputs = mix(outputs + STEP)
            words = where(words * product < threshold, as_words(outputs), words)
        if row != ALONE:
            words = by_game(words, words)
        # Multiplying by one bound at a time gives the same digits as by their product.
        for digit in range(first, stop):
            bound = draws.bounds[digit]
            store(out, digit, high_half(words, bound))
            words = words * bound
    for each in range(len(draws.samples)):
        _decode(out, np.intp(draws.samples[each, 0]), np.intp(draws.samples[each, 1]))


@inline
def _decode(picks: Bytes, first: Any, stop: Any) -> None:
    """From the back, each pick steps over every earlier digit: four at a time, while that lasts."""
    row = stop - 2
    while row >= first + 3:
        a, b = load(picks, row), load(picks, row - 1)
        c, d = load(picks, row - 2), load(picks, row - 3)
        for later in range(row + 1, stop):
            store(picks, later, _step(_step(_step(_step(load(picks, later), a), b), c), d))
        store(picks, row, _step(_step(_step(a, b), c), d))
        store(picks, row - 1, _step(_step(b, c), d))
        store(picks, row - 2, _step(c, d))
        row -= 4
    for earlier in range(row, first - 1, -1):
        taken = load(picks, earlier)
        for later in range(earlier + 1, stop):
            store(picks, later, _step(load(picks, later), taken))


@inline
def _step(pick: Any, taken: Any) -> Any:
    """Add 1 where the pick reaches what was taken. With AVX-512, comparing them would be slower."""
    return pick + excess(full(1), excess(taken, pick))


@inline
def choose(state: Any, urn: NDArray[np.uint32], digits: Any, out: NDArray[np.uint32]) -> None:
    """Start one game's shuffle of the `urn`, 0, 1, 2, ..., and then put the urn back as it was.

    `state` gives the game's first long word. `digits` is scratch, as long as the sample.
    """
    may_be_refused: Any = False
    for taken in range(len(digits)):  # it has no branch, so that the compiler can vectorise it
        bound = np.uint32(len(urn) - taken)
        product = (mix(state + np.uint64(QUARTET * taken) * STEP) >> _32) * np.uint64(bound)
        digits[taken] = product >> _32
        may_be_refused |= np.uint32(product) < bound
    for taken in range(len(digits) if may_be_refused else 0):
        word, left = mix(state + np.uint64(QUARTET * taken) * STEP), np.uint64(len(urn) - taken)
        while np.uint32((word >> _32) * left) < np.uint64(2**32) % left:
            word = mix(word + STEP)
        digits[taken] = (word >> _32) * left >> _32

    for taken in range(len(digits)):
        digit = digits[taken]
        out[np.uintp(taken)] = urn[digit]
        urn[digit] = urn[np.uintp(len(urn) - 1 - taken)]
    for taken in range(len(digits)):
        urn[digits[taken]] = digits[taken]
