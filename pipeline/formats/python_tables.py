"""Tables that come as Python values, as the mappings that stand for their files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from ..rules import InputError
from .amounts import as_plain_number


def as_tables(key: str, value: Any) -> list[object]:
    """What a Python caller gave, as files' names and as mappings that stand for files.

    It may be one table or a list of them, or a mapping from names to tables.
    """
    if isinstance(value, Mapping):
        if all(_is_one_table(key, each) for each in value.values()):
            return [{"name": name, "rows": _rows(each)} for name, each in value.items()]
        raise InputError(f"{key} as a mapping goes from names to lists of rows or DataFrames")
    if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable):
        return [value]
    value = value if hasattr(value, "columns") else list(value)
    if not _is_one_table(key, value):
        return [table for each in value for table in as_tables(key, each)]
    rows = _rows(value)
    return [{"name": f"{key}_{hashlib.sha256(repr(rows).encode()).hexdigest()[:8]}", "rows": rows}]


def _is_one_table(key: str, value: Any) -> bool:
    row_types = (Mapping, Real) if key == "attendance" else Mapping
    is_list = isinstance(value, list | tuple) and all(isinstance(row, row_types) for row in value)
    return is_list or hasattr(value, "columns")


def _rows(table: Any) -> list[object]:
    if hasattr(table, "columns"):  # a DataFrame, whose empty cells have several spellings
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    return [
        {name: _cell(cell) for name, cell in row.items()}
        if isinstance(row, Mapping)
        else _cell(row)
        for row in table
    ]


def _cell(value: object) -> object:
    if isinstance(value, Real) and not isinstance(value, bool):
        return None if value != value else as_plain_number(value)  # only NaN differs from itself
    return os.fspath(value) if isinstance(value, os.PathLike) else value
