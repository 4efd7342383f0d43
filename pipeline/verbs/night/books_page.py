"""books.html: a night's programme, then each player's book, and then the caller's sheets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import xarray as xr

from ...formats.set_record import PAGE_SIGNATURE, SetRecord
from ...rules import Deck
from ...views.callers_sheet import CallersSheet
from ...views.points import Points
from ...views.printed_cards import FREE, PrintedCard, card_layout, printed_cards
from ...views.report import title_of
from ...views.templates import templates_of
from .sheet import NAME, clock

_MOST_ON_A_PAGE = 12
_FEW_ITEMS = 10
_HEADROOM = 24.0  # mm, for the game's name and pattern
_PROGRAMME_ROOM = 215.0  # mm


class _Item(NamedTuple):
    """A game with its cards, or a break, which has none."""

    number: int  # among the games
    name: str
    pattern: str
    prize: str
    shapes: str
    starts: str
    code: str = ""
    cards: Sequence[PrintedCard] = ()
    sheet: CallersSheet | None = None


class PrintedGame(NamedTuple):
    record: SetRecord
    deck: Deck
    sheet: CallersSheet


def books_page(dataset: xr.Dataset, by_row: Mapping[int, PrintedGame]) -> bytes:
    """`dataset` is that of one night, and the games go by the rows of its programme."""
    first = next(iter(by_row.values()))
    cards_each, layout = first.record.book_size, first.record.layout
    point, items = Points.of(dataset), []
    for row, name in enumerate(point["game_name"][0]):
        pattern, prize, shapes = (
            point[f"game_{each}"][0, row] for each in ("pattern", "prize", "shapes")
        )
        starts = clock(point, point["median_start"][0, row])
        item = _Item(0, name, point.pattern_name(pattern), prize, shapes, starts)
        if row in by_row:
            record, deck, sheet = by_row[row]
            cards = printed_cards(deck, record.ids, record.code, record.strip_size)
            number = list(by_row).index(row) + 1
            item = item._replace(number=number, code=record.code, cards=cards, sheet=sheet)
        items.append(item)
    games = [item for item in items if item.cards]
    per_page = min(cards_each, _MOST_ON_A_PAGE)
    # In lines of type. A long programme drops the words under its pictures.
    is_long = len(items) > _FEW_ITEMS
    lines = len(games) * (3.1 if is_long else 4.4) + (len(items) - len(games) + 2) * 1.9
    variant, free_text = first.deck.variant, layout.get("free_text", FREE)
    page = (
        templates_of(__package__)
        .get_template("books.html.jinja")
        .render(
            signature=PAGE_SIGNATURE,
            title=layout.get("title") or title_of(dataset, NAME),
            items=items,
            games=games,
            ends=clock(point, point["median_minutes"][0]),
            # The programme must fit one page, so its rows shrink as they grow in number.
            type_size=min(4.2, _PROGRAMME_ROOM / lines),
            is_long=is_long,
            books=len(first.record.ids) // cards_each,
            cards_each=cards_each,
            per_page=per_page,
            layout=card_layout(variant, games[0].cards, per_page, "", free_text, _HEADROOM),
            headroom=_HEADROOM,
        )
    )
    return page.encode()
