"""A pattern's document as a `Pattern`."""

from typing import Any

from ..rules import InputError, Pattern, Shape
from ..rules.pattern import MAX_SHAPES
from .documents import Document, check_keys
from .drawings import parse_drawings
from .values import blaming, flag, text, whole_number

MODIFIERS = ("rotations", "mirrors", "any_position", "any_corner", "avoid_centre", "follow_grid")
_SHAPE_KEYS = ("kind", *MODIFIERS)


def shape_entries(document: Document) -> list[Document]:
    """The entries under `shapes`, each with the document's own kind and modifiers filled in."""
    shared = {key: document[key] for key in _SHAPE_KEYS if key in document}
    entries = document.get("shapes") or []
    entries = entries if isinstance(entries, list) else [entries]
    if len(entries) > MAX_SHAPES:
        raise InputError(f"it has {len(entries):,} shapes; the limit is {MAX_SHAPES:,}")
    return [shared | (entry if isinstance(entry, dict) else {"grid": entry}) for entry in entries]


def with_settings(document: Document, settings: Document) -> Document:
    """The document with `need` or modifiers set from outside, which no shape's own can undo."""
    if not settings.keys() & MODIFIERS:
        return document | settings
    modifiers = {key: settings[key] for key in MODIFIERS if key in settings}
    return document | settings | {"shapes": [each | modifiers for each in shape_entries(document)]}


def with_included(document: Document, included: list[tuple[str, Document]]) -> Document:
    """The document with the shapes of the patterns that it includes, by name, written out."""
    modifiers = {key: document[key] for key in MODIFIERS if key in document}
    shapes = []
    for name, part in included:
        if part.get("need", "1") != "1":
            raise InputError(f"cannot include {name}, which needs several shapes")
        shapes += shape_entries(with_settings(part, modifiers))
    own = {key: value for key, value in document.items() if key != "include"}
    return own | {"shapes": shapes + shape_entries(document)}


def parse_pattern(document: Document) -> Pattern:
    check_keys(document, ("shapes", "include", "need", *_SHAPE_KEYS))
    entries, shapes = shape_entries(document), []
    for number, entry in enumerate(entries, 1):
        with blaming(f"shape {number}" if len(entries) > 1 else ""):
            shapes += _parse_shapes(entry)
        if len(shapes) > MAX_SHAPES:
            raise InputError(f"it has more than {MAX_SHAPES:,} shapes, which is the limit")
    return Pattern(tuple(shapes), whole_number("need", document.get("need", 1), 1, MAX_SHAPES))


def _parse_shapes(entry: Document) -> list[Shape]:
    check_keys(entry, ("grid", *_SHAPE_KEYS))
    modifiers = {key: flag(key, entry[key]) for key in MODIFIERS if key in entry}
    kind = text("kind", entry["kind"]) if "kind" in entry else ""
    drawings = parse_drawings(_grid_text(entry.get("grid")))
    if not drawings:
        raise InputError("it has no grid; draw one with X and dots")
    return [Shape(drawing, kind, **modifiers) for drawing in drawings]


def _grid_text(grid: Any) -> str:
    if isinstance(grid, list) and all(isinstance(row, str) and row for row in grid):
        return "\n".join(grid)
    if not isinstance(grid, str):
        raise InputError('a grid is text after `|`, or a list of rows such as "X...X"')
    return grid
