"""The ticket of 90-ball bingo: a grid with blanks."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .bad_input import InputError

# These are small because the kernels list every layout, and look up a ball among at most 16.
MAX_ROWS, MAX_COLUMNS, MAX_COLUMN_SIZE = 3, 9, 16


@dataclass(frozen=True)
class Ticket:
    """Each row has `per_row` numbers, and blanks. Each column has one or more, rising down it.

    The first column draws on the first `column_sizes[0]` balls, the second on the next, and so on.
    """

    rows: int
    per_row: int
    column_sizes: tuple[int, ...]

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_ROWS and 1 <= self.columns <= MAX_COLUMNS):
            raise InputError(
                f"a ticket has up to {MAX_ROWS} rows and {MAX_COLUMNS} columns, "
                f"not {self.rows}×{self.columns}"
            )
        if not self.per_row <= self.columns <= self.numbers:
            raise InputError(
                f"with {self.per_row} numbers a row, and one or more in each column, a ticket has "
                f"{self.per_row} to {self.numbers} columns, not {self.columns}"
            )
        for number, size in enumerate(self.column_sizes, 1):
            if not self.rows <= size <= MAX_COLUMN_SIZE:
                raise InputError(
                    f"a column's range has {self.rows} to {MAX_COLUMN_SIZE} numbers, "
                    f"and that of column {number} has {size}"
                )

    @property
    def columns(self) -> int:
        return len(self.column_sizes)

    @property
    def numbers(self) -> int:
        """How many numbers one ticket has."""
        return self.rows * self.per_row

    @property
    def balls(self) -> int:
        return sum(self.column_sizes)

    @property
    def ranges(self) -> list[range]:
        """The balls of each column."""
        return [range(*ends) for ends in pairwise(accumulate(self.column_sizes, initial=1))]

    def column_of(self, balls: ArrayLike) -> NDArray[np.intp]:
        """The column, from 0, in which each ball stands."""
        return np.asarray(np.searchsorted(np.cumsum(self.column_sizes), balls))

    def lay_out(self, numbers: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Rows of numbers, (..., per_row), as they are printed, (..., column). A blank is 0."""
        printed = np.zeros((*numbers.shape[:-1], self.columns), numbers.dtype)
        np.put_along_axis(printed, self.column_of(numbers), numbers, axis=-1)
        return printed
