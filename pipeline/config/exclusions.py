"""`exclude`: the combinations to leave out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..formats.values import canonical, shown, spell
from ..keys import FILE_KEYS, KEYS
from ..plan import Label
from ..rules import InputError
from .grid import entries
from .merge import Given
from .resolve import Resolver, Row


class Exclusions:
    """An entry drops the points that have, for each of its keys, one of its values."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        given = replace(resolver.assignments["exclude"], typed=False)
        self._entries = [
            {key: self._values(key, replace(given, value=value)) for key, value in entry.items()}
            for entry in entries(resolver, "exclude")
        ]
        if not all(self._entries):
            raise InputError("exclude has an empty entry, which would drop every point")
        self._unused = set(range(len(self._entries)))

    @property
    def keys(self) -> set[str]:
        return {key for entry in self._entries for key in entry}

    def as_config(self) -> list[dict[str, list[Any]]]:
        return self._entries

    def drop(self, row: Row, labels: Mapping[str, Label]) -> bool:
        """Whether to drop a point. `labels`, by key, say what a value such as cards=all came to."""

        def matches(key: str, values: list[Any]) -> bool:
            if key in FILE_KEYS:
                return canonical(labels[key]) in values
            return labels[key] in values or (key in row and row[key] in values)

        found = {
            number
            for number, entry in enumerate(self._entries)
            if all(matches(key, values) for key, values in entry.items())
        }
        self._unused -= found
        return bool(found)

    def check_all_used(self) -> None:
        for number in sorted(self._unused):
            entry = self._entries[number]
            words = " ".join(f"{key}={','.join(map(spell, each))}" for key, each in entry.items())
            raise InputError(f"exclude: no point has {shown(words)}; correct or remove that entry")

    def _values(self, key: str, given: Given) -> list[Any]:
        written = self._resolver.written(key, {}, given)
        if key not in FILE_KEYS:
            return [KEYS[key].parse(key, each) for each in written]
        return list(dict.fromkeys(self._label(key, each) for each in written))

    def _label(self, key: str, value: Any) -> str:
        """A file goes by its path or its label, and a built-in choice by any of its names."""
        catalog = self._resolver.catalog
        try:
            return canonical(catalog.choose(key, value, catalog.user_folder).label)
        except InputError:
            return canonical(value)
