"""Random draws for the NumPy kernel, with independent copies along the last axis.

They are made from raw bits, the only NumPy streams that are promised to stay the same in every
release. A word is cut into equal shares, one for each outcome; the few words left over are drawn
again, so there is no bias.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from .draws import Draws

Unsigned = NDArray[np.unsignedinteger[Any]]
_SHORT = 28  # a gather and a scatter cost as much as stepping over this many picks


def _words(rng: BitGenerator, count: int, bits: int) -> Unsigned:
    return rng.random_raw(count * bits // 64 + 1).view(f"u{bits // 8}")[:count]


def _below(rng: BitGenerator, bound: int, count: int, bits: int) -> tuple[Unsigned, int]:
    """Words that are uniform below `bound * share`, and that share."""
    share = (2**bits - 1) // bound
    words = _words(rng, count, bits)
    (again,) = (words >= bound * share).nonzero()
    while again.size:
        words[again] = fresh = _words(rng, again.size, bits)
        again = again[fresh >= bound * share]
    return words, share


def sample(rng: BitGenerator, draws: Draws, count: int) -> NDArray[np.uint8]:
    """`count` copies of the ordered samples of `draws`, (digit, copy)."""
    out = np.empty((len(draws.bounds), count), np.uint8)
    bounds = draws.bounds.tolist()
    for first, stop, product, _ in draws.words.tolist():
        words, share = _below(rng, product, count, 16)
        words //= share
        for digit in range(first, stop - 1):
            rest = words // bounds[digit]
            out[digit], words = words - rest * bounds[digit], rest
        out[stop - 1] = words
    for first, stop in draws.samples:
        _decode(out[first:stop], bounds[first])
    return out


def choose(rng: BitGenerator, population: int, size: int, count: int) -> NDArray[np.uint32]:
    """`count` ordered samples from a population too large for bytes, (digit, copy)."""
    out = np.empty((size, count), np.uint32)
    for taken in range(size):
        words, share = _below(rng, population - taken, count, 32)
        out[taken] = words // share
    _decode(out, population)
    return out


def flat_indexes(rows: Iterable[Unsigned], table: Unsigned) -> Iterator[NDArray[np.intp]]:
    """For each array of rows, where table[row[..., c], c] lies in the flattened table."""
    narrow = np.min_scalar_type(table.size)  # the arithmetic is several times faster so
    columns = np.arange(table.shape[1], dtype=narrow)
    for row in rows:
        index = row.astype(narrow)
        index *= len(columns)
        index += columns
        yield index.astype(np.intp)


def _decode(picks: Unsigned, population: int) -> None:
    """Turn digits below population, population - 1, ... into a sample without repeats."""
    size, count = picks.shape
    if size == population > _SHORT:
        # Grow a short shuffle: each new number takes a random place, whose holder moves up front.
        _decode(picks[-_SHORT:], _SHORT)
        for new, index in enumerate(flat_indexes(picks[-_SHORT - 1 :: -1], picks), _SHORT):
            grown = picks[-new - 1 :]
            grown[0] = grown.take(index, mode="clip")
            grown.reshape(-1)[index] = new
    elif size**2 > 3 * _SHORT * size + population:
        # Fisher-Yates: take what lies at the pick, and fill the gap with the last one left.
        urn = np.repeat(np.arange(population, dtype=picks.dtype), count).reshape(-1, count)
        for taken, index in enumerate(flat_indexes(picks, urn)):
            picks[taken] = urn.take(index)
            urn.reshape(-1)[index] = urn[-taken - 1].copy()
    else:
        # A Lehmer code: later picks step over each earlier one. Quadratic, but with no gather.
        for earlier in reversed(range(size - 1)):
            later = picks[earlier + 1 :]
            later += (later >= picks[earlier]).view(np.uint8)
