"""What one card is paid, by which patterns it has how soon."""

from dataclasses import dataclass
from typing import NamedTuple

from .goal import Goal


class Prize(NamedTuple):
    """A row of a pay table."""

    goal: Goal
    within: int | None  # None is the call that ends the game
    pays: float


@dataclass(frozen=True)
class PayTable:
    rows: tuple[Prize, ...]
    pays_all: bool = False  # the rows that are met; otherwise only the highest of them

    @property
    def from_highest(self) -> list[int]:
        """The places of the rows, by what they pay. Of equals, the first counts as the higher."""
        return sorted(range(len(self.rows)), key=lambda place: -self.rows[place].pays)

    @property
    def waits_for_the_end(self) -> bool:
        return any(row.within is None for row in self.rows)
