"""cards.html: cards laid out on pages, and a caller's sheet. All lengths are in millimetres."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import NamedTuple

from ..rules import Deck, Variant
from .lettering import type_size
from .templates import TEMPLATES

SIGNATURE = '<meta name="generator" content="bingo-sweep deal">'

# What A4 and Letter both have room for, inside margins of 12 mm.
_PAGE_WIDTH, _PAGE_HEIGHT = 185.0, 252.0
_GAP = 6.0  # between cards, for the scissors
_CAPTION = 5.5  # the line with the title and the id
_LETTERS = 0.7  # the height of B I N G O, in rows
_INSET = 1.6  # a cell's border and margins, both sides together
# A cell is at most so many times as wide as it is high. Cards of numbers look best nearly square.
_WIDEST_CELL = 1.6
_WIDEST_NUMBER_CELL = 1.15
_LONGEST_STRIP = 12  # cards that fit on one page


class CallersSheet(NamedTuple):
    about: str  # the set of cards, in a line
    calls: Sequence[int]  # the balls in an order to call them
    wild: Sequence[int]  # the other balls that the first call marks


class _Spacing(NamedTuple):
    across: int  # cards
    cell_width: float
    cell_height: float


class _Face(NamedTuple):
    """How a ball looks in a cell."""

    text: str
    size: float


def usual_per_page(variant: Variant, strip_size: int) -> int:
    if 1 < strip_size <= _LONGEST_STRIP:
        return strip_size
    if variant.ticket:
        return 6
    return 2 if variant.words else 4


def cards_page(
    deck: Deck, ids: Sequence[str], caller: CallersSheet, per_page: int, title: str
) -> bytes:
    variant = deck.variant
    has_letters = _has_letters(variant)
    rows = variant.rows + _LETTERS if has_letters else variant.rows
    columns = variant.printed_columns
    spacing = _best_spacing(variant, rows, columns, per_page)
    cards = list(zip(ids, deck.grids.tolist(), strict=True))
    names = {ball: variant.name_of(ball) for ball in range(1, variant.balls + 1)}
    if variant.words:
        names = dict(sorted(names.items(), key=lambda named: named[1].casefold()))
    letter_of = {
        ball: variant.letters[pool] if has_letters else ""
        for pool in range(variant.pools)
        for ball in variant.balls_of(pool)
    }
    card_width = spacing.cell_width * columns
    caption = f"{title}    No. {max(ids, key=len)}"

    pieces = TEMPLATES.get_template("cards.html.jinja").generate(
        signature=SIGNATURE,
        title=title,
        page_width=_PAGE_WIDTH,
        gap=_GAP,
        spacing=spacing,
        card_width=card_width,
        caption_height=_CAPTION,
        caption_size=type_size(caption, 0.9 * card_width, _CAPTION - 0.5, 3.6),
        letters=variant.letters if has_letters else "",
        letters_height=_LETTERS * spacing.cell_height,
        faces=_faces(variant, spacing),
        pages=[cards[first : first + per_page] for first in range(0, len(cards), per_page)],
        of_words=bool(variant.words),
        names=names,
        letter_of=letter_of,
        board=_board(variant),
        caller=caller,
    )
    page = BytesIO()
    page.writelines(map(str.encode, pieces))  # a list of them all would take ten times the memory
    return page.getvalue()


def _has_letters(variant: Variant) -> bool:
    """Letters head columns with ranges of their own, unless they are just the start of BINGO."""
    return variant.pools > 1 and variant.letters not in ("BI", "BIN", "BING")


def _best_spacing(variant: Variant, rows: float, columns: int, per_page: int) -> _Spacing:
    """The number of cards abreast that gives the largest cells."""
    widest = _WIDEST_CELL if variant.words or variant.ticket else _WIDEST_NUMBER_CELL
    spacings = []
    for across in range(1, per_page + 1):
        down = ceil(per_page / across)
        width = (_PAGE_WIDTH - _GAP * (across - 1)) / across / columns
        height = ((_PAGE_HEIGHT - _GAP * (down - 1)) / down - _CAPTION - 1) / rows
        spacings.append(_Spacing(across, min(width, widest * height), min(height, 1.2 * width)))
    return max(spacings, key=lambda spacing: spacing.cell_width * spacing.cell_height)


def _faces(variant: Variant, spacing: _Spacing) -> list[_Face]:
    """The face of a cell with no ball, and then that of each ball. Numbers all have one size."""
    width, height = (
        max(side - _INSET, side / 2) for side in (spacing.cell_width, spacing.cell_height)
    )
    free = _Face(
        "" if variant.ticket else "FREE", type_size("FREE", 0.8 * width, height, height / 3)
    )
    names = [variant.name_of(ball + 1) for ball in range(variant.balls)]
    if variant.words:
        # A single letter, picture or short number may be as large as on a card of numbers.
        largest = height / 2 if max(map(len, names)) <= 3 else height / 3.5
        return [free, *(_Face(name, type_size(name, width, height, largest)) for name in names)]
    size = type_size(names[-1], 0.8 * width, height, 0.8 * height)
    return [free, *(_Face(name, size) for name in names)]


def _board(variant: Variant) -> list[tuple[str, range]]:
    """The numbers in rows for the caller to cross off, each with its letter if it has one."""
    if _has_letters(variant):
        return [
            (letter, balls)
            for pool, letter in enumerate(variant.letters)
            for balls in _in_rows(variant.balls_of(pool), 20)
        ]
    return [("", balls) for balls in _in_rows(range(1, variant.balls + 1), 10)]


def _in_rows(balls: range, length: int) -> list[range]:
    return [balls[first : first + length] for first in range(0, len(balls), length)]
