"""A fixed set of real cards."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .bad_input import InputError
from .variant import Variant


@dataclass(frozen=True)
class Deck:
    """`numbers` holds a byte for each cell of each card; 0 is a centre without a number.

    Without `rows_known`, the cards are tickets of which we know the numbers but not their places.
    """

    variant: Variant
    numbers: bytes = field(repr=False)
    rows_known: bool = True

    def __post_init__(self) -> None:
        variant = self.variant
        if not self.numbers or len(self.numbers) % variant.cells:
            raise InputError(f"a deck needs one or more whole cards of {variant.cells} cells")
        cards, cell = self.cards, np.arange(variant.cells)
        pools = [variant.pool_of(each) for each in range(variant.cells)]
        in_pool = (cards > 0) & ((cards - 1) // variant.pool_size == pools)
        if not (in_pool | (cards == 0) & (cell == variant.centre)).all():
            raise InputError("a card of the deck has a number outside its column's range")
        if not np.diff(np.sort(cards)).all():
            raise InputError("a card of the deck repeats a number")
        if variant.ticket and self.rows_known:
            columns = variant.ticket.column_of(cards.reshape(-1, variant.columns))
            if (np.diff(columns) <= 0).any():
                raise InputError("a ticket of the deck has a row that does not go column by column")

    def __len__(self) -> int:
        return len(self.numbers) // self.variant.cells

    @property
    def grids(self) -> NDArray[np.uint8]:
        """The cards as they are printed, (card, row, column), with 0 where there is no number."""
        return self.variant.lay_out(self.cards.reshape(len(self), self.variant.rows, -1))

    @property
    def cards(self) -> NDArray[np.uint8]:
        """The numbers as a read-only array, (card, cell)."""
        return np.frombuffer(self.numbers, np.uint8).reshape(-1, self.variant.cells)
