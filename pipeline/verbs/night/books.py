"""A night's paper: its programme, a book for each player, and a caller's sheet for each game."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ...config.choices.upgrade import has_books
from ...config.read.layers import Given
from ...config.read.resolve import Resolver
from ...engines.new_deck import deal_deck, unused_strips
from ...errors import SweepError
from ...formats.cards.limits import MAX_CARDS_IN_FILE
from ...formats.cards_csv import cards_csv
from ...formats.documents import parse_config
from ...formats.set_record import (
    BOOKS_PAGE,
    CARDS_CSV,
    GAME_CSV,
    GameOfANight,
    SetRecord,
    name_of,
    numbered,
)
from ...formats.variants import parse_variant
from ...plan.keys import KEYS
from ...results.set_folder import SetFolder
from ...rules import Deck, Game, InputError, Scenario
from ...rules.prizes import Prizes
from ...support.logs import RunLogger
from ...views.callers_sheet import callers_sheet
from ..common.sets import calls_of, choose_seed, set_folder
from .programme import GameOfRow, Programme, items_of

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)
_OR_A_NEW_NIGHT = "or plan it as a new night, with new books"


def set_defaults_of_books(resolver: Resolver) -> None:
    """Books get a new seed and a player each. Tickets come in strips if a book holds whole ones."""
    if "books" not in resolver.assignments or not (books := resolver.values("books", {})[0]):
        _drop_seed_of_books(resolver)
        return
    choose_seed(resolver, GAME_CSV.format(1))
    resolver.default_to("first_books", books)
    if "players" in resolver.assignments:  # and not attendance
        resolver.default_to("players", books)
    with suppress(InputError):  # the planner will say what is wrong
        _keep_to_earlier_books(resolver)
    with suppress(InputError):
        if "programme" in resolver.assignments and _has_whole_strips(resolver):
            resolver.default_to("deck", "strips")


def _keep_to_earlier_books(resolver: Resolver) -> None:
    """The books in the folder say how they were dealt, and how the night is called."""
    folder = set_folder(resolver.values("output", {})[0])
    if not (printed := _games_in(folder)) or "programme" not in resolver.assignments:
        return
    resolver.default_to("first_books", printed[0].first_books)
    rows = [own for own in resolver.values("programme", {})[0].rows.choices if "pattern" in own]
    usual = [
        each.rules["calling"]
        for each, own in zip(printed, rows, strict=False)
        if "calling" not in own
    ]
    is_shared = usual and all(each == usual[0] for each in usual)
    resolver.default_to("calling", usual[0] if is_shared else KEYS["calling"].default)


def _games_in(folder: SetFolder | None) -> list[SetRecord]:
    return [each for each in folder.earlier if each.file != CARDS_CSV] if folder else []


def _has_whole_strips(resolver: Resolver) -> bool:
    keys = ("variant", "cards_each", "programme")
    grid, cards_each, table = (resolver.values(key, {})[0] for key in keys)
    parse_variant(grid.document).strip_size()  # since `deck` must suit the night's own grid too
    for item, choices in zip(items_of(table), table.rows.choices, strict=True):
        variant, cards = parse_variant(choices.get("variant", grid).document), item.cards_each
        if item.is_a_game and variant.ticket and (cards or cards_each) % variant.strip_size() == 0:
            return True
    return False


def _drop_seed_of_books(resolver: Resolver) -> None:
    """A night without books shows its seed, so it must not take that of a config's books."""
    config = resolver.assignments["seed"].file
    if config and has_books(config.parent) and parse_config(config.read_text("utf-8")).get("books"):
        resolver.assignments["seed"] = Given(KEYS["seed"].default)


