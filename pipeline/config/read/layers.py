"""Each source of keys, such as a file or the command line, is a layer that overrides the last."""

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
    file: Path | None = None  # the file that set it; None for the command line or Python
    layer: int = 0  # 0 for a default; each later layer is higher
    typed: bool = False  # whether it is command-line text, which may still have quotes around it
    is_used: bool = False  # whether an interpolation or alias uses it, which excuses an unknown key
    meant_for: "Given | None" = None  # for calling.order, say: the calling when it was set
    from_set: bool = False  # whether it is a default that gives way to the record of a deck's set

    @property
    def source(self) -> str:
        """The name of the file to put before a message about this value, or else ""."""
        return str(self.file) if self.file else ""


Assignments = dict[str, Given]


def overlay(below: Assignments, above: Assignments, number: int) -> Assignments:
    """Lay `above` over `below`, and mark the keys of `above` as coming from layer `number`."""
    merged = below | {key: replace(given, layer=number) for key, given in above.items()}
    for key in above:
        group, dot, _ = key.partition(".")
        if dot and group in GROUPS:
            merged[key] = replace(merged[key], meant_for=merged[group])
    return merged


def flatten(node: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Flatten nested mappings to dotted keys. One with a name, such as a pattern, stays whole."""
    for name, value in node.items():
        key = f"{prefix}{canonical(name)}"
        if isinstance(value, Mapping) and not _stays_whole(key, value):
            yield from flatten(value, f"{key}.")
        else:
            yield key, value


def _stays_whole(key: str, mapping: Mapping[Any, Any]) -> bool:
    return key in ("points", "exclude") or (key in GROUPS and "name" in mapping)
