"""Score: find when each card has a stage's pattern."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..program import NEVER, Bytes, Scorer


class Score(NamedTuple):
    """One hand of cards, in one stage."""

    won_at: Bytes  # (card, game) when the card has the pattern
    kind_at: Bytes  # (kind, card, game) the same if a shape of that kind gave it, and else NEVER


def score(scorer: Scorer, stage: int, kinds: int, marked_at: Bytes) -> Score:
    """Score cells marked at (cell, card, game), and note the first `kinds` kinds of shape."""
    first_shape, stop_shape = scorer.stage_edges[stage : stage + 2]
    edges = scorer.shape_edges[first_shape : stop_shape + 1]
    complete_at = np.empty((len(edges) - 1, *marked_at.shape[1:]), np.uint8)
    for times, (first, stop) in zip(complete_at, pairwise(edges), strict=True):
        times[:] = marked_at[scorer.shape_cells[first]]
        for cell in scorer.shape_cells[first + 1 : stop]:
            np.maximum(times, marked_at[cell], out=times)
    won_at = nth_soonest(complete_at, int(scorer.needs[stage]))

    kind_at = np.empty((kinds, *won_at.shape), np.uint8)
    for kind in range(kinds):
        of_kind = scorer.shape_kinds[first_shape:stop_shape] == kind
        won_by_kind = (complete_at[of_kind] == won_at).any(axis=0)
        kind_at[kind] = won_at | (~won_by_kind).view(np.uint8) * np.uint8(NEVER)
    return Score(won_at, kind_at)


def nth_soonest(times: Bytes, n: int) -> Bytes:
    """The n-th soonest, counted from 1, along the first axis."""
    if n == 1:
        return np.asarray(times.min(axis=0))
    # Binary search for the latest time that has fewer than n times before it.
    found = np.zeros(times.shape[1:], np.uint8)
    counter = np.min_scalar_type(len(times))
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        before = (times < found + bit).view(np.uint8).sum(axis=0, dtype=counter)
        found += (before < n).view(np.uint8) * np.uint8(bit)
    return found
