"""The states that the calling can reach, and one card's odds in each.

A state is the number of balls called from each pool. Given the state, random cards are
independent. Every figure here is a sum of non-negative terms, so even the smallest keeps its
relative accuracy. docs/method.md has the derivation.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from math import comb, perm, prod

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from ...rules.position import Position
from .binomial import Floats, log_chance
from .markings import count_markings, count_turning_marks
from .symmetry import DistinctStates, alike_pools

SLAB = 2**14  # a slab is a batch of at most this many states, few enough to stay in the cache


@dataclass(frozen=True)
class States:
    """Some states, sorted by the number of calls. Arrays are (state,) unless they say otherwise.

    A step is one of the ways into a state: a last call from one of the pools that the pattern uses.
    """

    calls: NDArray[np.int64]
    chance: Floats  # the chance that the calling passes through the state
    won: Floats  # the chance that a given card has won by then
    lost: Floats  # the chance that it has not
    wins_next: Floats  # the chance that it wins on the next call
    step_chance: Floats  # (step, state) the chance that the state was reached by this step
    step_wins: Floats  # (step, state) the chance that a card won on this step, if it was taken

    @cached_property
    def log_won(self) -> Floats:
        return log_chance(self.won, self.lost)

    @cached_property
    def log_lost(self) -> Floats:
        return log_chance(self.lost, self.won)

    def select(self, mask: NDArray[np.bool_]) -> "States":
        arrays = (getattr(self, field.name) for field in fields(self))
        return States(*(array.compress(mask, axis=-1) for array in arrays))

    @cached_property
    def _first_of_each_call(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self.calls, prepend=-1))

    def by_call(self) -> list[tuple[int, slice]]:
        """Each number of calls, with the slice of the states that have that many."""
        edges = [*self._first_of_each_call.tolist(), len(self.calls)]
        return [(int(self.calls[start]), slice(start, stop)) for start, stop in pairwise(edges)]

    def sum_by_call(self, figures: list[Floats], most_calls: int) -> Floats:
        """Sum each figure times its state's chance by the number of calls: (figure, calls)."""
        sums, starts = np.zeros((len(figures), most_calls + 1)), self._first_of_each_call
        sums[:, self.calls[starts]] = [
            np.add.reduceat(figure * self.chance, starts) for figure in figures
        ]
        return sums


def count_states(game: Game) -> int:
    """How many states the last stage has."""
    game = game.last_stage_alone
    if game.calling.in_turn:
        return game.calls + 1
    sizes = [balls for balls, _ in _axes(game)]
    starts = _wild_starts(game) if game.calling.wild else [(0,) * len(sizes)]
    return sum(
        prod(balls - marked + 1 for balls, marked in zip(sizes, start, strict=True))
        for start in starts
    )


def states(game: Game) -> Iterator[States]:
    """All the states of a game of one stage, a slab at a time."""
    if game.calling.in_turn:
        return _in_turn(game)
    if game.calling.wild:
        return _wild(game)
    return _shuffled(game, start=(0,) * len(_axes(game)))


def states_after(position: Position) -> Iterator[States]:
    """The states that can follow some calls, which are the first of them."""
    game, calls = position.game, len(position.called)
    if game.calling.in_turn:
        return (slab.select(slab.calls >= calls) for slab in _in_turn(game))
    slabs = _shuffled(game, _marked_by_axis(position))
    return (replace(slab, calls=slab.calls + calls) for slab in slabs)


def chance_of_markings(position: Position, counts: NDArray[np.int64]) -> float:
    """The chance that a random card has one of some markings, counted as by `count_markings`."""
    chance = counts[..., None].astype(float)
    for (balls, cells), marked in zip(_axes(position.game), _marked_by_axis(position), strict=True):
        chance = np.tensordot(_marking_chance(balls, cells)[marked], chance, 1)
    return float(chance)


