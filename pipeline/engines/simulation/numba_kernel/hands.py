"""Deal a hand of GROUP strips at once, which makes looking up their balls far cheaper.

While each lane is a game of its own, a ball's time has to be selected from all those of its pool.
But if a group of lanes holds one game's times, and the same cell of GROUP of its strips, a single
instruction looks them all up. Random draws can be taken to lie that way as they come, so only the
times that are found need be turned back. That gives other games, so only nested ones are dealt so.
"""

from ..draws import Draws
from ..program import Bytes
from .jit import inline
from .lanes import GROUP, load, pick, store, where, zip_firsts, zip_seconds
from .sampling import State, sample


@inline
def deal_hand(
    spare: Bytes | None,
    draws: Draws,
    pool_size: int,
    rng: State,
    called_at: Bytes,
    marked_at: Bytes,
) -> None:
    """Fill `marked_at`, (strip × cell, game), given `spare` rows as memory.py makes them."""
    if spare is not None:
        times, halfway, tables = spare, spare[GROUP:], spare[2 * GROUP :]
        strip_rows = len(marked_at) // GROUP
        for row in range(GROUP):
            sample(rng, draws, marked_at[row * strip_rows :])
        for pool in range(len(draws.samples)):
            for skip in range(0, pool_size, GROUP):
                _transpose(called_at[pool * pool_size + skip :], halfway, tables[skip:], 1)
            for cell in range(draws.samples[pool, 0], draws.samples[pool, 1]):
                for row in range(GROUP):
                    ball = load(marked_at, row * strip_rows + cell)
                    time = pick(load(tables, row), ball & (GROUP - 1))
                    for skip in range(GROUP, pool_size, GROUP):
                        later = pick(load(tables, skip + row), ball & (GROUP - 1))
                        time = where(ball >= skip, later, time)
                    store(times, row, time)
                _transpose(times, halfway, marked_at[cell:], strip_rows)


@inline
def _transpose(source: Bytes, spare: Bytes, target: Bytes, step: int) -> None:
    """Swap rows and lanes within each group, for GROUP rows. Those of `target` are `step` apart."""
    _zip_twice(source, spare, 1)
    _zip_twice(spare, target, step)


@inline
def _zip_twice(source: Bytes, target: Bytes, step: int) -> None:
    """Zip the first eight rows with the last eight, and then again. Four zips transpose them."""
    for row in range(4):
        a, b = load(source, row), load(source, row + 4)
        c, d = load(source, row + 8), load(source, row + 12)
        a, b, c, d = zip_firsts(a, c), zip_seconds(a, c), zip_firsts(b, d), zip_seconds(b, d)
        store(target, 4 * row * step, zip_firsts(a, c))
        store(target, (4 * row + 1) * step, zip_seconds(a, c))
        store(target, (4 * row + 2) * step, zip_firsts(b, d))
        store(target, (4 * row + 3) * step, zip_seconds(b, d))
