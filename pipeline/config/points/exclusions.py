"""`exclude`: the combinations to leave out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...formats.values import canonical, shown, spell
from ...plan.keys import FILE_KEYS
from ...plan.plan import Label
from ...rules import InputError
from ..read.layers import Given
from ..read.resolve import PointValues, Resolver
from .grid import entries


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
        self._unseen = {
            (key, each) for entry in self._entries for key in entry for each in entry[key]
        }

    @property
    def keys(self) -> set[str]:
        return {key for entry in self._entries for key in entry}

    def as_config(self) -> list[dict[str, list[Any]]]:
        return self._entries

    def drop(self, point: PointValues, labels: Mapping[str, Label]) -> bool:
        """Whether to drop a point. `labels`, by key, say what a value such as cards=all came to."""

        # A point has its label for a key, and also the value as given, such as "all".
        has = {
            key: {canonical(labels[key])}
            if key in FILE_KEYS
            else {labels[key], point.get(key, labels[key])}
            for key in self.keys
        }
        self._unseen -= {(key, value) for key in has for value in has[key]}
        found = {
            number
            for number, entry in enumerate(self._entries)
            if all(has[key].intersection(values) for key, values in entry.items())
        }
        self._unused -= found
        return bool(found)

    def check_all_used(self) -> None:
        unseen = [{key: [value]} for key, value in sorted(self._unseen, key=str)]
        for entry in [*unseen, *(self._entries[number] for number in sorted(self._unused))]:
            words = " ".join(f"{key}={','.join(map(spell, each))}" for key, each in entry.items())
            raise InputError(
                f"exclude: no point has {shown(words)}", "correct or remove that entry"
            )

    def _values(self, key: str, given: Given) -> list[Any]:
        self._resolver.asked.clear()
        written = self._resolver.written(key, {}, given)
        if swept := [name for name in self._resolver.asked if name in self._resolver.table]:
            raise InputError(f"exclude takes values, and cannot compare {key} with ${{{swept[0]}}}")
        if key not in FILE_KEYS:
            return [self._resolver.table[key].parse(key, each) for each in written]
        return list(dict.fromkeys(self._label(key, each) for each in written))

    def _label(self, key: str, value: Any) -> str:
        """A file goes by its path or its label, and a built-in choice by any of its names."""
        catalog = self._resolver.catalog
        try:
            return canonical(catalog.choose(key, value, catalog.user_folder).label)
        except InputError:
            return canonical(value)