@dataclass(frozen=True)
class Books:
    """Each mapping goes by the rows of the programme."""

    games: Mapping[int, Game]
    decks: Mapping[int, Deck]
    records: Mapping[int, SetRecord]
    folder: SetFolder | None  # if the user chose one

    @property
    def tables(self) -> dict[str, bytes]:
        """The cards of each game, by the name of their file."""
        return {
            each.file: cards_csv(self.decks[row], each.ids) for row, each in self.records.items()
        }

    def save(self, folder: Path, dataset: "Dataset") -> None:
        from .books_page import PrintedGame, books_page

        games = [
            PrintedGame(each, self.decks[row], callers_sheet(self.games[row], each.calls))
            for row, each in self.records.items()
        ]
        page, records = books_page(dataset, games), list(self.records.values())
        try:
            (self.folder or SetFolder(folder)).save(self.tables, page, records)
        except OSError as error:
            cause = f"cannot write the books to {folder} ({error.strerror})"
            raise SweepError(cause, dataset, "make room or choose another output") from None
        log.info(f"print:   {folder / BOOKS_PAGE}; the cards are in game_1.csv and so on")


def deal_books(programme: Programme) -> Books:
    """The books of a plan's one night. Other cards in its folder are refused before any work."""
    planned, seed = programme.planned, programme.point.seed
    config, games = planned.plan.config, {row: own.game for row, own in programme.games.items()}
    first_books = min(config["first_books"], config["books"])
    decks = _decks(programme.games, first_books, config["books"], seed)
    folder = set_folder(planned.plan.settings.output)
    earlier = {each.file: each for each in folder.earlier} if folder else {}
    records = {}
    for number, (row, own) in enumerate(programme.games.items()):
        file, deck, item = GAME_CSV.format(number + 1), decks[row], programme.items[row]
        # Each game has a seed of its own, so that the same pattern twice is not the same calls.
        own_seed, calling = (seed * 1000 + number) % 2**63, name_of(own.rules["calling"])
        calls = calls_of(Scenario(own.game, 1), calling, seed, own_seed, earlier.get(file))
        code = Deck(deck.variant, deck.cards[: first_books * own.cards_each].tobytes()).code
        records[row] = SetRecord(
            file=file,
            code=code,
            ids=own.card_ids[: len(deck)] or numbered(len(deck)),
            rules=own.rules,
            seed=seed,
            calls=calls,
            strip_size=own.game.strip_size,
            book_size=own.cards_each,
            layout={key: config[key] for key in ("title", "free_text") if config.get(key)},
            game=GameOfANight(
                number + 1, item.name, item.prizes, planned.currency, programme.price
            ),
            first_books=first_books,
            code_of_all=deck.code if deck.code != code else "",
        )
    books = Books(games, decks, records, folder)
    if folder:
        _refuse_fewer_books(folder, config["books"])
        _refuse_to_move_a_game(folder, list(records.values()))
        try:
            folder.check(books.tables, next(iter(records.values())).code)
        except InputError as error:
            fault = "this would change cards of the books, which may be in use"
            fix = f"keep each game's kind and number of cards, {_OR_A_NEW_NIGHT}"
            raise replace(error, key="books", plain_fault=fault, plain_fix=fix) from None
    return books


def _refuse_fewer_books(folder: SetFolder, books: int) -> None:
    if books < (dealt := books_in(folder.earlier)):
        raise InputError(
            f"{folder.path} has {dealt:,} books, whose cards may be in use",
            f"ask for {dealt:,} or more, or choose another output",
            key="books",
            plain_fault=f"this night has {dealt:,} books, which may be in use",
            plain_fix=f"ask for {dealt:,} or more, {_OR_A_NEW_NIGHT}",
        )


