"""What a game can be called for: a set that was made here, a night's books, or just the balls."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .. import api
from . import shelf
from .grids import NUMBER_GRIDS

_SAMPLE_CARDS = 30


class CardSet(NamedTuple):
    title: str
    grid: str
    keys: dict[str, Any]  # that give `check` its cards
    pattern: str = "line"  # to offer first
    made_on: str = ""
    is_sample: bool = False

    @property
    def has_cards(self) -> bool:
        return self.is_sample or "deck" in self.keys

    def prepare(self, folder: Path) -> dict[str, str]:
        """The sample is dealt for each game that asks for it. Returns the keys that this adds."""
        if not self.is_sample:
            return {}
        api.deal(_SAMPLE_CARDS, output=folder)
        return {"deck": str(folder / "cards.csv")}


def _saved() -> Iterator[tuple[str, CardSet]]:
    answers = [
        *shelf.newest_first("cards", "answer.json"),
        *shelf.newest_first("night", "answer.json"),
    ]
    for folder, answer in sorted(answers, key=lambda each: each[0].name, reverse=True):
        for number, fields in enumerate(answer["card_sets"], 1):
            yield (
                f"{folder.name}-{number}",
                CardSet(*fields)._replace(made_on=shelf.made_on(folder)),
            )


def card_sets() -> dict[str, CardSet]:
    """The newest come first. One of an answer's sets is named by its folder and its number."""
    sample = CardSet(f"A sample of {_SAMPLE_CARDS} cards, 75-ball", "us75", {}, is_sample=True)
    no_cards = {
        name: CardSet(f"Just the balls, {grid.label}", name, dict(grid.keys))
        for name, grid in NUMBER_GRIDS.items()
    }
    return {**dict(_saved()), "sample": sample, **no_cards}
