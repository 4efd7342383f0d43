"""A game that is being called. It is saved after every ball, so nothing can lose it."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from ..formats.calls import as_typed, ball_named
from ..verbs.check import VERB
from ..verbs.check.work import CheckRequest, read_request
from . import shelf
from .answer import command

FILE = "game.json"


@dataclass(frozen=True)
class SavedGame:
    title: str
    grid: str
    keys: dict[str, Any]  # for `check`: the cards, those that were sold, and the pattern
    called: list[int]
    # If the caller has changed the pattern: the first one, and the call after which it changed.
    first_pattern: str = ""
    changed_at: int = 0

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        saved = shelf.load(folder / FILE)
        return None if saved is None else cls(**saved)

    def save(self, folder: Path) -> None:
        shelf.save(folder, {FILE: shelf.as_json(asdict(self))})

    def read_cards(self) -> CheckRequest:
        """The game before its first ball. This is slow the first time."""
        return _read_cards(tuple(self.keys.items()))

    def request(self) -> CheckRequest:
        return self.read_cards().at(self.called)

    def after(self, name: str) -> Self:
        """The game with one more ball, if that can be called."""
        ball = ball_named(name, self.read_cards().position.game.variant)
        called = self.read_cards().at([*self.called, ball]).position.called
        return replace(self, called=list(called))

    def undone(self) -> Self:
        called = self.called[:-1]
        return replace(self, called=called, changed_at=min(self.changed_at, len(called)))

    def playing_for(self, pattern: str) -> Self:
        """Before the first ball that is a correction, and after it the next stage."""
        if pattern == self.keys["pattern"]:
            return self
        first = (self.first_pattern or self.keys["pattern"]) if self.called else ""
        keys = self.keys | {"pattern": pattern}
        return replace(self, keys=keys, first_pattern=first, changed_at=len(self.called))

    def from_the_start(self) -> Self:
        keys = self.keys | {"pattern": self.first_pattern or self.keys["pattern"]}
        return type(self)(self.title, self.grid, keys, [])

    def command(self, card: str | None) -> str:
        variant = self.read_cards().position.game.variant
        keys = self.keys | ({"card": card} if card else {})
        if self.called:
            keys["called"] = as_typed(self.called, variant)
        return command("check", keys)


@lru_cache(maxsize=8)
def _read_cards(keys: tuple[tuple[str, Any], ...]) -> CheckRequest:
    return read_request(VERB.read((), [], dict(keys)))
