"""A workbook's cells read as it shows them."""

from datetime import date, time, timedelta
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from helpers import DATA
from openpyxl.worksheet.formula import ArrayFormula

from pipeline.formats.table import read_rows, reading_warnings
from pipeline.rules import InputError


def cells_of(book):
    book.save(file := BytesIO())
    return [row.cells for row in read_rows(file.getvalue())]


def test_a_blank_sheet_has_no_rows():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.create_sheet()
    assert cells_of(book) == [["1", "2"]]


SHOWN = [
    (0.5, "0%", "50%"),
    (0.125, "0.00%", "12.50%"),
    (1 / 3, "# ?/?", "1/3"),
    (2.75, "#\\ ??/??", "2 3/4"),
    (1.5, "?/?", "3/2"),
    (0.5, "# ?/8", "4/8"),
    (time(3, 30), "h:mm", "3:30"),
    (time(15, 5), "h:mm\\ AM/PM", "3:05 PM"),
    (time(0, 3, 7), "mm:ss", "03:07"),
    (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    (date(1969, 7, 20), "d mmmm yyyy", "20 July 1969"),
    (date(1969, 7, 20), "[$-409]m/d/yy;@", "7/20/69"),
    (date(1969, 7, 20), "mm-dd-yy", "1969-07-20"),  # the format that follows the reader's country
    (1250, '"£"#,##0.00;[Red]\\-"£"#,##0.00', "£1,250.00"),
    (-20, "#,##0\\ [$€-407]", "-20 €"),
    (20, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$20.00"),
    (2.5, 'General" <kg>"', "2.5 <kg>"),
    (2.675, "0.00", "2.68"),
    (2.5, "0.0#", "2.5"),
    (7, "000", "007"),
    (0.1 + 0.2, "General", "0.3"),
    (1200, "0.00E+00", "1200"),
    (12, "@", "12"),
    (True, "General", "TRUE"),
]


@pytest.mark.parametrize("in_1904", [False, True])
def test_cells_are_as_the_workbook_shows_them(in_1904):
    book = openpyxl.Workbook()
    if in_1904:
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for row, (value, number_format, _) in enumerate(SHOWN, 1):
        book.active.cell(row, 1, value).number_format = number_format
    assert cells_of(book) == [[text] for _, _, text in SHOWN]


@pytest.mark.parametrize(
    "cell", [b' s="1">', b' t="n" s="1">', b' s="1"><f>1/2</f>', b' s="1"><f t="shared" si="0"/>']
)
def test_a_format_applies_however_a_program_writes_the_cell(cell):
    book = openpyxl.Workbook()
    book.active.cell(1, 1, 0.5).number_format = "0%"
    book.save(saved := BytesIO())
    with ZipFile(saved) as old, ZipFile(file := BytesIO(), "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b' s="1" t="n">', cell))
    assert cell in file.getvalue()
    assert read_rows(file.getvalue()) == [("row 1", ["50%"])]


def test_an_ods_file_gives_the_text_that_it_stores():
    cells = (
        '<table:table-cell office:value-type="percentage" office:value="0.5">'
        "<text:p>50%</text:p></table:table-cell>"
        '<table:table-cell office:value-type="float" office:value="7"/>'
    )
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<table:table table:name="a"><table:table-row>{cells}</table:table-row></table:table>',
        )
    assert read_rows(file.getvalue()) == [("row 1", ["50%", "7"])]


def test_a_fraction_in_an_xls_file_is_shown_as_read():
    data = (DATA / "cards" / "cards.xls").read_bytes()
    assert reading_warnings(data) == []
    # A cell's style, and then its number: 8, or 50 with the bit that divides it by 100.
    [warning] = reading_warnings(data.replace(b"\x11\0\x22\0\0\0", b"\x11\0\xcb\0\0\0", 1))
    assert "has '0.5'; if it shows something else there, save it as xlsx" in warning


@pytest.mark.parametrize("formula", ["=UPPER(A1)", ArrayFormula("A2", "=UPPER(A1)")])
def test_a_formula_without_a_value_is_named(formula):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "otter", formula
    with pytest.raises(InputError, match="cell A2 has a formula that was never calculated"):
        cells_of(book)


@pytest.mark.parametrize(
    ("value", "number_format"), [(1e10, "[h]:mm:ss"), (-1e10, "[h]:mm:ss"), (-1e300, "yyyy-mm-dd")]
)
def test_a_duration_or_date_that_python_cannot_hold_is_refused_with_its_row(value, number_format):
    book = openpyxl.Workbook()
    book.active["B2"], book.active["B3"] = "id", value
    book.active["B3"].number_format = number_format
    with pytest.raises(InputError) as refused:
        cells_of(book)
    assert refused.value.cause.startswith("row 3 has a cell that cannot be read")
    assert refused.value.fix == "format it as a number or text"
