"""Which games the exact engine can answer."""

from functools import lru_cache, reduce
from itertools import combinations
from math import comb, prod
from operator import or_

import numpy as np

from ...rules import Game
from .full_house import count_ticket_states
from .one_strip import shares_no_ball
from .states import count_states

MAX_CELLS = 28
MAX_STATES = 6_000_000
MAX_CLASSES = 300_000  # of markings, by the marks in each column
MAX_PRIZES = 1000
# To see whether one stage contains another: ways to win the later, and those times earlier shapes.
_MAX_WAYS, _MAX_COMPARISONS = 100_000, 10**8


def states_to_visit(game: Game, cards: int) -> int:
    """How many states it takes to solve the last stage among so many cards."""
    if shares_no_ball(game, cards):
        return game.calls + 1
    return count_ticket_states(game.variant.ticket) if game.variant.ticket else count_states(game)


def why_not_exact(game: Game, cards: int = 1) -> str:
    """Why a game that can be won has no exact answer for its last stage, or "" if it has one."""
    if game.deck is not None:
        return "no exact answer for a deck, whose cards need not be random"
    if why_not := _why_cards_are_out_of_reach(game, cards):
        return why_not
    last = game.last_stage_alone
    if (cells := len(last.live_cells)) > MAX_CELLS:
        return f"no exact answer: the pattern spans {cells} cells, and the limit is {MAX_CELLS}"
    if (count := states_to_visit(last, cards)) > MAX_STATES:
        return f"no exact answer: the calling has {count:,} states, and the limit is {MAX_STATES:,}"
    if prod(cells + 1 for cells in last.cells_by_pool.values()) > MAX_CLASSES:
        return "no exact answer: the pattern spans too many columns"
    if game.prizes != "all" and game.prizes > MAX_PRIZES:
        return f"no exact answer for more than {MAX_PRIZES:,} prizes, other than prizes=all"
    return why_earlier_stages_matter(game) if game.earlier else ""


def _why_cards_are_out_of_reach(game: Game, cards: int) -> str:
    """Tickets and strips are not made of independent columns, as other random cards are."""
    ticket = game.variant.ticket
    if shares_no_ball(game, cards):
        return ""
    if ticket and game.calling.wild:
        return "no exact answer for tickets with wild numbers"
    if game.strips and cards > game.strip_size:
        return f"no exact answer for more than one strip of {game.strip_size}"
    if game.strips and cards > 1:
        return "no exact answer for a strip, unless the balls are plainly shuffled"
    if ticket and not game.goal.is_full_house:
        return "no exact answer among several independent tickets, except for a full house"
    return ""


@lru_cache(maxsize=256)  # every card count asks
def why_earlier_stages_matter(game: Game) -> str:
    """A stage is a game of its own if any card that has its pattern has all the earlier ones."""
    last = game.last_stage_alone
    bit = {cell: 1 << index for index, cell in enumerate(last.live_cells)}
    own_shapes = [sum(bit[cell] for cell in cells) for cells, _ in last.live_shapes]
    ways = comb(len(own_shapes), last.goal.need)
    for number, stage in enumerate(game.stages[:-1], 1):
        if set(last.goal.shapes) <= set(stage.goal.shapes) and last.goal.need >= stage.goal.need:
            continue
        if ways > _MAX_WAYS or ways * len(stage.live_shapes) > _MAX_COMPARISONS:
            return f"no exact answer: too many shapes to tell whether it contains stage {number}"
        winning = np.array([reduce(or_, way) for way in combinations(own_shapes, last.goal.need)])
        complete = np.zeros(ways, np.int64)
        for cells, _ in stage.live_shapes:
            if bit.keys() >= set(cells):
                shape = sum(bit[cell] for cell in cells)
                complete += (winning & shape) == shape
        if complete.min() < stage.goal.need:
            return f"no exact answer: a card can have this pattern without that of stage {number}"
    return ""
