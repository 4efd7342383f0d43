"""A list of words that stand in for the numbers on the balls."""

import csv
import json
import re
from itertools import dropwhile

from ..rules import InputError
from .table import read_rows, read_text
from .values import quote
from .words import as_word, checked_words
from .workbook import is_workbook

_HEADER = re.compile(r"(word|term|item|phrase)s?|word ?list", re.IGNORECASE)
_COMMENT = re.compile(r"#+ .*|sep=.?")  # a line such as "sep=;" tells Excel the separator
_WEIGHT = re.compile(r"\d+([.,]\d+)?%?")


def read_words(data: bytes, suffix: str, encoding: str | None = None) -> tuple[str, ...]:
    """The words of a file: one on each line or row, all on one line, or a JSON list."""
    if is_workbook(data):
        rows = [row.cells for row in read_rows(data)]
        rows = rows[_count_titles([" ".join(row) for row in rows]) :]
    elif suffix.lower() == ".json":
        rows = [_json_list(read_text(data, encoding))]
    else:
        lines = read_text(data, encoding).split("\n")
        rows = _text_rows(lines[_count_titles(lines) :], suffix.lower() in (".csv", ".tsv"))
    rows = [filled for row in rows if (filled := list(filter(None, map(as_word, row))))]
    if len(rows) == 1:
        return checked_words(rows[0])
    if _has_weights(rows):
        raise InputError(
            f"has a number beside each word, as in {quote(' '.join(rows[1]))}, but weights are not "
            "supported: every word is as likely as any other",
            "keep only the words",
        )
    if wide := next((row for row in rows if len(row) > 1), None):
        raise InputError(
            f"has several columns, as in {quote(' | '.join(wide))}", "keep only the words"
        )
    words = [row[0] for row in rows]
    words = words[1:] if words and _HEADER.fullmatch(words[0]) else words
    if _has_markers(words):
        words = [as_word(word.partition(" ")[2]) for word in words]
    return checked_words(words)


def _count_titles(lines: list[str]) -> int:
    """How many lines stand above the list: comments, and a title that cannot be a word."""
    texts = [as_word(line.strip('",;\t ')) for line in lines]
    filled = [at for at, text in enumerate(texts) if text]
    filled = list(dropwhile(lambda at: _COMMENT.fullmatch(texts[at]), filled)) or filled
    if len(filled) < 2:
        return filled[0] if filled else 0
    first, second, last = filled[0], filled[1], filled[-1]
    title, below = texts[first], [texts[at] for at in filled[1:]]
    if title.endswith(":") and not any(text.endswith(":") for text in below):
        return second
    if _has_markers(below) and not _has_markers([title, *below]):
        return second
    stands_apart = second > first + 1 and all(texts[second:last]) and len(below) > 1
    if stands_apart and _HEADER.fullmatch(below[0]):
        return second
    if stands_apart and not (_HEADER.fullmatch(title) or _has_markers([title, *below])):
        raise InputError(
            f"begins with {quote(title)} and an empty line, so that may be a title or a word",
            "delete the title, or else the empty line",
        )
    return first


def _has_markers(lines: list[str]) -> bool:
    """Whether every line begins with the same bullet, or with 1. 2. 3. in turn."""
    markers = [line.partition(" ")[0] for line in lines if " " in line]
    numbered = [[f"{number}{end}" for number in range(1, len(lines) + 1)] for end in ".)"]
    bulleted = [[bullet] * len(lines) for bullet in "-*•–"]
    return markers in numbered + bulleted


def _json_list(text: str) -> list[str]:
    try:
        words = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        words = None
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError("is not a JSON list of words", 'write ["otter", "heron", ...]')
    return words


def _text_rows(lines: list[str], is_table: bool) -> list[list[str]]:
    """A comma is part of its word, unless it divides every line of a table or sets off weights."""
    lines = [line for line in lines if line.strip()]
    try:
        for separator in sorted("\t;,|", key="".join(lines).count, reverse=True):
            rows = [
                next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                for line in lines
            ]
            divided = all(len(row) > 1 for row in rows)
            if divided and (is_table or len(rows) == 1 or _has_weights(rows)):
                return rows
    except csv.Error:
        raise InputError("has a very long line", "write one word on each line") from None
    return [[_unquoted(line.strip())] for line in lines]


def _unquoted(line: str) -> str:
    match = re.fullmatch(r'"((?:[^"]|"")*)"', line)
    return match[1].replace('""', '"') if match else line


def _has_weights(rows: list[list[str]]) -> bool:
    """Whether every row ends in a number. The first row is ignored, since it may be a header."""
    weighted = (len(row) > 1 and _WEIGHT.fullmatch(row[-1].strip()) for row in rows[1:])
    return len(rows) > 1 and all(weighted)
