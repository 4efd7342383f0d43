"""The games that are called with one set of cards, or with a night's books.

They are saved after every press, so nothing can lose them. The rules, the prizes and the cards are
not copied: they are read from the set's own folder, where a night may be corrected.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from ..config.choices.sets import records_in
from ..formats.calls import as_typed
from ..formats.set_record import RECORD, GameOfANight, SetRecord, numbered
from ..formats.sold import CardIds
from ..rules import InputError
from ..verbs.check import VERB
from ..verbs.check.payouts import Payout, payouts
from ..verbs.check.play import FIRST_STAGE, Claim, Play
from ..verbs.check.work import CheckRequest, read_request
from . import shelf
from .answer import RUN, command

FILE = "game.json"
_LEAVE_IT = "leave that game as it was, or first take back its claims and calls"


@dataclass(frozen=True)
class Sitting:
    title: str
    grid: str
    keys: Mapping[str, Any]  # that give `check` the cards and the pattern, unless it is a night
    night: str = ""  # the name of its folder
    sold: str = ""  # the numbers of a night's books, or else of cards; empty for all
    games: tuple[Play, ...] = (Play(),)  # as far as they have been reached
    current: int = 0
    checking: str = ""  # the card that is on show, as it was typed
    shows_answers: bool = False
    ball_names: Mapping[str, str] = field(default_factory=dict)  # by their numbers
    started_by: str = ""  # the digest of the form, so that sending it twice starts only one

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        if "games" not in saved:
            saved = _upgraded(saved)
        games = [
            Play(tuple(g["called"]), g["stage"], g["announced"], (*map(Claim._make, g["claims"]),))
            for g in saved["games"]
        ]
        sitting = replace(cls(**saved), games=tuple(games))
        if not sitting.night:
            return sitting
        answer = shelf.load(sitting.night_folder / "answer.json")
        return replace(sitting, title=answer["title"] if answer else sitting.title)

    def save(self, folder: Path) -> None:
        shelf.save(folder, {FILE: shelf.as_json(asdict(self))})

    @property
    def play(self) -> Play:
        return self.games[self.current]

    @cached_property
    def seen(self) -> str:
        """What a window must have shown for its press to count. A sale does not change it."""
        return digest([self.current, asdict(self.play)])

    @property
    def version(self) -> str:
        return digest([asdict(self), self.night and _stamp(self.night_folder / RUN)])

    @property
    def night_folder(self) -> Path:
        return shelf.ROOT / "night" / self.night

    @cached_property
    def records(self) -> list[SetRecord]:
        """Those of a night's games."""
        folder = self.night_folder / RUN
        return _records(folder, _stamp(folder)) if self.night else []

    @property
    def programme(self) -> list[GameOfANight | None]:
        """What each game is played for, whether or not it has been reached."""
        planned = [record.game for record in self.records]
        return planned + [None] * (len(self.games) - len(planned))

    def going_to(self, game: int) -> Self:
        new = Play() if self.night else self.play.from_the_start()
        games = self.games + (new,) * (game + 1 - len(self.games))
        return replace(self, games=games, current=game, checking="", shows_answers=False)

    def playing(self, play: Play) -> Self:
        """Another ball or stage takes the claim and the answers off the board."""
        games = (*self.games[: self.current], play, *self.games[self.current + 1 :])
        if (play.called, play.stage) == (self.play.called, self.play.stage):
            return replace(self, games=games)
        return replace(self, games=games, checking="", shows_answers=False)

    def keys_for(self, stage: str) -> dict[str, Any]:
        keys = dict(self.keys)
        if self.night:
            if not self.records:
                raise InputError("the night's books are gone")
            record = self.records[min(self.current, len(self.records) - 1)]
            keys["deck"] = str(self.night_folder / RUN / record.file)
        if self.sold:
            keys["sold"] = "books:" * bool(self.night) + self.sold
        return keys if stage.isdecimal() else keys | {"pattern": stage}

    def whole_game(self, stage: str = FIRST_STAGE) -> CheckRequest:
        """The game that has this stage, before its first ball. This is slow the first time."""
        keys = self.keys_for(stage)
        sold, stamp = keys.pop("sold", ""), "deck" in keys and _stamp(Path(keys["deck"]).parent)
        request = _read_cards(tuple(keys.items()), sold, stamp)
        return replace(request, played_for=self.programme[self.current])

    def judge(self, stage: str) -> CheckRequest:
        return self.whole_game(stage).in_stage(int(stage) - 1 if stage.isdecimal() else 0)

    @cached_property
    def request(self) -> CheckRequest:
        """The stage in play, after the balls so far."""
        return self.judge(self.play.stage).at(self.play.called)

    def check_against_plan(self) -> None:
        """Refuse a plan of the night under which its calls or its winners would not stand."""
        for number, play in enumerate(self.games, 1):
            try:
                if number > len(self.records) and play.claims:
                    raise InputError("its winner would be lost")
                if number <= len(self.records) and play != Play():
                    play.check_against(replace(self, current=number - 1).whole_game())
            except InputError as error:
                fault = f"game {number} has been called, and after this change {error.fault}"
                raise InputError(fault, _LEAVE_IT) from None

    @cached_property
    def for_sale(self) -> CardIds:
        cards = self.request.deck_ids
        return CardIds(numbered(cards.book_of(cards.ids[-1])), noun="book") if self.night else cards

    @property
    def books_sold(self) -> int:
        book_size = self.request.deck_ids.book_size
        return self.request.in_play // book_size if self.night else 0

    def selling(self, typed: str, is_taken_back: bool = False) -> Self:
        """With these sold as well, or no longer sold."""
        units = self.for_sale
        named = set(units.places_of(typed))
        before = set(units.places_of(self.sold) if self.sold else range(len(units.ids)))
        sold = before - named if is_taken_back else before | named
        if sold == before:
            raise InputError("that was not sold" if is_taken_back else "that is in play already")
        if not sold:
            raise InputError("that would leave nothing in play", "sell the right ones first")
        for claim in (claim for game in self.games for claim in game.claims):
            unit = str(claim.book) if self.night else claim.card
            if units.place_of(unit) not in sold:
                raise InputError(f"number {unit} has won a prize", "take its claim back first")
        return replace(self, sold=units.as_ranges(sold))

    def winners(self) -> list[list[Payout]]:
        """Those of each game that has been reached."""
        games = enumerate(zip(self.games, self.programme, strict=False), 1)
        return [list(payouts(number, play.claims, game)) for number, (play, game) in games]

    def command(self, card: str | None) -> str:
        keys = self.keys_for(self.play.stage) | ({"card": card} if card else {})
        if self.play.called:
            keys["called"] = as_typed(self.play.called, self.request.position.game.variant)
        return command("check", keys)


