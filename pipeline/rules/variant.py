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
    column has a pool of its own, or the whole card shares one. `words` name the balls, from the
    first; like `letters`, they do not change the game.
    """

    rows: int
    columns: int
    pools: int
    pool_size: int
    letters: str = field(default="", compare=False)
    words: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.columns <= MAX_SIDE):
            raise InputError(f"a card has 1 to {MAX_SIDE} rows and columns, not {self.size}")
        if self.pools not in (1, self.columns):
            raise InputError(f"a card draws on one pool or one for each column, not {self.pools}")
        if self.balls > MAX_BALLS:
            raise InputError(f"{self.balls} balls are too many; the limit is {MAX_BALLS}")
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
    def balls(self) -> int:
        return self.pools * self.pool_size

    @property
    def centre(self) -> int | None:
        """The middle cell, on a grid that has one."""
        return self.cells // 2 if self.cells % 2 else None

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
                f"{self.balls} {balls} cannot fill a {self.size} card, which needs {needed}; "
                f"add {needed - self.balls}, or {fix}"
            )

    def name_of(self, ball: int) -> str:
        """What the caller says: a ball's word, or else its number."""
        return self.words[ball - 1] if 0 < ball <= len(self.words) else str(ball)

    def pool_of(self, cell: int) -> int:
        return cell % self.pools

    def balls_of(self, pool: int) -> range:
        return range(pool * self.pool_size + 1, (pool + 1) * self.pool_size + 1)
