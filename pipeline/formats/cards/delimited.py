"""Split the text of a card file into rows. Its cells may also be divided by single spaces."""

import re
from collections.abc import Iterator
from itertools import islice

from ..table import SEPARATORS, Row, find_separator, lines_of, split_line, split_rows
from .rows import DIGITS, Reading

_SPACED_CELL = re.compile(
    r'"[^"]*"|free space|card (?:id|no\.?|number|#?\d+)(?!\S)|\S+', re.IGNORECASE
)


def text_rows(text: str, reading: Reading) -> Iterator[Row]:
    lines = lines_of(text, "card")
    sample = _lines_of_cards(lines, reading)
    separator = find_separator("\n".join(sample))

    def balls(separator: str) -> int:
        return sum(_count_balls(line, separator, reading) for line in sample)

    # Numbers may stand between spaces although each line has a mark, as in an id or between rows.
    if separator not in SEPARATORS or (not reading.of_words and balls(" ") > 2 * balls(separator)):
        separator = " "
    return split_rows(
        lines, separator, _split, is_note=lambda cell: _count_balls(cell, separator, reading) < 3
    )


def _lines_of_cards(lines: list[str], reading: Reading) -> list[str]:
    """The first lines that seem to hold cards. Titles and calls may have another separator."""
    lines = list(islice(filter(str.strip, lines), 200))
    if reading.of_words or not lines:
        return lines[-1:] if len(lines) <= 2 else lines  # the first of two may be a title
    numbers = [len(DIGITS.findall(line)) for line in lines]
    longest = numbers.index(max(numbers))
    below = [count for count in numbers[longest + 1 :] if count > 1]
    start = longest + 1 if len(below) >= 3 and numbers[longest] > 2 * max(below) else 0
    least = max(numbers[start:]) / 2
    return [
        line for line, count in zip(lines[start:], numbers[start:], strict=True) if count > least
    ]


def _count_balls(line: str, separator: str, reading: Reading) -> int:
    cells = _split(line, separator)
    return 0 if reading.of_words and len(cells) == 1 else len(reading.balls(cells))


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        label, colon, rest = line.partition(": ")  # as in "Card 1: 8 10 7 …"
        cells = [cell.strip('"') for cell in _SPACED_CELL.findall(rest if colon else line)]
        return [label.strip(), *cells] if colon else cells
    return split_line(line, separator)
