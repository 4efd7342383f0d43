"""Score: find when a card has a stage's pattern."""

from typing import Any

from ..program import NEVER, Bytes, Scorer
from .jit import glue, inline
from .lanes import full, load, store, where
from .memory import Scoring


@glue
def begin_scoring(memory: Scoring) -> None:
    """Forget which kinds of shape won in the last round. Call this at the start of a round."""
    for row in range(len(memory.kind_at)):
        store(memory.kind_at, row, full(NEVER))


@inline
def score(scorer: Scorer, memory: Scoring, stage: int, times: Bytes, rows: Bytes) -> Any:
    """When a card has the pattern, given that its cell c is marked at times[rows[c]]."""
    edges, ranks = scorer.shape_edges, scorer.needs[stage] - 1
    for rank in range(ranks):
        store(memory.soonest, rank, full(NEVER))
    won_at = full(NEVER)
    for shape in range(scorer.stage_edges[stage], scorer.stage_edges[stage + 1]):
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
    return won_at


@inline
def note_kinds(scorer: Scorer, memory: Scoring, stage: int, won_at: Any) -> None:
    """Note in `kind_at` which kinds of shape gave the card just scored its pattern."""
    for shape in range(scorer.stage_edges[stage], scorer.stage_edges[stage + 1]):
        if scorer.shape_kinds[shape] >= 0:
            row = stage * memory.kinds + scorer.shape_kinds[shape]
            time = where(load(memory.complete_at, shape) == won_at, won_at, full(NEVER))
            store(memory.kind_at, row, min(load(memory.kind_at, row), time))
