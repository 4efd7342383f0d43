"""A card with its called numbers marked, as cells for a page and as text for a terminal."""

from typing import NamedTuple
from unicodedata import combining, east_asian_width

import numpy as np

from ...engines.standing import Standing
from ...rules import Variant
from ...views.callers_sheet import printed_letters

KEY = "[ ] is called and in the pattern, ( ) is called, and < > is still needed."
_BRACKETS = {(True, True): "[]", (True, False): "()", (False, True): "<>", (False, False): "  "}


class Cell(NamedTuple):
    text: str  # "" for a ticket's blank
    is_marked: bool = False
    is_in_pattern: bool = False  # in the shapes that won, or else in those that are nearest


def ball_name(variant: Variant, ball: int) -> str:
    """As it is called: B7, 7 or a word."""
    letters = "" if variant.words else printed_letters(variant)
    return (letters and letters[(ball - 1) // variant.pool_size]) + variant.name_of(ball)


def marked_card(standing: Standing, card: int) -> list[list[Cell]]:
    """The rows of the card as it is printed, for the stage that it claims."""
    game, marked = standing.position.game, standing.position.marked_on
    numbers, variant = standing.cards[card].copy(), game.variant
    in_pattern = set(numbers[standing.best_way(standing.stage_claimed(card), card)].tolist())
    if game.free_cell is not None:
        numbers[game.free_cell] = 0
    grid = numbers.reshape(1, variant.rows, variant.columns)
    if game.deck is not None and game.deck.rows_known:
        grid = variant.lay_out(grid)
    no_ball = Cell("") if variant.ticket else Cell("FREE", is_marked=True)
    return [
        [
            Cell(variant.name_of(ball), ball in marked, ball in in_pattern) if ball else no_ball
            for ball in row
        ]
        for row in np.asarray(grid[0]).tolist()
    ]


def as_text(rows: list[list[Cell]], letters: str) -> str:
    texts = [[cell.text.join(_BRACKETS[cell[1:]]) for cell in row] for row in rows]
    if letters:
        texts.insert(0, list(letters))
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    lines = (" ".join(map(_centred, row, widths)).rstrip() for row in texts)
    return "\n".join(lines)


def _width(text: str) -> int:
    """The columns that a terminal gives to the text."""
    return sum(2 if east_asian_width(c) in "WF" else 0 if combining(c) else 1 for c in text)


def _centred(text: str, width: int) -> str:
    spare = width - _width(text)
    return " " * (spare - spare // 2) + text + " " * (spare // 2)
