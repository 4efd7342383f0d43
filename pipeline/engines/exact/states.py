"""The states that the calling can reach, and one card's odds in each.

A state is the number of balls called from each pool. Given the state, random cards are
independent. Every figure here is a sum of non-negative terms, so even the smallest keeps its
relative accuracy. docs/method.md has the derivation.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb, perm, prod

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from .markings import count_markings, count_turning_marks

Floats = NDArray[np.float64]
_SLAB = 2**16  # states at a time, to stay in cache


@dataclass(frozen=True)
class States:
    """Some states, sorted by the number of calls. Arrays are (state,)."""

    calls: NDArray[np.int64]
    chance: Floats  # that the calling passes through the state
    won: Floats  # that a card has won by then
    lost: Floats  # that it has not
    won_last: Floats  # that it won on the call that led here
    wins_next: Floats  # that it wins on the next call


def count_states(game: Game) -> int:
    if game.calling.in_turn:
        return game.calls + 1
    return prod(balls + 1 for balls, _ in _axes(game))


def states(game: Game) -> Iterator[States]:
    return _in_turn(game) if game.calling.in_turn else _shuffled(game)


def _axes(game: Game) -> list[tuple[int, int]]:
    """(balls, live cells) for each pool with any, then for all the other called pools as one."""
    size = game.variant.pool_size
    axes = [(size, cells) for cells in game.cells_by_pool.values()]
    return [*axes, (game.calls - size * len(axes), 0)]


def _marking_chance(balls: int, cells: int) -> Floats:
    """[n, m]: the chance that n calls from a pool mark m given cells of a card, and no others."""
    return np.array(
        [
            [perm(n, m) * perm(balls - n, cells - m) / perm(balls, cells) for m in range(cells + 1)]
            for n in range(balls + 1)
        ]
    )


def _shuffled(game: Game) -> Iterator[States]:
    """Every state can occur, with a multivariate hypergeometric chance."""
    wins, losses = count_markings(game)
    turning = [count_turning_marks(wins, axis) for axis in range(wins.ndim)]
    turned = [np.roll(counts, 1, axis) for axis, counts in enumerate(turning)]
    odds = np.stack([wins, losses, sum(turned), sum(turning)], axis=-1)[..., None, :].astype(float)

    # Sum over the marks of every pool but the first, which leaves (marks, figure, rest of state).
    (balls, cells), *others = _axes(game)
    ways: Floats = np.ones(1)
    for other_balls, other_cells in others:
        odds = np.tensordot(odds, _marking_chance(other_balls, other_cells), (1, 1))
        ways = np.outer(ways, _binomials(other_balls)).ravel()
    odds = odds.reshape(cells + 1, 4, -1)

    # Where pools play the same part in the pattern, one state stands for all its reorderings.
    lengths = [balls + 1 for balls, _ in others]
    called = np.indices(lengths, np.uint8).reshape(len(others), -1)
    for group in _alike(wins):
        called[group] = np.sort(called[group], axis=0)
    ways = np.bincount(np.ravel_multi_index(tuple(called), lengths), ways, len(ways)).astype(float)
    calls, (kept,) = called.sum(axis=0, dtype=np.int64), ways.nonzero()

    total, marking, first_ways = game.calls, _marking_chance(balls, cells), _binomials(balls)
    all_ways, in_order = _binomials(total), kept[np.argsort(calls[kept], kind="stable")]
    for start in range(0, len(in_order), _SLAB):
        rest = in_order[start : start + _SLAB]
        slab = odds.take(rest, axis=2)
        for n in range(balls + 1):
            won, lost, last, following = np.tensordot(marking[n], slab, 1)
            t = n + calls[rest]
            chance = first_ways[n] * ways[rest] / all_ways[t]
            # Any of the t balls called is as likely to be the last, and any other to be the next.
            yield States(t, chance, won, lost, last / t.clip(1), following / (total - t).clip(1))


def _alike(wins: NDArray[np.int64]) -> list[list[int]]:
    """Groups of the pools after the first, counted from 0, that can swap places in the pattern."""
    groups: dict[int, list[int]] = {}
    for axis in range(1, wins.ndim):
        twin = next((k for k in groups if np.array_equal(wins, wins.swapaxes(k, axis))), axis)
        groups.setdefault(twin, []).append(axis - 1)
    return list(groups.values())


def _binomials(n: int) -> Floats:
    return np.array([comb(n, k) for k in range(n + 1)], float)


def _in_turn(game: Game) -> Iterator[States]:
    """The number of calls fixes the state."""
    wins, losses = count_markings(game)
    size, order, cells = game.variant.pool_size, game.calling.pools, game.cells_by_pool
    t = np.arange(game.calls + 1)
    called = [(t + len(order) - 1 - order.index(pool)) // len(order) for pool in cells]
    marking = [_marking_chance(size, m)[n] for m, n in zip(cells.values(), called, strict=True)]

    def chance_of(counts: NDArray[np.int64]) -> Floats:
        odds = np.broadcast_to(counts, (len(t), *counts.shape))
        for weights in marking:
            odds = np.einsum("tm...,tm->t...", odds, weights)
        return odds.astype(float)

    wins_next = np.zeros(len(t))
    for axis, n in enumerate(called):
        turns = np.flatnonzero(np.diff(n))
        wins_next[turns] = chance_of(count_turning_marks(wins, axis))[turns] / (size - n[turns])
    yield States(
        t, np.ones(len(t)), chance_of(wins), chance_of(losses), np.roll(wins_next, 1), wins_next
    )
