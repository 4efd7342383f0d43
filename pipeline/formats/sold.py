"""Find cards by their ids, as people type them: 117, a7 for A07, or 1-240,301."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..rules import InputError
from .values import shown, spell

_DASH = re.compile(r"\s*[-–]\s*")


def _prefix_and_number(card_id: str) -> tuple[str, int]:
    """What an id comes to without its letter case and leading zeros. No number is -1."""
    text = card_id.casefold()
    prefix = text.rstrip("0123456789")
    digits = text[len(prefix) :]
    return (prefix, int(digits)) if 0 < len(digits) < 100 else (text, -1)


class CardIds:
    """The ids of a deck. A card's place is its index among them."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.ids = ids
        self._places = {card_id: place for place, card_id in enumerate(ids)}

    @cached_property
    def _loose(self) -> dict[tuple[str, int], list[int]]:
        loose: dict[tuple[str, int], list[int]] = {}
        for place, card_id in enumerate(self.ids):
            loose.setdefault(_prefix_and_number(card_id), []).append(place)
        return loose

    def _find(self, typed: str) -> int | None:
        if typed in self._places:
            return self._places[typed]
        alike = self._loose.get(_prefix_and_number(typed), [])
        return alike[0] if len(alike) == 1 else None

    def place_of(self, typed: str) -> int:
        place = self._find(typed.strip())
        if place is None:
            raise InputError(
                f"there is no card {shown(typed)!r} in the set",
                f"its first card is {self.ids[0]} and its last is {self.ids[-1]}",
            )
        return place

    def places_of(self, sold: object) -> list[int]:
        """The places, in order, of the ids and ranges in a text or in a list."""
        if hasattr(sold, "__array__"):
            sold = sold.__array__().tolist()
        if isinstance(sold, str) or not isinstance(sold, Iterable):
            sold = re.split(r"[,;\n]", spell(sold))
        items = dict.fromkeys(filter(None, (spell(item).strip() for item in sold)))
        if not items:
            raise InputError("no card is named as sold", "write their ids, as in 1-240,301")
        return sorted({place for item in items for place in self._id_or_range(item)})

    def _id_or_range(self, item: str) -> Iterable[int]:
        dashes = list(_DASH.finditer(item)) if self._find(item) is None else []
        if not dashes:
            return [self.place_of(item)]
        middle = dashes[len(dashes) // 2]  # the ids may have dashes too, as in A-1-A-9
        first, last = self.place_of(item[: middle.start()]), self.place_of(item[middle.end() :])
        (prefix, low), (other, high) = (_prefix_and_number(self.ids[at]) for at in (first, last))
        # Ids of one series run by their numbers, whatever their order in the file.
        is_series = prefix == other and min(low, high) >= 0
        if (low > high) if is_series else (first > last):
            raise InputError(f"the range {shown(item)} runs backwards", "put its first card first")
        if not is_series:
            return range(first, last + 1)
        return [
            place
            for (series, number), places in self._loose.items()
            if series == prefix and low <= number <= high
            for place in places
        ]
