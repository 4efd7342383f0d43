"""Where given cards stand in a game in progress: who has won, and what the others still need."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from ..rules import Game, InputError
from ..rules.position import Position
from .simulation.numpy_kernel.deal import MOST_BYTES
from .simulation.numpy_kernel.score import score
from .simulation.numpy_kernel.settle import Ending, settle_stages
from .simulation.program import NEVER, Bytes, compile_game

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_WAYS = 200_000  # to choose the shapes that a pattern needs


def times_so_far(position: Position) -> Bytes:
    """When each ball was marked, by its number. As in the kernels, the first call is at time 0."""
    times = np.full(position.game.variant.balls + 1, NEVER, np.uint8)
    times[list(position.marked_on)] = [call - 1 for call in position.marked_on.values()]
    return times


def hand_size(game: Game, games: int) -> int:
    """How many cards can be scored at once in so many games."""
    rows = max(len(compile_game(game).scorer.shape_kinds), len(game.live_cells))
    return max(MOST_BYTES // (rows * games), 1)


def settle_hands(game: Game, hands: Iterable[Bytes], cards: int) -> tuple[Bytes, list[Ending]]:
    """When each card has each pattern, (stage, card, game), and how each stage ends.

    A hand says when the live cells of some cards are marked, (cell, card, game).
    """
    scorer, stages = compile_game(game).scorer, range(len(game.goals))
    by_hand = [[score(scorer, stage, 0, hand) for stage in stages] for hand in hands]
    by_stage = list(zip(*by_hand, strict=True))
    won_at = np.array([np.concatenate([hand.won_at for hand in stage]) for stage in by_stage])
    return won_at, settle_stages(by_stage, game.prizes_among(cards))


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
    def _settled(self) -> tuple[Bytes, list[Ending]]:
        game, cards = self.position.game, len(self.cards)
        live, step = self._marked_at.T[list(game.live_cells), :, None], hand_size(game, 1)
        return settle_hands(game, np.split(live, range(step, cards, step), axis=1), cards)

    @cached_property
    def won_at(self) -> Integers:
        """(stage, card) the call that gave the card the pattern."""
        return _as_calls(self._settled[0][..., 0])

    @cached_property
    def ended_at(self) -> Integers:
        """(stage,) the call on which the stage was won."""
        return _as_calls(np.concatenate([ending.ended_at for ending in self._settled[1]]))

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