def sittings(night: str = "") -> dict[str, Sitting]:
    """All, or those of a night, by the names of their folders. The newest come first."""
    stored = shelf.newest_first("call", FILE)
    return {
        folder.name: Sitting.from_json(saved)
        for folder, saved in stored
        if night in ("", saved.get("night"))
    }


def digest(value: object) -> str:
    return hashlib.sha256(shelf.as_json(value)).hexdigest()[:16]


def _upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 0.1 kept one game, with the pattern in play among its keys."""
    keys = dict(saved["keys"])
    first, now = saved.get("first_pattern") or keys["pattern"], keys["pattern"]
    stage, sold = FIRST_STAGE if now == first else now, keys.pop("sold", "")
    announced = {FIRST_STAGE: 0, stage: saved.get("changed_at", 0)}
    game = {"called": saved["called"], "stage": stage, "announced": announced, "claims": []}
    same = {name: saved[name] for name in ("title", "grid")}
    return same | {"keys": keys | {"pattern": first}, "sold": sold, "games": [game]}


def _stamp(folder: Path) -> tuple[object, ...]:
    """It changes with the cards or the record in a folder, and so outdates what was cached."""
    files = {path: path.stat() for path in (*folder.glob("*.csv"), *folder.glob(RECORD))}
    return tuple((path.name, each.st_mtime_ns, each.st_size) for path, each in files.items())


@lru_cache(maxsize=8)
def _records(folder: Path, _stamp: object) -> list[SetRecord]:
    return records_in(folder)


@lru_cache(maxsize=16)
def _read_cards(keys: tuple[tuple[str, Any], ...], sold: str, stamp: object) -> CheckRequest:
    if sold:
        return _read_cards(keys, "", stamp).among(sold)
    return read_request(VERB.read((), [], dict(keys)))
