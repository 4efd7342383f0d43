"""Find cards by their ids, as people type them: No. 117, a7 for A07, 1-240,301 or books:1-14."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..rules import InputError
from .set_record import SetRecord, numbered
from .values import shown, spell

_DASH = re.compile(r"\s*[-–]\s*")
_UNIT = re.compile(r"(book|strip|card|ticket)s?\s*:\s*", re.IGNORECASE)
_NUMBER_SIGN = r"(?:n[or]s?\.?|numbers?|[#№])"
_THOUSANDS = re.compile(r"(?<!\d)(\d{1,3}),(?=(\d{3})(?!\d))")


def _prefix_and_number(card_id: str) -> tuple[str, int]:
    """What an id comes to without its letter case and leading zeros. No number is -1."""
    text = card_id.casefold()
    prefix = text.rstrip("0123456789")
    digits = text[len(prefix) :]
    return (prefix, int(digits)) if 0 < len(digits) < 100 else (text, -1)


class CardIds:
    """The ids of a deck. A card's place is its index among them.

    The `record` of its set says which books or strips they belong to.
    """

    def __init__(
        self, ids: Sequence[str], record: SetRecord | None = None, noun: str = "card"
    ) -> None:
        self.ids, self.record, self._noun = ids, record, noun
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
        if not alike:  # as it is printed or said: "No. 7", "card 7"
            nouns = "card|ticket" if self._noun == "card" else self._noun
            bare = re.sub(rf"(?i)^(?:(?:{nouns})s?\s*)?{_NUMBER_SIGN}?\s*", "", typed)
            if bare in self._places:
                return self._places[bare]
            alike = self._loose.get(_prefix_and_number(bare), [])
        return alike[0] if len(alike) == 1 else None

    def place_of(self, typed: str) -> int:
        place = self._find(typed.strip())
        if place is None:
            raise InputError(
                f"there is no {self._noun} {shown(typed)!r} in the set",
                f"its first {self._noun} is {self.ids[0]} and its last is {self.ids[-1]}",
            )
        return place

    def places_of(self, sold: object) -> list[int]:
        """The places, in order, of the ids and ranges in a text or in a list.

        After `books:` or `strips:` the numbers are theirs, until `cards:` or the end.
        """
        if hasattr(sold, "__array__"):
            sold = sold.__array__().tolist()
        if isinstance(sold, str) or not isinstance(sold, Iterable):
            self._check_commas(spell(sold))
            sold = re.split(r"[,;\n]", spell(sold))
        by_unit: dict[str, dict[str, None]] = {}
        unit = "card"
        for item in (spell(each).strip() for each in sold):
            if item not in self._places and (named := _UNIT.match(item)):
                unit, item = named[1].lower(), item[named.end() :]
            if item:
                by_unit.setdefault(unit, {})[item] = None
        if not by_unit:
            raise InputError("no card is named as sold", "write their ids, as in 1-240,301")
        return sorted({place for each in by_unit.items() for place in self._in_units(*each)})

    def as_ranges(self, places: Iterable[int]) -> str:
        """A text that `places_of` takes back, such as "1-14, 17"."""
        runs: list[list[str]] = []
        due = None
        for card_id in (self.ids[place] for place in sorted(places)):
            prefix, number = _prefix_and_number(card_id)
            if (prefix, number) == due:
                runs[-1][1:] = [card_id]
            else:
                runs.append([card_id])
            due = (prefix, number + 1) if number >= 0 else None
        return ", ".join(map("-".join, runs))

    @property
    def book_size(self) -> int:
        return self.record.book_size if self.record else 0

    def book_of(self, card_id: str) -> int:
        """Its number from 1, or 0 if the card is in no book."""
        printed = (self.record and self.record.ids) or self.ids
        is_in_a_book = self.book_size and card_id in printed
        return printed.index(card_id) // self.book_size + 1 if is_in_a_book else 0

    def _check_commas(self, text: str) -> None:
        """Refuse 1-1,200, where the comma may stand within a number of thousands."""
        has_other_commas = len(re.findall(r"\d,\d", text)) > len(_THOUSANDS.findall(text))
        for comma in _THOUSANDS.finditer(text):
            before, after = comma.groups()
            is_an_id = self._find(before + after) is not None and not has_other_commas
            ends_empty_range = re.search(rf"(?<!\d){before}{_DASH.pattern}$", text[: comma.start()])
            if is_an_id or ends_empty_range:
                raise InputError(
                    f"{before},{after} could be one number or two",
                    f"write {before}{after} for one, or put a space after the comma for two",
                )

    def _in_units(self, unit: str, items: Iterable[str]) -> list[int]:
        if unit == self._noun or unit not in ("book", "strip"):
            return [place for item in items for place in self._id_or_range(item)]
        record = self.record
        size = record and (record.book_size if unit == "book" else record.strip_size)
        if record is None or not size or (unit, size) == ("strip", 1):
            raise InputError(f"these cards were not dealt in {unit}s", "name them by their own ids")
        printed = record.ids or self.ids
        units = CardIds(numbered(-(-len(printed) // size)), noun=unit)
        return [
            self._places[card_id]
            for item in items
            for place in units._id_or_range(item)
            for card_id in printed[place * size : (place + 1) * size]
            if card_id in self._places  # a card may have been taken out of the file since
        ]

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
            raise InputError(
                f"the range {shown(item)} runs backwards", f"put its first {self._noun} first"
            )
        if not is_series:
            return range(first, last + 1)
        return [
            place
            for (series, number), places in self._loose.items()
            if series == prefix and low <= number <= high
            for place in places
        ]
