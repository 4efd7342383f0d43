"""Read the sheets of an xlsx workbook as rows of cells."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ...rules import InputError, Variant
from .entry import quote
from .limits import MAX_CARDS, MAX_COLUMNS, MAX_LINES, MAX_UNPACKED_BYTES, check_values, too_many
from .rows import Row

# Sheets pack about tenfold. A part that packs far better is padding, and slow to parse.
_MAX_PACKING = 100
_UNCALCULATED = re.compile(
    rb'<c r="(\w{2,10})"(?![^<>]*t="str")[^<>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)


def workbook_sheets(data: bytes, variant: Variant) -> Iterator[Iterator[Row]]:
    """The rows of each sheet in turn."""
    import openpyxl  # slow to import, and seldom needed

    with _reading():
        _inspect(data, variant)
        book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
    for sheet in book.worksheets:
        prefix = f"sheet {quote(sheet.title)}, " if len(book.worksheets) > 1 else ""
        yield _rows(sheet, prefix)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file causes
        raise InputError(
            f"is not a readable xlsx workbook ({quote(str(error), 60)}); "
            "save it again as xlsx or CSV"
        ) from None


def _inspect(data: bytes, variant: Variant) -> None:
    """Refuse what openpyxl would take minutes over, or would show as empty cells."""
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise too_many("MB when unpacked", MAX_UNPACKED_BYTES // 2**20)
        if any(part.file_size > 2**20 + _MAX_PACKING * part.compress_size for part in parts):
            raise InputError(
                f"unpacks to more than the limit of {_MAX_PACKING} times its size; save it as CSV"
            )
        cells = cards = 0
        for part in parts:
            with archive.open(part) as file:
                xml = file.read(part.file_size)  # no further than the size that was just checked
            cells += xml.count(b"<c ") + xml.count(b"<c>") + xml.count(b"<c/>")
            check_values(cells, variant)
            cards += _fewest_cards(xml, variant)
            if cards > MAX_CARDS:
                raise too_many()
            if b"<f>" in xml and (match := _UNCALCULATED.search(xml)):
                raise InputError(
                    f"cell {match[1].decode()} has a formula that was never calculated; "
                    "open the workbook in a spreadsheet program and save it"
                )


def _fewest_cards(xml: bytes, variant: Variant) -> int:
    """A low estimate from the count of numbers in each row. The first may be a numbered header."""
    rows = xml.split(b"</row>", MAX_LINES)[1:]
    widths = [row.count(b"</v>") - row.count(b' t="s') for row in rows]
    whole = sum(width >= max(variant.cells - 1, 5) for width in widths)
    parts = sum(width > 2 for width in widths) - whole
    return whole + parts // max(variant.rows, variant.columns)


def _rows(sheet: Any, prefix: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record too small a size, which would hide cards
    rows = enumerate(sheet.iter_rows(), 1)
    width = 0
    while True:
        with _reading():  # in batches, so that the caller's code never runs inside it
            batch = [(number, _texts(cells)) for number, cells in islice(rows, 100)]
        if not batch:
            return
        for number, texts in batch:
            if number > MAX_LINES:
                raise too_many("rows", MAX_LINES)
            width = max(width, len(texts))  # a sheet does not store the empty cells that end a row
            yield Row(f"{prefix}row {number}", texts and texts + [""] * (width - len(texts)))


def _texts(cells: Any) -> list[str]:
    if len(cells) > MAX_COLUMNS:
        raise too_many("columns", MAX_COLUMNS)
    texts = ["" if cell.value is None else str(cell.value).strip() for cell in cells]
    for column, text in enumerate(texts):
        if text.isdecimal() and not (style := cells[column].number_format).strip("0"):
            texts[column] = text.zfill(len(style))  # an id stored as 7 and shown as 007
    return texts
