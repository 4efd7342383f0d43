"""Call: give every ball the time of its call."""

from ..program import NEVER, Bytes, Caller
from .jit import glue, inline
from .lanes import full, load, store, where
from .memory import ALONE, Dealing
from .sampling import sample


@glue
def call(caller: Caller, memory: Dealing) -> None:
    """Draw the order of the balls, and write the time of each one's call in `called_at`."""
    sample(load(memory.seeds, 0), caller.draws, ALONE, memory.called_at)
    if caller.stride > 1:
        for ball in range(len(caller.offsets)):
            turn = load(memory.called_at, ball)
            store(memory.called_at, ball, turn * caller.stride + caller.offsets[ball])
    _look_up_turns(caller.turn_times, memory.called_at)
    _make_wild(caller.wild_groups, caller.wild_places, memory.called_at, memory.wild_turns)


@inline
def _look_up_turns(turn_times: Bytes, called_at: Bytes) -> None:
    pools, pool_size = turn_times.shape
    for ball in range(pools * pool_size):
        pool, drawn, time = ball // pool_size, load(called_at, ball), full(0)
        for turn in range(pool_size):
            time = where(drawn == turn, full(turn_times[pool, turn]), time)
        store(called_at, ball, time)


@inline
def _make_wild(groups: Bytes, places: Bytes, called_at: Bytes, wild_turns: Bytes) -> None:
    """Move the first ball's group to time 0, and close up the gaps that it leaves."""
    balls, wild_group = len(groups), full(0)
    for ball in range(balls):
        wild_group = where(load(called_at, ball) == 0, full(groups[ball]), wild_group)

    for place in range(len(wild_turns)):
        store(wild_turns, place, full(NEVER))
    for ball in range(balls):
        is_wild, row = wild_group == groups[ball], places[ball]
        store(wild_turns, row, where(is_wild, load(called_at, ball), load(wild_turns, row)))

    for ball in range(balls):
        turn = load(called_at, ball)
        time = turn + 1
        for place in range(len(wild_turns)):
            time = where(load(wild_turns, place) < turn, time - 1, time)
        store(called_at, ball, where(wild_group == groups[ball], full(0), time))
