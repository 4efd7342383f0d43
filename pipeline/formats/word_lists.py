"""A list of words that stand in for the numbers on the balls."""

import re
from itertools import chain, dropwhile, groupby, pairwise
from typing import NamedTuple

from ..rules import InputError
from ..rules.variant import MAX_BALLS, Clues
from .table import Row, read_rows, read_text
from .values import first_few, quote
from .word_columns import Columns, read_columns, several_columns
from .word_rows import json_rows, list_rows, table_rows
from .words import as_word, checked_words
from .workbook import is_workbook

_HEADER = re.compile(r"(word|term|item|phrase)s?|word ?list", re.IGNORECASE)
_COMMENT = re.compile(r"#+ .*|sep=.?")  # a line such as "sep=;" tells Excel the separator
_HEADING = re.compile(r"#+ .*|.+:|\*\*.+\*\*|\[\w{3}.*\]|[-=]{2,} .+ [-=]{2,}|[-=_]{3,}")
_NOTE = re.compile(r"\([^()]*[^\W\d]{2}[^()]*\)")
_DIVIDED = re.compile(r"[\t;|]|,\S")
_SHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|SPILL!|VALUE!)")
_MARKER = re.compile(r"(?:[-*•–]|(\d{1,3})[.)]) (?=.)")


class WordList(NamedTuple):
    words: tuple[str, ...]
    clues: Clues
    warnings: list[str]


def read_word_list(
    data: bytes, suffix: str, encoding: str | None = None, columns: Columns | None = None
) -> WordList:
    """The words of a file: one on each line or row, all on one line, in JSON, or in a column."""
    warnings: list[str] = []
    is_json = suffix.lower() == ".json" and not is_workbook(data)
    if is_json:
        rows, has_keys = json_rows(read_text(data, encoding))
    elif columns:
        rows = table_rows(read_rows(data, encoding))
    elif is_workbook(data):
        rows = read_rows(data)
        rows = rows[_count_titles(["\t".join(row.cells) for row in rows]) :]
    else:
        text, is_csv = read_text(data, encoding), suffix.lower() in (".csv", ".tsv")
        rows = list_rows(text, _count_titles(text.split("\n")), is_csv, warnings)
    if columns:
        return _with_errors_noted(WordList(*read_columns(rows, columns, warnings), warnings))

    filled = [cells for row in rows if (cells := list(filter(None, map(as_word, row.cells))))]
    if len(filled) == 1:
        words = filled[0]
    elif any(len(cells) > 1 for cells in filled):
        raise several_columns(rows)
    elif is_json:
        if has_keys and (empty := next((row for row in rows if not row.text), None)):
            raise InputError(f"{empty.place} has no word", "correct it, or delete it")
        words = [cells[0] for cells in filled[has_keys:]]
    else:
        words = _words_of_column(rows, warnings)
    return _with_errors_noted(WordList(checked_words(words), (), warnings))


def _with_errors_noted(found: WordList) -> WordList:
    errors = list(filter(_SHEET_ERROR.fullmatch, chain(found.words, *found.clues)))
    if errors:
        found.warnings.append(f"a spreadsheet's errors were read as words: {first_few(errors)}")
    return found


def _words_of_column(rows: list[Row], warnings: list[str]) -> list[str]:
    """Without the headings, notes and bullets that stand among them."""
    items = [row for row in rows if row.text]
    if len(items) > 2 * MAX_BALLS:  # too many, even if half are headings
        return [row.text for row in items]
    items = items[1:] if items and _HEADER.fullmatch(items[0].text) else items
    listed = [row for row in items if _MARKER.match(as_word(row.text))]
    kinds = {
        "headings": [row for row in items if _HEADING.fullmatch(as_word(row.text))],
        "notes": [row for row in items if _NOTE.fullmatch(row.text)],
    }
    if len(listed) > len(items) / 2 and _has_markers([as_word(row.text) for row in listed]):
        kinds = {"they have no bullet or number": [row for row in items if row not in listed]}
    for kind, found in kinds.items():
        if 0 < len(found) <= len(items) / 2:  # if most lines look like that, they are the words
            warnings.append(f"skipped, as {kind}: {first_few(list(map(str, found)))}")
            items = [row for row in items if row not in found]

    words = [as_word(row.text) for row in items]
    if _has_markers(words):
        return [as_word(_MARKER.sub("", word, count=1)) for word in words]
    if doubtful := _second_lines(rows, items):
        warnings.append(
            "read as words of their own, though they may belong to the line above: "
            f"{first_few(list(map(str, doubtful)))}; delete any that is a note or a heading"
        )
    return words


def _second_lines(rows: list[Row], items: list[Row]) -> list[Row]:
    """The items that are indented under another, or that share a short paragraph with one."""
    indents = [next(at for at, cell in enumerate(row.cells) if cell) for row in items]
    if len(set(indents)) > 1:
        return [row for row, indent in zip(items, indents, strict=True) if indent > min(indents)]
    paragraphs = [
        [row for row in lines if row in items]
        for has_text, lines in groupby(rows, lambda row: bool(row.text))
        if has_text
    ]
    are_short = len(paragraphs) > 3 and all(len(lines) <= 3 for lines in paragraphs)
    return [row for lines in paragraphs for row in lines[1:]] if are_short else []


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
    if _has_markers(below) and not _MARKER.match(title):
        return second
    stands_apart = second > first + 1 and all(texts[second:last]) and len(below) > 1
    if stands_apart and (_HEADER.fullmatch(below[0]) or _is_over_a_table(lines[first:])):
        return second
    if stands_apart and not (_HEADER.fullmatch(title) or _has_markers([title, *below])):
        raise InputError(
            f"begins with {quote(title)} and an empty line, so that may be a title or a word",
            "delete the title, or else the empty line",
        )
    return first


def _is_over_a_table(lines: list[str]) -> bool:
    """Whether every line but the first is divided, so that its columns are the thing to say."""
    title, *below = [line.strip(",;\t ") for line in lines if line.strip(",;\t ")]
    return not _DIVIDED.search(title) and all(map(_DIVIDED.search, below))


def _has_markers(lines: list[str]) -> bool:
    """Whether every line begins with the same bullet, or with 1. 2. 3., which may start again."""
    markers = [found for line in lines if (found := _MARKER.match(line))]
    numbers = [int(marker[1]) for marker in markers if marker[1]]
    if len(numbers) == len(lines):
        return all(number in (1, last + 1) for last, number in pairwise([0, *numbers]))
    return len(markers) == len(lines) and len({marker[0] for marker in markers}) == 1
