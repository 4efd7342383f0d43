"""Workbooks on which python-calamine fails only once their rows are read."""

from io import BytesIO

import openpyxl
import pytest

from pipeline.formats.cards.workbook import read_sheets, sheet_rows
from pipeline.rules import InputError


def cells_of(book):
    book.save(file := BytesIO())
    sheets = read_sheets(file.getvalue())
    return [[row.cells for row in sheet_rows(sheet, name_sheet=True)] for sheet in sheets]


def test_a_blank_sheet_has_no_rows():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.create_sheet()
    assert cells_of(book) == [[["1", "2"]], []]


@pytest.mark.parametrize(
    ("value", "number_format"), [(1e10, "[h]:mm:ss"), (-1e10, "[h]:mm:ss"), (-1e300, "yyyy-mm-dd")]
)
def test_a_duration_or_date_that_python_cannot_hold_is_refused_with_its_row(value, number_format):
    book = openpyxl.Workbook()
    book.active["B2"], book.active["B3"] = "id", value
    book.active["B3"].number_format = number_format
    with pytest.raises(InputError) as refused:
        cells_of(book)
    assert refused.value.cause.startswith("sheet 'Sheet', row 3 has a cell that cannot be read")
    assert refused.value.fix == "format it as a number or text"
