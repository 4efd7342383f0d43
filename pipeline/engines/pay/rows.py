"""The rows of a pay table as the engines want them, and the three figures that each row has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from ...rules import Game, Goal, Scenario
from ...rules.pay_table import PayTable
from ..within.ways import Ways
from .urns import wild_groups


class Figure(IntEnum):
    PAID = 0  # the chance that the card meets this row, and no higher one of its group
    HIGHEST = 1  # the chance that it meets this row, and no higher one of any group
    TOTAL = 2  # the mean of what all the groups pay, counting 0 unless this row is paid


class Row(NamedTuple):
    game: Game  # of one stage, which is this row's pattern
    ways: Ways
    within: int
    stops: bool = False  # at the end of the game, if that is sooner
    place: int = 0  # in the user's table
    pays: float = 0
    group: int = 0

    @property
    def is_certain(self) -> bool:
        return self.within == self.game.calls and not self.stops

    def may_be_complete_by(self, call: int) -> bool:
        """False only if so many calls mark fewer balls than any of the row's ways has cells."""
        wild = max(wild_groups(self.game).values()) - 1 if self.game.calling.wild else 0
        return self.ways.bound(min(call + wild, self.game.calls)) > 0


def rows_that_can_be_paid(table: PayTable, scenario: Scenario) -> list[Row]:
    """From the highest. Rows with one pattern share their game, and only stop where that counts."""
    game = scenario.game
    alone = replace(game, earlier=(), prizes=1)
    if not game.calling.wild:  # then a card's chances are the same whichever numbers it has
        alone = replace(alone, deck=None, strips=False)

    @cache
    def laid_out(goal: Goal) -> Row | None:
        own = replace(alone, goal=goal)
        return Row(own, Ways(own), game.calls) if own.winnable else None

    def may_be_cut_short(row: Row) -> bool:
        """Not if the game cannot end so soon, or must wait until this card has the row."""
        stages = [*filter(None, map(laid_out, game.goals))]
        if not all(stage.may_be_complete_by(row.within - 1) for stage in stages):
            return False
        waits_for_us = game.prizes_among(scenario.cards) == scenario.cards
        awaited = stages if scenario.cards == 1 else stages[-1:] * waits_for_us
        awaited = [each._replace(within=row.within, stops=True) for each in awaited]
        return not any(_is_outdone(each, [row]) for each in awaited)

    rows, groups = [], defaultdict[int, list[Row]](list)
    for place in table.from_highest:
        prize = table.rows[place]
        if (row := laid_out(prize.goal)) is None:
            continue
        within = min(prize.within or game.calls, game.calls)
        row = Row(row.game, row.ways, within, prize.stops, place, prize.pays, prize.group)
        row = row._replace(stops=row.stops and may_be_cut_short(row))
        is_in_time = row.may_be_complete_by(within) and not (row.stops and _is_too_late(row, game))
        if is_in_time and not _is_outdone(row, groups[row.group]):
            rows.append(row)
            groups[row.group].append(row)
    return rows


def in_groups(rows: Sequence[Row]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.group].append(row)
    return list(groups.values())


def not_outdone(rows: Sequence[Row]) -> list[Row]:
    """Those of the rows that can be the highest, whatever their groups."""
    found: list[Row] = []
    for row in rows:
        if not _is_outdone(row, found):
            found.append(row)
    return found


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


def _is_outdone(row: Row, higher: Sequence[Row]) -> bool:
    """Whether each of the row's ways to win holds a way of some higher row that has as long."""
    higher = [each for each in higher if each.within >= row.within and each.stops <= row.stops]
    if any(each.is_certain or each.game is row.game for each in higher):
        return True
    if row.ways.listed is None:
        return False
    marked_at = _as_markings(row)
    for other in higher:
        holds = other.ways.count_complete(marked_at[list(other.game.live_cells)], 1)
        marked_at = marked_at[:, holds == 0]
    return not marked_at.size
