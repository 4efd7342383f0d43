"""A night's paper: its programme, a book for each player, and a caller's sheet for each game."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..engines.new_deck import deal_deck
from ..errors import SweepError
from ..formats.cards.limits import MAX_CARDS_IN_FILE
from ..formats.cards_csv import cards_csv
from ..rules import Deck, Game, InputError, Scenario
from ..support.files import content_of, write_atomically
from ..support.logs import RunLogger
from ..views.callers_sheet import callers_sheet
from ..views.printed_cards import FREE, SIGNATURE

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)
PAGE = "books.html"


@dataclass(frozen=True)
class Books:
    games: Mapping[int, Game]  # by their rows of the programme
    decks: Mapping[int, Deck]
    ids: tuple[str, ...]  # the same in every game
    cards_each: int
    seed: int
    title: str = ""
    free_text: str = FREE

    @property
    def tables(self) -> dict[str, bytes]:
        """The cards of each game, by the name of their file."""
        decks = enumerate(self.decks.values(), 1)
        return {f"game_{number}.csv": cards_csv(deck, self.ids) for number, deck in decks}

    def check_nothing_is_lost(self, folder: Path) -> None:
        """Only the very same cards, and the page that was made for them, may be written over."""
        may_go = {name: content_of(folder / name) == table for name, table in self.tables.items()}
        may_go[PAGE] = may_go["game_1.csv"] and SIGNATURE.encode() in content_of(folder / PAGE)
        for name in may_go:
            if os.path.lexists(folder / name) and not may_go[name]:
                raise InputError(
                    f"output={folder} would overwrite {folder / name}, whose cards may be in use",
                    "choose another folder, or move that file away",
                )

    def save(self, folder: Path, dataset: "Dataset") -> None:
        from ..views.books import books_page

        # Each game has a seed of its own, so that the same pattern twice is not the same calls.
        sheets = {
            row: callers_sheet(Scenario(game, 1), (self.seed * 1000 + row) % 2**63)
            for row, game in self.games.items()
        }
        page = books_page(
            dataset, self.decks, sheets, self.ids, self.cards_each, self.title, self.free_text
        )
        try:
            write_atomically(
                {folder / name: each for name, each in (self.tables | {PAGE: page}).items()}
            )
        except OSError as error:
            cause = f"cannot write the books to {folder} ({error.strerror})"
            raise SweepError(cause, dataset, "make room or choose another output") from None
        log.info(f"print:   {folder / PAGE}; the cards are in game_1.csv and so on")


def deal_books(
    games: Mapping[int, Game], books: int, cards_each: int, seed: int, deck_ids: tuple[str, ...]
) -> Books:
    """No card comes twice in the night, unless they are the first cards of the user's deck."""
    game, cards = next(iter(games.values())), books * cards_each
    if cards * len(games) > MAX_CARDS_IN_FILE:
        raise InputError(
            f"books={books} would print {cards * len(games):,} cards, and the limit is "
            f"{MAX_CARDS_IN_FILE:,}",
            "print fewer",
        )
    if game.deck is not None:
        if cards > len(game.deck) or not game.deck.rows_known:
            raise InputError(f"books={books} needs a deck of {cards:,} cards whose rows are known")
        deck = Deck(game.variant, game.deck.cards[:cards].tobytes())
        return Books(games, dict.fromkeys(games, deck), deck_ids[:cards], cards_each, seed)
    step = cards + -cards % game.strip_size  # so that each game starts with a whole strip
    dealt = deal_deck(game, step * len(games), seed).cards
    decks = {
        row: Deck(game.variant, dealt[number * step :][:cards].tobytes())
        for number, row in enumerate(games)
    }
    ids = tuple(str(number) for number in range(1, cards + 1))
    return Books(games, decks, ids, cards_each, seed)
