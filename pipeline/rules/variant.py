"""A card's geometry."""

from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .bad_input import Impossible, InputError
from .identity import ONLY_SHOWN
from .ticket import Ticket

MAX_BALLS = 255
MAX_SIDE = 15
MAX_TICKETS_IN_A_STRIP = 6

Clues = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Variant:
    """A grid of cells, each of which holds a different ball from its pool.

    Cells are numbered from 0, row by row. Balls are numbered from 1, pool by pool. Either every
    column has a pool of its own, or the whole card shares one. `words` name the balls, from the
    first; like `letters`, they do not change the game. Nor do `clues`, if there are any: for each
    word, what the caller may say in its place, such as "7 x 8" for 56.

    The cells of a `ticket` are its numbers, with the blanks dropped. They share one pool, since a
    cell's column differs from ticket to ticket.
    """

    rows: int
    columns: int
    pools: int
    pool_size: int
    letters: str = field(default="", compare=False, metadata=ONLY_SHOWN)
    words: tuple[str, ...] = field(default=(), compare=False, repr=False, metadata=ONLY_SHOWN)
    ticket: Ticket | None = None
    clues: Clues = field(default=(), compare=False, repr=False, metadata=ONLY_SHOWN)

    @classmethod
    def of_ticket(cls, ticket: Ticket) -> Self:
        return cls(ticket.rows, ticket.per_row, 1, ticket.balls, ticket=ticket)

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.columns <= MAX_SIDE):
            raise InputError(f"a card has 1 to {MAX_SIDE} rows and columns, not {self.size}")
        if self.pools not in (1, self.columns):
            raise InputError(f"a card draws on one pool or one for each column, not {self.pools}")
        if self.balls > MAX_BALLS:
            raise InputError(f"{self.balls} balls are too many", f"the limit is {MAX_BALLS}")
        self.check_filled(free_space=self.fewest_balls < self.cells)
        usual = "BINGO" if self.columns <= len("BINGO") else ascii_uppercase
        letters = self.letters.upper() or usual[: self.columns]
        if not (letters.isalpha() and len(letters) == len(set(letters)) == self.columns):
            raise InputError(f"letters {letters!r} must be {self.columns} different letters")
        object.__setattr__(self, "letters", letters)

    @property
    def size(self) -> str:
        return f"{self.rows}×{self.columns}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def printed_columns(self) -> int:
        """The number of columns as printed, which on a ticket counts the blanks too."""
        return self.ticket.columns if self.ticket else self.columns

    @property
    def has_column_ranges(self) -> bool:
        return self.pools > 1 or self.ticket is not None

    @property
    def balls(self) -> int:
        return self.pools * self.pool_size

    @property
    def centre(self) -> int | None:
        """The middle cell, on a grid that has one."""
        return self.cells // 2 if self.cells % 2 and not self.ticket else None

    @property
    def fewest_balls(self) -> int:
        """How many balls it takes to fill a card, if its centre is free."""
        return self.cells - 1 if self.centre and self.pools == 1 else self.cells

    def check_filled(self, free_space: bool) -> None:
        needed = self.fewest_balls if free_space else self.cells
        if self.balls < needed:
            balls = "words" if self.words else "balls"
            fix = "use free_space=true" if self.balls >= self.fewest_balls else "use a smaller card"
            raise Impossible(
                f"{self.balls} {balls} cannot fill a {self.size} card, which needs {needed}",
                f"add {needed - self.balls}, or {fix}",
            )

    def strip_size(self) -> int:
        """How many cards make a strip, which holds every ball once."""
        cards, left_over = divmod(self.balls, self.cells)
        if left_over:
            raise Impossible(
                f"a strip holds every ball once, and {self.balls} balls do not make whole cards of "
                f"{self.cells} cells",
                "use deck=random",
            )
        if self.ticket and cards > MAX_TICKETS_IN_A_STRIP:
            raise Impossible(
                f"a strip would have {cards} tickets, and the limit is {MAX_TICKETS_IN_A_STRIP}",
                "use deck=random",
            )
        for size in self.ticket.column_sizes if self.ticket else ():
            if not cards <= size <= cards * self.rows:
                raise Impossible(
                    f"a column of {size} balls cannot give each of a strip's {cards} tickets 1 to "
                    f"{self.rows} numbers",
                    "use deck=random",
                )
        return cards

    def lay_out(self, numbers: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Cards, (..., row, column), as they are printed: a ticket gets its blanks, as 0."""
        return self.ticket.lay_out(numbers) if self.ticket else numbers

    def name_of(self, ball: int) -> str:
        """What a card shows: a ball's word, or else its number."""
        return self.words[ball - 1] if 0 < ball <= len(self.words) else str(ball)

    def pool_of(self, cell: int) -> int:
        return cell % self.pools

    def balls_of(self, pool: int) -> range:
        return range(pool * self.pool_size + 1, (pool + 1) * self.pool_size + 1)
