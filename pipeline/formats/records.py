"""Tables whose columns have names, as a pay table, a programme and a list of head counts are."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from ..rules import InputError
from .amounts import as_plain_number, currency_in, signs_in
from .documents import parse_rows
from .table import Row, read_rows
from .text import decode
from .values import is_null, quote, too_many
from .workbook import is_workbook

_SUMMARY = re.compile(r"(grand |sub ?)?(totals?|sum|average|mean|summe|gesamt):?", re.IGNORECASE)
_LIMITS = ("calls", "balls", "limit", "call_limit", "ball_limit")
_PRIZES = ("pay", "pays", "payout", "prize", "prizes", "prize_money", "amount")
_MONEY = ("pays", "prize", "consolation")


class Columns(NamedTuple):
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    other_names: Mapping[str, str]  # what else people call them
    most_rows: int


COLUMNS = {
    "table": Columns(
        ("pattern", "within", "pays"),
        (),
        dict.fromkeys(_LIMITS, "within") | dict.fromkeys(_PRIZES, "pays"),
        1000,
    ),
    "programme": Columns(
        ("pattern",),
        ("name", "prize", "within", "consolation", "minutes"),
        {"game": "name", "title": "name", "break": "minutes"}
        | dict.fromkeys(_LIMITS, "within")
        | dict.fromkeys(_PRIZES, "prize"),
        100,
    ),
    "attendance": Columns(
        ("players",),
        (),
        dict.fromkeys(["attendance", "people", "head_count", "headcount", "count"], "players"),
        10_000,
    ),
}


class Record(NamedTuple):
    place: str  # for a message, such as "line 5"
    cells: dict[str, Any]  # by column, without the empty ones; text, or a pattern written out


def read_records(
    data: bytes,
    suffix: str,
    encoding: str | None,
    columns: Columns,
    warn: Callable[[str], object] = lambda _: None,
) -> list[Record]:
    if suffix.lower() in (".yaml", ".yml", ".json"):
        text = decode(data, encoding)
        if suffix.lower() == ".json":  # where the point in a number is always a decimal one
            text = re.sub(r'("\s*:\s*\d+\.\d{3})\b', r"\g<1>0", text)
        records = _from_mappings(parse_rows(text), columns, warn)
    else:
        rows = read_rows(data, encoding)
        if is_workbook(data):
            rows = [*map(_unrounded, rows, read_rows(data, bare_numbers=True))]
        records = _from_rows([row for row in rows if not row.is_blank], columns, warn)
    if not records:
        raise InputError("has no rows below its headings")
    if len(records) > columns.most_rows:
        raise too_many("rows", columns.most_rows)
    return records


def may_have_decimal_commas(data: bytes) -> bool:
    """A spreadsheet divides its cells with semicolons where numbers have decimal commas."""
    return not is_workbook(data) and b";" in data


def _unrounded(shown: Row, bare: Row) -> Row:
    """A workbook may show $2.50 as $3, so only the signs are taken from what it shows."""
    cells = list(shown.cells)
    for column, (text, number) in enumerate(zip(shown.cells, bare.cells, strict=False)):
        if text != number:
            with suppress(ValueError):
                form, scale = ("{}%", 100) if "%" in text else (currency_in([text]), 1)
                cells[column] = form.format(as_plain_number(scale * float(number)))
    return shown._replace(cells=cells)


def _names(headings: Iterable[str], columns: Columns) -> list[str]:
    """Each heading as a column's name: "Pays ($)" is pays. One of our own names comes first."""
    names = ["_".join(re.findall(r"\w+", re.sub(r"\(.*\)", "", each.lower()))) for each in headings]
    others = {other: name for other, name in columns.other_names.items() if name not in names}
    return [others.get(name, name) for name in names]


