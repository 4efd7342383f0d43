"""What a game can be called for: a set that was made here, a night's books, or just the balls."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .. import api
from ..config.choices.sets import records_in
from ..formats.set_record import name_of
from ..rules import InputError
from . import shelf
from .answer import RUN
from .grids import NUMBER_GRIDS

_SAMPLE_CARDS = 30


class Playable(NamedTuple):
    title: str
    grid: str
    keys: dict[str, Any]  # that give `check` its cards
    pattern: str = "line"  # its own
    made_on: str = ""
    is_sample: bool = False
    night: str = ""  # the name of its folder, if these are the books of all its games

    @property
    def has_cards(self) -> bool:
        return self.is_sample or bool(self.night) or "deck" in self.keys

    def prepare(self, folder: Path) -> dict[str, str]:
        """The sample is dealt for each game that asks for it. Returns the keys that this adds."""
        if not self.is_sample:
            return {}
        api.deal(_SAMPLE_CARDS, seed=0, output=folder)  # its balls are drawn afresh on the page
        return {"deck": str(folder / "cards.csv")}


def sets_of(folder: Path, title: str) -> Iterator[tuple[str, Playable]]:
    """The sets of one answer, each named by the answer's folder and its own number."""
    place = folder / RUN if (folder / RUN).is_dir() else folder
    with suppress(InputError):  # a damaged record hides only its own sets
        for number, record in enumerate(records_in(place), 1):
            variant, game = record.variant, record.game
            if game:
                title = f"Game {game.number}" + (f": {game.name}" if game.name else "")
            yield (
                f"{folder.name}-{number}",
                Playable(
                    title,
                    f"words{variant.rows}" if variant.words else record.rules["variant"]["name"],
                    {"deck": str(place / record.file)},
                    name_of(record.rules.get("pattern", "line")),
                    shelf.made_on(folder),
                ),
            )


def answers_with_sets(kind: str) -> list[tuple[str, str, str]]:
    """The address, the title and the date of each answer that has cards to keep."""
    return [
        (f"/{kind}/{folder.name}", answer["title"], shelf.made_on(folder))
        for folder, answer in shelf.newest_first(kind, "answer.json")
        if any(sets_of(folder, ""))
    ]


def card_sets() -> dict[str, Playable]:
    """The newest come first."""
    answers = [
        each for kind in ("cards", "night") for each in shelf.newest_first(kind, "answer.json")
    ]
    answers.sort(key=lambda each: each[0].name, reverse=True)
    saved: dict[str, Playable] = {}
    for folder, answer in answers:
        sets = dict(sets_of(folder, answer["title"]))
        if sets and folder.parent.name == "night":  # which is called as a whole
            first = next(iter(sets.values()))
            sets = {folder.name: first._replace(title=answer["title"], keys={}, night=folder.name)}
        saved |= sets
    sample = Playable(f"A sample of {_SAMPLE_CARDS} cards, 75-ball", "us75", {}, is_sample=True)
    no_cards = {
        name: Playable(f"Just the balls, {grid.label}", name, dict(grid.keys))
        for name, grid in NUMBER_GRIDS.items()
    }
    return {**saved, "sample": sample, **no_cards}