def books_in(records: Sequence[SetRecord]) -> int:
    """How many books a night has. The records of the release that had no deal.json list no ids."""
    games = (each for each in records if each.first_books)
    return max((len(each.ids) // each.book_size or each.first_books for each in games), default=0)


def _refuse_to_move_a_game(folder: SetFolder, records: Sequence[SetRecord]) -> None:
    """Cards go by a game's number, so a game that moves would be checked on another's cards."""
    names, patterns, prizes = _columns(_games_in(folder))
    new_names, new_patterns, new_prizes = _columns(records)
    move = _first_move(names, new_names)
    if not move and patterns != new_patterns:  # with the same patterns, prizes are only corrected
        before, now = zip(patterns, prizes, strict=True), zip(new_patterns, new_prizes, strict=True)
        move = _first_move(list(before), list(now))
    if move:
        fault = f"which may be in use, would become game {move[1]} and get other cards"
        raise InputError(
            f"game {move[0]} of the books in {folder.path}, {fault}",
            "keep the games in their order, or choose another output for new books",
            plain_fault=f"game {move[0]} of the books, {fault}",
            plain_fix=f"keep the games in their order, {_OR_A_NEW_NIGHT}",
        )


def _columns(records: Sequence[SetRecord]) -> tuple[list[str], list[str], list[Prizes]]:
    """The names, the patterns and the prizes of a night's games."""
    games = [each.game for each in records if each.game]
    patterns = [name_of(each.rules["pattern"]) for each in records]
    return [game.name for game in games], patterns, [game.prizes for game in games]


def _first_move(before: Sequence[object], now: Sequence[object]) -> tuple[int, int] | None:
    """The old and the new number of an item that has left its place for another."""
    was, has = dict(enumerate(before, 1)), dict(enumerate(now, 1))
    left = [number for number, item in was.items() if item and has.get(number) != item]
    came = [number for number, item in has.items() if was.get(number) != item]
    return next(((old, new) for old in left for new in came if was[old] == has[new]), None)


def _decks(games: Mapping[int, GameOfRow], first: int, books: int, seed: int) -> dict[int, Deck]:
    """No card comes twice in the night, unless they are the first cards of the user's deck."""
    cards = {row: books * own.cards_each for row, own in games.items()}
    if sum(cards.values()) > MAX_CARDS_IN_FILE:
        raise InputError(
            f"books={books} would print {sum(cards.values()):,} cards, and the limit is "
            f"{MAX_CARDS_IN_FILE:,}",
            "print fewer",
        )
    decks = {}
    kinds: dict[object, list[int]] = defaultdict(list)  # the rows of each kind of card
    for row, own in games.items():
        game = own.game
        if game.deck is None:
            kinds[game.variant, game.free_space].append(row)
        elif cards[row] <= len(game.deck) and game.deck.rows_known:
            decks[row] = Deck(game.variant, game.deck.cards[: cards[row]].tobytes())
        else:
            fault = f"needs a deck of {cards[row]:,} cards whose rows are known"
            plain = f"so many books need {cards[row]:,} cards, and there are {len(game.deck):,}"
            raise InputError(f"books={books} {fault}", key="books", plain_fault=plain)
    for number, rows in enumerate(kinds.values()):
        dealt = _deal({row: games[row] for row in rows}, first, books, (seed + number) % 2**63)
        for row in rows:
            decks[row] = Deck(games[row].game.variant, b"".join(dealt[row][: cards[row]]))
    return decks


def _deal(
    games: Mapping[int, GameOfRow], first: int, books: int, seed: int
) -> dict[int, list[bytes]]:
    """The cards of games on one kind of card, in whole strips.

    The `first` books are one deal, which is cut into games. Later ones are dealt book by book, and
    each game has a seed of its own for them, so neither more books nor more games move a card.
    """
    game = next(iter(games.values())).game
    sizes = [first * own.cards_each for own in games.values()]
    ends = [0, *accumulate(size + -size % game.strip_size for size in sizes)]
    cards = [card.tobytes() for card in deal_deck(game, ends[-1], seed).cards]
    dealt = {row: cards[start:end] for row, (start, end) in zip(games, pairwise(ends), strict=True)}
    used = set(cards)
    more = {
        row: unused_strips(game, (seed * 1000 + 500 + number) % 2**63, used)
        for number, row in enumerate(games)
    }
    for book in range(first + 1, books + 1):
        for row, own in games.items():
            while len(dealt[row]) < book * own.cards_each:
                dealt[row] += next(more[row])
    return dealt
