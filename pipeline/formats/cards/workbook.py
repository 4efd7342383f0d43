"""Read the sheets of an xlsx, xls or ods workbook as rows of cells."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from io import BytesIO
from itertools import count
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook

from ...rules import InputError
from .cells import quote
from .limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, too_many
from .rows import Row

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_UNCALCULATED = re.compile(
    rb'<c r="(\w{2,10})"(?![^<>]*t="str")[^<>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)


def read_sheets(data: bytes) -> list[CalamineSheet]:
    with _refusing(
        "is not a readable workbook", "save it again as xlsx or CSV, without a password"
    ):
        file = _as_shown(data) if data.startswith(ZIP) else BytesIO(data)
        book = CalamineWorkbook.from_filelike(file)
        return [book.get_sheet_by_name(name) for name in book.sheet_names]


def sheet_rows(sheet: CalamineSheet, name_sheet: bool) -> Iterator[Row]:
    if not sheet.height:  # before 0.8.3, python-calamine panics if asked for a blank sheet's rows
        return
    prefix = f"sheet {quote(sheet.name)}, " if name_sheet else ""
    rows = sheet.iter_rows()
    for number in count(1):
        place = f"{prefix}row {number}"
        # Cells become Python's values only now, and a date or a duration may be too large for that.
        with _refusing(f"{place} has a cell that cannot be read", "format it as a number or text"):
            values = next(rows, None)
        if values is None:
            return
        is_empty = values.count("") == len(values)
        yield Row(place, [] if is_empty else list(map(_text, values)))


@contextmanager
def _refusing(cause: str, fix: str) -> Iterator[None]:
    """Turn any failure of calamine into an InputError, which quotes it after `cause`."""
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a Rust panic is not an Exception
        raise InputError(f"{cause} ({quote(str(error), 60)})", fix) from None


@lru_cache(maxsize=4096, typed=True)
def _text(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return f"{value} 00:00:00" if type(value) is date else str(value).strip()


def _as_shown(data: bytes) -> BytesIO:
    """A copy of a zipped workbook, in which the cells that calamine would misread are made text.

    calamine shows an error such as #REF! as an empty cell, and an id formatted as 007 as 7.
    """
    with ZipFile(BytesIO(data)) as archive, ZipFile(file := BytesIO(), "w") as copy:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_many("MB when unpacked", MAX_UNPACKED_BYTES // 2**20)
        padded = _padded_styles(archive)
        for name in archive.namelist():
            xml = archive.read(name)
            if name == "content.xml" or "worksheets/" in name:
                _check_sheet(xml)
                xml = xml.replace(b' t="e"', b' t="str"')
                for style, digits in padded.items():
                    xml = _pad(xml, style, digits)
            copy.writestr(name, xml)
    file.seek(0)
    return file


def _padded_styles(archive: ZipFile) -> dict[int, int]:
    """The number of digits in each cell style that has a format such as 000."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {each.get("numFmtId"): each.get("formatCode") for each in root.iterfind("{*}numFmts/*")}
    formats = [codes.get(style.get("numFmtId")) for style in root.iterfind("{*}cellXfs/*")]
    return {style: len(code) for style, code in enumerate(formats) if code and not code.strip("0")}


def _pad(xml: bytes, style: int, digits: int) -> bytes:
    number = rb' s="%d"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>(\d+)</v>' % style
    return re.sub(number, lambda cell: b' t="str"><v>%b</v>' % cell[1].zfill(digits), xml)


def _check_sheet(xml: bytes) -> None:
    """Refuse what calamine would show as an empty cell, or would need gigabytes to lay out."""
    if b"<f>" in xml and (match := _UNCALCULATED.search(xml)):
        raise InputError(
            f"cell {match[1].decode()} has a formula that was never calculated",
            "open the workbook in a spreadsheet program and save it",
        )
    for rows, columns in _extents(xml):
        if rows * columns > MAX_SHEET_CELLS:
            raise InputError(
                f"has a sheet that reaches row {rows:,} and column {columns:,}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells",
                "delete what lies far from the cards",
            )


def _extents(xml: bytes) -> Iterator[tuple[int, int]]:
    """How many rows and columns each sheet reaches.

    An xlsx file gives the address of each cell. An ods file gives the length of each run of cells.
    """
    if letters := set(re.findall(rb' r="([A-Z]+)\d+"[^<>/]*>', xml)):
        last = max(letters, key=lambda name: (len(name), name))
        columns = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(last[::-1]))
        yield max(map(int, re.findall(rb'row r="(\d+)"[^<>/]*>', xml)), default=0), columns
    for sheet in xml.split(b"<table:table ")[1:]:
        used = sheet[: sheet.rfind(b"office:value-type") + len(b"office:value-type")]
        rows = sum(map(int, re.findall(rb'rows-repeated="(\d+)"', used)))
        gaps = re.findall(rb'columns-repeated="(\d+)"/><[^>]*office:value-type', used)
        yield rows + used.count(b"<table:table-row"), max(map(int, gaps), default=0) + 1