def _check_names(
    place: str, names: list[str], columns: Columns, warn: Callable[[str], object]
) -> None:
    """Other columns, such as notes, are passed over, but not one that looks like a slip."""
    known = [*columns.needed, *columns.optional]
    for name in names:
        if name in known and names.count(name) > 1:
            raise InputError(f"{place} has two columns for {name}", "keep one")
        missing = [] if name in known else [each for each in known if each not in names]
        if meant := get_close_matches(name, missing, n=1, cutoff=0.8):
            raise InputError(f"{place} has the column {quote(name)}", f"did you mean {meant[0]!r}?")
        if name and (lacking := [each for each in missing if each in ("prize", "within")]):
            warn(f"the column {quote(name)} is passed over, and there is no {' or '.join(lacking)}")


def _check_amounts(row: Row, names: list[str], known: Collection[str]) -> None:
    """Refuse money that would be lost: in a column that is passed over, or beyond a bare comma."""
    for at, name in enumerate(names):
        cell, after = row.at(at), row.at(at + 1)
        if name not in known and signs_in([cell]) and not {*names} & {*_MONEY} and "prize" in known:
            raise InputError(f"{row} has an amount under {quote(name)}", "call that column prize")
        is_cut = re.fullmatch(r"\D{0,4}\d{1,3}", cell) and re.fullmatch(r"\d{3}(\.\d\d)?", after)
        if name in _MONEY and is_cut and (after[0] == "0" or names[at + 1] not in known):
            raise InputError(
                f"{row} may have the amount {cell},{after} cut in two at its comma",
                "put it in quotes, or drop the comma",
            )


def _from_rows(rows: list[Row], columns: Columns, warn: Callable[[str], object]) -> list[Record]:
    if len(columns.needed) == 1 and rows and all(row.text.isdecimal() for row in rows):
        return [Record(row.place, {columns.needed[0]: row.text}) for row in rows]
    found = [len({*_names(row.cells, columns)} & {*columns.needed}) for row in rows]
    if not any(found):
        raise InputError(f"has no row of headings, which should name {', '.join(columns.needed)}")
    header, *below = rows[found.index(max(found)) :]
    names = _names(header.cells, columns)
    _check_names(header.place, names, columns, warn)
    if missing := [name for name in columns.needed if name not in names]:
        raise InputError(f"{header} has no column {missing[0]}", "add it")
    known, records = {*columns.needed, *columns.optional}, []
    for row in below:
        if _names(row.cells[: header.width], columns) == names[: header.width]:
            continue  # the headings again, as at the top of a page
        if row.width > header.width:
            raise InputError(
                f"{row} has more cells than there are headings",
                'put a cell that has a comma in quotes, as in "$1,000", or give it a heading',
            )
        _check_amounts(row, names, known)
        if _SUMMARY.fullmatch(next(filter(None, row.cells))):
            raise InputError(f"{row} sums up the other rows", "remove it")
        cells = {name: row.at(at) for at, name in enumerate(names) if name in known and row.at(at)}
        for heading, name in zip(header.cells, names, strict=True):
            if "%" in heading and name in _MONEY and cells.get(name, "")[-1:].isdigit():
                cells[name] += "%"
        records.append(Record(row.place, cells))
    return records


def _from_mappings(rows: object, columns: Columns, warn: Callable[[str], object]) -> list[Record]:
    if not isinstance(rows, list):
        raise InputError("should be a list with an entry for each row")
    known, records = {*columns.needed, *columns.optional}, []
    for number, row in enumerate(rows, 1):
        place = f"row {number}"
        row = {columns.needed[0]: row} if isinstance(row, str) and not columns.optional else row
        if not isinstance(row, dict):
            raise InputError(f"{place} should have the keys {', '.join(columns.needed)}")
        names = _names(row, columns)
        _check_names(place, names, columns, warn)
        cells = {}
        for name, cell in zip(names, row.values(), strict=True):
            if name in known and cell and not is_null(cell):
                if isinstance(cell, dict) and name == "pattern":
                    cell = {"name": f"pattern {number}"} | cell
                elif not isinstance(cell, str):
                    raise InputError(f"{place}: {name} should be one value")
                cells[name] = cell
        records.append(Record(place, cells))
    return records
