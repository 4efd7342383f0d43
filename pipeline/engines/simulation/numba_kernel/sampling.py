"""Random draws for the Numba kernel. Each lane of a vector belongs to one game.

The generator is eight interleaved streams of xoshiro256++ (Blackman and Vigna). Its state is a
uint64 array, (4, STREAMS).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..draws import Draws
from .jit import inline
from .lanes import LANES, STREAMS, as_words, count, high_half, load, store, where

State = NDArray[np.uint64]


@inline
def _step(state: Any) -> tuple[Any, Any]:
    """64 random bits from each stream, and the next state."""
    s0, s1, s2, s3 = state
    total = s0 + s3
    bits = ((total << 23) | (total >> 41)) + s0
    s2, s3 = s2 ^ s0, s3 ^ s1
    return bits, (s0 ^ s3, s1 ^ s2, s2 ^ (s1 << 17), (s3 << 45) | (s3 >> 19))


@inline
def _read(rng: State) -> Any:
    return load(rng, 0), load(rng, 1), load(rng, 2), load(rng, 3)


@inline
def _write(rng: State, state: Any) -> None:
    for row in range(4):
        store(rng, row, state[row])


@inline
def fill_with_bits(rng: State, out: State) -> None:
    """Fill `out`, (row, STREAMS), with random words."""
    state = _read(rng)
    for row in range(len(out)):
        bits, state = _step(state)
        store(out, row, bits)
    _write(rng, state)


@inline
def sample(rng: State, draws: Draws, out: NDArray[np.uint8]) -> None:
    """Fill the first rows of `out`, (digit, lane), with the ordered samples of `draws`."""
    state = _read(rng)
    for word in range(len(draws.words)):
        while True:
            a, state = _step(state)
            b, state = _step(state)
            c, state = _step(state)
            d, state = _step(state)
            words = as_words((a, b, c, d))
            if count(words * draws.words[word, 2] < draws.words[word, 3]) == 0:
                break
        for digit in range(draws.words[word, 0], draws.words[word, 1]):
            store(out, digit, high_half(words, draws.bounds[digit]))
            words = words * draws.bounds[digit]
    _write(rng, state)

    # Decode the Lehmer codes from the back: a pick gains 1 for each earlier pick that it reaches.
    for each in range(len(draws.samples)):
        first, stop = np.intp(draws.samples[each, 0]), np.intp(draws.samples[each, 1])
        for earlier in range(stop - 2, first - 1, -1):
            taken = load(out, earlier)
            for later in range(earlier + 1, stop):
                pick = load(out, later)
                store(out, later, where(pick >= taken, pick + 1, pick))


@inline
def choose(rng: State, spare: State, order: NDArray[np.uint32], out: NDArray[np.uint32]) -> None:
    """Fill each lane of `out`, (card, LANES or more), with different entries of `order`, at random.

    `order` may be any permutation, and is shuffled in place. `spare` is scratch, (1, STREAMS).
    """
    state, used = _read(rng), STREAMS
    for lane in range(LANES):
        for taken in range(len(out)):
            digit, state, used = _below(len(order) - taken, state, spare, used)
            pick = np.uint64(taken) + digit
            picked = order[pick]
            order[pick] = order[taken]
            order[taken] = out[taken, lane] = picked
    _write(rng, state)


@inline
def choose_nested(
    rng: State, spare: State, order: NDArray[np.uint32], out: NDArray[np.uint32]
) -> None:
    """The same, but no row of `out` depends on how many come after it.

    So the digits are drawn row by row, and every lane starts from an `order` of 0, 1, 2, ...
    """
    state, used = _read(rng), STREAMS
    for taken in range(len(out)):
        for lane in range(LANES):
            digit, state, used = _below(len(order) - taken, state, spare, used)
            out[taken, lane] = np.uint64(taken) + digit
    _write(rng, state)
    for lane in range(LANES):
        for taken in range(len(out)):
            pick = out[taken, lane]
            out[taken, lane], order[pick] = order[pick], order[taken]
        for taken in range(len(out)):  # an entry has changed only if it was picked or passed
            order[taken], order[out[taken, lane]] = taken, out[taken, lane]


@inline
def _below(bound: int, state: Any, spare: State, used: int) -> tuple[Any, Any, int]:
    """One number below a 32-bit bound, the next state, and how many words of `spare` are used."""
    while True:
        if used == STREAMS:
            bits, state = _step(state)
            store(spare, 0, bits)
            used = 0
        product = (spare[0, np.uint64(used)] >> np.uint64(32)) * np.uint64(bound)
        used += 1
        low = product & np.uint64(2**32 - 1)
        if low >= np.uint64(bound) or low >= np.uint64(2**32) % np.uint64(bound):
            return product >> np.uint64(32), state, used
