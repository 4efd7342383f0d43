"""The order in which balls come out."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

from .bad_input import Impossible, InputError

Wild = Literal["digit", "parity"]
# Balls are wild together when they leave the same remainder on division by this.
WILD_DIVISORS: dict[Wild, int] = {"digit": 10, "parity": 2}


@dataclass(frozen=True)
class Calling:
    """Which pools are called: all shuffled together, or `in_turn`, a random ball from each.

    In turn, a pool may come more than once, and is passed over once it has no ball left.
    If numbers are `wild`, the first call also marks every number with the same last digit, or
    the same parity, and those are never called.
    """

    pools: tuple[int, ...]
    in_turn: bool = False
    wild: Wild | None = None

    def __post_init__(self) -> None:
        if not self.pools:
            raise InputError("a calling scheme needs at least one column")
        if self.repeats_a_pool and not self.in_turn:
            raise InputError("a column can come twice only when columns are called in turn")
        if self.wild is not None and self.wild not in WILD_DIVISORS:
            raise InputError(f"wild={self.wild} should be one of {', '.join(WILD_DIVISORS)}")
        # Equivalent schemes are stored in one way, so that equal games share their random streams.
        object.__setattr__(self, "pools", _shortest_turn(self.pools))
        if len(self.pools) == 1 or not self.in_turn:
            object.__setattr__(self, "pools", tuple(sorted(self.pools)))
            object.__setattr__(self, "in_turn", False)
        if self.wild and self.in_turn:
            raise Impossible("wild numbers need the balls shuffled together", "use draw: shuffled")

    @property
    def repeats_a_pool(self) -> bool:
        return len(set(self.pools)) < len(self.pools)

    def pool_of_each_call(self, pool_size: int) -> list[int]:
        """For calling in turn, the pool that the 1st, 2nd, ... ball comes from."""
        balls, turns = len(set(self.pools)) * pool_size, cycle(self.pools)
        called: Counter[int] = Counter()
        pools: list[int] = []
        while len(pools) < balls:
            pool = next(turns)
            if called[pool] < pool_size:
                called[pool] += 1
                pools.append(pool)
        return pools

    def wild_group(self, ball: int) -> int:
        """A number that is the same for balls that are wild together."""
        assert self.wild
        return ball % WILD_DIVISORS[self.wild]


def _shortest_turn(pools: tuple[int, ...]) -> tuple[int, ...]:
    """The shortest turn that repeats to give `pools`: BINGOBINGO becomes BINGO."""
    for length in range(1, len(pools)):
        repeats, left_over = divmod(len(pools), length)
        if not left_over and pools[:length] * repeats == pools:
            return pools[:length]
    return pools
