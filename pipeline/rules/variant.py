"""A card's geometry."""

from dataclasses import dataclass, field
from string import ascii_uppercase

from .bad_input import Impossible, InputError

MAX_BALLS = 255
MAX_SIDE = 15


@dataclass(frozen=True)
class Variant:
    """A grid of cells, each of which holds a different ball from its pool.

    Cells are numbered from 0, row by row. Balls are numbered from 1, pool by pool. Either every
    column has a pool of its own, or the whole card shares one.
    """

    rows: int
    columns: int
    pools: int
    pool_size: int
    letters: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.columns <= MAX_SIDE):
            raise InputError(f"a card has 1 to {MAX_SIDE} rows and columns, not {self.size}")
        if self.pools not in (1, self.columns):
            raise InputError(f"a card draws on one pool or one for each column, not {self.pools}")
        if self.balls > MAX_BALLS:
            raise InputError(f"{self.balls} balls are too many; the limit is {MAX_BALLS}")
        if self.balls < self.cells:
            raise Impossible(
                f"{self.balls} balls cannot fill a {self.size} card, which needs {self.cells}"
            )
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
    def balls(self) -> int:
        return self.pools * self.pool_size

    @property
    def centre(self) -> int | None:
        """The middle cell, on a grid that has one."""
        return self.cells // 2 if self.cells % 2 else None

    def pool_of(self, cell: int) -> int:
        return cell % self.pools

    def balls_of(self, pool: int) -> range:
        return range(pool * self.pool_size + 1, (pool + 1) * self.pool_size + 1)
