"""The states of a full house among independent tickets.

A state is the number of balls called from each column. A ticket has won if all its numbers are
among them, so its chance is the share of all tickets that those balls alone can make. Columns of
one size are alike, and one state stands for all their reorderings.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Ticket
from ..ticket_counts import list_layouts
from .binomial import Floats
from .states import SLAB, States

Places = NDArray[np.intp]


class Group(NamedTuple):
    """The states of the columns that have one size, from none called to all."""

    size: int
    called: NDArray[np.int64]  # (column, state) in rising order
    ways: Floats  # (state,) how many sets of called balls the state stands for
    before: Places  # (column, state) the state with a ball fewer in that column, or else itself
    after: Places  # (column, state) the state with a ball more in that column, or else itself
    fillings: Floats  # (state, split of these columns) the ways to fill the split with called balls


def count_ticket_states(ticket: Ticket) -> int:
    return prod(comb(size + count, count) for size, count in Counter(ticket.column_sizes).items())


def ticket_states(ticket: Ticket) -> Iterator[States]:
    """Yield all the states, at most SLAB at a time, in order of the number of calls."""
    sizes = Counter(ticket.column_sizes)
    splits = [
        list(combinations_with_replacement(range(1, ticket.rows + 1), count))
        for count in sizes.values()
    ]
    groups = [_group(size, each) for size, each in zip(sizes, splits, strict=True)]
    won = _count_layouts(ticket, splits)
    for group in groups:
        won = np.tensordot(won, group.fillings, (0, 1))
    shape, won = won.shape, won.ravel() / won.flat[-1]

    all_calls = reduce(np.add.outer, [group.called.sum(axis=0) for group in groups]).ravel()
    in_order = np.argsort(all_calls.astype(np.uint8), kind="stable")
    all_ways = np.array([comb(ticket.balls, calls) for calls in range(ticket.balls + 1)], float)
    for first in range(0, len(in_order), SLAB):
        state = in_order[first : first + SLAB]
        calls, won_here = all_calls[state], won[state]
        chance, wins_next = 1 / all_ways[calls], np.zeros(len(state))
        step_calls, step_wins = [], []
        for axis, own in enumerate(np.unravel_index(state, shape)):
            group, stride = groups[axis], prod(shape[axis + 1 :])
            chance *= group.ways[own]
            for column, called in enumerate(group.called[:, own]):
                before = won[state + stride * (group.before[column, own] - own)]
                after = won[state + stride * (group.after[column, own] - own)]
                step_calls.append(called)
                step_wins.append(won_here - before)
                wins_next += (group.size - called) * (after - won_here)
        # Each called ball is equally likely to have come last, and each other ball to come next.
        yield States(
            calls=calls,
            chance=chance,
            won=won_here,
            lost=1 - won_here,
            wins_next=wins_next / (ticket.balls - calls).clip(1),
            step_chance=np.array(step_calls) / calls.clip(1),
            step_wins=np.array(step_wins),
        )


def _count_layouts(ticket: Ticket, splits: list[list[tuple[int, ...]]]) -> Floats:
    """How many layouts each split has, with an axis for each group of columns of one size."""
    layouts = list_layouts(ticket)
    by_split = dict(zip(map(tuple, layouts.splits.tolist()), layouts.per_split, strict=True))
    counts = np.zeros([len(each) for each in splits])
    for index in np.ndindex(counts.shape):
        split = sum((each[at] for each, at in zip(splits, index, strict=True)), ())
        counts[index] = by_split.get(split, 0)  # the order of the columns makes no difference
    return counts


def _group(size: int, splits: list[tuple[int, ...]]) -> Group:
    """The states of columns of `size` balls. Each split is sorted, and stands for any order."""
    columns = len(splits[0])
    states = list(combinations_with_replacement(range(size + 1), columns))
    called = np.array(states).T
    choose = np.array([[comb(n, k) for n in range(size + 1)] for k in range(size + 1)], float)
    orders = [factorial(columns) // prod(map(factorial, Counter(each).values())) for each in states]

    def code(counts: NDArray[np.int64]) -> Places:
        """A number for each state, which rises in the order of `states`."""
        return np.asarray(
            np.ravel_multi_index(tuple(np.sort(counts, axis=0)), [size + 1] * columns)
        )

    def neighbours(change: int) -> Places:
        steps = change * np.eye(columns, dtype=np.int64)[..., None]
        return np.searchsorted(code(called), [code((called + s).clip(0, size)) for s in steps])

    fillings: dict[tuple[int, ...], Floats] = {(): np.ones(len(states))}
    for balls in called:
        longer: dict[tuple[int, ...], Floats] = {}
        for split, ways in fillings.items():
            for numbers in range(1, splits[-1][-1] + 1):
                key = tuple(sorted((*split, numbers)))
                longer[key] = longer.get(key, 0) + ways * choose[numbers, balls]
        fillings = longer
    return Group(
        size=size,
        called=called,
        ways=choose[called, size].prod(axis=0) * orders,
        before=neighbours(-1),
        after=neighbours(1),
        fillings=np.column_stack([fillings[split] for split in splits]),
    )
