"""Guess that the cards are sound and the variant is wrong. Each hint ends a message, or is ""."""

from collections.abc import Sequence

from ...rules import Variant
from .entry import BLANK, JUNK

# A row of a block, or a card on one line with or without its centre and an id.
_SIDE_BY_WIDTH = {3: 3, 8: 3, 9: 3, 10: 3, 4: 4, 16: 4, 17: 4, 5: 5, 24: 5, 25: 5, 26: 5}
_VARIANT_BY_SIDE = {3: "speed30", 4: "uk80", 5: "us75"}


def other_grid(width: int, variant: Variant) -> str:
    """For lines of `width` cells that do not fit the variant."""
    side = _SIDE_BY_WIDTH.get(width)
    if side is None or side == variant.rows == variant.columns:
        return ""
    return f"; {side}×{side} cards need their own grid, such as variant={_VARIANT_BY_SIDE[side]}"


def other_ranges(numbers: Sequence[int], variant: Variant) -> str:
    """For a card with many numbers out of range."""
    if JUNK in numbers or numbers.count(BLANK) > 1:
        return ""
    return (
        f", or check the order of the cells: many do not fit this {variant.balls}-ball card. "
        "Cards with other ranges need their own variant, such as variant="
        + ("classroom" if variant.pools > 1 else "us75")
    )
