"""Tables whose columns have names, as a pay table, a programme and a list of head counts are."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..rules import BadFile, InputError
from .amounts import as_plain_number, currency_in, has_amount, is_dash
from .documents import parse_rows
from .prizes import amounts_of
from .table import Row, read_rows, sheet_rows
from .table_columns import (
    CHOICES,
    LIMIT,
    MONEY,
    Columns,
    check_columns,
    holds_shares,
    limits_in,
    names_of,
)
from .text import decode
from .totals import check_head_counts, is_no_entry
from .values import Place, blaming, first_few, is_null, quote, too_many
from .workbook import Cell, is_workbook, read_sheets

OWN_TABLE = "table"  # a cell with its limit, for a record of a file that has a table for each


class Record(NamedTuple):
    place: Place
    cells: dict[str, Any]  # by column, without the empty ones; text, or a pattern written out


def read_records(data: bytes, suffix: str, columns: Columns, keys: Collection[str]) -> list[Record]:
    """The entries of a table. A column named as one of the `keys` is used or refused."""
    if suffix.lower() in (".yaml", ".yml", ".json"):
        text = decode(data)
        if suffix.lower() == ".json":  # where the point in a number is always a decimal one
            text = re.sub(r'("\s*:\s*\d+\.\d{3})\b', r"\g<1>0", text)
        records = _from_mappings(parse_rows(text), columns, keys)
    elif is_workbook(data):
        records = _from_sheets(data, columns, keys)
    else:
        records = _from_rows(_filled(read_rows(data)), columns, keys, decode(data))
    if not records:
        raise BadFile("has no rows below its headings")
    if max(Counter(cells.get(OWN_TABLE) for _, cells in records).values()) > columns.most_rows:
        raise too_many("rows", columns.most_rows)
    return records


def may_have_decimal_commas(data: bytes) -> bool:
    """A spreadsheet divides its cells with semicolons where numbers have decimal commas."""
    return not is_workbook(data) and b";" in data


def _from_mappings(entries: object, columns: Columns, keys: Collection[str]) -> list[Record]:
    if not isinstance(entries, list):
        raise BadFile("should be a list with an entry for each row")
    if len(entries) > columns.most_rows:
        raise too_many("rows", columns.most_rows)
    is_a_list = columns.may_be_bare
    entries = [{columns.needed[0]: e} if isinstance(e, str) and is_a_list else e for e in entries]
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            raise InputError(
                f"row {number} should have the keys {', '.join(columns.needed)}",
                row=number,
                plain_fault="its values have no headings",
            )
    headings = list(dict.fromkeys(heading for entry in entries for heading in entry))
    names, rows = names_of(headings, columns), []
    drawn: dict[Any, dict[str, Any]] = {}  # the choices that are written out, by their place
    for number, entry in enumerate(entries, 1):
        row = Row(f"row {number}", [])
        for name, cell in zip(names, map(entry.get, headings), strict=True):
            if isinstance(cell, dict) and name in CHOICES:
                drawn.setdefault(row.place, {})[name] = {"name": f"{name} {number}"} | cell
            elif isinstance(cell, dict | list) and name in columns.known:
                raise InputError(
                    "should be one value", where=f"{row.place}: {name} ", key=name, row=number
                )
            text = "" if is_null(cell) or not cell else str(cell)
            row.cells.append(text if "\n" in text else text.strip())  # a drawing keeps its margin
        rows.append(row)
    # Values that were typed are seldom a total, and [20, 40, 60] is a likely list of crowds.
    records = _records(Row("", headings), rows, columns, keys, fewest_summed=3) if rows else []
    return [Record(place, cells | drawn.get(place.words, {})) for place, cells in records]


def _from_sheets(data: bytes, columns: Columns, keys: Collection[str]) -> list[Record]:
    """Sheets without the headings are passed over. Only head counts may go on in another sheet."""
    sheets = [sheet for sheet in read_sheets(data) if sheet.rows]
    rows = {each.name: _filled([*sheet_rows(each, len(sheets) > 1, _in_full)]) for each in sheets}
    headed = [
        name for name, own in rows.items() if any(_has_the_headings(row, columns) for row in own)
    ]
    if len(headed) > 1 and "players" not in columns.needed:
        raise BadFile(
            f"has a table on each of the sheets {first_few([quote(name) for name in headed])}",
            "hide all but one, or put their rows on one sheet",
        )
    tables = [rows[name] for name in headed] or [[row for own in rows.values() for row in own]]
    return [record for table in tables for record in _from_rows(table, columns, keys)]


def _has_the_headings(row: Row, columns: Columns) -> bool:
    needed = ["pattern"] if limits_in(row.cells, columns) else columns.needed
    return {*needed} <= {*names_of(row.cells, columns)}


def _in_full(cell: Cell) -> str:
    """A workbook may show $2.50 as $3, so only the signs are taken from what it shows."""
    if cell.number is None:
        return cell.text
    if "%" in cell.text or cell.is_percentage:
        return f"{as_plain_number(cell.number * (100 if cell.is_percentage else 1))}%"
    if not cell.number:  # which an ods file may show as a dash
        return "0"
    return currency_in([cell.text], as_written=True).format(as_plain_number(cell.number))


def _filled(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.is_blank]


def _from_rows(
    rows: list[Row], columns: Columns, keys: Collection[str], text: str = ""
) -> list[Record]:
    if columns.may_be_bare and rows and all(row.text.isdecimal() for row in rows):
        bare = [Row(row.place, [row.text]) for row in rows]
        return _records(Row("", [*columns.needed]), bare, columns, keys)

    header = _header(rows, columns)
    if header is None:
        if "pays" in columns.needed:
            _refuse_limits_without_patterns(rows)
        fault = "has no row of headings"
        raise BadFile(f"{fault}, which should name {', '.join(columns.needed)}", plain_fault=fault)
    names, limits = names_of(header.cells, columns), limits_in(header.cells, columns)
    below = [
        row
        for row in rows[rows.index(header) + 1 :]
        if names_of(row.cells[: header.width], columns) != names[: header.width]  # as on each page
    ]
    names = ["pays" if at in limits else name for at, name in enumerate(names)]
    for row in below:
        _check_commas(row, names, columns, text)
    return _records(header, below, columns, keys)


def _header(rows: list[Row], columns: Columns) -> Row | None:
    """The row that names the most columns. Above it are titles, which may name one too."""
    likeness = {}
    for at, (row, below) in enumerate(pairwise([*rows, Row("", [])])):
        names = names_of(row.cells, columns)
        if needed := {*names} & {*columns.needed}:
            known = [column for column, name in enumerate(names) if name in columns.known]
            heads_a_figure = any(has_amount(below.at(column)) for column in known)
            likeness[at] = len(needed), len({*names} & {*columns.known}), heads_a_figure, row.width
    return rows[max(likeness, key=likeness.__getitem__)] if likeness else None


def _refuse_limits_without_patterns(rows: list[Row]) -> None:
    """Without headings that are known, a bare number may as well be a row's own limit or prize."""
    for row in rows:
        limits = [cell for cell in row.cells if LIMIT.fullmatch(cell) and not cell.isdecimal()]
        if len(limits) >= 2:
            raise InputError(
                f"{row.place} has limits as headings, as in {quote(limits[0])}, but no patterns",
                "head the column that has them pattern",
            )


