"""Turn the user's overrides and Python values into a resolver that knows every key."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...formats.python_tables import as_tables
from ...formats.values import spell
from ...formats.word_columns import Columns
from ...plan.keys import READING_KEYS, TABLE_KEYS, KeyTable
from ..choices.catalog import Catalog
from .grammar import as_override, listed
from .key_names import JOB_DEFAULTS, key_of, own_spelling
from .layers import Assignments
from .merge import merge
from .resolve import Resolver


def read_request(
    overrides: Sequence[str],
    keys: Mapping[str, Any] | None,
    config_dir: Path | None,
    config_name: str,
    defaults: Mapping[str, Any] | None = None,
    table: KeyTable | None = None,
) -> Resolver:
    """`keys` are Python values, and `overrides` command-line ones that take precedence.

    `table` has the keys of the verb, which is a sweep unless it is given. `defaults` stand in for
    some of its own.
    """
    known = KeyTable() if table is None else table
    named = {own_spelling(key): value for key, value in (keys or {}).items()}
    keys = {key: _settled(key, value, known) for key, value in named.items()}
    as_typed = (*(_as_typed(key, value, known) for key, value in keys.items()), *overrides)

    def resolver_with(encoding: str | None = None, columns: Columns | None = None) -> Resolver:
        catalog = Catalog(config_dir, encoding, columns, {*known, *known.owners})
        assignments = merge(overrides, keys, catalog, config_name, known, defaults or {})
        job = _job(assignments, as_typed, config_name)
        return Resolver(assignments, catalog, job, known, as_typed)

    # Some keys say how files are read. A config file may set them, so it is read once without.
    resolver = resolver_with()
    encoding, show, say = (
        resolver.values(key, {})[0] if key in resolver.assignments else None for key in READING_KEYS
    )
    if encoding or show or say:
        columns = Columns(show, say) if show or say else None
        resolver = resolver_with(encoding, columns)
    return resolver


def _settled(key: str, value: Any, table: KeyTable) -> Any:
    """The value in a form that can be read more than once: a generator becomes a list."""
    if key in TABLE_KEYS:
        return as_tables(key, value)
    if key in table and table[key].role == "literal":
        return list(value) if isinstance(value, Iterator) else value
    if isinstance(value, str | Mapping):
        return value
    values = listed(key, value)
    return values if isinstance(value, Iterable) else value


def _as_typed(key: str, value: Any, table: KeyTable) -> str:
    is_literal = key in table and table[key].role == "literal"
    return f"{key}={spell(value)}" if is_literal else as_override(key, value)


def _job(assignments: Assignments, overrides: Sequence[str], config_name: str) -> dict[str, str]:
    """The values that Hydra offers to interpolations, such as ${hydra.runtime.cwd}."""

    def option(name: str) -> Any:
        key = f"hydra.job.config.override_dirname.{name}"
        return assignments[key].value if key in assignments else JOB_DEFAULTS[key]

    left_out = option("exclude_keys")
    left_out = left_out.strip("[]").split(",") if isinstance(left_out, str) else left_out or []
    left_out = {"output", *map(own_spelling, left_out)}
    words = [
        override.replace("=", str(option("kv_sep"))).replace(os.sep, "_")
        for override in sorted(overrides)
        if (key := key_of(override)) not in left_out and not key.startswith("hydra")
    ]
    return {
        "hydra.job.override_dirname": str(option("item_sep")).join(words),
        "hydra.job.config_name": config_name,
        "hydra.runtime.cwd": str(Path.cwd()),
    }
