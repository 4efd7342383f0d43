"""Step 2: what a key's value means for one point, with its interpolations filled in."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ...formats.documents import as_yaml
from ...formats.python_values import is_written_out
from ...formats.values import blaming, canonical, not_found, shown, spell
from ...plan.keys import FILE_KEYS, GROUPS, TABLE_KEYS, KeyTable
from ...plan.pace import PACE_KEYS
from ...rules import InputError
from ..choices.catalog import Catalog, Choice
from ..choices.sets import Sets
from .grammar import listed, split, unquote
from .key_names import JOB_DEFAULTS, full_name, own_spelling, references
from .layers import Assignments, Given

PointValues = Mapping[str, Any]  # the one checked value of each key at a point

_RANGE = re.compile(r"(\d{1,12}) ?(?:[-–:]|\.\.\.?|to) ?(\d{1,12})")  # as people write one
_MAX_LENGTH = 10**6  # the most characters that an interpolated text may have


class _Missing(InputError):
    """An interpolation names no key."""


class Resolver:
    """What the user asked for. It interpolates and checks the values of the keys in `table`.

    `job` holds Hydra's own values, such as "hydra.runtime.cwd". `as_typed` is what the user gave,
    in command-line form.
    """

    def __init__(
        self,
        assignments: Assignments,
        catalog: Catalog,
        job: PointValues,
        table: KeyTable,
        as_typed: tuple[str, ...],
    ) -> None:
        self.assignments, self.catalog = assignments, catalog
        self.table, self.as_typed = table, as_typed
        self.sets = Sets()
        self.warnings: list[str] = []
        self.used: set[str] = set()  # every key that an interpolation has asked for
        self.asked: set[str] = set()  # those asked for since the caller last cleared this set
        self._job, self._started = job, datetime.now()
        self._under_way: list[str] = []
        self._looked_up: dict[str, Any] = {}  # a cache that lasts while one value is filled in
        self._decks: dict[Given, list[Choice]] = {}  # a cache, since an array is slow to read

    def over(self, assignments: Assignments) -> "Resolver":
        """A resolver for the same run, with other assignments."""
        other = copy(self)
        other.assignments = assignments
        return other

    def values(self, key: str, point: PointValues, given: Given | None = None) -> list[Any]:
        """The checked values of a key. Its interpolations take other keys' values from `point`."""
        given = given or self.assignments[key]
        with blaming(given.source, key):
            written = self.of_the_sets(key, point, given) or self.written(key, point, given)
            if not written and (key not in self.table or self.table[key].role != "list"):
                raise InputError(f"{key}=[] has no values", "give at least one")
            checked = [self._check(key, each, given) for each in written]
        return [part for each in checked for part in each.parts] if key in TABLE_KEYS else checked

    def default_to(self, key: str, value: Any) -> None:
        """Change a key's default, for a verb whose defaults depend on its other keys."""
        if not self.is_given(key):
            self.assignments[key] = Given(value)

    def is_given(self, key: str) -> bool:
        return key in self.assignments and self.assignments[key].layer > 0

    def decks(self, point: PointValues) -> list[Choice]:
        given = self.assignments["deck"]
        if any(references("deck", given.value)):
            return self.values("deck", point)
        if given not in self._decks:
            self._decks[given] = self.values("deck", {})
        return self._decks[given]

    def of_the_sets(self, key: str, point: PointValues, given: Given) -> list[Any]:
        """What the decks' sets say of a key that the user left to them; else nothing.

        If they differ, the key follows `deck`, as it would by an interpolation.
        """
        # To name a set's variant again is not to ask for it without its words.
        is_left_to_them = given.from_set or (key == "variant" and isinstance(given.value, str))
        if not is_left_to_them or not self.is_given("deck") or "deck" in self._under_way:
            return []
        if key == "within" and self.is_given("pattern"):  # a limit belongs to its pattern
            return []
        decks = self.decks(point)
        values = self.sets.values_of(key, decks, given.value, only_if_named=not given.from_set)
        if all(value == values[0] for value in values):
            return [] if values[0] == given.value else values[:1]
        self.asked.add("deck")
        if isinstance(deck := point.get("deck"), Choice):
            value = values[[each.label for each in decks].index(deck.label)]
            return [] if value == given.value else [value]
        return values

    def written(self, key: str, point: PointValues, given: Given) -> list[Any]:
        """The values of a key, interpolated and taken apart, but not yet checked."""
        value, role = given.value, self.table[key].role if key in self.table else "swept"
        if role == "selection":  # its entries are interpolated one by one, where they are used
            is_whole = isinstance(value, str) and value.startswith("${")
            value = self._fill(key, value, point) if is_whole else value
        elif role == "literal" and not isinstance(value, str):
            return [value]
        elif not isinstance(value, str):  # a list needs no splitting
            return [self._fill_unless_file(key, each, point, given) for each in listed(key, value)]
        elif role in ("text", "literal"):
            text = unquote(key, value, self.catalog) if given.typed else value
            return [text if role == "literal" else self._fill_unless_file(key, text, point, given)]
        else:
            value = self._fill_unless_file(key, value, point, given)
        if isinstance(value, str) and not self._is_one_file(key, value, given):
            return split(key, value, self.catalog)
        return listed(key, value)

    def _is_one_file(self, key: str, text: str, given: Given) -> bool:
        """Whether text is one file's name or one drawing, so that its commas and ${ are literal."""
        if key in FILE_KEYS and is_written_out(key, text):
            return True
        if not text or (key in self.table and key not in (*FILE_KEYS, "output", "checkpoints")):
            return False
        return os.path.exists(text) or os.path.exists(Path(self._folder(given) or "", text))

    def _folder(self, given: Given) -> Path | None:
        """A path in a config file is looked for first in the user's folder of configs."""
        return self.catalog.user_folder if given.file else None

    def _fill_unless_file(self, key: str, value: Any, point: PointValues, given: Given) -> Any:
        if not isinstance(value, str) or "${" not in value or self._is_one_file(key, value, given):
            return value
        return self._fill(key, value, point)

    def _check(self, key: str, value: Any, given: Given) -> Any:
        if isinstance(value, str) and value == "???":
            raise InputError(f"{key} is marked ??? and must be set", f"add {key}=VALUE")
        if key in FILE_KEYS:
            return self._filled_choice(self.catalog.choose(key, value, self._folder(given)))
        if key not in self.table:
            return value
        try:
            return self.table[key].parse(key, value)
        except InputError as error:
            ends = _RANGE.fullmatch(str(value))
            is_a_time = key in PACE_KEYS and ":" in str(value)
            if not ends or is_a_time or self.table[key].role not in ("swept", "list"):
                raise
            first, last = sorted(map(int, ends.groups()))
            fix = f"for each of {first} to {last}, write '{key}=range({first},{last + 1})'"
            raise replace(error, fix=fix) from None

    def _filled_choice(self, choice: Choice) -> Choice:
        """The settings in a choice's own file are interpolated too, once for the whole run."""
        unfilled = {
            name: value
            for name, value in choice.document.items()
            if f"{choice.group}.{name}" in self.table and isinstance(value, str) and "${" in value
        }
        if not unfilled:
            return choice
        with blaming(str(choice)):
            document = choice.document | {
                name: spell(self._fill(f"{choice.group}.{name}", value, {choice.group: choice}))
                for name, value in unfilled.items()
            }
        return replace(choice, document=document, copy=as_yaml(document))

    def _fill(self, key: str, text: str, point: PointValues) -> Any:
        if "${" not in text:
            return text
        from .hydra_adapter import interpolate

        if key in self._under_way:
            circle = [*self._under_way[self._under_way.index(key) :], key]
            raise InputError(f"interpolations go in a circle: {' -> '.join(circle)}")
        if not self._under_way:
            self._looked_up = {}
        self._under_way.append(key)
        try:
            filled = interpolate(
                text,
                lambda name: self._look_up(full_name(name, key), point),
                lambda name, *arguments: self._call(name, arguments, key, point),
            )
        except RecursionError:
            raise InputError("interpolations are nested too deeply") from None
        except InputError as error:
            if len(self._under_way) > 1:
                raise
            raise InputError(f"{key}={shown(text)}: {error.cause}", error.fix) from None
        finally:
            self._under_way.pop()
        if isinstance(filled, str) and len(filled) > _MAX_LENGTH:
            raise InputError(f"{key} expands past the limit of {_MAX_LENGTH:,} characters")
        return filled

    def look_up(self, name: str) -> Any:
        """What ${name} stands for in a setting."""
        return self._fill("", f"${{{name}}}", {})

    def _look_up(self, name: str, point: PointValues) -> Any:
        """A key's value in `point`, or else all of its values joined by commas, as in 1,5,10."""
        name = name.removeprefix("hydra.runtime.choices.")
        self.used.add(name)
        self.asked.add(name)
        if name not in self._looked_up:
            value = self._find(name, point)
            if isinstance(value, list) and not any(isinstance(each, Mapping) for each in value):
                value = ",".join(dict.fromkeys(spell(_plain(each)) for each in value))
            self._looked_up[name] = _plain(value)
        return self._looked_up[name]

    def _find(self, name: str, point: PointValues) -> Any:
        if name in point:
            return point[name]
        if name in self.assignments:
            given = self.assignments[name]
            # A key of the user's own may hold any text.
            if name not in self.table and isinstance(given.value, str):
                value = unquote(name, given.value, self.catalog) if given.typed else given.value
                return self._fill(name, value, point)
            values = self.values(name, point)
            return values[0] if len(values) == 1 and not isinstance(values[0], Mapping) else values
        if name in self._job or name in JOB_DEFAULTS:
            return (JOB_DEFAULTS | dict(self._job))[name]
        parent, _, last = name.rpartition(".")
        with suppress(KeyError, IndexError):
            if parent in GROUPS:
                self.asked.add(parent)
                chosen = point[parent] if parent in point else self.values(parent, point)
                chosen = chosen if isinstance(chosen, list) else [chosen]
                return [choice.document[last] for choice in chosen]
            if parent in self.assignments and last.isdecimal():
                return self.values(parent, point)[int(last)]
        unknown = not_found("key", name, [*self.assignments, *self._job])
        raise _Missing(unknown.cause, unknown.fix)

    def _call(self, name: str, arguments: tuple[Any, ...], key: str, point: PointValues) -> Any:
        """Call a resolver. Hydra's own are answered here, whatever the caller has registered."""
        from .hydra_adapter import call_resolver

        first = str(arguments[0]) if arguments else ""
        if name == "now":
            return self._started.strftime(first)
        if name == "hydra":
            return self._look_up(own_spelling(f"hydra.{first}"), point)
        if name == "python_version":
            parts = {"major": 1, "micro": 3}.get(canonical(first), 2)
            return ".".join(map(str, sys.version_info[:parts]))
        if name == "oc.select":
            try:
                return self._look_up(full_name(first, key), point)
            except _Missing:
                return arguments[1] if len(arguments) > 1 else None
        return call_resolver(name, *arguments)


def _plain(value: Any) -> Any:
    if isinstance(value, Choice):
        return value.spelling
    return str(value) if isinstance(value, os.PathLike) else value
