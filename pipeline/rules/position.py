"""A game in progress: the balls that have been called, and those that can still come."""

from dataclasses import dataclass
from functools import cached_property

from .bad_input import InputError
from .game import Game


@dataclass(frozen=True)
class Position:
    """A game, and its balls so far in the order called. They keep to its calling scheme."""

    game: Game
    called: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for call, ball in enumerate(self.called, 1):
            try:
                self._check(call, ball)
            except InputError as error:
                raise error.after(f"call {call}: ") from None

    def _check(self, call: int, ball: int) -> None:
        variant, calling = self.game.variant, self.game.calling
        if not 1 <= ball <= variant.balls:
            raise InputError(f"there is no ball {ball}", f"the balls are 1 to {variant.balls}")
        name, pool = variant.name_of(ball), (ball - 1) // variant.pool_size
        if (first := self.called.index(ball) + 1) < call:
            raise InputError(f"{name} was already called, on call {first}", "a ball comes once")
        if pool not in calling.pools:
            raise InputError(f"{name} is in column {variant.letters[pool]}, which is not called")
        if call > 1 and ball in self.wild:
            raise InputError(f"{name} is wild, so the first call marked it", "leave it out")
        if calling.in_turn and pool != (due := self._turns[call - 1]):
            raise InputError(f"{name} is out of turn, as column {variant.letters[due]} was next")

    @cached_property
    def _turns(self) -> list[int]:
        return self.game.calling.pool_of_each_call(self.game.variant.pool_size)

    @cached_property
    def balls(self) -> list[int]:
        """All that the caller has."""
        pools = sorted(set(self.game.calling.pools))
        return [ball for pool in pools for ball in self.game.variant.balls_of(pool)]

    @cached_property
    def wild(self) -> list[int]:
        """The balls that the first call marked besides itself."""
        calling = self.game.calling
        if not (calling.wild and self.called):
            return []
        first = self.called[0]
        group = calling.wild_group(first)
        return [ball for ball in self.balls if calling.wild_group(ball) == group and ball != first]

    @cached_property
    def marked_on(self) -> dict[int, int]:
        """The call, counted from 1, that marked each ball."""
        return dict.fromkeys(self.wild, 1) | {ball: n for n, ball in enumerate(self.called, 1)}

    @cached_property
    def still_to_come(self) -> list[tuple[list[int], list[int]]]:
        """Groups of balls, each with the calls on which they will come, in some random order."""
        left = [ball for ball in self.balls if ball not in self.marked_on]
        calls = [len(self.called) + 1 + later for later in range(len(left))]
        if not self.game.calling.in_turn:
            return [(left, calls)]
        return [
            (
                [ball for ball in left if ball in self.game.variant.balls_of(pool)],
                [call for call in calls if self._turns[call - 1] == pool],
            )
            for pool in sorted(set(self._turns))
        ]

    @property
    def could_come_next(self) -> list[int]:
        """The balls of the next call, all equally likely. There are none after the last call."""
        due = len(self.called) + 1
        return next((balls for balls, calls in self.still_to_come if due in calls), [])
