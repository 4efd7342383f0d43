"""Split text into rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from ...rules import InputError
from .entry import count_balls
from .limits import MAX_LINE_LENGTH, MAX_LINES, too_many
from .rows import Row

_SEPARATORS = "\t;,|│ "
_SPACED_CELL = re.compile(
    r'"[^"]*"|free space|card (?:id|no\.?|number|#?\d+)(?!\S)|\S+', re.IGNORECASE
)


def text_rows(text: str) -> Iterator[Row]:
    if text.count("\n") > MAX_LINES:
        raise too_many("lines", MAX_LINES)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise InputError(
            f"line {lines.index(longest) + 1} is longer than the limit of {MAX_LINE_LENGTH:,} "
            "characters; give each card a line of its own"
        )
    separator = _separator(list(islice(filter(str.strip, lines), 200)))
    for number, line in enumerate(lines, 1):
        yield Row(f"line {number}", _split(line, separator))


def _separator(lines: list[str]) -> str:
    """The first separator to uncover a good share of the numbers. Spaces also occur in ids."""
    found = {
        separator: sum(count_balls(_split(line, separator)) for line in lines)
        for separator in _SEPARATORS
    }
    if not any(found.values()):
        return max(_SEPARATORS, key="".join(lines).count)
    return next(each for each, count in found.items() if count >= 0.6 * max(found.values()))


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        label, colon, rest = line.partition(": ")  # as in "Card 1: 8 10 7 …"
        cells = [cell.strip('"') for cell in _SPACED_CELL.findall(rest if colon else line)]
        return [label.strip(), *cells] if colon else cells
    if '"' in line:
        # A line at a time, so that a stray quote cannot swallow the cards below it.
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    return list(map(str.strip, cells))
