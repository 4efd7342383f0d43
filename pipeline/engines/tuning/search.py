"""Try changes to one card, and keep those that make ties with the other cards less likely."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..simulation.numba_kernel.jit import entry, inline
from ..simulation.program import Bytes
from .costs import Costs


class Rivals(NamedTuple):
    """The shapes on the other cards. Shape s of card c is rival number c * shapes + s."""

    groups: NDArray[np.int32]  # (rival,)
    holding: NDArray[np.int32]  # (ball, place) the rivals that have each ball
    holders: NDArray[np.int32]  # (ball,) how many rivals have each ball
    shared: Bytes  # (shape, rival) the balls that each has in common with this card's shapes

    @classmethod
    def room_for(cls, cards: int, balls: int, costs: Costs) -> Self:
        shapes = len(costs.groups)
        return cls(
            np.tile(costs.groups, cards),
            np.zeros((balls + 1, cards * shapes), np.int32),
            np.zeros(balls + 1, np.int32),
            np.zeros((shapes, cards * shapes), np.uint8),
        )


@entry
def improve_card(
    cards: Bytes, card: int, cells: Bytes, balls: Bytes, costs: Costs, rivals: Rivals
) -> None:
    """Try each of `balls` in the matching one of `cells`. `cards`, (card, cell), is changed.

    A ball that is on the card already changes places with the one in the cell.
    """
    _find_rivals(cards, card, costs, rivals)
    no_cell = cards.shape[1]
    for attempt in range(len(cells)):
        cell, new = cells[attempt], balls[attempt]
        old, other_cell = cards[card, cell], no_cell
        for each in range(no_cell):
            if cards[card, each] == new:
                other_cell = each
        change = _exchange(cell, other_cell, old, new, costs, rivals)
        _put(cards[card], cell, other_cell, old, new)
        if change >= 0 or _has_a_twin(cards, card):
            _exchange(cell, other_cell, new, old, costs, rivals)
            _put(cards[card], cell, other_cell, new, old)


@inline
def _find_rivals(cards: Bytes, card: int, costs: Costs, rivals: Rivals) -> None:
    shapes, cells = len(costs.groups), cards.shape[1]
    rivals.holders.fill(0)
    rivals.shared.fill(0)
    for shape in range(shapes):
        for cell in range(cells):
            if costs.has_cell[shape, cell]:
                for other in range(len(cards)):
                    if other != card:
                        ball = cards[other, cell]
                        rivals.holding[ball, rivals.holders[ball]] = other * shapes + shape
                        rivals.holders[ball] += 1
    for shape in range(shapes):
        for cell in range(cells):
            if costs.has_cell[shape, cell]:
                _share(shape, cards[card, cell], 1, costs, rivals)


@inline
def _exchange(
    cell: int, other_cell: int, old: int, new: int, costs: Costs, rivals: Rivals
) -> float:
    """Update `rivals` for `new` in `cell` and `old` in `other_cell`. Returns the added cost."""
    change = 0.0
    for shape in range(len(costs.groups)):
        if costs.has_cell[shape, cell] != costs.has_cell[shape, other_cell]:
            lost, gained = (old, new) if costs.has_cell[shape, cell] else (new, old)
            change += _share(shape, lost, -1, costs, rivals)
            change += _share(shape, gained, 1, costs, rivals)
    return change


@inline
def _share(shape: int, ball: int, step: int, costs: Costs, rivals: Rivals) -> float:
    """Give a shape a ball (`step` 1) or take one away (-1), and return the change in cost."""
    tie, shared = costs.tie[costs.groups[shape]], rivals.shared[shape]
    change = 0.0
    for place in range(rivals.holders[ball]):
        rival = rivals.holding[ball, place]
        group, before = rivals.groups[rival], shared[rival]
        shared[rival] = before + step
        change += tie[group, before + step] - tie[group, before]
    return change


@inline
def _put(card: Bytes, cell: int, other_cell: int, old: int, new: int) -> None:
    if other_cell < len(card):
        card[other_cell] = old
    card[cell] = new


@inline
def _has_a_twin(cards: Bytes, card: int) -> bool:
    for other in range(len(cards)):
        cell = 0
        while cell < cards.shape[1] and cards[other, cell] == cards[card, cell]:
            cell += 1
        if cell == cards.shape[1] and other != card:
            return True
    return False
