"""What the steps of the reader hand to each other."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...rules import InputError, Variant
from ..table import Row
from .cells import BLANK, numbered_ball

Order = Literal["row", "column"]

DIGITS = re.compile(r"\d+")
_TOKEN = re.compile(r"""[^\s,;|"]+""")


class Entry(NamedTuple):
    """A card as it was written, not yet checked."""

    lines: Sequence[Sequence[str]]  # the lines of a grid, or a single one with every cell
    place: str = ""
    id: str = ""
    title: str = ""  # serves as the id if no card has an id and every card has a title
    order: Order | None = None  # None leaves it to the column ranges
    fault: InputError | None = None  # if one is already known, worded to follow "card 4"


@dataclass
class Reading:
    """One attempt to read a file as cards of a variant, and what the user should hear of it."""

    variant: Variant
    ball: Callable[[str], int] = numbered_ball  # what the text of a cell means
    warnings: list[str] = field(default_factory=list)
    doubts: list[InputError] = field(default_factory=list)  # other ways to read the cards
    id_doubts: list[InputError] = field(default_factory=list)  # other cards that an id may mean
    skipped: list[str] = field(default_factory=list)
    doubts_ranges: bool = False  # whether a card had several numbers outside their columns' ranges

    @property
    def of_words(self) -> bool:
        return self.ball is not numbered_ball

    def balls(self, cells: Iterable[str]) -> list[int]:
        return [ball for ball in map(self.ball, cells) if ball > BLANK]

    def holds_balls(self, row: Row) -> bool:
        """Whether this is a card or a part of one, however damaged, and so can never be a title."""
        if len(self.balls(row.cells)) > max(len(row.cells) / 2, 1):
            return True
        if self.of_words:  # the words of a title would pass for balls
            return False
        tokens = _TOKEN.findall(row.text)  # split again, in case the line has the wrong separator
        balls = len(self.balls(tokens))
        words = sum(self.ball(token) < BLANK or token in ("-", "–") for token in tokens)
        if balls >= 2 and (balls > words or balls >= self.variant.cells / 2):
            return True
        enough = max(self.variant.cells - 1, 8)  # a date and a time have fewer numbers than this
        alike = max(Counter(tokens).values(), default=0)  # as in a row of #REF! errors
        return max(len(DIGITS.findall(row.text)), alike) >= enough

    def skip(self, row: Row) -> None:
        """Pass over a title. One with digits might be what is left of a card, so it is reported."""
        if DIGITS.search(row.text):
            self.skipped.append(str(row))


Entries = Callable[[Reading], Iterable[Entry]]  # a parsed file, which can be read again and again


def margin(rows: Iterable[Row]) -> int:
    """The number of empty columns to the left of every row."""
    return min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
