"""Random draws, from the states of a generator for each quartet of lanes. See stream.py."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..draws import Draws
from ..program import Bytes
from ..stream import FIRST_FACTOR, QUARTET, SECOND_FACTOR, STEP
from .jit import inline
from .lanes import as_words, by_game, count, high_half, load, store, where
from .memory import ALONE

_27, _30, _31, _32 = map(np.uint64, (27, 30, 31, 32))  # or Numba would turn uint64 into int64


@inline
def mix(states: Any) -> Any:
    """The output of SplitMix64, for a vector of states or for one."""
    bits = (states ^ (states >> _30)) * FIRST_FACTOR
    bits = (bits ^ (bits >> _27)) * SECOND_FACTOR
    return bits ^ (bits >> _31)


@inline
def sample(states: Any, draws: Draws, row: int, digits: Bytes, out: Bytes) -> Any:
    """Fill `out` with the ordered samples of `draws`, for a row of a hand, or ALONE.

    Returns the states that come next. `digits` is scratch, and both arrays need 3 spare rows.
    """
    for word in range(len(draws.words)):
        states = states + STEP
        product, threshold = draws.words[word, 2], draws.words[word, 3]
        outputs = mix(states)
        words = as_words(outputs)
        while count(words * product < threshold):
            outputs = mix(outputs + STEP)
            words = where(words * product < threshold, as_words(outputs), words)
        if row != ALONE:
            words = by_game(words, words)
        # Multiplying by one bound at a time gives the same digits as by their product.
        for digit in range(draws.words[word, 0], draws.words[word, 1]):
            bound = draws.bounds[digit]
            store(digits, digit, high_half(words, bound))
            words = words * bound
    for each in range(len(draws.samples)):
        _decode(digits, np.intp(draws.samples[each, 0]), np.intp(draws.samples[each, 1]), out)
    return states


@inline
def _decode(digits: Bytes, first: Any, stop: Any, out: Bytes) -> None:
    """A pick steps over each earlier digit, from the nearest back. Four are kept in registers."""
    store(out, first, load(digits, first))
    for row in range(first + 1, stop, 4):
        a, b, c = load(digits, row), load(digits, row + 1), load(digits, row + 2)
        d = _step_over(_step_over(_step_over(load(digits, row + 3), c), b), a)
        c = _step_over(_step_over(c, b), a)
        b = _step_over(b, a)
        for earlier in range(row - 1, first - 1, -1):
            taken = load(digits, earlier)
            a, b = _step_over(a, taken), _step_over(b, taken)
            c, d = _step_over(c, taken), _step_over(d, taken)
        store(out, row, a)
        store(out, row + 1, b)
        store(out, row + 2, c)
        store(out, row + 3, d)


@inline
def _step_over(pick: Any, taken: Any) -> Any:
    return where(pick >= taken, pick + 1, pick)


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
