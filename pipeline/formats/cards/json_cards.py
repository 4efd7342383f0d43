"""Find the cards in a JSON or JSON Lines document."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from statistics import mode
from sys import intern
from typing import Any

from ...rules import InputError, Variant
from ...rules.variant import MAX_SIDE
from ..documents import invalid_json, json_object
from ..table import Row
from ..values import quote, too_many
from .check import card_sizes, count_wrong
from .header import Header, id_column, letter_columns, line_header, plain, row_column, title_column
from .ids import are_titles_ids
from .limits import MAX_CARDS_IN_FILE
from .rows import DIGITS, Entry, Reading
from .tables import is_whole_card, table_entries

_GRID_KEYS = {"grid", "numbers", "cells", "rows", "columns", "cols", "squares"}
_GRID_KEYS |= {"card", "board", "ticket"}
_LIST_KEYS = ("cards", "tickets")
_LINE_KEY = re.compile(r"\D*(\d{1,2})")  # a word for row or column, in any language, or none
_SPACE = re.compile(r"\s*")
_NOT_A_CARD = InputError(
    "is not a card",
    'write a list of numbers, a list of rows, or an object such as {"id": 1, "grid": [...]}',
)

Keyed = list[tuple[str, Any]]  # each card, with the key that it is stored under, if any


def read_json(text: str, variant: Variant) -> Any:
    """The document, or a list of them if there are several."""
    most_values = MAX_CARDS_IN_FILE * (2 * max(card_sizes(variant)) + 10)
    if sum(map(text.count, ",[{")) > most_values:  # far cheaper than parsing them
        raise too_many(f"values (enough for {MAX_CARDS_IN_FILE:,} cards)", most_values)
    # Numbers stay text, as in the other formats. Interning stores each ball once.
    decoder = json.JSONDecoder(
        parse_int=intern, parse_float=intern, parse_constant=intern, object_pairs_hook=json_object
    )
    documents: list[Any] = []
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        if len(documents) == MAX_CARDS_IN_FILE:
            raise too_many("cards", MAX_CARDS_IN_FILE)
        try:
            document, end = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise invalid_json(error) from None
        documents.append(document)
    return documents[0] if len(documents) == 1 else documents


def json_entries(document: Any, reading: Reading) -> Iterator[Entry]:
    keyed = _join_rows(_out_of_strips(_cards(document, reading), reading.variant), reading.variant)
    if len(keyed) > MAX_CARDS_IN_FILE:
        raise too_many("cards", MAX_CARDS_IN_FILE)
    cards = [card for _, card in keyed]
    unnamed = bool(cards) and not any(key for key, _ in keyed)
    if unnamed and _is_table(cards, reading):
        rows = (Row(f"list {n}", list(map(_text, card))) for n, card in enumerate(cards, 1))
        yield from table_entries(rows, reading)
        return
    title = _title_key(cards, reading) if unnamed else None
    for key, card in keyed:
        entry = _entry(card, reading.variant)
        if title:
            entry = entry._replace(title=_text(card[title]))
        yield entry if entry.id else entry._replace(id=key)


def _is_table(cards: list[Any], reading: Reading) -> bool:
    """Whether the lists are rows of a table: parts of cards, or cards with extras such as an id."""
    variant, size = reading.variant, reading.variant.cells
    if not all(map(_is_line, cards)):
        return False
    if (length := mode(map(len, cards))) < size:  # the rows of several cards, one after another
        return length in (variant.columns, variant.printed_columns) and length < size - 1
    first = list(map(_text, cards[0]))
    return len(first) > size or count_wrong(first, reading) > 1


def _title_key(cards: list[Any], reading: Reading) -> str | None:
    """Among objects with a grid and no id, a key whose text differs on every card."""
    if len(cards) < 2 or not all(isinstance(card, dict) for card in cards):
        return None
    keys = [key for key, value in cards[0].items() if not isinstance(value, list | dict)]
    if len(keys) == len(cards[0]) or id_column(keys) is not None:
        return None
    values = {key: [_text(card.get(key)) for card in cards] for key in keys}
    titled = [key for key in keys if title_column([key]) is not None]
    if title := next((key for key in titled if are_titles_ids(values[key], reading)), None):
        return str(title)
    positions = [str(number + 1) for number in range(len(cards))]
    distinct = [key for key in keys if len(set(filter(DIGITS.search, values[key]))) == len(cards)]
    if other := next((key for key in distinct if values[key] != positions), None):
        cause = f"has no ids, but the key {quote(other)} differs on every card"
        reading.id_doubts.append(InputError(cause, "rename it id, or add a key of that name"))
    return None


def _cards(document: Any, reading: Reading) -> Keyed:
    variant = reading.variant
    if isinstance(document, dict) and not _is_card(document, variant):
        nested = [key for key, value in document.items() if isinstance(value, list | dict)]
        keys = [key for key in nested if plain(key) in (*_LIST_KEYS, "data", "deck")] or nested
        is_list = len(keys) == 1 and plain(keys[0]) in _LIST_KEYS
        if not is_list and (len(keys) != 1 or _is_card(document[keys[0]], variant)):
            return list(document.items())
        for key in (key for key in nested if key != keys[0]):
            reading.skipped.append(f"key {quote(key)}")
            if any(_is_numbers(item, variant) for item in document[key]):
                cause = f"has cards under {quote(keys[0])}, and maybe more under {quote(key)}"
                reading.doubts.append(InputError(cause, "join the two lists, or delete one"))
        document = document[keys[0]]
    if document in ([], {}):
        return []
    if isinstance(document, list | dict) and not _is_card(document, variant):
        return list(document.items()) if isinstance(document, dict) else [("", c) for c in document]
    return [("", document)]


def _out_of_strips(keyed: Keyed, variant: Variant) -> Keyed:
    """Open up the items that are themselves lists of cards, as strips and pages are."""
    cards: Keyed = []
    for key, item in keyed:
        inner = item
        if isinstance(item, dict):
            lists = [name for name, value in item.items() if isinstance(value, list | dict)]
            inner = item[lists[0]] if len(lists) == 1 and plain(lists[0]) in _LIST_KEYS else None
        if isinstance(inner, list) and not _is_card(inner, variant) and _are_nested(inner):
            cards += [("", card) for card in inner]
        else:
            cards.append((key, item))
    return cards


def _are_nested(items: list[Any]) -> bool:
    return all(isinstance(item, list | dict) for item in items)


def _join_rows(keyed: Keyed, variant: Variant) -> Keyed:
    """Make one card of objects that follow each other with the same id and a row each."""
    cards: Keyed = []
    for id_, run in groupby(keyed, lambda each: _id_of_row(each[1], variant)):
        if id_ is None:
            cards += run
            continue
        rows = [row for _, row in run]
        if (column := row_column(names := list(rows[0]))) is not None:
            rows.sort(key=lambda row: _text(row.get(names[column])).zfill(2))
        cards.append(("", {"id": id_, "rows": [row[_grid_key(row)] for row in rows]}))
    return cards


def _id_of_row(item: Any, variant: Variant) -> str | None:
    """The card's id, if this is an object with an id and just one row of that card."""
    if not isinstance(item, dict) or (key := _grid_key(item)) is None or not _is_line(item[key]):
        return None
    id_key = _id_key(tuple(name for name in item if not isinstance(item[name], list | dict)))
    return None if id_key is None or is_whole_card(len(item[key]), variant) else _text(item[id_key])


