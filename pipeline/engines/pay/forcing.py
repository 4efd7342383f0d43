"""Make one card have a pattern by some call, where the balls are not plainly shuffled.

It is the method of `within.games`, but a way's chance depends on the urns that its balls are in.
"""

from math import comb

import numpy as np

from ...rules import Game
from ..exact.binomial import Floats
from ..simulation import Stream
from ..simulation.draws import plan_draws
from ..simulation.numpy_kernel import Generators, sample
from ..simulation.program import Bytes
from ..within.ways import Cells

MOST_WAYS = 256  # since each has a chance of its own in every game


def force_calls(
    stream: Stream, game: Game, called_at: Bytes, card: Bytes, ways: Cells, limit: int
) -> tuple[Bytes, Floats]:
    """Reorder ordinary calls, (ball, game), so that one of the ways is complete by call `limit`.

    `card` has the ball in each of the ways' cells, (cell, game). Returns the new calls, and each
    game's sum of the chances of the ways. Where that is 0, no order of the calls would do.
    """
    balls, generators = len(called_at), Generators(stream.branch("forced"))
    if game.calling.wild:  # the balls of the first call stay there, as an urn of their own
        urns = (called_at == 0).astype(np.uint8)
    else:
        pools = np.arange(balls, dtype=np.uint8) // game.variant.pool_size
        urns = np.broadcast_to(pools[:, None], called_at.shape)
    is_late = called_at >= limit

    totals = _chances(urns, is_late, card, ways).cumsum(axis=0)
    picked = (totals > generators.fractions() * totals[-1]).argmax(axis=0)
    is_needed = np.zeros(called_at.shape, bool)
    np.put_along_axis(is_needed, card, ways[picked].T, axis=0)

    # In each urn, the needed balls stand first, and so do the early calls, in a random order.
    ball_order = np.lexsort((called_at, ~is_needed, urns), axis=0)
    call_order = np.lexsort((sample(generators, plan_draws(balls, [balls])), is_late, urns), axis=0)
    forced = np.empty_like(called_at)
    np.put_along_axis(forced, ball_order, np.take_along_axis(called_at, call_order, axis=0), axis=0)
    return forced, totals[-1]


def _chances(urns: Bytes, is_late: Cells, card: Bytes, ways: Cells) -> Floats:
    """The chance that each way is complete in time, (way, game), given each ball's urn."""
    choices = np.array(
        [[comb(balls, cells) for cells in range(len(card) + 1)] for balls in range(len(urns) + 1)],
        float,
    )
    urn_of_cell = np.take_along_axis(urns, card, axis=0)
    chances = np.ones((len(ways), urns.shape[1]))
    for urn in range(urns.max() + 1):
        needed = (ways.astype(np.float32) @ (urn_of_cell == urn)).astype(np.intp)
        balls, early = (urns == urn).sum(axis=0), ((urns == urn) & ~is_late).sum(axis=0)
        chances *= choices[early, needed] / choices[balls, needed]
    return chances
