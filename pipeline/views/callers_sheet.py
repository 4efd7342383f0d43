"""What a caller needs on paper: every ball to mark off, and an order in which to call them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..rules import Game, Variant
from ..rules.position import Position

_NUMBER = re.compile(r"((?:^-)?\d+(?:\.\d+)?)")
_LETTERS_ON_A_LINE = 100  # across the whole page
_BESIDE_AN_ITEM = 8  # the room, in letters, for its box or number and the gap to the next column


class Call(NamedTuple):
    name: str  # such as "B 7", or a word
    clues: tuple[str, ...]  # what the caller may say in its place


class CallersSheet(NamedTuple):
    """What the macro `callers_sheet` in paper.html.jinja prints."""

    checklist: list[str]  # the words, if the balls are words
    board: list[tuple[str, range]]  # else the numbers in rows, each with its letter if it has one
    calls: list[Call]
    wild: list[int]  # the other balls that the first call marks

    @property
    def has_clues(self) -> bool:
        return any(call.clues for call in self.calls)

    @property
    def checklist_columns(self) -> int:
        return _columns(self.checklist)

    @property
    def call_columns(self) -> int:
        columns = _columns([" or ".join((*call.clues, call.name)) for call in self.calls])
        return min(columns, 3) if self.has_clues else columns


def callers_sheet(game: Game, calls: Sequence[str]) -> CallersSheet:
    """`calls` are the names of the balls, in order."""
    variant = game.variant
    balls = range(1, variant.balls + 1)
    ball_named = {variant.name_of(ball): ball for ball in balls}
    order = [ball_named[name] for name in calls]
    wild = Position(game, (order[0],)).wild
    checklist = sorted(map(variant.name_of, balls), key=reading_order) if variant.words else []
    return CallersSheet(checklist, _board(variant), [_call(ball, variant) for ball in order], wild)


def printed_letters(variant: Variant) -> str:
    """Letters head columns with ranges of their own, unless they are just the start of BINGO."""
    has_letters = variant.pools > 1 and variant.letters not in ("BI", "BIN", "BING")
    return variant.letters if has_letters else ""


def _call(ball: int, variant: Variant) -> Call:
    clues = variant.clues[ball - 1] if variant.clues else ()
    if letters := printed_letters(variant):
        return Call(f"{letters[(ball - 1) // variant.pool_size]} {ball}", clues)
    return Call(variant.name_of(ball), clues)


def reading_order(word: str) -> list[str | float]:
    """A key for sorting that puts 9 before 77, and é beside e."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    return [float(part) if at % 2 else part for at, part in enumerate(_NUMBER.split(plain))]


def _columns(items: Sequence[str]) -> int:
    """As many, from 2 to 5, as leave most of the items on one line."""
    usual = sorted(map(len, items))[len(items) * 4 // 5]
    return min(max(_LETTERS_ON_A_LINE // (usual + _BESIDE_AN_ITEM), 2), 5)


def _board(variant: Variant) -> list[tuple[str, range]]:
    if letters := printed_letters(variant):
        return [
            (letter, balls)
            for pool, letter in enumerate(letters)
            for balls in _in_rows(variant.balls_of(pool), 20)
        ]
    return [("", balls) for balls in _in_rows(range(1, variant.balls + 1), 10)]


def _in_rows(balls: range, length: int) -> list[range]:
    return [balls[first : first + length] for first in range(0, len(balls), length)]