def _check_commas(row: Row, names: list[str], columns: Columns, text: str) -> None:
    """Refuse a row in which a comma of the file's `text` has made two cells of one."""
    if row.width > len(names):
        raise InputError(
            f"{row} has more cells than there are headings",
            'put a cell that has a comma in quotes, as in "$1,000", or give it a heading',
        )
    figures = {*columns.known} - {"name", "group"}
    for at, name in enumerate(names):
        cell, after = row.at(at), row.at(at + 1)
        are_parts = re.fullmatch(r"\D{0,4}\d{1,3}", cell) and re.fullmatch(r"\d{3}(\.\d\d)?", after)
        may_be_cut = are_parts and name in MONEY and f"{cell},{after}" in text
        if may_be_cut and (after[0] == "0" or names[at + 1] not in figures):
            raise InputError(
                f"{row} may have the amount {cell},{after} cut in two at its comma",
                "put it in quotes, or drop the comma",
            )


def _records(
    header: Row,
    rows: Sequence[Row],
    columns: Columns,
    keys: Collection[str],
    fewest_summed: int = 2,
) -> list[Record]:
    if limits := limits_in(header.cells, columns):
        return _records_by_limit(header, rows, columns, keys, limits)
    names = names_of(header.cells, columns)
    entries = {number: row for number, row in enumerate(rows, 1) if not is_no_entry(row, names)}
    rows = list(entries.values())
    below = [[row.at(at) for row in rows if not _is_blank(row.at(at))] for at in range(len(names))]
    with blaming(header.place):
        check_columns(header.cells, below, columns, keys)
    if missing := [name for name in columns.needed if name not in names]:
        raise InputError(
            f"{header if header.place else 'it'} has no column {missing[0]}",
            "add it",
            key=missing[0],
            plain_fault="the file has no such column",
        )
    if rows and "players" in columns.needed:
        check_head_counts(rows, names, fewest_summed)
    used = {name: at for at, name in enumerate(names) if name in columns.known}
    records = []
    for number, row in entries.items():
        cells = {name: _usual_form(name, header.at(at), row.at(at)) for name, at in used.items()}
        filled = {name: cell for name, cell in cells.items() if cell}
        records.append(Record(Place(row.place, number), filled))
    return records


def _records_by_limit(
    header: Row,
    rows: Sequence[Row],
    columns: Columns,
    keys: Collection[str],
    limits: dict[int, str],
) -> list[Record]:
    """A table for each column of prizes. They all have every row, so a blank pays nothing."""
    if len({*map(int, limits.values())}) < len(limits):
        raise InputError(f"{header.place or 'it'} has two columns for one limit", "keep one")
    shared, records = [at for at in range(len(header.cells)) if at not in limits], []
    headings = Row(header.place, [*map(header.at, shared), "within", "pays"])
    for at, limit in limits.items():
        own = [Row(row.place, [*map(row.at, shared), limit, row.at(at)]) for row in rows]
        for place, cells in _records(headings, own, columns, keys):
            mark = {OWN_TABLE: limit} if len(limits) > 1 else {}
            records.append(Record(place, {"pays": "0", **cells, **mark}))
    return records


def _is_blank(cell: str) -> bool:
    return cell.lower() in ("", "n/a", "none") or is_dash(cell)


def _usual_form(name: str, heading: str, cell: str) -> str:
    """A cell as it would be typed, or "" if it only marks a blank."""
    if name == "pays" and is_dash(cell):  # a row may pay nothing, but may not be blank
        return "0"
    if _is_blank(cell):
        return ""
    if name == "within":
        limits = [LIMIT.fullmatch(part.strip()) for part in cell.split("/")]
        return "/".join(limit[1] for limit in limits if limit) if all(limits) else cell
    if name in MONEY and holds_shares(heading):
        return "".join(_as_share(part.strip()) for part in re.split("([+/])", cell))
    return cell


def _as_share(prize: str) -> str:
    """A bare number gets its sign. A floor or a cap after it, as in "4 min 12", is an amount."""
    first = amounts_of(prize)[0]
    return prize.replace(first, f"{first}%", 1) if re.fullmatch(r"[\d.,]+", first) else prize
