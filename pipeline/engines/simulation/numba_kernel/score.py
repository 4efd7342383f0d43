"""Score: find when a card has each stage's pattern, and by which kinds of shape."""

from typing import Any

from ..program import NEVER, Bytes, Dealer, Scorer
from .deal import deal
from .jit import glue, inline
from .lanes import GROUP, full, load, store, where
from .look_up import transpose
from .memory import ALONE, Dealing, Scoring


@glue
def score_card(dealer: Dealer, scorer: Scorer, card: int, dealing: Dealing, memory: Scoring) -> int:
    """Deal and score the round's next card, unless that was done with the rest of its hand.

    Returns the first row of its `scores`. The others follow it, GROUP rows apart.
    """
    strip_size, stages = len(dealer.places), len(scorer.needs)
    strip, place = divmod(card, strip_size) if strip_size > 1 else (card, 0)
    in_hand, each_stage = strip < dealing.strips_in_hands, (1 + memory.kinds) * GROUP
    if in_hand:
        first_row, stop_row, first_place, stop_place = 0, GROUP, 0, strip_size
    else:
        first_row, stop_row, first_place, stop_place = ALONE, ALONE + 1, place, place + 1
    if not in_hand or (place == 0 and strip % GROUP == 0):
        for row in range(first_row, stop_row):
            for each in range(first_place, stop_place):
                times, rows = deal(dealer, dealing, strip, each, row)
                for stage in range(stages):
                    out = (each * stages + stage) * each_stage + row % GROUP
                    _score(scorer, memory, stage, times, rows, out)
        for first in range(0, len(memory.scores) if in_hand else 0, GROUP):
            transpose(memory.scores[first:], GROUP, GROUP, dealing.spare)  # four passes
    return place * stages * each_stage + (strip % GROUP if in_hand else 0)


@inline
def _score(
    scorer: Scorer, memory: Scoring, stage: int, times: Bytes, rows: Bytes, out: int
) -> None:
    """Fill a stage's `scores`, from row `out` on, for a card whose cell c is at times[rows[c]]."""
    edges, ranks = scorer.shape_edges, scorer.needs[stage] - 1
    shapes = range(scorer.stage_edges[stage], scorer.stage_edges[stage + 1])
    for rank in range(ranks):
        store(memory.soonest, rank, full(NEVER))
    won_at: Any = full(NEVER)
    for shape in shapes:
        time = full(0)
        for place in range(edges[shape], edges[shape + 1]):
            time = max(time, load(times, rows[scorer.shape_cells[place]]))
        if memory.kinds:
            store(memory.complete_at, shape, time)
        for rank in range(ranks):  # insert it among the soonest; the latest of them drops out
            held = load(memory.soonest, rank)
            store(memory.soonest, rank, min(held, time))
            time = max(held, time)
        won_at = min(won_at, time)
    store(memory.scores, out, won_at)

    if memory.kinds:
        for kind in range(memory.kinds):
            store(memory.scores, out + (1 + kind) * GROUP, full(NEVER))
        for shape in range(scorer.stage_edges[stage], scorer.stage_edges[stage + 1]):
            if scorer.shape_kinds[shape] >= 0:
                row = out + (1 + scorer.shape_kinds[shape]) * GROUP
                gave_it = load(memory.complete_at, shape) == won_at
                store(memory.scores, row, where(gave_it, won_at, load(memory.scores, row)))


@inline
def take_score(memory: Scoring, first_row: int, stage: int) -> Any:
    """When the card that `score_card` gave has a stage's pattern. Its kinds go into `kind_at`."""
    row = first_row + stage * (1 + memory.kinds) * GROUP
    for kind in range(memory.kinds):
        soonest = load(memory.kind_at, stage * memory.kinds + kind)
        time = load(memory.scores, row + (1 + kind) * GROUP)
        store(memory.kind_at, stage * memory.kinds + kind, min(soonest, time))
    return load(memory.scores, row)
