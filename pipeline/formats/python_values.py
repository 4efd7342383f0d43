"""Patterns, callings, variants and decks that come as values, written as the files they stand for.

They are then read like any other file, so the copy under a run's inputs/ repeats the run exactly.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ..rules import InputError
from .values import spell

_MAX_NAME = 100


def is_written_out(key: str, value: object) -> bool:
    """Whether `value` is one whole pattern, deck or the like, and not a name or a sweep."""
    if key == "deck":
        return _depth(value) == 3
    if key == "pattern" and (_is_grid(value) or _is_drawn(value)):
        return True
    return isinstance(value, Mapping)


def as_file(key: str, value: Any) -> tuple[Path, bytes]:
    """The name and the content of the file that a written-out value stands for."""
    if isinstance(value, Mapping):
        document = {name: _as_text(part) for name, part in value.items() if name != "name"}
        content = yaml.safe_dump(document, allow_unicode=True, sort_keys=False).encode()
        return Path(f"{_checked_name(key, value.get('name'))}.yaml"), content
    if key == "deck":
        content, suffix = _cards_as_json(value).encode(), "json"
    else:
        content, suffix = _as_text(value).encode(errors="replace"), "txt"
    name = getattr(value, "name", None) or f"{key}_{hashlib.sha256(content).hexdigest()[:8]}"
    return Path(f"{_checked_name(key, name)}.{suffix}"), content


def _checked_name(key: str, name: object) -> str:
    if name is None:
        raise InputError(f"a {key} given as a mapping needs a name, to label it in the results")
    label = str(name).strip()
    if not (0 < len(label) <= _MAX_NAME and label.isprintable()) or set(label) & set("/\\"):
        raise InputError(
            f"the {key}'s name {label[:_MAX_NAME]!r} also names its copy in the run's folder",
            f"use up to {_MAX_NAME} printable characters, and no slash",
        )
    return label


def _is_drawn(value: object) -> bool:
    return isinstance(value, str) and "\n" in value.strip()


def _first(value: Any) -> tuple[int, Any]:
    """How deep the first item of an array or of nested lists lies, and that item."""
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return array.ndim, array.flat[0] if array.size else None
    if isinstance(value, list | tuple) and value:
        depth, item = _first(value[0])
        return depth + 1, item
    return 0, value


def _depth(value: object) -> int:
    return _first(value)[0]


def _is_grid(value: object) -> bool:
    depth, item = _first(value)
    return depth == 2 and isinstance(item, int | float | np.number | np.bool_)


def _as_text(value: Any) -> Any:
    """A value as it would stand in a YAML file, with a grid of booleans drawn."""
    if _is_grid(value):
        rows = np.asarray(_as_printed(value)).tolist() if hasattr(value, "__array__") else value
        if any(cell not in (0, 1) for row in rows for cell in row):
            raise InputError("a pattern's array holds only true and false, or 1 and 0")
        return "".join("".join("X" if cell else "." for cell in row) + "\n" for row in rows)
    if isinstance(value, Mapping):
        return {str(name): _as_text(part) for name, part in value.items()}
    if _depth(value) or (isinstance(value, Sequence) and not isinstance(value, str)):
        return [_as_text(part) for part in value]
    return spell(value)


def _as_printed(value: Any) -> Any:
    """A DataArray's values with the cards first and the columns last; any other value as it is."""
    if not hasattr(value, "dims"):
        return value
    ndim = len(value.dims)
    places = {"card_id": 0, "row": ndim - 2, "column": ndim - 1}
    named = [dim for dim in places if dim in value.dims]
    return np.moveaxis(value.values, value.get_axis_num(named), [places[dim] for dim in named])


def _cards_as_json(cards: Any) -> str:
    """Cards, (card, row, column), with the ids of a DataArray's `card_id`."""
    ids, cards = getattr(cards, "coords", {}).get("card_id"), _as_printed(cards)
    names = range(1, len(cards) + 1) if ids is None else ids.values.tolist()
    records = (
        json.dumps(
            {"id": str(name), "rows": [np.asarray(row, object).tolist() for row in card]},
            default=str,
        )
        for name, card in zip(names, cards, strict=True)
    )
    return "[\n" + ",\n".join(records) + "\n]\n"
