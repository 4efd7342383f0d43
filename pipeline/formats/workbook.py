"""Read the sheets of an xlsx, xls or ods workbook as rows of cells."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from itertools import count
from xml.etree import ElementTree
from xml.sax.saxutils import escape
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook

from ..rules import InputError
from .number_formats import BUILT_IN, formatted
from .values import quote, too_many

Sheet = CalamineSheet

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_SHEET_CELLS = 30_000_000  # empty ones too, at 32 bytes each
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_LIKELY_FORMATTED = re.compile(r"-?\d+\.\d+|.*\d:\d\d:\d\d")
_FORMULA = rb"<f(?: [^<>]*)?(?:/>|>[^<]*</f>)"
_UNCALCULATED = re.compile(
    rb'<c r="(\w{2,10})"(?![^<>]*t="str")[^<>]*>%b(<v ?/>|<v></v>)?</c>' % _FORMULA
)
_STYLED_NUMBER = rb'(?: t="n")? s="(%b)"(?: t="n")?>(?:' + _FORMULA + rb")?<v>([-+.\dEe]+)</v>"
# In an ods file, the value of a cell is followed by the text that is shown for it.
_ODS_VALUE = re.compile(
    rb'office:value-type="(?:float|percentage|currency|date|time)"[^<>/]*>(?=<text:p>[^<#])'
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(data: bytes, bare_numbers: bool = False) -> list[Sheet]:
    """With `bare_numbers`, the only formats that count are those such as 000, which ids have."""
    with _refusing(
        "is not a readable workbook", "save it again as xlsx or CSV, without a password"
    ):
        file = _as_shown(data, bare_numbers) if data.startswith(_ZIP) else BytesIO(data)
        book = CalamineWorkbook.from_filelike(file)
        return [book.get_sheet_by_name(name) for name in book.sheet_names]


def format_warnings(data: bytes) -> list[str]:
    """The formats of an xls file cannot be read, so its 50% is 0.5, and its 3:30 is 03:30:00."""
    for sheet in read_sheets(data) if data.startswith(_OLD_OFFICE) else []:
        for place, cells in sheet_cells(sheet, name_sheet=False):
            if cell := next(filter(_LIKELY_FORMATTED.fullmatch, cells), None):
                return [
                    f"is an xls file, whose formats are not read, so {place} has {quote(cell)}; if "
                    "it shows something else there, save it as xlsx"
                ]
    return []


def sheet_cells(sheet: Sheet, name_sheet: bool) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of each row."""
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
        yield place, [] if is_empty else list(map(_text, values))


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
        return f"{value:.15g}" if value % 1 else str(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value} 00:00:00" if type(value) is date else str(value).strip()


def _as_shown(data: bytes, bare_numbers: bool) -> BytesIO:
    """A copy of a zipped workbook, in which the cells that calamine would misread are made text.

    calamine shows an error such as #REF! as an empty cell, 50% as 0.5, and the id 007 as 7.
    """
    with ZipFile(BytesIO(data)) as archive, ZipFile(file := BytesIO(), "w") as copy:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_many("MB when unpacked", MAX_UNPACKED_BYTES // 2**20)
        formats, day_zero = _number_formats(archive), _day_zero(archive)
        if bare_numbers:
            formats = {style: code for style, code in formats.items() if set(code) == {"0"}}
        for name in archive.namelist():
            xml = archive.read(name)
            if name == "content.xml" or "worksheets/" in name:
                _check_sheet(xml)
                xml = xml.replace(b' t="e"', b' t="str"')
                xml = _with_formats(xml, formats, day_zero) if formats else xml
                xml = xml if bare_numbers else _ODS_VALUE.sub(b'office:value-type="string">', xml)
            copy.writestr(name, xml)
    file.seek(0)
    return file


def _number_formats(archive: ZipFile) -> dict[bytes, str]:
    """The format of each cell style that has one, by the style's number."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {str(number): code for number, code in BUILT_IN.items()}
    for each in root.iterfind("{*}numFmts/*"):
        codes[each.get("numFmtId", "")] = each.get("formatCode", "")
    formats = [codes.get(style.get("numFmtId", "")) for style in root.iterfind("{*}cellXfs/*")]
    return {b"%d" % at: code for at, code in enumerate(formats) if code and code != "General"}


def _day_zero(archive: ZipFile) -> datetime:
    book = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
    return datetime(1904, 1, 1) if re.search(rb'date1904="[1t]', book) else datetime(1899, 12, 30)


def _with_formats(xml: bytes, formats: dict[bytes, str], day_zero: datetime) -> bytes:
    @lru_cache(maxsize=4096)
    def as_text(style: bytes, number: bytes) -> bytes | None:
        with suppress(ArithmeticError):  # a number too large for its format stays as it is
            if text := formatted(Decimal(f"{float(number):.15g}"), formats[style], day_zero):
                return b' t="str"><v>%b</v>' % escape(text).encode()
        return None

    styled = _STYLED_NUMBER % b"|".join(formats)
    return re.sub(styled, lambda cell: as_text(cell[1], cell[2]) or cell[0], xml)


def _check_sheet(xml: bytes) -> None:
    """Refuse what calamine would show as an empty cell, or would need gigabytes to lay out."""
    if b"<f" in xml and (match := _UNCALCULATED.search(xml)):
        raise InputError(
            f"cell {match[1].decode()} has a formula that was never calculated",
            "open the workbook in a spreadsheet program and save it",
        )
    for rows, columns in _extents(xml):
        if rows * columns > MAX_SHEET_CELLS:
            raise InputError(
                f"has a sheet that reaches row {rows:,} and column {columns:,}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells",
                "delete what lies far from the rest",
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