def _marked_by_axis(position: Position) -> tuple[int, ...]:
    game = position.game
    by_pool = Counter((ball - 1) // game.variant.pool_size for ball in position.marked_on)
    live = [by_pool[pool] for pool in game.cells_by_pool]
    return (*live, by_pool.total() - sum(live))


def _axes(game: Game) -> list[tuple[int, int]]:
    """(balls, live cells) for each pool that has live cells, then for all other called pools."""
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


def _shuffled(game: Game, start: tuple[int, ...]) -> Iterator[States]:
    """The states of a shuffled draw, each with its multivariate hypergeometric chance.

    `start` has the balls that are already marked on each axis. Calls are counted from there.
    """
    wins, losses = count_markings(game)
    turning = [count_turning_marks(wins, axis) for axis in range(wins.ndim)]
    turned = [np.roll(counts, 1, axis) for axis, counts in enumerate(turning)]
    figures = [wins, losses, sum(turning), *turned]
    counts = np.stack(figures, axis=-1)[..., None, :].astype(float)
    first_marking, *other_markings = [
        _marking_chance(balls, cells)[marked:]
        for (balls, cells), marked in zip(_axes(game), start, strict=True)
    ]

    first_ways, *other_ways = [
        _binomials(len(each) - 1) for each in (first_marking, *other_markings)
    ]
    distinct = DistinctStates(other_ways, alike_pools(wins, start))

    to_call, marked_at_start = game.calls - sum(start), np.array(start[:-1])[:, None]
    all_ways = _binomials(to_call)
    for first_calls, first_weights in enumerate(first_marking):
        # Sum over the marks of each pool in turn, which leaves (figure, rest of the state).
        odds = np.tensordot(first_weights, counts, 1)
        for marking in other_markings:
            odds = np.tensordot(odds, marking, (0, 1))
        odds = odds.reshape(len(figures), -1)
        places, called, ways = distinct.beside(first_calls)
        for slab_start in range(0, len(places), SLAB):
            slab = slice(slab_start, slab_start + SLAB)
            sums, others = odds.take(places[slab], axis=1), called[:, slab]
            calls = first_calls + others.sum(axis=0, dtype=np.int64)
            by_pool = np.full((wins.ndim, len(calls)), float(first_calls))
            by_pool[1:] = others[:-1]
            # Each called ball is equally likely to have come last, and each other to come next.
            yield States(
                calls=calls,
                chance=first_ways[first_calls] * ways[slab] / all_ways[calls],
                won=sums[0],
                lost=sums[1],
                wins_next=sums[2] / (to_call - calls).clip(1),
                step_chance=by_pool / calls.clip(1),
                step_wins=sums[3:] / (by_pool + marked_at_start).clip(1),
            )


def _wild_starts(game: Game) -> dict[tuple[int, ...], float]:
    """The states that the first call can lead to, and the chance of each."""
    calling, live_pools = game.calling, list(game.cells_by_pool)
    pools_by_group: dict[int, list[int]] = {}
    for pool in calling.pools:
        for ball in game.variant.balls_of(pool):
            pools_by_group.setdefault(calling.wild_group(ball), []).append(pool)
    first_balls: Counter[tuple[int, ...]] = Counter()
    for pools in pools_by_group.values():
        marked = [pools.count(pool) for pool in live_pools]
        first_balls[*marked, len(pools) - sum(marked)] += len(pools)
    return {start: balls / game.calls for start, balls in first_balls.items()}


def _wild(game: Game) -> Iterator[States]:
    """The states with wild numbers: a shuffled game for each start that the first call can give."""
    for start, chance in _wild_starts(game).items():
        for slab in _shuffled(game, start):
            if slab.calls[0] == 0:  # this state is the start, which the first call leads to
                slab.step_chance[0, 0], slab.step_wins[0, 0] = 1, slab.won[0]
                yield _certain(np.array([0]), chance, won=0, wins_next=slab.won[0])
            yield replace(slab, calls=slab.calls + 1, chance=slab.chance * chance)
        last_call = 1 + game.calls - sum(start)
        if last_call < game.calls:
            yield _certain(np.arange(last_call + 1, game.calls + 1), chance, won=1, wins_next=0)


def _certain(calls: NDArray[np.int64], chance: float, won: int, wins_next: float) -> States:
    """States before the first ball or after the last, where no card has won or every card has."""
    each, no_step = np.ones(len(calls)), np.zeros((1, len(calls)))
    return States(
        calls, chance * each, won * each, (1 - won) * each, wins_next * each, no_step, no_step
    )


def _binomials(n: int) -> Floats:
    return np.array([comb(n, k) for k in range(n + 1)], float)


def _in_turn(game: Game) -> Iterator[States]:
    """The states when columns are called in turn. There is one for each number of calls."""
    wins, losses = count_markings(game)
    size, cells = game.variant.pool_size, game.cells_by_pool
    calls, pool_called = np.arange(game.calls + 1), np.array(game.calling.pool_of_each_call(size))
    called = [np.cumsum([0, *(pool_called == pool)]) for pool in cells]
    marking = [_marking_chance(size, m)[n] for m, n in zip(cells.values(), called, strict=True)]

    def chance_of(counts: NDArray[np.int64]) -> Floats:
        odds = np.broadcast_to(counts, (len(calls), *counts.shape))
        for weights in marking:
            odds = np.einsum("tm...,tm->t...", odds, weights)
        return odds.astype(float)

    wins_next = np.zeros(len(calls))
    for axis, n in enumerate(called):
        turns = np.flatnonzero(np.diff(n))
        wins_next[turns] = chance_of(count_turning_marks(wins, axis))[turns] / (size - n[turns])
    yield States(
        calls=calls,
        chance=np.ones(len(calls)),
        won=chance_of(wins),
        lost=chance_of(losses),
        wins_next=wins_next,
        step_chance=np.ones((1, len(calls))),
        step_wins=np.roll(wins_next, 1)[None],
    )
