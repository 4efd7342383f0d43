"""Read the visible sheets of an xlsx, xls or ods workbook as rows of cells.

Each format has its library, which is imported only for such a file.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from functools import cache, lru_cache, partial
from io import BytesIO, StringIO
from itertools import repeat
from typing import Any, NamedTuple
from zipfile import ZipFile

from ..rules import BadFile, InputError
from .cell_text import is_percentage, number_text, time_text
from .values import quote, too_many

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_ODS_BYTES = 64 * 2**20  # unpacked; its library holds the whole file, at ten times the size
MAX_SHEET_CELLS = 30_000_000  # empty ones too
MAX_ROWS = 2**20  # as in Excel
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_ODS_ERROR = re.compile(r"#\w|\w+: ?5\d\d")  # as in #REF! and Err:502
_NOT_CALCULATED = "has a formula that was never calculated"
_CALCULATE_IT = "open the workbook in a spreadsheet program and save it"
_STRICT, _USUAL = b"http://purl.oclc.org/ooxml/", b"http://schemas.openxmlformats.org/"


class Cell(NamedTuple):
    text: str = ""  # as the sheet shows it
    number: float | None = None  # behind that text, unless it is a date or a time
    is_percentage: bool = False  # then 0.4 is shown as 40%


class Sheet(NamedTuple):
    name: str
    rows: list[list[Cell]]  # from row 1; an empty row has no cells, and the others equally many


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(data: bytes, bare_numbers: bool = False) -> list[Sheet]:
    """With `bare_numbers`, the only formats that count are those such as 000, which ids have."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of parts that it would not save
            return [_sheet(name, rows, bare_numbers) for name, rows in _visible_sheets(data)]
    except InputError:
        raise
    except Exception as error:  # the libraries raise many kinds for a damaged file
        raise BadFile(
            f"is not a readable workbook ({quote(str(error), 60)})",
            "save it again as xlsx or CSV, without a password",
        ) from None


_Sheets = Iterator[tuple[str, Iterable[list[Cell]]]]  # the name and the rows of each


def _visible_sheets(data: bytes) -> _Sheets:
    if data.startswith(_OLD_OFFICE):
        return _xls_sheets(data)
    archive = ZipFile(BytesIO(data))
    is_ods = "content.xml" in archive.namelist()
    limit = MAX_ODS_BYTES if is_ods else MAX_UNPACKED_BYTES
    if sum(part.file_size for part in archive.infolist()) > limit:
        raise too_many("MB when unpacked", limit // 2**20)
    if is_ods:
        return _ods_sheets(data)
    return _xlsx_sheets(_not_strict(archive) if _STRICT in archive.read("_rels/.rels") else data)


def _sheet(name: str, rows: Iterable[list[Cell]], bare_numbers: bool) -> Sheet:
    """The rows, without the empty columns on either side, if they are within the limits."""
    kept: list[list[Cell]] = []
    margins, width, seen = set(), 0, 0
    for number, row in enumerate(rows, 1):
        if not row and number <= MAX_ROWS:
            kept.append(row)
            continue
        filled = [at for at, cell in enumerate(row) if cell.text]
        if filled:
            margins.add(filled[0])
            width = max(width, filled[-1] + 1)
        seen += len(row)
        if number > MAX_ROWS or max(seen, number * width if filled else 0) > MAX_SHEET_CELLS:
            raise BadFile(
                f"has a sheet that reaches row {number:,} and column {max(width, len(row)):,}, "
                f"past the limit of {MAX_ROWS:,} rows or {MAX_SHEET_CELLS:,} cells",
                "delete what lies far from the rest",
            )
        kept.append([] if not filled else list(map(_bare, row)) if bare_numbers else row)
    while kept and not kept[-1]:
        kept.pop()
    left, padding = min(margins, default=0), [Cell()] * width
    return Sheet(name, [row and (row + padding)[left:width] for row in kept])


@lru_cache(maxsize=4096)
def _bare(cell: Cell) -> Cell:
    is_plain = cell.number is None or (cell.text.isdecimal() and int(cell.text) == cell.number)
    return cell if is_plain else Cell(f"{cell.number:.15g}", cell.number)


@lru_cache(maxsize=4096, typed=True)
def _cell(value: object, code: str = "General") -> Cell:
    """A value under the number format `code`."""
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, int | float):
        return Cell(number_text(value, code), value, is_percentage(code))
    if isinstance(value, datetime | time | timedelta):
        return Cell(time_text(value))
    return Cell("" if value is None else str(value).strip())


