"""Find the record of a deck's set, whose rules are the defaults of every verb."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...formats.set_record import GAME_CSV, RECORD, SetRecord, is_record, name_of, records_from_json
from ...formats.values import blaming, canonical
from ...formats.variants import parse_variant, variant_document
from ...rules import Deck, InputError
from ...support.files import content_of
from .catalog import Catalog, Choice
from .upgrade import has_books, records_of_books, upgraded_record

SET_KEYS = frozenset({"variant", "free_space", "calling", "pattern", "prizes", "cards", "within"})


def records_in(folder: Path) -> list[SetRecord]:
    """The sets that were dealt into a folder."""
    content = content_of(folder / RECORD)
    if not is_record(content):
        return records_of_books(folder)
    with blaming(str(folder / RECORD)):
        return _read(content, folder)


def _read(content: bytes | str, folder: Path) -> list[SetRecord]:
    try:
        document = json.loads(content)
        if "format" not in document:
            return [upgraded_record(document, folder), *records_of_books(folder)]
        return records_from_json(document)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError("is damaged", "move it away, and give the game's keys yourself") from None


class Sets:
    """Each deck's record is looked for once, however many keys ask for it."""

    def __init__(self) -> None:
        self._records: dict[Choice, SetRecord | None] = {}

    def record_of(self, deck: Choice) -> SetRecord | None:
        if deck not in self._records:
            self._records[deck] = None if deck.copy is None else _find(deck, deck.copy)
        return self._records[deck]

    def values_of(
        self, key: str, decks: Sequence[Choice], otherwise: Any, only_if_named: bool = False
    ) -> list[Any]:
        """The key's value for each deck; if `only_if_named`, only where `otherwise` is its name."""
        values = []
        for deck in decks:
            value = self._value(key, deck)
            if only_if_named and canonical(name_of(value)) != canonical(otherwise):
                value = None
            values.append(otherwise if value is None else value)
        # Two sets of words are both of the variant "classroom", and need labels of their own.
        return [
            value | {"name": f"{value['name']} of {deck.label}"}
            if isinstance(value, dict)
            and any(name_of(other) == name_of(value) and other != value for other in values)
            else value
            for deck, value in zip(decks, values, strict=True)
        ]

    def _value(self, key: str, deck: Choice) -> Any:
        if key == "cards":
            return None if deck.copy is None else "all"
        if (record := self.record_of(deck)) is None:
            is_of_a_night = deck.path.match(GAME_CSV.format("*")) and has_books(deck.path.parent)
            if key == "pattern" and is_of_a_night:
                raise InputError(
                    f"{deck} is a game of a night whose programme is no longer beside it",
                    "give its pattern=, and any other rule that is not the usual one",
                )
            return None
        if key == "within":
            return min(record.game.prizes.limits, default=None) if record.game else None
        value = record.rules.get(key)
        return name_of(value) if key == "variant" and value and _is_built_in(record) else value


def _is_built_in(record: SetRecord) -> bool:
    catalog, name = Catalog(), name_of(record.rules["variant"])
    if name not in catalog.files("variant"):
        return False
    built_in = parse_variant(catalog.choose("variant", name).document)
    return variant_document(built_in) == variant_document(record.variant)


def _find(deck: Choice, content: bytes) -> SetRecord | None:
    """A file belongs to the set that names it, or else to the one that has any of its cards."""
    if deck.record is not None:
        with blaming(f"the record in the attrs of {deck}"):
            return _read(deck.record, Path())[0] if deck.record else None
    return _beside(deck.path, deck, content) or (
        _beside(deck.path.resolve(), deck, content) if deck.path.is_symlink() else None
    )


def _beside(path: Path, deck: Choice, content: bytes) -> SetRecord | None:
    folder = path.parent
    records = records_in(folder)
    for record in records:
        if record.file == path.name:
            return _unless_renamed(record, records, content)
    holding = [record for record in records if _holds(record, folder, record.cards_in(content))]
    if len(holding) > 1:
        raise InputError(
            f"{deck} has the cards of several games",
            f"name one, as in deck={folder / holding[0].file}",
        )
    return holding[0] if holding else None


def _unless_renamed(named: SetRecord, records: Sequence[SetRecord], content: bytes) -> SetRecord:
    """One game's file may have been given the name of another's."""
    cards = named.cards_in(content) if len(records) > 1 else None
    if cards is None or named.is_of(cards):
        return named
    return next((each for each in records if each.is_of(cards)), named)


def _holds(record: SetRecord, folder: Path, cards: Deck | None) -> bool:
    """Whether any of these cards is one of the set's. Some may have been added or corrected."""
    if cards is None or record.is_of(cards):
        return cards is not None
    whole = record.cards_in(content_of(folder / record.file))
    return whole is not None and bool({*map(bytes, cards.cards)} & {*map(bytes, whole.cards)})
