"""cards.html: the cards, and then the caller's sheet."""

from collections.abc import Sequence
from io import BytesIO

from ...formats.set_record import PAGE_SIGNATURE, SetRecord
from ...rules import Deck, Game
from ...views.callers_sheet import callers_sheet
from ...views.printed_cards import FREE, card_layout, printed_cards, usual_per_page
from ...views.templates import templates_of


def cards_page(
    game: Game | None, deck: Deck, record: SetRecord, about: str = "", only: Sequence[int] = ()
) -> bytes:
    """`only` has the places of cards to print again. With no `game` there is no caller's sheet."""
    title, free_text = record.layout.get("title", ""), record.layout.get("free_text", FREE)
    cards = printed_cards(deck, record.ids, record.code, record.strip_size)
    per_page = record.layout.get("per_page") or usual_per_page(deck.variant, record.strip_size)
    template = templates_of(__package__).get_template("cards.html.jinja")
    pieces = template.generate(
        signature=PAGE_SIGNATURE,
        layout=card_layout(deck.variant, cards, per_page, title, free_text),
        cards=[cards[place] for place in only] or cards,
        per_page=per_page,
        sheet=game and callers_sheet(game, record.calls),
        title=title,
        about=about,
        code=record.code,
    )
    page = BytesIO()
    page.writelines(map(str.encode, pieces))  # a list of them all would take ten times the memory
    return page.getvalue()
