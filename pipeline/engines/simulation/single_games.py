"""Games one by one, with their cards and calls.

A program deals only the cells and times only the balls that can decide its game. To get all of
them, the cards are dealt and the balls called as for a blackout, and then played for the real
pattern.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Scenario
from ..tally import Counts
from .numpy_kernel import Ending, Generators, choose, hands_of, mark, play, sample, whole_cards
from .numpy_kernel.call import turns_to_times
from .numpy_kernel.sampling import Chosen, flat_indexes
from .program import NEVER, Bytes, blackout, compile_game, timed_balls
from .stream import Stream

_USUAL_BATCH = 2**16  # card-games
_LARGEST_BATCH = 2**21  # card-games
_FEWEST_GAMES = 128  # in a batch, unless it would pass the largest: NumPy is slow on short rows


class Variable(NamedTuple):
    """A variable's dimensions after `game`, and its type."""

    dims: tuple[str, ...]
    dtype: type[np.integer[Any]]


# Each is the property of `Batch` with the same name.
VARIABLES = {
    "calls": Variable(("stage",), np.int64),
    "winners": Variable(("stage",), np.int64),
    "won_at": Variable(("stage", "card"), np.int16),
    "ball": Variable(("call",), np.uint8),
    "numbers": Variable(("card", "row", "column"), np.uint8),
    "marked_at": Variable(("card", "row", "column"), np.uint8),
    "deck_index": Variable(("card",), np.int32),
}