def _is_card(value: Any, variant: Variant) -> bool:
    """Whether this is one card, valid or not, and not a collection of cards."""
    if isinstance(value, dict):
        key = _grid_key(value)
        if key is not None:
            return _is_card(value[key], variant)
        if lines := _numbered_lines(value):
            return _is_card(lines, variant)
        lettered = letter_columns(list(value), variant) is not None
        return lettered or not any(isinstance(item, list | dict) for item in value.values())
    if _is_line(value):
        return True
    is_grid = len(value) <= MAX_SIDE and all(map(_is_line, value))
    return is_grid and not is_whole_card(mode(map(len, value)), variant)


def _is_line(value: Any) -> bool:
    return isinstance(value, list) and {list, dict}.isdisjoint(map(type, value))


def _numbered_lines(card: dict[str, Any]) -> list[Any]:
    """The lists in order, if they are under keys such as 0, 1, 2 … or row1, row2, row3 …"""
    keys = [key for key, value in card.items() if isinstance(value, list)]
    lines = {int(n[1]): card[key] for key in keys if (n := _LINE_KEY.fullmatch(plain(key)))}
    if len(keys) < 2 or len(lines) < len(keys) or max(lines) > len(keys):
        return []
    return [lines[number] for number in sorted(lines)]


def _is_numbers(value: Any, variant: Variant) -> bool:
    """Whether a value holds enough different numbers to be a card. A grid of 0s and 1s does not."""
    numbers = re.findall(r"\d+", str(value)) if isinstance(value, list | dict) else []
    return len(set(numbers)) >= max(variant.cells - 1, 3)


