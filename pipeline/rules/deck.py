"""A fixed set of real cards."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .bad_input import InputError
from .variant import Variant

_CODE_SIGNS, _CODE_LENGTH = "23456789BCDFGHJKMNPQRTVWXY", 5  # none is like another, or a vowel


@dataclass(frozen=True)
class Deck:
    """`numbers` holds a byte for each cell of each card; 0 is a centre without a number."""

    variant: Variant
    numbers: bytes = field(repr=False)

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

    @cached_property
    def rows_known(self) -> bool:
        """Whether each ticket's rows are known. They are not if its numbers were just listed."""
        if self.variant.ticket is None:
            return True
        columns = self.variant.ticket.column_of(self.cards.reshape(-1, self.variant.columns))
        return bool((np.diff(columns) > 0).all())

    @cached_property
    def code(self) -> str:
        """A few signs that follow from what is on the cards, to tell one set from another."""
        # A word's ball depends on its place in the list, so balls are renumbered by their names.
        names = {int(ball): self.variant.name_of(ball) for ball in np.unique(self.cards)}
        ranks = np.zeros(self.variant.balls + 1, np.uint8)
        ranks[sorted(names, key=names.__getitem__)] = range(len(names))
        content = json.dumps(sorted(names.values())).encode() + ranks[self.cards].tobytes()
        digest = hashlib.sha256(content).digest()
        return "".join(_CODE_SIGNS[byte % len(_CODE_SIGNS)] for byte in digest[:_CODE_LENGTH])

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
