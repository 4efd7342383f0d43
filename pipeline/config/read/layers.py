"""Keys with their values as written, a layer for each source, and how one lies over another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...formats.values import canonical
from ...plan.keys import GROUPS


@dataclass(frozen=True, eq=False)
class Given:
    """A key's value as it was written."""

    value: Any
    file: Path | None = None  # where, unless on the command line or in Python
    layer: int = 0  # 0 for a default; each later layer is higher
    typed: bool = False  # on a command line, where quotes are still part of the text
    is_used: bool = False  # by an interpolation or a YAML alias, as a helper key must be
    meant_for: "Given | None" = None  # for a sub-key: its group's value at the time

    @property
    def source(self) -> str:
        """What to put before a message about it."""
        return str(self.file) if self.file else ""


Assignments = dict[str, Given]


def overlay(below: Assignments, above: Assignments, number: int) -> Assignments:
    """`above`, as layer `number`, over `below`."""
    merged = below | {key: replace(given, layer=number) for key, given in above.items()}
    for key in above:
        group, dot, _ = key.partition(".")
        if dot and group in GROUPS:
            merged[key] = replace(merged[key], meant_for=merged[group])
    return merged


def flatten(node: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested mappings as dotted keys. A named one, such as a whole pattern, stays in one piece."""
    for name, value in node.items():
        key = f"{prefix}{canonical(name)}"
        if isinstance(value, Mapping) and not _stays_whole(key, value):
            yield from flatten(value, f"{key}.")
        else:
            yield key, value


def _stays_whole(key: str, mapping: Mapping[Any, Any]) -> bool:
    return key in ("points", "exclude") or (key in GROUPS and "name" in mapping)
