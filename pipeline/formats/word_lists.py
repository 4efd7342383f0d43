"""A list of words that stand in for the numbers on the balls."""

import re
from itertools import chain, dropwhile, groupby, pairwise
from typing import NamedTuple

from ..rules import BadFile, InputError, Problem
from ..rules.variant import MAX_BALLS, Clues
from .table import Row, read_rows, read_text
from .values import first_few, quote, settled
from .word_columns import Columns, read_columns, several_columns
from .word_rows import is_json, json_rows, list_rows, table_rows
from .words import KEYS_OF_OBJECTS, Remarks, as_word, checked_words, skipped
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
    warnings: list[Problem]


def read_word_list(
    data: bytes, suffix: str, columns: Columns | None = None, is_stored: bool = False
) -> WordList:
    """The words of a file: one on each line or row, all on one line, in JSON, or in a column.

    A list that can be read in two ways is refused, unless it `is_stored` with a run that read it.
    """
    remarks, is_csv = Remarks(), suffix.lower() in (".csv", ".tsv")
    text = None if is_workbook(data) else read_text(data)
    if in_json := text is not None and is_json(text, suffix):
        rows = json_rows(text or "")
    elif columns:
        rows = table_rows(data)
    elif text is None:
        rows = read_rows(data)
        rows = rows[_count_titles(["\t".join(row.cells) for row in rows]) :]
    else:
        rows = list_rows(text, _count_titles(text.split("\n")), is_csv, remarks)

    if columns:
        words, clues = read_columns(rows, columns, is_csv or text is None, remarks)
    else:
        words, clues = checked_words(_words(rows, in_json, remarks)), ()
    _doubt_what_is_no_word(words, clues, remarks)
    return WordList(words, clues, remarks.warnings + settled(remarks.doubts, is_stored))


def _words(rows: list[Row], in_json: bool, remarks: Remarks) -> list[str]:
    filled = [cells for row in rows if (cells := list(filter(None, map(as_word, row.cells))))]
    if len(filled) == 1:
        return filled[0]
    if any(len(cells) > 1 for cells in filled):
        raise several_columns(rows)
    if not in_json:
        return _words_of_column(rows, remarks)
    has_keys = bool(rows) and rows[0].place == KEYS_OF_OBJECTS
    if has_keys and (empty := next((row for row in rows if not row.text), None)):
        raise InputError(f"{empty.place} has no word", "correct it, or delete it")
    return [cells[0] for cells in filled[has_keys:]]


def _doubt_what_is_no_word(words: tuple[str, ...], clues: Clues, remarks: Remarks) -> None:
    """Such as a spreadsheet's errors, or the brackets of a program around the list."""
    if errors := list(filter(_SHEET_ERROR.fullmatch, chain(words, *clues))):
        cause = f"has a spreadsheet's errors: {first_few(errors)}"
        remarks.doubts.append(BadFile(cause, "correct those cells, or delete their rows"))
    opening = [word for word in words[:3] if _open_brackets(word) > 0]
    closing = [word for word in words[-3:] if _open_brackets(word) < 0]
    if opening and closing and any(map(str.isalpha, "".join(words))):
        cause = f"has {quote(opening[0])} and {quote(closing[0])} around it, which look like code"
        fix = "delete all but the words, which may keep their quotes"
        remarks.doubts.insert(0, BadFile(cause, fix))  # it also explains any indents


def _open_brackets(word: str) -> int:
    return sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))


def _words_of_column(rows: list[Row], remarks: Remarks) -> list[str]:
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
        unmarked = [row for row in items if row not in listed]
        plain = [*chain(*kinds.values()), *_above_a_new_list(rows)]
        if strays := [str(row) for row in unmarked if row not in plain]:
            cause = f"has lines without a bullet or number among the others: {first_few(strays)}"
            remarks.doubts.append(BadFile(cause, "give each one, or delete it"))
        kinds = {"headings or notes": unmarked}
    for kind, found in kinds.items():
        if 0 < len(found) <= len(items) / 2:  # if most lines look like that, they are the words
            remarks.warnings.append(skipped(f"as {kind}", found))
            items = [row for row in items if row not in found]

    words = [as_word(row.text) for row in items]
    if _has_markers(words):
        return [as_word(_MARKER.sub("", word, count=1)) for word in words]
    if doubtful := _second_lines(rows, items):
        lines = first_few(list(map(str, doubtful)))
        cause = f"has lines that may be words, or belong to the line above: {lines}"
        fix = "write each word on one line, with no indent, notes or empty lines"
        remarks.doubts.append(BadFile(cause, fix))
    return words


def _above_a_new_list(rows: list[Row]) -> list[Row]:
    """The rows that stand where headings do: below an empty line, or above an item numbered 1."""
    edge = Row("", [])
    return [
        row
        for above, row, below in zip([edge, *rows], rows, [*rows[1:], edge], strict=False)
        if not above.text or re.match(r"1[.)] ", below.text)
    ]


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
        raise BadFile(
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
