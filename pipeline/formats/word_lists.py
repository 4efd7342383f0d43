"""A list of words that stand in for the numbers on the balls."""

import csv
import json
import re

from ..rules import InputError
from .cards.cells import quote
from .cards.workbook import OLD_OFFICE, ZIP, read_sheets, sheet_rows
from .text import decode, mixed_encodings
from .words import as_word, checked_words

_HEADER = re.compile(r"(word|term|item|phrase)s?|word ?list", re.IGNORECASE)
_WEIGHT = re.compile(r"\d+([.,]\d+)?%?")


def read_words(data: bytes, suffix: str) -> tuple[str, ...]:
    """The words of a file: one on each line or row, all on one line, or a JSON list."""
    if data.startswith((ZIP, OLD_OFFICE)):
        rows = [row.cells for sheet in read_sheets(data) for row in sheet_rows(sheet, False)]
    elif garbled := mixed_encodings(data):
        raise InputError(garbled)
    elif suffix.lower() == ".json":
        rows = [_json_list(decode(data))]
    else:
        rows = _text_rows(decode(data), is_table=suffix.lower() in (".csv", ".tsv"))
    rows = [filled for row in rows if (filled := list(filter(None, map(as_word, row))))]
    if len(rows) == 1:
        return checked_words(rows[0])
    if _has_weights(rows):
        raise InputError(
            f"has a number beside each word, as in {quote(' '.join(rows[1]))}, but weights are "
            "not supported: every word is as likely as any other; keep only the words"
        )
    if wide := next((row for row in rows if len(row) > 1), None):
        raise InputError(
            f"has several columns, as in {quote(' | '.join(wide))}; keep only the words"
        )
    words = [row[0] for row in rows]
    words = words[1:] if words and _HEADER.fullmatch(words[0]) else words
    return checked_words(_without_markers(words))


def _without_markers(words: list[str]) -> list[str]:
    """Drop the bullets, or the 1. 2. 3., of a list in which every line has one."""
    markers, rests = [[word.partition(" ")[part] for word in words] for part in (0, 2)]
    numbered = [[f"{n}{end}" for n in range(1, len(words) + 1)] for end in ".)"]
    bulleted = [[bullet] * len(words) for bullet in "-*•–"]
    return list(map(as_word, rests)) if all(rests) and markers in numbered + bulleted else words


def _json_list(text: str) -> list[str]:
    try:
        words = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        words = None
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError('is not a JSON list of words; write ["otter", "heron", ...]')
    return words


def _text_rows(text: str, is_table: bool) -> list[list[str]]:
    """A comma is part of its word, unless it divides every line of a table or sets off weights."""
    lines = [line for line in text.split("\n") if line.strip()]
    try:
        for separator in sorted("\t;,|", key=text.count, reverse=True):
            rows = [
                next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                for line in lines
            ]
            divided = all(len(row) > 1 for row in rows)
            if divided and (is_table or len(rows) == 1 or _has_weights(rows)):
                return rows
    except csv.Error:
        raise InputError("has a very long line; write one word on each line") from None
    return [[_unquoted(line.strip())] for line in lines]


def _unquoted(line: str) -> str:
    match = re.fullmatch(r'"((?:[^"]|"")*)"', line)
    return match[1].replace('""', '"') if match else line


def _has_weights(rows: list[list[str]]) -> bool:
    """The first row may be a header."""
    weighted = (len(row) > 1 and _WEIGHT.fullmatch(row[-1].strip()) for row in rows[1:])
    return len(rows) > 1 and all(weighted)
