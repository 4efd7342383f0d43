"""A game's rules as the flat arrays that both kernels read, in a part for each step.

Only what can matter is kept: the live cells, and the balls of their pools. Here cells and balls
are numbered from 0 in that reduced order, pool by pool, and the first call comes at time 0.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import USUAL_QUESTION, Calling, Game, Goal, Question, Variant
from ...rules.scenario import is_plain
from .draws import Draws, plan_draws
from .stream import QUARTET
from .ticket_tables import TicketTables, ticket_tables

Bytes = NDArray[np.uint8]
NEVER = 255  # later than any call
_ALL_CARDS = 2**62


class Caller(NamedTuple):
    """Each ball draws a turn from `draws`, and is called at turn * stride + its offset."""

    draws: Draws
    stride: int
    offsets: Bytes  # (ball,)
    turn_times: Bytes  # (pool, turn) the times instead, if a pool comes more than once; or no rows
    # (ball,) if numbers are wild: the first ball called makes its whole group wild. Or else empty.
    wild_groups: Bytes
    wild_places: Bytes  # (ball,) 0, 1, 2, ... within its group


class Dealer(NamedTuple):
    """Cards come from the deck, from the tables of `tickets`, or else from `draws`.

    `draws` takes a sample from each pool for a whole strip. An independent card is a strip of one.
    """

    pool_size: int
    draws: Draws
    deck: Bytes  # (card, cell) balls; no rows for random cards
    places: Bytes  # (card of a strip, cell) where it is among the draws, or on its whole ticket
    tickets: TicketTables | None
    outputs: int  # of a quartet's generator, that a strip or a card of the deck takes


class Scorer(NamedTuple):
    """The shapes of all the stages, end to end.

    Shape s is shape_cells[shape_edges[s]:shape_edges[s + 1]], and stage n has the shapes from
    stage_edges[n] up to stage_edges[n + 1].
    """

    shape_cells: Bytes
    shape_edges: NDArray[np.uint32]
    shape_kinds: NDArray[np.int32]  # (shape,) index into its stage's kinds, or -1
    stage_edges: NDArray[np.uint32]
    needs: NDArray[np.int64]  # (stage,) how many shapes win


class Program(NamedTuple):
    caller: Caller
    dealer: Dealer
    scorer: Scorer
    first_card_wins: bool
    prizes: int  # for the last stage; more than there are cards stands for all of them
    my_cards: int  # the first so many
    kinds: tuple[int, ...]  # (stage,) how many kinds of shape are recorded


@lru_cache(maxsize=8)
def compile_game(game: Game, question: Question = USUAL_QUESTION) -> Program:
    """The program for a game that can be won."""
    return Program(
        _caller(game),
        _dealer(game),
        _scorer(game),
        is_plain(game, question),
        game.prizes_among(_ALL_CARDS),
        question.first_are_mine,
        tuple(len(stage.kinds) if question.won_by else 0 for stage in game.stages),
    )


@lru_cache(maxsize=8)
def blackout(variant: Variant, calling: Calling | None = None, strips: bool = False) -> Game:
    """A game on random cards that needs every cell which the calling, if any, can mark.

    A program has only what can decide its game, so this is how to get whole cards or all the calls.
    """
    calling = calling or Calling(tuple(range(variant.pools)))
    cells = tuple(cell for cell in range(variant.cells) if variant.pool_of(cell) in calling.pools)
    goal = Goal(variant.rows, variant.columns, (cells,), ("",))
    no_ball_for_centre = variant.balls < variant.cells
    return Game(variant, goal, no_ball_for_centre, calling, strips=strips)


def timed_balls(game: Game) -> list[int]:
    """The numbers on the balls that are given a time, in the program's order."""
    pools = list(game.cells_by_pool)
    if game.calling.wild:  # any ball can be the first, and any can drop out of the calls
        pools += [pool for pool in game.calling.pools if pool not in pools]
    return [ball for pool in pools for ball in game.variant.balls_of(pool)]


def _caller(game: Game) -> Caller:
    calling, size, pools = game.calling, game.variant.pool_size, list(game.cells_by_pool)
    balls = timed_balls(game)
    offsets, turn_times = np.zeros(len(balls), np.uint8), np.empty((0, size), np.uint8)
    groups = [calling.wild_group(ball) for ball in balls] if calling.wild else []
    places = [groups[:ball].count(group) for ball, group in enumerate(groups)]
    wild = np.array(groups, np.uint8), np.array(places, np.uint8)
    if not calling.in_turn:
        return Caller(plan_draws(game.calls, [len(balls)]), 1, offsets, turn_times, *wild)

    draws = plan_draws(size, [size] * len(pools))
    if calling.repeats_a_pool:
        pool_called = np.array(calling.pool_of_each_call(size))
        turn_times = np.array([np.flatnonzero(pool_called == pool) for pool in pools], np.uint8)
        return Caller(draws, 1, offsets, turn_times, *wild)
    offsets = np.repeat([calling.pools.index(pool) for pool in pools], size).astype(np.uint8)
    return Caller(draws, len(calling.pools), offsets, turn_times, *wild)


def _dealer(game: Game) -> Dealer:
    size = game.variant.pool_size
    deck = np.empty((0, len(game.live_cells)), np.uint8)
    if game.deck is not None:
        balls = timed_balls(game)
        renumber = np.zeros(game.variant.balls + 1, np.uint8)
        renumber[balls] = range(len(balls))
        deck = np.ascontiguousarray(renumber[game.deck.cards[:, game.live_cells]])
    strip_size, counts = game.strip_size, list(game.cells_by_pool.values())
    draws = plan_draws(size, [count * strip_size for count in counts])
    if game.variant.ticket and game.deck is None:
        places = np.array([game.live_cells] * strip_size, np.uint8)
        tables = ticket_tables(game.variant.ticket, strip_size)
        outputs = len(tables.draws.words) + 2 * QUARTET * strip_size  # two long words a ticket
        return Dealer(size, draws, deck, places, tables, outputs)
    outputs = len(draws.words) if game.deck is None else QUARTET
    by_pool = [np.arange(first, stop).reshape(strip_size, -1) for first, stop in draws.samples]
    return Dealer(size, draws, deck, np.hstack(by_pool).astype(np.uint8), None, outputs)


def _scorer(game: Game) -> Scorer:
    place = {cell: index for index, cell in enumerate(game.live_cells)}
    shapes, kinds, stage_edges = [], [], [0]
    for stage in game.stages:
        kind_numbers = {kind: index for index, kind in enumerate(stage.kinds)}
        shapes += [cells for cells, _ in stage.live_shapes]
        kinds += [kind_numbers.get(kind, -1) for _, kind in stage.live_shapes]
        stage_edges.append(len(shapes))
    return Scorer(
        shape_cells=np.array([place[cell] for shape in shapes for cell in shape], np.uint8),
        shape_edges=np.cumsum([0, *map(len, shapes)], dtype=np.uint32),
        shape_kinds=np.array(kinds, np.int32),
        stage_edges=np.array(stage_edges, np.uint32),
        needs=np.array([goal.need for goal in game.goals], np.int64),
    )
