"""Patterns as they are typed on the page: in a hall's words or drawn on one line, never a file."""

import re
from collections.abc import Collection
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path

from ..config.choices.catalog import Catalog, is_file
from ..formats.drawings import parse_drawings
from ..formats.pattern_words import PatternReader, Understood
from ..formats.patterns import stages_of
from ..formats.values import canonical, not_found
from ..rules import InputError

OWN_WORDS = "?"  # the choice in a list of patterns that turns it into a box to type in
_SHAPE = r"[Xx.]+(?: ?/ ?[Xx.]+)+"
_DRAWN = re.compile(rf"{_SHAPE}(?: or {_SHAPE})*")  # as in X.X/.../X.X
_catalog = cache(Catalog)


def built_in(group: str) -> Collection[str]:
    return _catalog().files(group)


def is_named(pattern: str) -> bool:
    """Whether each of its stages is just a name, as in line+blackout."""
    return all(stage in built_in("pattern") for stage in pattern.split("+"))


def in_words(text: str) -> Understood:
    """Its label is made of built-in names alone, so a verb can be given it."""
    found = PatternReader(built_in("pattern"), lambda _: False, _look_up).read(text)
    PatternReader(built_in("pattern"), _refuse_a_file, _look_up).read(found.label)
    return found


def _look_up(name: str) -> Understood:
    if canonical(name) not in built_in("pattern"):
        error = not_found("pattern", name, built_in("pattern"))
        raise replace(error, fix=error.plain_fix or "")
    choice = _catalog().choose("pattern", name)
    return Understood(choice.label, choice.spelling, choice.document, is_built_in=True)


def _refuse_a_file(name: str) -> bool:
    """A verb would read such a file in place of the words."""
    if is_file(Path(name)):
        raise InputError(f"{name!r} is also a file where the page was started", "move it away")
    return False


def checked_pattern(text: str) -> str:
    if text == OWN_WORDS:
        raise InputError("this is empty", "write the pattern in words, or draw it")
    return text if _DRAWN.fullmatch(text) else in_words(text).label


def count_stages(text: str) -> int:
    return 1 if _DRAWN.fullmatch(text) else len(stages_of(in_words(text).document))


def for_a_verb(pattern: str) -> str | dict[str, str]:
    """A checked pattern as a table's file has it."""
    if not _DRAWN.fullmatch(pattern):
        return pattern
    shapes = (re.sub(" ?/ ?", "\n", shape) for shape in pattern.split(" or "))
    return {"name": "own pattern", "shapes": "\n\n".join(shapes)}


def from_a_file(cell: object) -> str:
    """What would be typed for an uploaded table's pattern. A hall's words stay as they are."""
    if isinstance(cell, dict) and cell.keys() == {"name", "shapes"}:
        cell = cell["shapes"]
    if not isinstance(cell, str):
        raise InputError("it is written out with settings", "name it, or draw only its shapes")
    if "\n" in cell:
        cell = " or ".join(
            "/".join(
                "".join("X" if (row, column) in cells else "." for column in range(columns))
                for row in range(rows)
            )
            for rows, columns, cells in map(astuple, parse_drawings(cell))
        )
    return label if is_named(label := checked_pattern(cell)) else cell
