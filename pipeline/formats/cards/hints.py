"""Find the variant that a refused file was written for."""

from collections.abc import Callable
from contextlib import suppress

from ...rules import InputError, Ticket, Variant
from ...rules.variant import MAX_BALLS
from .rows import Reading
from .word_cards import mostly_numbers

CLASSROOM_BALLS = 40
USUAL_VARIANTS = {
    "us75": Variant(5, 5, 5, 15),
    "uk80": Variant(4, 4, 4, 20),
    "speed30": Variant(3, 3, 3, 10),
    "uk90": Variant.of_ticket(Ticket(3, 5, (9, 10, 10, 10, 10, 10, 10, 10, 11))),
    "uk90_tens": Variant.of_ticket(Ticket(3, 5, (10,) * 9)),
}


def fitting_settings(read: Callable[[Reading], list[bytes]], failed: Reading) -> str:
    """Settings under which `read` gives every card of the file, or else ""."""
    asked = failed.variant
    if asked.words:
        return ""
    for name, variant in USUAL_VARIANTS.items():
        with suppress(InputError):
            if variant != asked and read(Reading(variant)):
                return f"variant={name}"
    for size in (5, 4, 3):
        # With enough balls, a card with one mistyped number would pass as a valid classroom card.
        same_grid = size == asked.rows == asked.columns
        most = MAX_BALLS if same_grid or not asked.has_column_ranges else CLASSROOM_BALLS
        with suppress(InputError):
            cards = read(reading := Reading(Variant(size, size, 1, most)))
            if reading.of_words and not mostly_numbers(reading.variant.words):
                return f"variant=classroom variant.size={size}"
            if not reading.of_words and (failed.doubts_ranges or not same_grid):
                balls = max(CLASSROOM_BALLS, *map(max, cards))
                return (
                    f"variant=classroom variant.size={size} variant.balls={balls} (or "
                    "variant.words=FILE, if only the numbers of a list are called)"
                )
    return ""
