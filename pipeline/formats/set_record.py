"""deal.json: what a file of cards cannot say about its set, such as the rules of its game."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ..rules import Deck, InputError, Variant
from ..rules.prizes import Amount, Prizes
from .cards import read_cards
from .variants import parse_variant

RECORD = "deal.json"
CARDS_CSV, CARDS_PAGE = "cards.csv", "cards.html"  # of a deal
GAME_CSV, BOOKS_PAGE = "game_{}.csv", "books.html"  # of a night's books
PAGE_SIGNATURE = '<meta name="generator" content="bingo-sweep deal">'
FORMAT = 2
_GENERATOR = "bingo-sweep deal"


class GameOfANight(NamedTuple):
    """What a set of a night's books is played for."""

    number: int  # among the night's games, from 1
    name: str
    prizes: Prizes
    currency: str = "{}"  # how the programme writes an amount, as in "${}"
    price: float = 0  # of a book, with any game's own price; so the takings follow from the sales


@dataclass(frozen=True)
class SetRecord:
    """A set of cards that was printed to be played. A folder of books has one for each game."""

    file: str  # of its cards, in the same folder
    code: str  # as it is printed on them
    ids: tuple[str, ...]  # in the order printed; empty if they are just those of the file
    rules: Mapping[str, Any]  # the values of variant, free_space, calling, pattern and prizes
    seed: int
    calls: tuple[str, ...]  # the names of the balls, in the order of the caller's sheet
    strip_size: int = 1  # so many ids in a row make a strip
    book_size: int = 0  # and so many a book, if there are books
    layout: Mapping[str, Any] = field(default_factory=dict)  # title, free_text and per_page
    game: GameOfANight | None = None
    first_books: int = 0  # how many were dealt at first; `code` follows from their cards
    code_of_all: str = ""  # what follows from all the cards, if books have been added since

    @property
    def variant(self) -> Variant:
        return parse_variant({k: v for k, v in self.rules["variant"].items() if k != "name"})

    def is_for(self, pattern: object) -> bool:
        """Whether the pattern with this label is the set's own, for which its prizes are meant."""
        return bool(pattern == name_of(self.rules.get("pattern")))

    def is_of(self, cards: Deck | None) -> bool:
        """Whether these are the set's cards, as they were dealt."""
        return cards is not None and cards.code == (self.code_of_all or self.code)

    def cards_in(self, content: bytes) -> Deck | None:
        """The cards of a file, if it holds cards of this set's kind."""
        with suppress(InputError):
            return read_cards(content, self.file, self.variant).deck
        return None


def name_of(rule: Any) -> Any:
    """A rule is the name of a built-in choice, or is written out with a name of its own."""
    return rule["name"] if isinstance(rule, dict) else rule


def numbered(cards: int) -> tuple[str, ...]:
    """The ids of new cards."""
    return tuple(str(number) for number in range(1, cards + 1))


def records_as_json(records: Sequence[SetRecord]) -> bytes:
    """Ids that run from 1 are written as their number."""
    sets = [
        asdict(record)
        | {
            "ids": len(record.ids) if record.ids == numbered(len(record.ids)) else record.ids,
            "game": record.game and _game_as_json(record.game),
        }
        for record in records
    ]
    document = {"generator": _GENERATOR, "format": FORMAT, "sets": sets}
    return json.dumps(document, ensure_ascii=False, indent=1).encode(errors="replace")


def _game_as_json(game: GameOfANight) -> dict[str, Any]:
    prizes = {
        "stages": [each._asdict() for each in game.prizes.stages],
        "limits": game.prizes.limits,
        "later": [each._asdict() for each in game.prizes.later],
    }
    return game._asdict() | {"prizes": prizes}


def _game_from_json(fields: dict[str, Any]) -> GameOfANight:
    prizes = fields["prizes"]
    stages, later = (tuple(Amount(**each) for each in prizes[part]) for part in ("stages", "later"))
    limits = tuple(map(int, prizes["limits"]))
    if not stages or len(later) != len(limits):
        raise ValueError("the prizes do not fit their limits")
    return GameOfANight(**fields)._replace(prizes=Prizes(stages, limits, later))


def is_record(content: bytes) -> bool:
    """Whether a file is ours, and not something else of that name."""
    return f'"{_GENERATOR}"'.encode() in content


def records_from_json(document: Mapping[str, Any]) -> list[SetRecord]:
    """If the document is damaged, this raises a KeyError, a TypeError or a ValueError."""
    if document["format"] > FORMAT:
        raise InputError("was written by a later release", "upgrade bingo-sweep")
    records = []
    for fields in document["sets"]:
        ids, game = fields["ids"], fields["game"]
        checked = {
            "ids": numbered(ids) if isinstance(ids, int) else tuple(map(str, ids)),
            "rules": {**fields["rules"], "variant": dict(fields["rules"]["variant"])},
            "seed": int(fields["seed"]),
            "calls": tuple(map(str, fields["calls"])),
            "strip_size": max(int(fields["strip_size"]), 1),
            "book_size": max(int(fields["book_size"]), 0),
            "first_books": int(fields.get("first_books", 0)),
            "layout": dict(fields["layout"]),
            "game": game and _game_from_json(game),
        }
        records.append(SetRecord(**fields | checked))
    return records
