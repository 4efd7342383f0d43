"""From a file's bytes to a deck with ids."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...rules import Deck, InputError, Variant
from ..text import decode
from .check import check
from .delimited import text_rows
from .entry import Entry, quote
from .json_cards import json_entries
from .layouts import table_entries
from .limits import MAX_BYTES, MAX_CARDS_IN_FILE, MAX_ID_LENGTH, too_many
from .rows import Notes
from .workbook import OLD_OFFICE, ZIP, read_sheets, sheet_rows

_JSON = re.compile(r'\s*(\{|\[\s*([\[{"]|null|\d+\s*,))')
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}


@dataclass(frozen=True)
class CardSet:
    """The cards of a file, with a different id for each."""

    deck: Deck
    ids: tuple[str, ...]
    warnings: tuple[str, ...]


def read_cards(data: bytes, name: str, variant: Variant) -> CardSet:
    """Read a file's content, or raise InputError. Errors and warnings begin with its `name`."""
    shown = name if name.isprintable() else repr(name)
    notes = Notes()
    try:
        cards, ids = _collect(_entries(data, name, variant, notes), variant, notes)
    except InputError as error:
        raise InputError(f"{shown}: {error}") from None
    if notes.skipped:
        notes.warnings.append(f"skipped, as not cards: {_some(list(dict.fromkeys(notes.skipped)))}")
    ids = _distinct(ids, notes)
    _note_duplicates(cards, ids, notes)
    warnings = tuple(f"{shown}: {warning}" for warning in dict.fromkeys(notes.warnings))
    return CardSet(Deck(variant, b"".join(cards)), tuple(ids), warnings)


def _entries(data: bytes, name: str, variant: Variant, notes: Notes) -> Iterator[Entry]:
    """The content decides the format, since files are often saved under the wrong suffix."""
    if len(data) > MAX_BYTES:
        raise too_many("MB", MAX_BYTES // 2**20)
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"is {kind}; save it as CSV, xlsx, JSON or plain text")
    if data.startswith((ZIP, OLD_OFFICE)):
        sheets = read_sheets(data)
        for sheet in sheets:
            yield from table_entries(sheet_rows(sheet, len(sheets) > 1), variant, notes)
        return
    text = _unfenced(decode(data))
    if _JSON.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        yield from json_entries(text, variant, notes)
    else:
        yield from table_entries(text_rows(text), variant, notes)


def _unfenced(text: str) -> str:
    """Without the code fence that comes along when text is copied from a README or a chat."""
    fence = re.match(r"\s*```\w*", text)
    if fence is None:
        return text
    return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")


def _collect(
    entries: Iterable[Entry], variant: Variant, notes: Notes
) -> tuple[list[bytes], list[str]]:
    """The numbers of each card, and its id or ""."""
    cards: list[bytes] = []
    ids, titles = [], []
    left_out = numbered = ""
    for number, entry in enumerate(entries, 1):
        if number > MAX_CARDS_IN_FILE:
            raise too_many()
        id_ = " ".join(entry.id.split())
        try:
            card = check(entry, variant)
            _check_id(id_)
        except InputError as error:
            raise InputError(f"{_name(number, entry)} {error}") from None
        if card.centre_left_out:
            left_out = left_out or _name(number, entry)
        elif card.numbers[variant.cells // 2]:
            numbered = numbered or _name(number, entry)
        if left_out and numbered:
            raise InputError(
                f"{left_out} is a cell short, and it may not be the centre, since {numbered} has "
                "a number there; add the missing number, or FREE"
            )
        cards.append(card.numbers)
        ids.append(id_)
        titles.append(entry.title)
    if not cards:
        found = f", only {_some(notes.skipped)}" if notes.skipped else ""
        raise InputError(
            f"has no cards{found}; write each card's {variant.cells} cells on a line, "
            f"or as a {variant.size} block, as numbers (give each word of a word card a number)"
        )
    if not any(ids) and len(set(titles)) > 1 and all(map(_is_id, titles)):
        ids = titles
    return cards, ids


def _name(number: int, entry: Entry) -> str:
    own = f"id {quote(entry.id)}" if entry.id not in ("", str(number)) else ""
    details = ", ".join(filter(None, (entry.place, own)))
    return f"card {number} ({details})" if details else f"card {number}"


def _is_id(text: str) -> bool:
    """Printable text can be stored in NetCDF and shown in a terminal."""
    return 0 < len(text) <= MAX_ID_LENGTH and text.isprintable()


def _check_id(text: str) -> None:
    if text and not _is_id(text):
        raise InputError(
            f"has an id that is not printable text of up to {MAX_ID_LENGTH} characters; change it"
        )


def _distinct(ids: list[str], notes: Notes) -> list[str]:
    """A card without an id takes its position, and a repeated id gains a count: "7 (2)"."""
    missing = [str(number) for number, id_ in enumerate(ids, 1) if not id_]
    if 0 < len(missing) < len(ids):
        notes.warnings.append(f"cards without an id are named by position: {_some(missing)}")
    ids = [id_ or str(number) for number, id_ in enumerate(ids, 1)]
    taken = set(ids)
    counts: dict[str, int] = {}
    renamed = []
    for index, id_ in enumerate(ids):
        counts[id_] = counts.get(id_, 0) + 1
        if counts[id_] > 1:
            while (new := f"{id_} ({counts[id_]})") in taken:
                counts[id_] += 1
            taken.add(new)
            ids[index] = new
            renamed.append(f"card {index + 1} is now {quote(new)}")
    if renamed:
        notes.warnings.append(f"repeated ids were made distinct: {_some(renamed)}")
    return ids


def _note_duplicates(cards: list[bytes], ids: list[str], notes: Notes) -> None:
    first: dict[bytes, str] = {}
    copies = [
        f"{quote(id_)} repeats {quote(first[card])}"
        for card, id_ in zip(cards, ids, strict=True)
        if first.setdefault(card, id_) != id_
    ]
    if copies:
        notes.warnings.append(f"duplicate cards, which always win together: {_some(copies)}")


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - 3:,} more" if len(items) > 3 else ""
    return ", ".join(items[:3]) + more
