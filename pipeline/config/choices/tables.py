"""Read a choice that is a table, and find the pattern that each of its rows names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import normalize

from ...formats.documents import as_yaml
from ...formats.records import Record, may_have_decimal_commas, read_records
from ...formats.table_columns import COLUMNS
from ...formats.values import blaming, canonical, quote
from ...plan.keys import KEYS
from ...rules import InputError

if TYPE_CHECKING:
    from .catalog import Catalog, Choice


class Rows(NamedTuple):
    records: Sequence[Record] = ()
    patterns: Sequence[Any] = ()  # the `Choice` that each record names, or None
    may_have_decimal_commas: bool = False


def with_rows(unread: "Choice", content: bytes, catalog: "Catalog") -> "Choice":
    path, patterns = unread.path, list["Choice | None"]()
    records = read_records(content, path.suffix, COLUMNS[unread.group], KEYS)
    for place, cells in records:
        with blaming(place, "pattern"):
            name = _as_a_key_takes_it(cells.get("pattern"), catalog)
            patterns.append(catalog.choose("pattern", name, path.parent) if name else None)
    if any(pattern and pattern.copy for pattern in patterns):  # its copy must stand alone
        rows = [
            cells | {"pattern": {"name": own.label} | own.document} if own and own.copy else cells
            for (_, cells), own in zip(records, patterns, strict=True)
        ]
        unread = replace(unread, copy=as_yaml({"rows": rows}), suffix=".yaml")
    return replace(unread, rows=Rows(records, patterns, may_have_decimal_commas(content)))


def _as_a_key_takes_it(cell: object, catalog: "Catalog") -> object:
    """People write "Line + Full House" for line+full_house. A file's name stays as it is."""
    if not isinstance(cell, str) or "\n" in cell:
        return cell
    name = canonical("_".join(cell.split()))
    is_a_name = Path(cell).suffix or name in catalog.files("pattern")
    if re.search(r"\s(and|&)\s", cell, re.IGNORECASE) and not is_a_name:
        raise InputError(
            f"pattern {quote(cell)} not found",
            "for a card that has both, name a pattern file that lists them under all_of",
        )
    parts = ["_".join(part.split()) for part in normalize("NFKC", cell).rstrip(".").split("+")]
    is_known = all(canonical(part) in catalog.files("pattern") for part in parts)
    return "+".join(parts) if is_known else cell
