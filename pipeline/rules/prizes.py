"""What a game of a night is played for."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Amount(NamedTuple):
    value: float
    is_share: bool = False  # then the value is a part of the takings, such as 0.4
    words: str = ""  # of a prize that is not money, such as "Hamper"; then the value is 0
    floor: float = 0  # a share comes to at least this
    cap: float | None = None  # and to at most this

    @property
    def is_something(self) -> bool:
        return bool(self.value or self.floor or self.words)

    def of(self, takings: Any) -> Any:
        """The money that it comes to on a night with these takings, which may be an array."""
        if self.is_share:
            return np.clip(self.value * takings, self.floor, self.cap)
        return self.value + 0 * takings


NOTHING = Amount(0)


@dataclass(frozen=True)
class Prizes:
    """A prize for each stage. With `limits`, the last is paid only for a win by the first of them.

    Several limits make a ladder. `later` has what the last stage pays once each limit has passed,
    so it ends with the consolation.
    """

    stages: tuple[Amount, ...] = ()
    limits: tuple[int, ...] = ()
    later: tuple[Amount, ...] = ()

    @property
    def rungs(self) -> tuple[Amount, ...]:
        """All that the last stage may pay: by each limit, and then after the last of them."""
        return (*self.stages[-1:], *self.later)

    def before_last_stage(self, takings: float) -> float:
        """The money of the earlier stages, which is paid whenever they are won."""
        return float(sum(each.of(takings) for each in self.stages[:-1]))

    def paid(self, stage: int, call: int) -> Amount:
        """What the winners of a stage, counted from 0, share if they win on this call."""
        if stage < len(self.stages) - 1:
            return self.stages[stage]
        return self.rungs[sum(call > limit for limit in self.limits)]
