"""Print some books or cards of an answer again, with no other page."""

from asyncio import to_thread
from dataclasses import replace
from pathlib import Path

from tornado.web import HTTPError

from ..config.choices.sets import records_in
from ..formats.cards import read_cards
from ..formats.sold import CardIds
from ..results.netcdf import load_results
from ..rules import InputError
from ..support.files import content_of
from ..verbs.deal.page import cards_page
from ..verbs.night.books_page import PrintedGame, books_page
from .answer import RUN
from .asking import ScreenHandler
from .plain_words import in_plain_words


class Reprint(ScreenHandler):
    async def get(self, name: str) -> None:
        which, game = (self.get_query_argument(key, "") for key in ("which", "game"))
        try:
            page = await to_thread(_page, self.folder(name), which, game)
        except InputError as error:
            return self.draw("problem", problem=in_plain_words(error))
        return self.send_file("again.html", page)


def _page(folder: Path, which: str, game: str) -> bytes:
    """`which` has the numbers of a night's books; or those of cards, in a set or in one `game`."""
    is_a_night = (folder / RUN).is_dir()
    place = folder / RUN if is_a_night else folder
    records = records_in(place)
    if game not in ("", *map(str, range(1, len(records) + 1))) or not records:
        raise HTTPError(404)
    if not which.strip(",; "):
        raise InputError("say which to print again, as in 7 or 21-30")
    printed = []
    for number, record in enumerate(records, 1):
        cards = read_cards(content_of(place / record.file), record.file, record.variant)
        record, only = replace(record, ids=cards.ids), []
        if game in ("", str(number)):
            unit = "books:" if is_a_night and not game else ""
            only = CardIds(cards.ids, record).places_of(unit + which)
        printed.append(PrintedGame(record, cards.deck, only=only))
    if is_a_night:
        return books_page(load_results(place / "results.nc"), printed)
    return cards_page(None, cards.deck, record, only=only)
