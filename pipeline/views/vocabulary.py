"""What the players of a dataset's games call things: tickets or cards, full house or blackout."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import xarray as xr

from ..plan.key import Key
from ..plan.keys import BY_COORDINATE
from ..results.labels import NOT_SET
from ..results.points import point_keys
from ..results.variables import COORDINATES
from ..support.terminal import counted
from . import wording

Labels = Mapping[str, Any]  # some or all of a point's labels, by coordinate

USUAL = {
    name: BY_COORDINATE[name].default
    for name in ("deck", "seed", "variant", "prizes", "my_cards", "nested")
}
_ON_TICKETS = {"blackout": "full_house", "double_line": "two_lines"}
_VARIANTS = {
    "us75": "75-ball",
    "uk80": "80-ball",
    "uk90": "90-ball",
    "uk90_tens": "90-ball in tens",
    "speed30": "30-ball",
}
_CALLINGS = {"odd_even": "odd-or-even"}
_SIZES = ("variant_size", "variant_columns", "variant_balls_per_column")
# These keys ask a question about a game without changing it. So only their own topic tells apart
# the points that differ in them, and a value of 0 means that the question was not asked.
QUESTION_KEYS = ("my_cards", "seconds", "pause", "minutes")
_ZERO_IS_NONE = ("my_cards", "minutes", "variant_size", "variant_balls_per_column")


def _spoken(name: str) -> str:
    """A built-in name as it is said: letter_t is "letter T"."""
    name = re.sub(r"(?<=[a-z]_)[a-z](?![^\W_])", lambda letter: letter[0].upper(), name)
    return re.sub(r"(?<=[a-z])_(?=[^\W_])", " ", name)


def spoken_choice(label: str) -> str:
    """A variant or a calling scheme as players would say it."""
    return _VARIANTS.get(label) or _CALLINGS.get(label) or _spoken(label)


def spoken_pattern(label: str, on_tickets: bool) -> str:
    parts = (_ON_TICKETS.get(part, part) if on_tickets else part for part in label.split("+"))
    return ", then ".join(map(_spoken, parts))


@dataclass(frozen=True)
class Vocabulary:
    """The words for one dataset's keys and labels.

    A label's wording depends only on the labels given with it and on those that every point has.
    So points that agree in some keys always get the same name for them.
    """

    shared: Labels  # the labels that every point has
    variants: frozenset[str]
    tickets: Mapping[str, int]  # the printed columns of each variant that is a ticket
    word_lists: frozenset[str]  # the variants whose balls are words
    patterns: Mapping[str, Any]  # the run's record of each; the first release kept none
    own: frozenset[tuple[str, str]]  # the key and label of each choice that the user made
    keys: Mapping[str, Key]  # those of its verb, by coordinate
    is_resized: bool = False  # whether sub-keys may have changed the balls in a variant's name

    @classmethod
    def of(cls, dataset: xr.Dataset, keys: Mapping[str, Key] = BY_COORDINATE) -> Self:
        labels = {key: dataset.variables[key].values.ravel() for key in point_keys(dataset)}
        records = json.loads(dataset.attrs.get("choices", "{}"))
        variants = {name: each["settings"] for name, each in records.get("variant", {}).items()}
        word_lists = {name for name, settings in variants.items() if "words" in settings}
        return cls(
            shared={key: values.item() for key, values in labels.items() if values.size == 1},
            variants=frozenset(labels.get("variant", ())),
            tickets={
                name: len(each["ranges"]) for name, each in variants.items() if "ranges" in each
            },
            word_lists=frozenset({"classroom", *word_lists}),
            patterns=records.get("pattern", {}),
            own=frozenset(
                (key, label)
                for key, choices in records.items()
                for label, record in choices.items()
                if record["stored_as"] != label
            ),
            keys=keys,
            is_resized=any(set(labels.get(key, ())) - {NOT_SET} for key in _SIZES),
        )

    @property
    def card(self) -> str:
        return "ticket" if self._is_among(self.tickets, {}) else "card"

    @property
    def unsaid(self) -> dict[str, Any]:
        """The labels that go without saying. A ticket has no centre to be free."""
        return USUAL | ({"free_space": False} if self.card == "ticket" else {})

    def label(self, key: str) -> str:
        """What a coordinate measures, as for an axis."""
        if key == "variant_balls" and not self._has_words({}):
            return "balls or words" if self.variants & self.word_lists else "balls"
        label = COORDINATES[key].long_name if key in COORDINATES else key
        return label.replace("cards", f"{self.card}s")

    def heading(self, key: str) -> str:
        """A column's heading: the coordinate's name if that is a plain word, or else its label."""
        return self.label(key) if key == "variant_balls" else wording.heading(key, self.keys)

    def name(self, labels: Labels) -> str:
        """The labels in words, without those that mean nothing beside the others."""
        keys = [key for key in labels if not self._is_void(key, labels)] or list(labels)
        return ", ".join(self.phrase(key, labels) for key in keys)

    def pattern_label(self, labels: Labels) -> str:
        """A name that `pattern=` takes: on tickets, the one that their players use."""
        pattern = str(labels["pattern"])
        if ("pattern", pattern) in self.own or not self._is_among(self.tickets, labels):
            return pattern
        return "+".join(_ON_TICKETS.get(part, part) for part in pattern.split("+"))

    def stage(self, labels: Labels) -> str | None:
        """The stage's own pattern, if the game's name spells out each of its stages."""
        labels = {**self.shared, **labels}
        if "pattern" not in labels:
            return None
        parts = self._pattern_parts(labels)
        is_spelt_out = len(parts) == len(set(parts)) == self.stage_count(labels["pattern"]) > 1
        return parts[labels["stage"] - 1] if is_spelt_out else None

    def stage_count(self, pattern: str) -> int:
        """How many stages the pattern has, or 0 if that is not known."""
        if pattern not in self.patterns:
            return 0
        return len(self.patterns[pattern]["settings"].get("stages", [])) or 1

    def phrase(self, key: str, labels: Labels) -> str:
        """One of the labels in words."""
        value = labels[key]
        if key == "pattern":
            return " + ".join(self._pattern_parts(labels))
        if key in ("variant", "calling") and (key, value) not in self.own:
            is_changed = self.is_resized and value in _VARIANTS
            value = "based on " * is_changed + spoken_choice(value)
        if key == "stage" and "pattern" not in labels:
            return self.stage(labels) or wording.phrase(key, value)
        if key == "cards" and self._is_among(self.tickets, labels):
            return counted(value, "ticket")
        if key == "variant_balls" and not self._has_words(labels):
            return counted(value, "ball")
        return wording.phrase(key, value, self.keys)

    def _pattern_parts(self, labels: Labels) -> list[str]:
        label = self.pattern_label(labels)
        parts = label.split("+") if self.stage_count(labels["pattern"]) > 1 else [label]
        return parts if ("pattern", labels["pattern"]) in self.own else [*map(_spoken, parts)]

    def _is_void(self, key: str, labels: Labels) -> bool:
        if key == "stage":
            return self.stage_count(labels.get("pattern", "")) == 1
        if key == "free_space":
            return self._is_among(self.tickets, labels)
        return wording.is_null(key, labels[key]) or (key in _ZERO_IS_NONE and labels[key] == 0)

    def _has_words(self, labels: Labels) -> bool:
        listed = {**self.shared, **labels}.get("variant_words", "null") != "null"
        return listed or self._is_among(self.word_lists, labels)

    def _is_among(self, variants: Collection[str], labels: Labels) -> bool:
        """Whether every variant that the labels leave possible is one of these."""
        possible = {labels["variant"]} if "variant" in labels else self.variants
        return bool(possible) and possible <= set(variants)
