"""The config that repeats a run: every key but `output` and `kernel`, with no interpolation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...plan.plan import CONFIG_FORMAT
from ..choices.catalog import Choice
from ..read.resolve import PointValues
from .grid import Axis, Grid, identity


def saved_config(
    grids: Sequence[Grid], excluded: list[dict[str, Any]], settings: PointValues, auto_games: int
) -> dict[str, Any]:
    """What all the grids have in common stands once, and the rest under `points`."""
    entries = [_entry(grid, auto_games, is_alone=len(grids) == 1) for grid in grids]
    common = {
        key: value
        for key, value in entries[0].items()
        if all(key in entry and entry[key] == value for entry in entries)
    }
    # A sub-key stays beside its choice, since a choice in an entry brings its own sub-keys.
    common = {key: value for key, value in common.items() if key.partition(".")[0] in common}
    config = {"format_version": CONFIG_FORMAT, **common}
    if len(entries) > 1:
        config["points"] = [{k: v for k, v in each.items() if k not in common} for each in entries]
    if excluded:
        config["exclude"] = [
            {key: _stored_list(key, values, auto_games) for key, values in entry.items()}
            for entry in excluded
        ]
    kept = (key for key in settings if key not in ("output", "checkpoints_place", "kernel"))
    return config | {key: _stored(settings[key]) for key in kept}


def _entry(grid: Grid, auto_games: int, is_alone: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    zipped = []
    for axis in grid:
        together = _varying(axis) if is_alone else list(axis.keys)
        for key in axis.keys:
            points = axis.points if key in together else axis.points[:1]
            entry[key] = _stored_list(key, [point[key] for point in points], auto_games)
        if len(together) > 1:
            zipped.append(together)
    if zipped:
        entry["zip"] = zipped[0] if len(zipped) == 1 else zipped
    return entry


def _varying(axis: Axis) -> list[str]:
    return [key for key in axis.keys if len({identity(point[key]) for point in axis.points}) > 1]


def _stored_list(key: str, values: list[Any], auto_games: int) -> Any:
    """A list where the key is swept, else its one value."""
    stored = [auto_games if (key, each) == ("games", "auto") else _stored(each) for each in values]
    return stored[0] if len(stored) == 1 else stored


def _stored(value: Any) -> Any:
    if isinstance(value, Choice):
        return value.stored_as
    return value.as_posix() if isinstance(value, Path) else value
