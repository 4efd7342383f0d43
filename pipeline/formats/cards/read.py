"""Read a card file's bytes into a deck and the ids of its cards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...rules import Deck, InputError, Variant
from ..table import read_text, sheet_rows
from ..values import first_few, quote, settled, too_many
from ..words import unguarded
from ..workbook import is_workbook, read_sheets
from .check import check
from .delimited import text_rows
from .hints import fitting_settings
from .ids import are_titles_ids, distinct_ids, is_id
from .json_cards import json_entries, read_json
from .limits import MAX_BYTES, MAX_CARDS_IN_FILE, MAX_ID_LENGTH
from .rows import Entries, Entry, Reading
from .tables import table_entries
from .word_cards import word_entries

_JSON = re.compile(r'(\s*(//|/\*|#).*\n)*+\s*(\{|\[\s*([\[{"]|null|\d+\s*,))')


@dataclass(frozen=True)
class CardSet:
    """The cards of a file, with a different id for each."""

    deck: Deck
    ids: tuple[str, ...]
    warnings: tuple[str, ...]
    id_doubts: tuple[InputError, ...]  # why those ids may not be the ones that players see


def read_cards(data: bytes, name: str, variant: Variant, is_stored: bool = False) -> CardSet:
    """Read a file's content, or raise InputError. Errors and warnings begin with its `name`.

    Unless the variant lists its words, a deck of words has its own variant, with just those balls.
    A file that can be read in two ways is refused, unless it `is_stored` with a run that read it.
    """
    shown = name if name.isprintable() else repr(name)
    try:
        cards, ids, reading = _read(data, name, variant)
        reading.warnings += map(str, settled(reading.doubts, is_stored))
    except InputError as error:
        raise error.after(f"{shown}: ") from None
    except RecursionError:
        raise InputError(f"{shown}: is nested too deeply", "write a list of cards") from None
    if skipped := list(dict.fromkeys(reading.skipped)):
        reading.warnings.append(f"skipped, as not cards: {first_few(skipped)}")
    ids = distinct_ids(ids, reading)
    _note_duplicates(cards, ids, reading)
    warnings = tuple(f"{shown}: {warning}" for warning in dict.fromkeys(reading.warnings))
    id_doubts = tuple(doubt.after(f"{shown}: ") for doubt in reading.id_doubts)
    return CardSet(Deck(reading.variant, b"".join(cards)), tuple(ids), warnings, id_doubts)


def _read(data: bytes, name: str, variant: Variant) -> tuple[list[bytes], list[str], Reading]:
    entries = _open(data, name, variant)
    reading = Reading(variant)
    try:
        return *_numbers_or_words(entries, reading), reading
    except InputError as error:
        settings = fitting_settings(lambda other: _numbers_or_words(entries, other)[0], reading)
        if settings:
            raise InputError(error.cause, f"the whole file reads with {settings}") from None
        raise


def _numbers_or_words(entries: Entries, reading: Reading) -> tuple[list[bytes], list[str]]:
    """Returns the cards and their ids. If they hold words, `reading` is changed to read words."""
    if reading.variant.words:
        return _collect(word_entries(entries, reading) or [], reading)
    try:
        return _collect(entries(reading), reading)
    except InputError:
        reading.doubts.clear()  # they were about a reading as numbers
        if reading.variant.has_column_ranges or (found := word_entries(entries, reading)) is None:
            raise
    return _collect(found, reading)


def _open(data: bytes, name: str, variant: Variant) -> Entries:
    """Parse the file once, for any number of readings. Its content decides the format."""
    if len(data) > MAX_BYTES:
        raise too_many("MB", MAX_BYTES // 2**20)
    if is_workbook(data):
        sheets = read_sheets(data, bare_numbers=variant.has_column_ranges)
        return lambda reading: (
            entry
            for sheet in sheets
            for entry in table_entries(sheet_rows(sheet, len(sheets) > 1), reading)
        )
    text = read_text(data)
    if _JSON.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        document = read_json(text, variant)
        return lambda reading: json_entries(document, reading)
    return lambda reading: table_entries(text_rows(text, reading), reading)


def _collect(entries: Iterable[Entry], reading: Reading) -> tuple[list[bytes], list[str]]:
    """The numbers of each card, and its id or ""."""
    variant = reading.variant
    cards, ids, titles = [], [], []
    doubtful = numbered = ""  # the first card whose centre may be free, and the first with a number
    for number, entry in enumerate(entries, 1):
        if number > MAX_CARDS_IN_FILE:
            raise too_many("cards", MAX_CARDS_IN_FILE)
        try:
            card, doubt = check(entry, reading)
        except InputError as error:
            raise error.after(f"{_name(number, entry, variant)} ") from None
        if (id_ := unguarded(" ".join(entry.id.split()))) and not is_id(id_):
            raise InputError(
                f"{_name(number, entry, variant)} has an id that is not printable text of up to "
                f"{MAX_ID_LENGTH} characters",
                "change it",
            )
        if doubt:
            doubtful = doubtful or f"{_name(number, entry, variant)} {doubt}"
        elif card[variant.cells // 2]:
            numbered = numbered or _name(number, entry, variant)
        if doubtful and numbered:
            noun = "word" if reading.of_words else "number"
            raise InputError(
                f"{doubtful}, since {numbered} has a {noun} there",
                f"add the missing {noun}, or FREE",
            )
        cards.append(card)
        ids.append(id_)
        titles.append(entry.title)
    if not cards:
        found = f", only {first_few(reading.skipped)}" if reading.skipped else ""
        raise InputError(
            f"has no cards{found}",
            f"write each card's {variant.cells} cells on a line, or as a {variant.size} block",
        )
    if all(ids):  # then titles do not matter
        reading.id_doubts.clear()
    elif not any(ids) and len(set(titles)) > 1 and all(map(is_id, titles)):
        ids = titles
    elif not any(ids):
        are_titles_ids(titles, reading)
    return cards, ids


def _name(number: int, entry: Entry, variant: Variant) -> str:
    name = f"{'ticket' if variant.ticket else 'card'} {number}"
    own = f"id {quote(entry.id)}" if entry.id not in ("", str(number)) else ""
    details = ", ".join(filter(None, (entry.place, own)))
    return f"{name} ({details})" if details else name


def _note_duplicates(cards: list[bytes], ids: list[str], reading: Reading) -> None:
    first: dict[bytes, str] = {}
    copies = [
        f"{quote(id_)} repeats {quote(first[card])}"
        for card, id_ in zip(cards, ids, strict=True)
        if first.setdefault(card, id_) != id_
    ]
    if copies:
        reading.warnings.append(f"duplicate cards, which always win together: {first_few(copies)}")
