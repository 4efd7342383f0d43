"""Split text into rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from ...rules import InputError
from .limits import MAX_LINE_LENGTH, MAX_LINES, MAX_NOTE_LINES, too_many
from .rows import DIGITS, Reading, Row

_SEPARATORS = "\t;,|│ "
_SPACED_CELL = re.compile(
    r'"[^"]*"|free space|card (?:id|no\.?|number|#?\d+)(?!\S)|\S+', re.IGNORECASE
)


def text_rows(text: str, reading: Reading) -> Iterator[Row]:
    if text.count("\n") > MAX_LINES:
        raise too_many("lines", MAX_LINES)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise InputError(
            f"line {lines.index(longest) + 1} is longer than the limit of {MAX_LINE_LENGTH:,} "
            "characters",
            "give each card a line of its own",
        )
    separator = _separator(list(islice(filter(str.strip, lines), 200)), reading)
    at = 0
    while at < len(lines):
        is_open = lines[at].count('"') % 2 == 1
        span = _span(lines[at : at + MAX_NOTE_LINES], separator, reading) if is_open else 1
        yield Row(f"line {at + 1}", _split(" ".join(lines[at : at + span]), separator))
        at += span


def _span(lines: list[str], separator: str, reading: Reading) -> int:
    """How many lines the first row takes. A stray quote must not swallow the cards below it."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        swallowed = max(_count_balls(cell, separator, reading) for cell in next(reader))
    except csv.Error:
        return 1
    return reader.line_num if swallowed < 3 else 1


def _separator(lines: list[str], reading: Reading) -> str:
    """The first separator that finds nearly the most balls. Space is last, as ids have spaces."""
    numbers = [len(DIGITS.findall(line)) for line in lines] or [0]
    longest = numbers.index(max(numbers))
    below = [count for count in numbers[longest + 1 :] if count > 1]
    if not reading.of_words and len(below) >= 3 and numbers[longest] > 2 * max(below):
        lines = lines[longest + 1 :]  # a list of calls may have another separator than the cards
    found = {each: sum(_count_balls(line, each, reading) for line in lines) for each in _SEPARATORS}
    if reading.of_words and max(found[each] for each in _SEPARATORS.strip(" ")) > len(lines):
        del found[" "]  # a space would only split phrases into their words
    if not any(found.values()):
        return max(_SEPARATORS, key="".join(lines).count)
    return next(each for each, count in found.items() if count >= 0.6 * max(found.values()))


def _count_balls(line: str, separator: str, reading: Reading) -> int:
    cells = _split(line, separator)
    return 0 if reading.of_words and len(cells) == 1 else len(reading.balls(cells))


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        label, colon, rest = line.partition(": ")  # as in "Card 1: 8 10 7 …"
        cells = [cell.strip('"') for cell in _SPACED_CELL.findall(rest if colon else line)]
        return [label.strip(), *cells] if colon else cells
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    return list(map(str.strip, cells))