@dataclass(frozen=True)
class SingleGames:
    """The endless sequence of games that a seed gives."""

    scenario: Scenario
    seed: int

    @property
    def variables(self) -> list[str]:
        has_deck = self.scenario.game.deck is not None
        return [name for name in VARIABLES if has_deck or name != "deck_index"]

    @property
    def _batch_size(self) -> int:
        cards = self.scenario.cards
        return max(_USUAL_BATCH // cards, min(_FEWEST_GAMES, _LARGEST_BATCH // cards), 1)

    def shape(self, name: str) -> tuple[int, ...]:
        """Of a variable, for one game."""
        game = self.scenario.game
        sizes = {
            "stage": len(game.goals),
            "card": self.scenario.cards,
            "call": game.calls,
            "row": game.variant.rows,
            "column": game.variant.columns,
        }
        return tuple(sizes[dim] for dim in VARIABLES[name].dims)

    def bytes_per_game(self, name: str) -> int:
        return prod(self.shape(name)) * np.dtype(VARIABLES[name].dtype).itemsize

    def play(self, names: Iterable[str], start: int, stop: int) -> dict[str, NDArray[Any]]:
        """These variables, (game, ...), for games `start` to `stop`. No other is worked out."""
        # Games stay along the last axis in memory, as in the kernel, which saves reordering them.
        arrays = {
            name: np.empty((*self.shape(name), stop - start), VARIABLES[name].dtype)
            for name in names
        }
        # The rules are no part of the name, so that patterns can be compared on the same games.
        for stream in Stream(f"sample {self.seed}", start, stop).batches(self._batch_size):
            batch = Batch(self.scenario, stream)
            for name, array in arrays.items():
                array[..., stream.start - start : stream.stop - start] = getattr(batch, name)
        return {name: np.moveaxis(array, -1, 0) for name, array in arrays.items()}


class Batch:
    """Some games. Each step is taken once, and only if a variable needs it."""

    def __init__(self, scenario: Scenario, stream: Stream) -> None:
        self._game, self._cards, self._games = scenario.game, scenario.cards, stream.games
        self._draws_my_cards = scenario.question.draws_my_cards
        self._for_calls, self._for_cards = stream, stream.branch("cards")
        self._every_call = blackout(self._game.variant, self._game.calling)

    # The variables. Calls and balls count from 1, and 0 is "none".

    @property
    def calls(self) -> Counts:
        """(stage, game)"""
        calls = np.zeros((len(self._game.goals), self._games), np.int64)
        for stage, ending in enumerate(self._endings):
            calls[stage] = _as_calls(ending.ended_at)
        return calls

    @property
    def winners(self) -> Counts:
        """(stage, game)"""
        winners = np.zeros((len(self._game.goals), self._games), np.int64)
        for stage, ending in enumerate(self._endings):
            winners[stage] = ending.winners
        return winners

    @property
    def won_at(self) -> Bytes:
        """(stage, card, game)"""
        won_at = np.zeros((len(self._game.goals), self._cards, self._games), np.uint8)
        for stage, ending in enumerate(self._endings):
            won_at[stage] = _as_calls(ending.won_at)
        return won_at

    @property
    def ball(self) -> Bytes:
        """(call, game)"""
        numbers = np.array(timed_balls(self._every_call), np.uint8)
        ball = np.zeros((self._game.calls, self._games), np.uint8)
        places, flat = flat_indexes(self._called_at[numbers - 1], ball), ball.reshape(-1)
        for number, place in zip(numbers, places, strict=True):
            flat[place] = number
        if self._game.calling.wild:  # many balls share the first call, and only one was drawn
            ball[0] = np.where(self._turns == 0, numbers[:, None], 0).max(axis=0)
        return ball

    @property
    def numbers(self) -> Bytes:
        """(card, row, column, game)"""
        return self._as_grids(self._dealt + 1)

    @property
    def marked_at(self) -> Bytes:
        """(card, row, column, game)"""
        return self._as_grids(_as_calls(mark(self._called_at, self._dealt)))

    @cached_property
    def deck_index(self) -> Chosen:
        """(card, game)"""
        assert self._game.deck is not None
        deck_size = len(self._game.deck)
        if self._cards < deck_size or self._draws_my_cards:
            return choose(self._for_cards, deck_size, self._cards)
        in_order = np.arange(deck_size, dtype=np.uint32)
        return np.broadcast_to(in_order[:, None], (deck_size, self._games))

    def _as_grids(self, cells: Bytes) -> Bytes:
        """From (cell, card, game), which it changes, to (card, row, column, game)."""
        variant = self._game.variant
        if self._game.free_cell is not None:
            cells[self._game.free_cell] = 0
        return np.moveaxis(cells.reshape(variant.rows, variant.columns, *cells.shape[1:]), 2, 0)

    # The steps. As in the kernel, times and balls count from 0.

    @cached_property
    def _turns(self) -> Bytes:
        """The turn that each of the caller's balls drew, (ball, game)."""
        return sample(Generators(self._for_calls), compile_game(self._every_call).caller.draws)

    @cached_property
    def _called_at(self) -> Bytes:
        """When each of the variant's balls is called, if ever, (ball, game)."""
        called_at = np.full((self._game.variant.balls, self._games), NEVER, np.uint8)
        times = turns_to_times(compile_game(self._every_call).caller, self._turns.copy())
        called_at[np.array(timed_balls(self._every_call)) - 1] = times
        return called_at

    @cached_property
    def _dealt(self) -> Bytes:
        """The balls on whole cards, (cell, card, game), with the cells row by row."""
        variant, deck = self._game.variant, self._game.deck
        if deck is not None:
            # A centre without a number is free, so any ball can stand in for it.
            return np.take(deck.cards.T.clip(min=1) - 1, self.deck_index, axis=1)
        return whole_cards(variant, self._game.strips, self._for_cards, self._cards)

    @cached_property
    def _endings(self) -> list[Ending]:
        """Of each stage that can end."""
        game = self._game.winnable_part
        if game is None:
            return []
        program, live = compile_game(game), self._dealt[list(game.live_cells)]
        return play(program, self._called_at, hands_of(program, live, self._games))


def _as_calls(times: Bytes) -> Bytes:
    """Times as calls counted from 1. NEVER is the largest byte, so it wraps round to 0."""
    return times + 1
