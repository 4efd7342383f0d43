"""The rows of a pay table as the engines want them, and the three figures that each row has."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from ...rules import Game, Goal
from ...rules.pay_table import Prize
from ..within.ways import Ways
from .urns import wild_groups


class Figure(IntEnum):
    MET = 0  # the chance that the card meets the row
    HIGHEST = 1  # the chance that it meets this row and no higher one
    TOTAL = 2  # the mean of what all the rows that are met pay, counting 0 unless this one is


class Row(NamedTuple):
    place: int  # in the user's table
    game: Game  # of one stage, which is this row's pattern
    ways: Ways
    within: int | None
    pays: float

    def may_be_complete_by(self, call: int) -> bool:
        """False only if so many calls mark fewer balls than any of the row's ways has cells."""
        wild = max(wild_groups(self.game).values()) - 1 if self.game.calling.wild else 0
        return self.ways.bound(min(call + wild, self.game.calls)) > 0


def rows_that_can_be_met(game: Game, prizes: Sequence[Prize], order: Sequence[int]) -> list[Row]:
    """In the given order. Rows with one pattern share their game."""
    alone = replace(game, earlier=(), prizes=1)
    if not game.calling.wild:  # then a card's chances are the same whichever numbers it has
        alone = replace(alone, deck=None, strips=False)

    @cache
    def laid_out(goal: Goal) -> tuple[Game, Ways] | None:
        own = replace(alone, goal=goal)
        return (own, Ways(own)) if own.winnable else None

    rows = []
    for place in order:
        goal, within, pays = prizes[place]
        within = None if within is None else min(within, game.calls)
        found = laid_out(goal)
        if found is None:
            continue
        row = Row(place, *found, within, pays)
        if row.may_be_complete_by(within) if within else not _is_too_late(row, game):
            rows.append(row)
    return rows


def _is_too_late(row: Row, game: Game) -> bool:
    """Whether a card that lacks just one cell of any of the row's ways has ended the game."""
    if game.earlier or game.prizes != 1 or row.ways.listed is None:
        return False
    if row.may_be_complete_by(1):  # wild numbers can mark a whole way at once
        return False
    way, lacking = np.nonzero(row.ways.listed)
    marked_at = _as_markings(row)[:, way]
    marked_at[np.take(row.game.live_cells, lacking), np.arange(len(way))] = 1
    return bool(Ways(game).count_complete(marked_at[list(game.live_cells)], 1).all())


def _as_markings(row: Row) -> np.ndarray:
    """A card for each of the row's ways, (cell, way): 0 where the way has a cell, and else 1."""
    assert row.ways.listed is not None
    marked_at = np.ones((row.game.variant.cells, len(row.ways.listed)), np.uint8)
    marked_at[list(row.game.live_cells)] = ~row.ways.listed.T
    return marked_at


def is_outdone(row: Row, higher: Sequence[Row]) -> bool:
    """Whether each of the row's ways to win holds a way of some higher row that has as long."""
    if row.ways.listed is None:
        return False
    marked_at = _as_markings(row)
    for other in higher:
        never_sooner = row.game.calls if row.within is None else row.within
        if other.within == row.within or (other.within or 0) >= never_sooner:
            holds = other.ways.count_complete(marked_at[list(other.game.live_cells)], 1)
            marked_at = marked_at[:, holds == 0]
    return not marked_at.size
