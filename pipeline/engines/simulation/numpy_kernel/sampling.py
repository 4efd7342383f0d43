"""Random draws for the NumPy kernel, with independent copies along the last axis.

They are made from raw bits, the only NumPy streams that are promised to stay the same in every
release. A word is cut into equal shares, one for each outcome; the few words left over are drawn
again, so there is no bias.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from ..draws import Draws
from .streams import Streams, Unsigned

Source = BitGenerator | Streams
_WORDS_AT_ONCE = 2**16  # enough to hide NumPy's overhead, and few enough to stay in the cache


def long_words(rng: Source, count: int) -> Unsigned:
    """A 64-bit word for each of `count` copies."""
    return rng.words(64) if isinstance(rng, Streams) else rng.random_raw(count)


def _words(rng: Source, count: int, bits: int) -> Unsigned:
    if isinstance(rng, Streams):
        return rng.words(bits)
    return rng.random_raw(count * bits // 64 + 1).view(f"u{bits // 8}")[:count]


def _below(rng: Source, bound: int, count: int, bits: int) -> tuple[Unsigned, int]:
    """Returns (words, share). The words are uniform below `bound * share`."""
    share = (2**bits - 1) // bound
    words = _words(rng, count, bits)
    (again,) = (words >= bound * share).nonzero()
    while again.size:
        fresh = (
            rng.again(again, bits) if isinstance(rng, Streams) else _words(rng, again.size, bits)
        )
        words[again] = fresh
        again = again[fresh >= bound * share]
    return words, share


def digits(rng: Source, draws: Draws, count: int) -> NDArray[np.uint8]:
    """`count` copies of a digit below each bound of `draws`, (digit, copy)."""
    out = np.empty((len(draws.bounds), count), np.uint8)
    bounds = draws.bounds.tolist()
    for first, stop, product, _ in draws.words.tolist():
        words, share = _below(rng, product, count, 16)
        words //= share
        for digit in range(first, stop - 1):
            rest = words // bounds[digit]
            out[digit], words = words - rest * bounds[digit], rest
        out[stop - 1] = words
    return out


def sample(rng: Source, draws: Draws, count: int) -> NDArray[np.uint8]:
    """`count` copies of the ordered samples of `draws`, (digit, copy)."""
    out = digits(rng, draws, count)
    for first, stop in draws.samples:
        decode(out[first:stop], int(draws.bounds[first]))
    return out


def choose(rng: Source, population: int, size: int, count: int) -> NDArray[np.uint32]:
    """`count` ordered samples from a population too large for bytes, (digit, copy)."""
    out = np.empty((size, count), np.uint32)
    if isinstance(rng, Streams):
        rows = max(_WORDS_AT_ONCE // count, 1)
        for taken in range(0, size, rows):
            _draw_picks(rng, population - taken, out[taken : taken + rows])
    else:
        for taken in range(size):
            words, share = _below(rng, population - taken, count, 32)
            out[taken] = words // share
    is_small = size**2 < 20 * size + population  # changing this changes the games
    if is_small and isinstance(rng, Streams):  # a nested sample must be the start of a larger one
        _follow_swaps(out, population)
    elif is_small:
        decode(out, population)
    else:
        # A few copies at a time, since each needs the whole population.
        most = max(2**22 // population, 1)
        for first in range(0, count, most):
            _shuffle(out[:, first : first + most], population)
    return out


def _draw_picks(rng: Streams, population: int, out: NDArray[np.uint32]) -> None:
    """Fill (digit, copy) with digits below `population`, one less than that, and so on.

    Each row has generators of its own, so it is the same however many rows are drawn with it.
    """
    bounds = np.arange(population, population - len(out), -1, dtype=np.uint32)[:, None]
    shares, own = (2**32 - 1) // bounds, rng.split(len(out))
    words = own.words(32).reshape(out.shape)
    while (again := np.flatnonzero(words >= bounds * shares)).size:
        words.flat[again] = own.again(again, 32)
    np.floor_divide(words, shares, out=out)


def flat_indexes(rows: Iterable[Unsigned], table: Unsigned) -> Iterator[NDArray[np.intp]]:
    """For each array of rows, where table[row[..., c], c] lies in the flattened table."""
    narrow = np.min_scalar_type(table.size)  # narrow integers are several times faster
    columns = np.arange(table.shape[1], dtype=narrow)
    for row in rows:
        index = row.astype(narrow)
        index *= len(columns)
        index += columns
        yield index.astype(np.intp)


def step_over(later: Unsigned, taken: Unsigned, population: int) -> None:
    """Add 1 to each later pick that is `taken` or more, since it was drawn without `taken`."""
    if population <= 128 and later.itemsize == 1:  # x86 compares signed bytes a tenth faster
        signed = later.view(np.int8)
        signed += (signed >= taken.view(np.int8)).view(np.int8)
    else:
        later += (later >= taken).view(np.uint8)


def decode(picks: Unsigned, population: int) -> None:
    """Decode Lehmer codes, (digit, copy), in place. It is quadratic, but needs no look-ups."""
    for earlier in reversed(range(len(picks) - 1)):
        step_over(picks[earlier + 1 :], picks[earlier], population)


def _shuffle(picks: Unsigned, population: int) -> None:
    """Turn the same digits into samples in linear time, by the method of Fisher and Yates."""
    urn = np.repeat(np.arange(population, dtype=picks.dtype), picks.shape[1])
    table = urn.reshape(population, -1)
    for taken, index in enumerate(flat_indexes(picks, table)):
        picks[taken] = urn[index]
        urn[index] = table[-taken - 1].copy()  # the last one left fills the gap


def _follow_swaps(picks: Unsigned, population: int) -> None:
    """The same samples as `_shuffle` gives. It is quadratic, but needs no urn."""
    for earlier in reversed(range(len(picks) - 1)):
        later = picks[earlier + 1 :]
        later[later == picks[earlier]] = population - earlier - 1
