"""Where given cards stand in a game in progress: who has won, and what the others still need."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from ..rules import Game, InputError
from ..rules.position import Position
from .simulation.numpy_kernel import Ending, hands_of, play
from .simulation.numpy_kernel.deal import MOST_BYTES
from .simulation.program import NEVER, Bytes, compile_game

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_WAYS = 200_000  # to choose the shapes that a pattern needs


def play_cards(game: Game, called_at: Bytes, cards: Bytes) -> list[Ending]:
    """How each stage ends on whole cards, (cell, card, game or 1), of rows of `called_at`."""
    program, live = compile_game(game), cards[list(game.live_cells)]
    return play(program, called_at, hands_of(program, live, called_at.shape[1]))


def times_so_far(position: Position) -> Bytes:
    """When each ball was marked, by its number. As in the kernels, the first call is at time 0."""
    times = np.full(position.game.variant.balls + 1, NEVER, np.uint8)
    times[list(position.marked_on)] = [call - 1 for call in position.marked_on.values()]
    return times


@lru_cache(maxsize=32)
def ways_to_win(game: Game) -> Flags:
    """The sets of cells, (way, cell), that give a card the last stage's pattern once called."""
    shapes, need = [cells for cells, _ in game.live_shapes], game.goal.need
    if comb(len(shapes), need) > MAX_WAYS:
        raise InputError(
            f"the pattern takes any {need} of {len(shapes):,} shapes, which is more than the limit "
            f"of {MAX_WAYS:,} ways to win",
            "use fewer shapes",
        )
    cells = np.zeros((len(shapes), game.variant.cells), bool)
    for row, shape in zip(cells, shapes, strict=True):
        row[list(shape)] = True
    if need == 1:
        return cells
    chosen = cells[list(combinations(range(len(shapes)), need))]
    return np.unique(chosen.any(axis=1), axis=0)


def cells_to_go(game: Game, unmarked: Flags) -> Integers:
    """The fewest cells that each card needs for the last stage, from its unmarked (card, cell)."""
    ways = ways_to_win(game).astype(np.float32)  # NumPy multiplies floats many times faster
    step = max(MOST_BYTES // (4 * len(ways)), 1)
    hands = np.split(unmarked.astype(np.float32), range(step, len(unmarked), step))
    return np.concatenate([(ways @ hand.T).min(axis=0) for hand in hands]).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Standing:
    """Calls count from 1 here, and 0 is "not yet". Stages count from 0."""

    position: Position
    cards: Bytes  # (card, cell) the numbers on the cards in play

    @cached_property
    def _marked_at(self) -> Bytes:
        return times_so_far(self.position)[self.cards]

    @cached_property
    def _endings(self) -> list[Ending]:
        called_at = times_so_far(self.position)[:, None]
        return play_cards(self.position.game, called_at, self.cards.T[..., None])

    @cached_property
    def won_at(self) -> Integers:
        """(stage, card) the call that gave the card the pattern."""
        return _as_calls(np.array([ending.won_at[:, 0] for ending in self._endings]))

    @cached_property
    def ended_at(self) -> Integers:
        """(stage,) the call on which the stage was won."""
        return _as_calls(np.concatenate([ending.ended_at for ending in self._endings]))

    @cached_property
    def to_go(self) -> Integers:
        """(stage, card) the fewest balls that the card still needs."""
        unmarked = self._marked_at == NEVER
        return np.array([cells_to_go(stage, unmarked) for stage in self.position.game.stages])

    @property
    def is_over(self) -> bool:
        return bool(self.ended_at[-1])

    @property
    def stage_in_play(self) -> int:
        """The first that has not ended, or else the last."""
        return min(int(np.count_nonzero(self.ended_at)), len(self.ended_at) - 1)

    def opened_at(self, stage: int) -> int:
        """The call that ended the stage before. Nobody could claim this one sooner."""
        return int(self.ended_at[stage - 1]) if stage else 0

    def stage_claimed(self, card: int) -> int:
        """The stage that a claim after the latest ball is for.

        It is the one that was in play for that ball. If the ball ended it, and the card has the
        pattern of a stage that this opened, it is that one.
        """
        ended_before = (self.ended_at > 0) & (self.ended_at < len(self.position.called))
        first = min(int(ended_before.sum()), self.stage_in_play)
        opened = range(first, self.stage_in_play + 1)
        return max((stage for stage in opened if self.won_at[stage, card]), default=first)

    def is_good(self, card: int) -> bool:
        """Whether the card has the pattern that it claims, however late."""
        return bool(self.won_at[self.stage_claimed(card), card])

    def best_way(self, stage: int, card: int) -> Flags:
        """(cell,) the cells with which the card first won, or else those that it is nearest to."""
        ways, marked_at = ways_to_win(self.position.game.stages[stage]), self._marked_at[card]
        missing = (ways & (marked_at == NEVER)).sum(axis=1)
        best: Flags = ways[np.lexsort([np.where(ways, marked_at, 0).max(axis=1), missing])[0]]
        return best


def _as_calls(times: Bytes) -> Integers:
    return np.where(times == NEVER, 0, times.astype(np.int64) + 1)
