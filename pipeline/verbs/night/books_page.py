"""books.html: a night's programme, then each player's book, and then the caller's sheets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import xarray as xr

from ...formats.set_record import PAGE_SIGNATURE, SetRecord
from ...rules import Deck
from ...views.callers_sheet import CallersSheet
from ...views.points import Points
from ...views.printed_cards import FREE, Layout, PrintedCard, card_layout, printed_cards
from ...views.report import title_of
from ...views.templates import templates_of
from .sheet import NAME, clock, game_texts, start_of

_MOST_ON_A_PAGE = 12
_FEW_ITEMS = 10
_LETTERS_IN_A_COLUMN = 24
_HEADROOM = 26.0  # mm, for the game's name, pattern and prize
_PROGRAMME_ROOM = 215.0  # mm


class _Item(NamedTuple):
    """A game with its cards, or a break, which has none."""

    name: str
    goal: str
    rules: str
    prize: str
    shapes: str
    starts: str
    number: int = 0  # among the games
    code: str = ""
    books: Mapping[int, Sequence[PrintedCard]] = {}  # the cards of each, by its number
    layout: Layout | None = None
    sheet: CallersSheet | None = None


class PrintedGame(NamedTuple):
    record: SetRecord
    deck: Deck
    sheet: CallersSheet | None = None
    only: Sequence[int] | None = None  # the places of the cards to print again


def books_page(dataset: xr.Dataset, printed: Sequence[PrintedGame]) -> bytes:
    """`dataset` is that of one night. Cards that are printed again come with no other page."""
    point, words = Points.of(dataset), printed[0].record.layout
    texts = (game_texts(point, f"game_{name}") for name in _Item._fields[:5])
    starts = (clock(point, each) for each in point["median_start"][0])
    items = [_Item(*each) for each in zip(*texts, starts, strict=True)]
    rows = [row for row, item in enumerate(items) if item.goal]
    for number, (row, (record, deck, sheet, only)) in enumerate(zip(rows, printed, strict=True), 1):
        cards = printed_cards(deck, record.ids, record.code, record.strip_size)
        each, books = record.book_size, dict[int, list[PrintedCard]]()
        for place in range(len(cards)) if only is None else only:
            books.setdefault(place // each + 1, []).append(cards[place])
        per_page, free_text = min(each, _MOST_ON_A_PAGE), words.get("free_text", FREE)
        items[row] = items[row]._replace(
            number=number,
            code=record.code,
            books=books,
            layout=card_layout(deck.variant, cards, per_page, "", free_text, _HEADROOM),
            sheet=sheet,
        )
    games = [item for item in items if item.number]
    # In lines of type. A long programme drops the words under its pictures.
    is_long = len(items) > _FEW_ITEMS
    lines = (len(items) - len(games) + 3) * 1.9
    for game in games:
        of_words = max(len(game.prize), len(game.goal) + len(game.rules)) / _LETTERS_IN_A_COLUMN
        lines += max(3.1 if is_long else 4.4, 1.2 * of_words + 1.5)
    page = (
        templates_of(__package__)
        .get_template("books.html.jinja")
        .render(
            signature=PAGE_SIGNATURE,
            title=words.get("title") or title_of(dataset, NAME),
            items=items,
            games=games,
            books=sorted({book for game in games for book in game.books}),
            is_whole=printed[0].only is None,
            ends=clock(point, point["median_minutes"][0]),
            # The programme must fit one page, so its rows shrink as they grow in number.
            type_size=min(4.2, _PROGRAMME_ROOM / lines),
            is_long=is_long,
            has_start=bool(start_of(point)),
            most_on_a_page=_MOST_ON_A_PAGE,
            headroom=_HEADROOM,
        )
    )
    return page.encode()
