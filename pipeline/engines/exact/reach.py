"""Which games the exact engine can answer."""

from functools import lru_cache, reduce
from itertools import combinations
from math import comb, prod
from operator import or_

import numpy as np

from ...rules import Game
from .states import count_states

MAX_CELLS = 28
MAX_STATES = 6_000_000
MAX_CLASSES = 300_000  # of markings, by the marks in each column
MAX_PRIZES = 1000
# To see whether one stage contains another: ways to win the later, and those times earlier shapes.
_MAX_WAYS, _MAX_COMPARISONS = 100_000, 10**8


def why_not_exact(game: Game) -> str:
    """Why a game that can be won has no exact answer for its last stage, or "" if it has one."""
    if game.deck is not None:
        return "no exact answer for a deck, whose cards need not be random"
    if game.variant.ticket or game.strips:
        return "no exact answer for tickets or strips"
    last = game.last_stage_alone
    if (cells := len(last.live_cells)) > MAX_CELLS:
        return f"no exact answer: the pattern spans {cells} cells, and the limit is {MAX_CELLS}"
    if (count := count_states(last)) > MAX_STATES:
        return f"no exact answer: the calling has {count:,} states, and the limit is {MAX_STATES:,}"
    if prod(cells + 1 for cells in last.cells_by_pool.values()) > MAX_CLASSES:
        return "no exact answer: the pattern spans too many columns"
    if game.prizes != "all" and game.prizes > MAX_PRIZES:
        return f"no exact answer for more than {MAX_PRIZES:,} prizes, other than prizes=all"
    return _why_earlier_stages_matter(game) if game.earlier else ""


@lru_cache(maxsize=256)  # every card count asks
def _why_earlier_stages_matter(game: Game) -> str:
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
