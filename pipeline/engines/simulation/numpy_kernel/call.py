"""Call: give every ball the time of its call."""

import numpy as np

from ..program import NEVER, Bytes, Caller, Program
from ..stream import Stream
from .generators import Generators
from .sampling import sample


def call(program: Program, stream: Stream) -> Bytes:
    """When each ball is called, (ball, game)."""
    return turns_to_times(program.caller, sample(Generators(stream), program.caller.draws))


def turns_to_times(caller: Caller, turns: Bytes) -> Bytes:
    """When each ball is called, given the turn that it drew, (ball, game). May reuse `turns`."""
    if len(caller.wild_groups):
        return _make_wild(caller, turns)
    if len(caller.turn_times):
        by_pool = np.split(turns, len(caller.turn_times))
        return np.concatenate(list(map(np.take, caller.turn_times, by_pool)))
    if caller.stride > 1:
        turns *= caller.stride
        turns += caller.offsets[:, None]
    return turns


def _make_wild(caller: Caller, turns: Bytes) -> Bytes:
    """Move the first ball's group to time 0, and close up the gaps that it leaves."""
    groups = caller.wild_groups[:, None]
    is_wild = groups == np.where(turns == 0, groups, 0).max(axis=0)
    wild_turns = np.where(is_wild, turns, NEVER)
    called_at = turns + 1
    for place in range(caller.wild_places.max() + 1):
        called_at -= (wild_turns[caller.wild_places == place].min(axis=0) < turns).view(np.uint8)
    called_at[is_wild] = 0
    return called_at
