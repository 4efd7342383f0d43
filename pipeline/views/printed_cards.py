"""Cards laid out on pages, for the macros of paper.html.jinja. All lengths are in millimetres."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ..rules import Deck, Variant
from .callers_sheet import printed_letters
from .lettering import type_size

FREE = "FREE"

# What A4 and Letter both have room for, inside margins of 12 mm.
_PAGE_WIDTH, _PAGE_HEIGHT = 185.0, 252.0
_GAP = 6.0  # between cards, for the scissors
_CAPTION = 5.5  # the line with the title and the id
_NAME_LINE = 8.0
_LETTERS = 0.7  # the height of B I N G O, in rows
_INSET = 1.6  # a cell's border and margins, both sides together
# A cell is at most so many times as wide as it is high. Cards of numbers look best nearly square.
_WIDEST_CELL = 1.6
_WIDEST_NUMBER_CELL = 1.15
_MOST_LEFT_EMPTY = 0.2  # the share of a page's places that may have no card
_LONGEST_STRIP = 12  # cards that fit on one page


class PrintedCard(NamedTuple):
    id: str
    rows: list[list[int]]
    note: str  # small, before the id: its set, and any strip


class Face(NamedTuple):
    """How a ball looks in a cell."""

    text: str
    size: float


class Layout(NamedTuple):
    """The sizes that all the cards of a set share."""

    across: int  # cards
    card_width: float
    cell_height: float
    caption_size: float
    letters: str
    faces: list[Face]  # that of a cell with no ball, and then that of each ball
    of_words: bool
    name_height: float
    page_width: float = _PAGE_WIDTH
    gap: float = _GAP
    caption_height: float = _CAPTION

    @property
    def letters_height(self) -> float:
        return _LETTERS * self.cell_height


class _Spacing(NamedTuple):
    across: int
    cell_width: float
    cell_height: float


def printed_cards(
    deck: Deck, ids: Sequence[str], code: str, strip_size: int = 1
) -> list[PrintedCard]:
    def note(index: int) -> str:
        if strip_size == 1:
            return f"Set {code}"
        strip = index // strip_size + 1
        return f"Set {code} · Strip {strip}{' (part)' if strip * strip_size > len(ids) else ''}"

    cards = enumerate(zip(ids, deck.grids.tolist(), strict=True))
    return [PrintedCard(id_, rows, note(index)) for index, (id_, rows) in cards]


def usual_per_page(variant: Variant, strip_size: int) -> int:
    if 1 < strip_size <= _LONGEST_STRIP:
        return strip_size
    if variant.ticket:
        return 6
    return 2 if variant.words else 4


def card_layout(
    variant: Variant,
    cards: Sequence[PrintedCard],
    per_page: int,
    title: str = "",
    free_text: str = FREE,
    headroom: float = 0.0,
) -> Layout:
    """`title` is the longest that a card will have. `headroom` is kept free on each page."""
    letters, name_height = printed_letters(variant), _NAME_LINE if variant.words else 0.0
    spacing = _best_spacing(variant, per_page, _PAGE_HEIGHT - headroom, _CAPTION + name_height)
    card_width = spacing.cell_width * variant.printed_columns
    caption = max((f"{title}    {card.note}  No. {card.id}" for card in cards), key=len)
    return Layout(
        across=spacing.across,
        card_width=card_width,
        cell_height=spacing.cell_height,
        caption_size=type_size(caption, 0.9 * card_width, _CAPTION - 0.5, 3.6),
        letters=letters,
        faces=_faces(variant, spacing, free_text),
        of_words=bool(variant.words),
        name_height=name_height,
    )


def _best_spacing(variant: Variant, per_page: int, page_height: float, above: float) -> _Spacing:
    """The number of cards abreast that gives the largest cells. `above` is each card's heading."""
    rows = variant.rows + _LETTERS if printed_letters(variant) else variant.rows
    widest = _WIDEST_CELL if variant.words or variant.ticket else _WIDEST_NUMBER_CELL
    spacings = []
    for across in range(1, per_page + 1):
        down = ceil(per_page / across)
        if 1 - per_page / (across * down) > _MOST_LEFT_EMPTY:
            continue
        width = (_PAGE_WIDTH - _GAP * (across - 1)) / across / variant.printed_columns
        height = ((page_height - _GAP * (down - 1)) / down - above - 1) / rows
        if (across, down) != (1, 3):  # three squares would leave most of the page empty
            width = min(width, widest * height)
        spacings.append(_Spacing(across, width, min(height, 1.2 * width)))
    return max(spacings, key=lambda spacing: spacing.cell_width * spacing.cell_height)


def _faces(variant: Variant, spacing: _Spacing, free_text: str) -> list[Face]:
    """Numbers all have one size, and each word has its own."""
    width, height = (
        max(side - _INSET, side / 2) for side in (spacing.cell_width, spacing.cell_height)
    )
    free_size = type_size(free_text, 0.8 * width, height, height / 3)
    free = Face("" if variant.ticket else free_text, free_size)
    names = [variant.name_of(ball + 1) for ball in range(variant.balls)]
    if variant.words:
        # A single letter, picture or short number may be as large as on a card of numbers.
        is_short = max(map(len, names)) <= 3
        largest = height / 2 if is_short else min(max(height / 3.5, width / 8), height / 2)
        return [free, *(Face(name, type_size(name, width, height, largest)) for name in names)]
    size = type_size(names[-1], 0.8 * width, height, 0.8 * height)
    return [free, *(Face(name, size) for name in names)]
