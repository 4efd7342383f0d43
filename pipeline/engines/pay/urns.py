"""A calling as urns, from each of which balls come in a random order, but at known calls.

Shuffled balls are one urn, and columns that are called in turn are an urn each. With wild numbers,
the first call decides which cells need no call, and the other balls are then one urn.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...rules import Game


class Urn(NamedTuple):
    cells: int  # a bit for each cell of the card whose ball is in this urn
    balls: int
    called: tuple[int, ...]  # how many of them have come by each limit


def ways_to_start(game: Game, cells: int, limits: Sequence[int]) -> Counter[tuple[Urn, ...]]:
    """The urns for some cells, with how many equally likely starts of a game lead to them.

    Only wild numbers give more than one start. They need a deck, from which the card is drawn.
    """
    variant, calling = game.variant, game.calling
    if calling.wild:
        return _after_the_wild_call(game, cells, limits)
    if not calling.in_turn:
        return Counter([(Urn(cells, game.calls, tuple(limits)),)])
    turns, urns = calling.pool_of_each_call(variant.pool_size), []
    for pool in set(calling.pools):
        column = sum(1 << cell for cell in range(variant.cells) if variant.pool_of(cell) == pool)
        called = tuple(turns[:limit].count(pool) for limit in limits)
        urns.append(Urn(cells & column, variant.pool_size, called))
    return Counter([tuple(urns)])


def wild_groups(game: Game) -> Counter[int]:
    """How many of the caller's balls are in each group that can be wild."""
    balls = (ball for pool in game.calling.pools for ball in game.variant.balls_of(pool))
    return Counter(map(game.calling.wild_group, balls))


def _after_the_wild_call(game: Game, cells: int, limits: Sequence[int]) -> Counter[tuple[Urn, ...]]:
    assert game.deck is not None
    group_of = np.array([game.calling.wild_group(ball) for ball in range(game.variant.balls + 1)])
    starts = Counter[tuple[Urn, ...]]()
    for group, first_balls in wild_groups(game).items():
        left = game.calls - first_balls
        called = tuple(min(limit - 1, left) for limit in limits)
        for unmarked in np.packbits(group_of[game.deck.cards] != group, axis=1, bitorder="little"):
            urn = Urn(cells & int.from_bytes(unmarked.tobytes(), "little"), left, called)
            starts[(urn,)] += first_balls
    return starts
