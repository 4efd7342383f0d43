"""Split text into rows, at whichever separator brings out the balls."""

import re
from collections.abc import Iterator
from itertools import islice

from ..table import Row, lines_of, split_line, split_rows
from .rows import DIGITS, Reading

_SEPARATORS = "\t;,|│ "
_SPACED_CELL = re.compile(
    r'"[^"]*"|free space|card (?:id|no\.?|number|#?\d+)(?!\S)|\S+', re.IGNORECASE
)


def text_rows(text: str, reading: Reading) -> Iterator[Row]:
    lines = lines_of(text, "card")
    separator = _separator(list(islice(filter(str.strip, lines), 200)), reading)
    return split_rows(
        lines, separator, _split, is_note=lambda cell: _count_balls(cell, separator, reading) < 3
    )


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
    return split_line(line, separator)
