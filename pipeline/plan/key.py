"""What the table of keys says about one key."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..formats.values import Parser, text

Role = Literal[
    "swept",  # a value for each point; several make a sweep
    "setting",  # one value for the whole run
    "text",  # likewise, and taken as typed, commas and all
    "literal",  # likewise, and never interpolated; from Python, it may be any value
    "list",  # several values for the whole run
    "selection",  # says which combinations of the swept keys are points
]


@dataclass(frozen=True)
class Key:
    name: str
    role: Role
    parse: Parser[Any] = text  # from one value as given to a checked one
    default: Any = None
    help: str = ""  # a sub-key has none; its group's line mentions it
    label: str = ""  # in plain words, for the dataset and the axes of plots
    units: str = ""
    phrase: Callable[[Any], str] | None = None  # a value as a player would say it
    words: tuple[str, ...] = ()  # for tab completion
    meaning: str = ""  # for someone who may have mistaken it, if the label or help will not do

    @property
    def group(self) -> str:
        """The key that a sub-key belongs to, as `variant.size` does to `variant`; else its own."""
        return self.name.partition(".")[0]

    @property
    def coordinate(self) -> str:
        """Its name in the dataset."""
        return self.name.replace(".", "_")
