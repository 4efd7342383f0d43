"""Parse a pattern's document into a `Pattern`."""

from collections.abc import Sequence
from typing import Any

from ..rules import InputError, Pattern, Shape
from ..rules.game import MAX_STAGES
from ..rules.pattern import MAX_SHAPES, AllOf
from ..rules.variant import MAX_SIDE
from .documents import Document, check_keys
from .drawings import parse_drawings
from .values import blaming, flag, text, whole_number

MODIFIERS = ("rotations", "mirrors", "any_position", "any_corner", "avoid_centre", "follow_grid")
_SHAPE_KEYS = ("kind", "any_cells", *MODIFIERS)


def stages_of(document: Document) -> list[Document]:
    """The document of each stage. Most patterns have just one."""
    stages: list[Document] = document.get("stages", [document])
    return stages


def with_stages(document: Document, stages: list[Document]) -> Document:
    """The document with the patterns of its stages written out."""
    if others := sorted(document.keys() - {"stages", "description"}):
        raise InputError(f"it has stages, so {others[0]} belongs within one of them")
    written_out = [stage for each in stages for stage in stages_of(each)]
    if not 1 <= len(written_out) <= MAX_STAGES:
        raise InputError(f"it has {len(written_out)} stages", f"give from 1 to {MAX_STAGES}")
    return document | {"stages": written_out}


def shape_entries(document: Document) -> list[Document]:
    """The entries under `shapes`, each with the document's own kind and modifiers filled in."""
    shared = {key: document[key] for key in _SHAPE_KEYS if key in document}
    entries = document.get("shapes") or []
    entries = entries if isinstance(entries, list) else [entries]
    if len(entries) > MAX_SHAPES:
        raise InputError(f"it has {len(entries):,} shapes", f"the limit is {MAX_SHAPES:,}")
    return [shared | (entry if isinstance(entry, dict) else {"grid": entry}) for entry in entries]


def with_settings(document: Document, settings: Document) -> Document:
    """The document with keys set from outside.

    A modifier overrides that of every shape. `need` and `overlap` apply only to the last stage.
    """
    modifiers = {key: settings[key] for key in MODIFIERS if key in settings}
    if "stages" in document:
        *earlier, last = stages_of(document)
        stages = [
            *(with_settings(each, modifiers) for each in earlier),
            with_settings(last, settings),
        ]
        return document | {"stages": stages}
    if not modifiers:
        return document | settings
    return document | settings | {"shapes": [each | modifiers for each in shape_entries(document)]}


def with_included(document: Document, included: list[tuple[str, Document]]) -> Document:
    """The document with the shapes of the patterns that it includes, by name, written out."""
    modifiers = {key: document[key] for key in MODIFIERS if key in document}
    any_cells = {"any_cells": document["any_cells"]} if "any_cells" in document else {}
    shapes = []
    for name, part in included:
        if "stages" in part:
            raise InputError(f"cannot include {name}, which is played in stages")
        if part.get("need", "1") != "1":
            raise InputError(f"cannot include {name}, which needs several shapes")
        shapes += [each | any_cells for each in shape_entries(with_settings(part, modifiers))]
    own = {key: value for key, value in document.items() if key != "include"}
    return own | {"shapes": shapes + shape_entries(document)}


def with_all_of(document: Document, parts: list[tuple[str, Document]]) -> Document:
    """The document with the patterns of its `all_of`, by name, written out as its one shape."""
    if others := sorted(document.keys() & {"shapes", "stages"}):
        raise InputError(
            f"it has both all_of and {'include or shapes' if others == ['shapes'] else 'stages'}",
            "put them under all_of if a card needs them too, or else include this file in another",
        )
    for name, part in parts:
        if "stages" in part:
            raise InputError(f"all_of cannot have {name}, which is played in stages")
    own = {key: value for key, value in document.items() if key != "all_of"}
    return own | {"shapes": [{"all_of": [part for _, part in parts]}]}


def parse_stages(document: Document) -> tuple[Pattern, ...]:
    stages, patterns = stages_of(document), []
    for number, stage in enumerate(stages, 1):
        with blaming(f"stage {number}" if len(stages) > 1 else ""):
            patterns.append(parse_pattern(stage))
    return tuple(patterns)


def parse_pattern(document: Document) -> Pattern:
    check_keys(document, ("shapes", "include", "all_of", "stages", "need", "overlap", *_SHAPE_KEYS))
    entries = shape_entries(document)
    shapes: list[Shape | AllOf] = []
    for number, entry in enumerate(entries, 1):
        with blaming(f"shape {number}" if len(entries) > 1 else ""):
            shapes += _parse_shapes(entry)
        if len(shapes) > MAX_SHAPES:
            raise InputError(f"it has more than {MAX_SHAPES:,} shapes, which is the limit")
    need = whole_number("need", document.get("need", 1), 1, MAX_SHAPES)
    return Pattern(tuple(shapes), need, flag("overlap", document.get("overlap", True)))


def _parse_shapes(entry: Document) -> Sequence[Shape | AllOf]:
    check_keys(entry, ("grid", "all_of", *_SHAPE_KEYS))
    kind = text("kind", entry["kind"]) if "kind" in entry else ""
    if "all_of" in entry:
        return [AllOf(_parse_parts(entry), kind)]
    modifiers: Document = {key: flag(key, entry[key]) for key in MODIFIERS if key in entry}
    if "any_cells" in entry:
        modifiers["any_cells"] = whole_number("any_cells", entry["any_cells"], 1, MAX_SIDE**2)
    drawings = parse_drawings(_grid_text(entry.get("grid")))
    if not drawings:
        raise InputError("it has no grid", "draw one with X and dots")
    return [Shape(drawing, kind, **modifiers) for drawing in drawings]


def _parse_parts(entry: Document) -> tuple[Pattern, ...]:
    parts = entry["all_of"]
    if not (parts and isinstance(parts, list) and all(isinstance(part, dict) for part in parts)):
        raise InputError("all_of lists patterns, at the top of a file, as in all_of: [line, x]")
    if others := sorted(entry.keys() & {"grid", "any_cells"}):
        raise InputError(f"{others[0]} does not go with all_of", "put it within one of its parts")
    modifiers = {key: entry[key] for key in MODIFIERS if key in entry}
    return tuple(parse_pattern(with_settings(part, modifiers)) for part in parts)


def _grid_text(grid: Any) -> str:
    if isinstance(grid, list) and all(isinstance(row, str) and row for row in grid):
        return "\n".join(grid)
    if not isinstance(grid, str):
        raise InputError('a grid is text after `|`, or a list of rows such as "X...X"')
    return grid
