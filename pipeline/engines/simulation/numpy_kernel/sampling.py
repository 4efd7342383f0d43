"""Turn random digits into ordered samples, with independent copies along the last axis."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..draws import Draws
from ..program import Bytes
from ..stream import QUARTET, Bits, Stream
from .generators import Generators

Unsigned = NDArray[np.unsignedinteger[Any]]
Chosen = NDArray[np.uint32]  # (pick, game) places in a population, such as a deck
_PICKS_AT_ONCE = 2**15  # enough to hide NumPy's overhead, and few enough to stay in the cache
_BYTES_AT_ONCE = 2**18  # the same, for decoding
_LARGEST_URN = 2**20  # entries, for all the games that are shuffled together


class Source(Protocol):
    """Random draws for some number of copies, as `Generators` gives them."""

    def digits(self, draws: Draws) -> Bytes: ...

    def long_words(self) -> Bits: ...


def sample(source: Source, draws: Draws) -> Bytes:
    """The ordered samples of `draws`, (digit, copy)."""
    return decode(source.digits(draws), draws)


def decode(picks: Bytes, draws: Draws) -> Bytes:
    """Turn digits into the things that they pick, in place.

    A digit counts among the things that are left. So, from the back, add 1 to each later pick that
    reaches an earlier one. That is quadratic, but needs no look-ups.
    """
    # x86 compares signed bytes faster.
    signed = picks.view(np.int8) if draws.bounds.max() <= 128 else picks
    rows = max(_BYTES_AT_ONCE // picks.shape[1], 8)
    for first, stop in draws.samples.tolist():
        for end in range(stop, first, -rows):
            for earlier in reversed(range(first, end - 1)):
                later = signed[max(earlier + 1, end - rows) : end]
                later += (later >= signed[earlier]).view(signed.dtype)
    return picks


def choose(stream: Stream, population: int, size: int, after: int = 0) -> Chosen:
    """Each game's ordered sample from a population too large for bytes.

    It is the start of a shuffle by Fisher and Yates: take any one of those that are left, and put
    the last of them in its place. The generators are read from `after` so many outputs.
    """
    picks = np.empty((size, stream.games), np.uint32)
    step = max(_PICKS_AT_ONCE // stream.games, 1)
    for first in range(0, size, step):
        taken = np.arange(first, min(first + step, size))
        generators = Generators(stream, (after + QUARTET * taken).tolist())
        picks[taken] = generators.below((population - taken).tolist())

    if size**2 < 20 * size + population:  # following the few swaps back is quicker than an urn
        for earlier in reversed(range(size - 1)):
            later = picks[earlier + 1 :]
            later[later == picks[earlier]] = population - earlier - 1
        return picks
    step = max(_LARGEST_URN // population, 256 if population < 2**16 else 1)
    for some in np.split(picks, range(step, stream.games, step), axis=1):
        urn = np.repeat(np.arange(population, dtype=np.uint32), some.shape[1])
        table = urn.reshape(population, -1)
        for number, index in enumerate(flat_indexes(some, table)):
            some[number] = urn[index]
            urn[index] = table[-number - 1].copy()
    return picks


def flat_indexes(rows: Iterable[Unsigned], table: Unsigned) -> Iterator[NDArray[np.intp]]:
    """For each array of rows, where table[row[..., c], c] lies in the flattened table."""
    narrow = np.min_scalar_type(table.size)  # narrow integers are several times faster
    columns = np.arange(table.shape[1], dtype=narrow)
    for row in rows:
        index = row.astype(narrow)
        index *= len(columns)
        index += columns
        yield index.astype(np.intp)