def _xlsx_sheets(data: bytes) -> _Sheets:
    from openpyxl import load_workbook

    def opened(data_only: bool) -> Any:
        book = load_workbook(BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs misstate them
        return book

    # openpyxl gives a cell's formula or its saved value. Only a formula needs the second reading.
    book, book_of_values = opened(data_only=False), cache(partial(opened, data_only=True))

    def cell_of(written: Any, saved: Any) -> Cell:
        if saved.value is None and written.data_type == "f" and saved.data_type != "str":
            raise InputError(f"cell {written.coordinate} {_NOT_CALCULATED}", _CALCULATE_IT)
        return _cell(saved.value, saved.number_format or "General")

    def rows_of(sheet: Any) -> Iterator[list[Cell]]:
        saved_rows = None
        for number, row in enumerate(sheet.rows):
            saved = row
            if row and any(cell.data_type == "f" for cell in row):
                saved_rows = saved_rows or enumerate(book_of_values()[sheet.title].rows)
                saved = next(each for at, each in saved_rows if at == number)
            yield list(map(cell_of, row, saved))

    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, rows_of(sheet)


def _not_strict(archive: ZipFile) -> bytes:
    """Excel's Strict format differs in the names of its namespaces, which openpyxl lacks."""
    with ZipFile(file := BytesIO(), "w") as copy:
        for name in archive.namelist():
            xml = archive.read(name)
            for family, part in (b"spreadsheetml", b"main"), (b"officeDocument", b"relationships"):
                xml = xml.replace(
                    _STRICT + b"%b/%b" % (family, part), _USUAL + b"%b/2006/%b" % (family, part)
                )
            copy.writestr(name, xml)
    return file.getvalue()


def _xls_sheets(data: bytes) -> _Sheets:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO()
    )

    def cell_of(cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return Cell(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return _cell(moment.time() if 0 <= cell.value < 1 else moment)
        code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General"
        return _cell(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, code)

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, (list(map(cell_of, row)) for row in sheet.get_rows())


def _ods_sheets(data: bytes) -> _Sheets:
    from odfdo import Document

    def cell_of(cell: Any) -> Cell:
        """The file holds the text that is shown, in paragraphs, beside any comment."""
        text = "\n".join(each.inner_text for each in cell.get_elements("text:p")).strip()
        if cell.type in ("float", "percentage", "currency") and not _ODS_ERROR.match(text):
            return Cell(text or _cell(cell.float).text, cell.float, cell.type == "percentage")
        if cell.formula and not cell.type and not cell.children:
            raise BadFile(f"{_NOT_CALCULATED}, {quote(cell.formula)}", _CALCULATE_IT)
        return Cell(text) if text else _cell(cell.value)

    def rows_of(table: Any) -> Iterator[list[Cell]]:
        """Equal cells and rows are stored once with a count, which is huge for the empty rest."""
        empty_rows = 0
        for row in table.get_elements("descendant::table:table-row"):
            runs = [(cell_of(cell), cell.repeated or 1) for cell in row.children]
            while runs and not runs[-1][0].text:
                runs.pop()
            if not runs:
                empty_rows += row.repeated or 1
                continue
            if sum(count for _, count in runs) > MAX_SHEET_CELLS:
                raise too_many("cells in a sheet", MAX_SHEET_CELLS)
            yield from repeat([], empty_rows)
            yield from repeat([c for c, count in runs for _ in range(count)], row.repeated or 1)
            empty_rows = 0

    document = Document(BytesIO(data))
    for table in document.body.tables:
        style = table.style and document.content.get_style("table", table.style)
        if not style or (style.get_properties() or {}).get("table:display") != "false":
            yield table.name or "", rows_of(table)
