"""Read a choice that is a table, and find the pattern that each of its rows names."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...formats.documents import as_yaml
from ...formats.records import COLUMNS, read_records
from ...formats.values import blaming, canonical
from ...formats.workbook import is_workbook

if TYPE_CHECKING:
    from .catalog import Catalog, Choice


def with_rows(unread: "Choice", content: bytes, catalog: "Catalog") -> "Choice":
    """Its document has the `records`, their `patterns`, and whether `commas` may be decimal."""
    path, patterns = unread.path, list["Choice | None"]()
    records = read_records(content, path.suffix, catalog.encoding, COLUMNS[unread.group])
    for place, cells in records:
        with blaming(place):
            name = _as_a_key_takes_it(cells.get("pattern"), catalog)
            patterns.append(catalog.choose("pattern", name, path.parent) if name else None)
    if any(pattern and pattern.copy for pattern in patterns):  # its copy must stand alone
        rows = [
            cells | {"pattern": {"name": own.label} | own.document} if own and own.copy else cells
            for (_, cells), own in zip(records, patterns, strict=True)
        ]
        unread = replace(unread, copy=as_yaml({"rows": rows}), suffix=".yaml")
    # A spreadsheet divides its cells with semicolons where numbers have decimal commas.
    commas = not is_workbook(content) and b";" in content
    return replace(unread, document={"records": records, "patterns": patterns, "commas": commas})


def _as_a_key_takes_it(cell: object, catalog: "Catalog") -> object:
    """People write "Line + Full House" for line+full_house. A file's name stays as it is."""
    if not isinstance(cell, str) or "\n" in cell:
        return cell
    parts = ["_".join(part.split()) for part in cell.split("+")]
    is_known = all(canonical(part) in catalog.files("pattern") for part in parts)
    return "+".join(parts) if is_known else cell
