"""A choice as it is played: with the sub-keys, such as calling.order, that were set for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...formats.documents import Document
from ...formats.patterns import with_settings
from ...formats.values import spell
from ...rules import InputError
from .catalog import Choice

_LONGEST_NAME = 100

# The built-in choice that someone who sets one of these sub-keys most likely means.
_USUAL_OWNERS = {
    "calling.order": "cyclic",
    "calling.column": "single_column",
    "variant.balls": "classroom",
}


@dataclass(frozen=True)
class Option:
    """A choice of a group, with the sub-keys that were set for it."""

    choice: Choice
    settings: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, group: str, values: Mapping[str, Any]) -> "Option":
        prefix = f"{group}."
        settings = [
            (key.removeprefix(prefix), values[key]) for key in values if key.startswith(prefix)
        ]
        return cls(values[group], tuple(settings))

    def without(self, name: str) -> "Option":
        return Option(self.choice, tuple(each for each in self.settings if each[0] != name))

    @property
    def document(self) -> Document:
        choice = self.choice
        settings = dict(self.settings)
        words = settings.pop("words").document if "words" in settings else {}
        for name in settings:
            if name not in choice.sub_keys:
                key, keys = f"{choice.group}.{name}", ", ".join(choice.sub_keys)
                switch = (
                    f"use {choice.group}={_USUAL_OWNERS[key]}, " if key in _USUAL_OWNERS else ""
                )
                raise InputError(
                    f"{key} does not apply to {choice}, whose keys are {keys}",
                    f"{switch}drop it, or give it to just the choices that have it with points=",
                )
        if choice.group == "pattern":
            return with_settings(choice.document, settings)
        return choice.document | settings | words

    @property
    def standing_alone(self) -> str | Document:
        """A value for the group's key that needs no file and no sub-key beside it."""
        if self.choice.copy is None and not self.settings:
            return self.choice.label
        said = (f"{name}={spell(value)}" for name, value in self.settings)
        return {**self.document, "name": " ".join([self.choice.label, *said])[:_LONGEST_NAME]}
