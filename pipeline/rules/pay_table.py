"""What one card is paid, by which patterns it has how soon."""

from dataclasses import dataclass
from typing import NamedTuple

from .goal import Goal


class Prize(NamedTuple):
    """A row of a pay table."""

    goal: Goal
    within: int | None  # None is the call that ends the game
    pays: float
    group: int = 0
    or_end: bool = False  # whether the game's end counts, if it is sooner than `within`

    @property
    def stops(self) -> bool:
        """Whether the card must have the pattern by the end of the game."""
        return self.or_end or self.within is None


@dataclass(frozen=True)
class PayTable:
    """Of the rows that a card meets, the highest of each group is paid."""

    rows: tuple[Prize, ...]

    @property
    def from_highest(self) -> list[int]:
        """The places of the rows, by what they pay. Of equals, the first counts as the higher."""
        return sorted(range(len(self.rows)), key=lambda place: -self.rows[place].pays)

    @property
    def waits_for_the_end(self) -> bool:
        return any(row.stops for row in self.rows)


class Target(NamedTuple):
    """What a card should be paid on average, once the prizes that are not fixed are changed."""

    mean: float
    fixed: tuple[int, ...] = ()  # the places of those rows