def _grid_key(card: dict[str, Any]) -> str | None:
    keys = [key for key in card if isinstance(card[key], list | dict) and plain(key) in _GRID_KEYS]
    return keys[0] if len(keys) == 1 else None


def _entry(card: Any, variant: Variant) -> Entry:
    if not isinstance(card, dict):
        return _grid(card)
    key = _grid_key(card)
    names = tuple(name for name, value in card.items() if not isinstance(value, list | dict))
    if key is None:
        entry = _keyed(card, variant)
    elif others := [name for name in card if name != key and _is_numbers(card[name], variant)]:
        cause = f"has numbers under both {quote(key)} and {quote(others[0])}"
        entry = Entry([], fault=InputError(cause, "keep only one"))
    elif isinstance(card[key], dict):
        entry = _keyed(card[key], variant)
    else:
        entry = _grid(card[key])._replace(order="column" if plain(key)[:3] == "col" else None)
    id_key = _id_key(names)
    return entry if id_key is None else entry._replace(id=_text(card[id_key]))


def _grid(value: Any) -> Entry:
    """A list of cells, or a list of such lists."""
    lines = [value] if _is_line(value) else value
    if not (isinstance(lines, list) and all(map(_is_line, lines))):
        return Entry([], fault=_NOT_A_CARD)
    return Entry([list(map(_text, line)) for line in lines])


def _keyed(card: dict[str, Any], variant: Variant) -> Entry:
    """Read an object that has a list for each letter, a value for each cell, or just one list."""
    values = list(card.values())
    if columns := letter_columns(list(card), variant):
        return _grid([values[column] for column in columns])._replace(order="column")
    if lines := _numbered_lines(card):
        by_column = any(re.fullmatch(r"(c|col\D*)1", plain(key)) for key in card)
        return _grid(lines)._replace(order="column" if by_column else None)
    if len(lists := [value for value in values if isinstance(value, list)]) == 1:
        return _grid(lists[0])
    try:
        header = _header(tuple(card), variant, variant.letters)
    except InputError as error:
        return Entry([], fault=error)
    if header is None:
        return Entry([], fault=_NOT_A_CARD)
    return _grid([values[column] for column in header.cells])._replace(order=header.order)


@lru_cache(maxsize=16)
def _header(keys: tuple[str, ...], variant: Variant, _letters: str) -> Header | None:
    """A cached `line_header`. `_letters` is in the key because Variant's equality ignores it."""
    return line_header(keys, variant)


@lru_cache(maxsize=16)
def _id_key(keys: tuple[str, ...]) -> str | None:
    column = id_column(keys)
    return None if column is None else keys[column]


def _text(value: str | bool | None) -> str:
    return "" if value is None else str(value)
