"""The keys that can be swept, each as a list of checked values without repeats."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ..formats import cards
from ..formats.documents import Document
from ..formats.patterns import MODIFIERS
from ..formats.text import read_bytes
from ..formats.values import (
    MAX_POINTS,
    blaming,
    canonical,
    flag,
    is_null,
    text,
    user_path,
    whole_number,
)
from ..plan import Label
from ..rules import InputError
from ..rules.pattern import MAX_SHAPES
from ..rules.variant import MAX_BALLS, MAX_SIDE
from .catalog import Catalog, Choice, file_label
from .overrides import Assignments

MAX_CARDS = 10**12
MAX_GAMES = 10**12
USUAL_GAMES = 10**6
RULE_GROUPS = ("variant", "pattern", "calling")
_NUMBER_LIMITS = {
    "need": MAX_SHAPES,
    **dict.fromkeys(("size", "rows", "columns"), MAX_SIDE),
    **dict.fromkeys(("balls", "balls_per_column"), MAX_BALLS),
}


@dataclass(frozen=True, eq=False)
class Option:
    """A choice of a group, with one value for each of the sub-keys that were set."""

    choice: Choice
    document: Document
    labels: dict[str, Label]


@dataclass(frozen=True)
class Axes:
    choices: dict[str, list[Choice]]  # for each of RULE_GROUPS, and for "deck"
    sub_keys: dict[str, list[Label]]
    cards: list[int | None]  # None: all of the deck
    free_space: list[bool | None]  # None: the variant's
    games: list[int]
    seed: list[int]

    def options(self, group: str) -> list[Option]:
        keys = [key for key in self.sub_keys if key.startswith(f"{group}.")]
        options = []
        for choice, *values in product(self.choices[group], *(self.sub_keys[key] for key in keys)):
            assert isinstance(choice, Choice)
            given: dict[str, Any] = dict(zip(keys, values, strict=True))
            changes = {key.partition(".")[2]: value for key, value in given.items()}
            labels = {key.replace(".", "_"): value for key, value in given.items()}
            options.append(
                Option(choice, choice.document | changes, {group: choice.label} | labels)
            )
        return options


def parse_axes(assignments: Assignments, catalog: Catalog, precision: float | None) -> Axes:
    def each(key: str, special: str, meaning: Any, least: int, most: int) -> list[Any]:
        values = assignments[key]
        return _unique(
            meaning if canonical(value) == special else whole_number(key, value, least, most)
            for value in values
        )

    choices = {
        group: _distinct(catalog.choose(group, value) for value in _unique(assignments[group]))
        for group in RULE_GROUPS
    }
    choices["deck"] = _distinct(map(_choose_deck, _unique(assignments["deck"])))
    axes = Axes(
        choices,
        {
            key: _unique(_sub_key(key, value, choices[group]) for value in values)
            for key, values in assignments.items()
            if (group := key.partition(".")[0]) in RULE_GROUPS and key != group
        },
        cards=each("cards", "all", None, 1, MAX_CARDS),
        free_space=_unique(
            None if is_null(value) else flag("free_space", value)
            for value in assignments["free_space"]
        ),
        games=each("games", "auto", USUAL_GAMES if precision is None else MAX_GAMES, 0, MAX_GAMES),
        seed=_unique(whole_number("seed", value, 0, 2**63 - 1) for value in assignments["seed"]),
    )
    lists: list[list[Any]] = [*choices.values(), *axes.sub_keys.values()]
    points = prod(map(len, [*lists, axes.cards, axes.free_space, axes.games, axes.seed]))
    if points > MAX_POINTS:
        raise InputError(
            f"the sweep has {points:,} points; the limit is {MAX_POINTS:,}. "
            "Split it into several runs and join them with xr.concat"
        )
    return axes


def _unique(values: Iterable[Any]) -> list[Any]:
    return list({str(value): value for value in values}.values())


def _distinct(choices: Iterable[Choice]) -> list[Choice]:
    """One thing given twice counts once; two things under one label would be indistinguishable."""
    by_label: dict[str, Choice] = {}
    for choice in choices:
        first = by_label.setdefault(canonical(choice.label), choice)
        if first.copy != choice.copy:
            raise InputError(
                f"{first} and {choice} would both be labelled {choice.label!r}; rename a file"
            )
    return list(by_label.values())


def _choose_deck(value: object) -> Choice:
    if canonical(value) == "random" or is_null(value):
        return Choice("deck", "random", {}, Path(), None)
    path = user_path("deck", value)
    with blaming(f"deck {path}"):
        return Choice("deck", file_label(path), {}, path, read_bytes(path, cards.MAX_BYTES))


def _sub_key(key: str, value: object, choices: list[Choice]) -> Label:
    group, _, name = key.partition(".")
    for choice in choices:
        known = ["need", *MODIFIERS] if group == "pattern" else list(choice.document)
        known = [each for each in known if each != "description"]
        if name not in known:
            raise InputError(
                f"{key} does not apply to {choice}, whose keys are {', '.join(known)}; "
                "drop it, or sweep only the choices that have it"
            )
    if name in _NUMBER_LIMITS and group != "calling":
        return whole_number(key, value, 1, _NUMBER_LIMITS[name])
    if name in (*MODIFIERS, "free_space", "skip_unused"):
        return flag(key, value)
    return "null" if is_null(value) else text(key, value).upper()
