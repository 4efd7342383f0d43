"""The one reader of tables: bytes become rows of cells, from text or from a workbook.

Lists of words, and any table with headings, use `read_rows`. The reader of cards uses the steps
below it, since a single space may divide its cells too.
"""

import csv
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..rules import BadFile, InputError
from .text import decode, without_fence
from .values import quote, too_many
from .workbook import Cell, Sheet, is_workbook, read_sheets

MAX_LINES = 2_000_000
MAX_LINE_LENGTH = 10_000
MAX_NOTE_LINES = 50  # that one quoted cell may span

SEPARATORS = ("\t", ";", "|", "│", ",")  # a comma is last, since it may stand within a number
_ALIGNED = "  "  # columns that are lined up with spaces
_NO_SEPARATOR = "\n"
_DECLARED = re.compile(r'"?sep=(.)"?\n')  # a first line that tells Excel the separator
_NOT_DIVIDING = re.compile(r'"[^"]*"|^\d{1,3}(,\d{3})+$', re.MULTILINE)
_RULE = re.compile(r"[\s\-=+_|:~─-╿]*")
_OTHER_FORMATS = {b"%PDF": "a PDF", b"{\\rtf": "rich text", b"\x1f\x8b": "compressed"}


class Row(NamedTuple):
    """A line of a text file or a row of a sheet."""

    place: str  # as the user sees it: "line 5", "row 5" or "sheet 'May', row 5"
    cells: list[str]  # without spaces around them

    @property
    def width(self) -> int:
        """The number of cells, up to the last that is not empty."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def is_blank(self) -> bool:
        """Empty, or only a ruled line."""
        return all(map(_RULE.fullmatch, filter(None, self.cells)))

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def __str__(self) -> str:
        return f"{self.place} {quote(self.text)}"


def read_rows(data: bytes) -> list[Row]:
    """Every row, titles and blank ones too. A workbook's cells are as it shows them, as in 40%.

    Errors leave the file's name to the caller.
    """
    if is_workbook(data):
        sheets = [sheet for sheet in read_sheets(data) if sheet.rows]
        return [row for sheet in sheets for row in sheet_rows(sheet, len(sheets) > 1)]
    text = read_text(data)
    if declared := _DECLARED.match(text):
        return list(split_rows(lines_of(text), declared[1]))[1:]
    return list(split_rows(lines_of(text), find_separator(text)))


def sheet_rows(
    sheet: Sheet, name_sheet: bool, text_of: Callable[[Cell], str] = lambda cell: cell.text
) -> Iterator[Row]:
    prefix = f"sheet {quote(sheet.name)}, " if name_sheet else ""
    for number, cells in enumerate(sheet.rows, 1):
        yield Row(f"{prefix}row {number}", list(map(text_of, cells)))


def read_text(data: bytes) -> str:
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise BadFile(f"is {kind}", "save it as CSV, xlsx or plain text")
    return without_fence(decode(data))


def lines_of(text: str, record: str = "entry") -> list[str]:
    """The lines, if they are within the limits. `record` is what one of them should hold."""
    if text.count("\n") > MAX_LINES:
        raise too_many("lines", MAX_LINES)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise InputError(
            f"line {lines.index(longest) + 1} is longer than the limit of {MAX_LINE_LENGTH:,} "
            "characters",
            f"give each {record} a line of its own",
        )
    return lines


def split_line(line: str, separator: str) -> list[str]:
    if separator == _ALIGNED:
        return re.split(r"\s{2,}", line.strip())
    if '"' not in line:
        return list(map(str.strip, line.split(separator)))
    if separator == _NO_SEPARATOR:
        quoted = re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', line)
        return [quoted[1].replace('""', '"').strip() if quoted else line.strip()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, cells))


def split_rows(
    lines: list[str],
    separator: str = _NO_SEPARATOR,
    split: Callable[[str, str], list[str]] = split_line,
    is_note: Callable[[str], bool] = lambda cell: True,
) -> Iterator[Row]:
    """A quoted cell may span lines, if `is_note` agrees that it is not rows after a stray quote."""
    at = 0
    while at < len(lines):
        is_open = lines[at].count('"') % 2 == 1
        span = _span(lines[at : at + MAX_NOTE_LINES], separator, is_note) if is_open else 1
        yield Row(f"line {at + 1}", split(" ".join(lines[at : at + span]), separator))
        at += span


def _span(lines: list[str], separator: str, is_note: Callable[[str], bool]) -> int:
    """How many lines the first row takes."""
    delimiter = "\t" if separator in (_NO_SEPARATOR, _ALIGNED) else separator
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return 1
    return reader.line_num if all(map(is_note, cells)) else 1


def find_separator(text: str) -> str:
    """The separator that divides the most lines, if that is most of those below any titles.

    Of equals it is the first, unless that is so much rarer that it must stand within cells.
    """
    text = _NOT_DIVIDING.sub("_", text)
    lines = [line.strip(" ") for line in text.split("\n") if line.strip()]
    if len(lines) == 1:
        commonest = max(SEPARATORS, key=lines[0].count)
        return commonest if commonest in lines[0] else _NO_SEPARATOR
    best, most = _NO_SEPARATOR, 0
    for separator in (*SEPARATORS, _ALIGNED):
        divided = [at for at, line in enumerate(lines) if separator in line]
        titles = min(divided[0], len(lines) // 2) if divided else 0
        outnumbers = best in ";|" and separator == "," and text.count(",") > 3 * text.count(best)
        if len(divided) > max((len(lines) - titles) / 2, most - outnumbers, 1):
            best, most = separator, len(divided)
    return best
