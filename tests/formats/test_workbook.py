"""A workbook's cells read as it shows them."""

import re
from datetime import date, datetime, time, timedelta
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from helpers import DATA
from openpyxl.worksheet.formula import ArrayFormula

from pipeline.formats.table import read_rows
from pipeline.formats.workbook import read_sheets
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
    (time(15, 5), "h:mm\\ AM/PM", "15:05"),
    (time(0, 3, 7), "mm:ss", "0:03:07"),
    (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    (date(1969, 7, 20), "d mmmm yyyy", "1969-07-20"),
    (datetime(1969, 7, 20, 20, 17), "[$-409]m/d/yy h:mm;@", "1969-07-20 20:17"),
    (date(1969, 7, 20), "mm-dd-yy", "1969-07-20"),
    (1250, '"£"#,##0.00;[Red]\\-"£"#,##0.00', "£1,250.00"),
    (-20, "#,##0\\ [$€-407]", "-20 €"),
    (20, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$20.00"),
    (2.5, 'General" <kg>"', "2.5 <kg>"),
    (2.675, "0.00", "2.68"),
    (2.5, "0.0#", "2.5"),
    (7, "000", "007"),
    (1.5, "[$$-409]#,##0.00", "$1.50"),
    (20, '0\\ "kr."', "20 kr."),
    (12000, "#,##0,", "12000"),
    (0.1 + 0.2, "General", "0.3"),
    (1200, "0.00E+00", "1200"),
    (0.5, ".00", "0.50"),
    (1, '0"%"', "1%"),
    (1234567890123, "General", "1234567890123"),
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


def ods(*rows, hidden_row=""):
    """A workbook as LibreOffice writes one, from the XML of each row's cells."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    shown = "".join(f"<table:table-row>{cells}{rest}</table:table-row>" for cells in rows)
    content = f"""<office:document-content {spaces}><office:automatic-styles>
        <style:style style:name="off" style:family="table">
        <style:table-properties table:display="false"/></style:style></office:automatic-styles>
        <office:body><office:spreadsheet><table:table table:name="a">{shown}
        <table:table-row table:number-rows-repeated="1048000">{rest}</table:table-row></table:table>
        <table:table table:name="b" table:style-name="off">
        <table:table-row>{hidden_row}</table:table-row></table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    return file.getvalue()


def ods_cell(kind, value, text, more="", comment=""):
    comment = comment and f"<office:annotation><text:p>{comment}</text:p></office:annotation>"
    return (
        f'<table:table-cell office:value-type="{kind}" office:value="{value}" {more}>'
        f"{comment}{text and f'<text:p>{text}</text:p>'}</table:table-cell>"
    )


def test_an_ods_file_gives_the_text_that_it_shows():
    twice = 'table:number-columns-repeated="2"'
    data = ods(
        ods_cell("percentage", 0.5, "50%", comment="check") + ods_cell("float", 7, ""),
        ods_cell("float", 7, "007", twice) + ods_cell("string", "", "a<text:s/>b"),
        f"<table:table-cell {twice}/>" + ods_cell("float", 0, "#REF!", 'table:formula="of:=A9"'),
        hidden_row=ods_cell("float", 9, "9"),
    )
    assert [row.cells for row in read_rows(data)] == [
        ["50%", "7", ""],
        ["007", "007", "a b"],
        ["", "", "#REF!"],
    ]
    [sheet] = read_sheets(data)
    assert [sheet.rows[0][0], sheet.rows[2][2]] == [("50%", 0.5, True), ("#REF!", None, False)]


def test_an_ods_formula_without_a_value_is_refused():
    with pytest.raises(InputError, match="never calculated, 'of:=1"):
        read_rows(ods('<table:table-cell table:formula="of:=1+1"/>'))


def test_an_ods_file_is_refused_before_it_is_unpacked_or_its_runs_are_laid_out(monkeypatch):
    data = ods(ods_cell("float", 1, "1", 'table:number-columns-repeated="999999999999"'))
    with pytest.raises(InputError, match="limit of 30,000,000 cells"):
        read_rows(data)
    monkeypatch.setattr("pipeline.formats.workbook.MAX_ODS_BYTES", 100)
    with pytest.raises(InputError, match="when unpacked"):
        read_rows(data)


def test_an_xls_file_gives_its_formats_and_errors_and_no_hidden_sheet():
    rows = read_rows((DATA / "cards" / "formats.xls").read_bytes())
    assert rows == [("row 1", ["50%", "3:30", "£20.00", "007", "1969-07-20", "#REF!", "TRUE"])]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_not_read(state):
    book = openpyxl.Workbook()
    book.active["A1"] = "shown"
    old = book.create_sheet()
    old["A1"], old.sheet_state = "=1+1", state
    assert cells_of(book) == [["shown"]]


def test_tags_may_have_a_prefix_and_the_stated_size_may_be_wrong():
    def prefixed(book):
        book.save(saved := BytesIO())
        with ZipFile(saved) as old, ZipFile(file := BytesIO(), "w") as new:
            for part in old.namelist():
                xml = old.read(part)
                if "worksheets/" in part:
                    xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
                new.writestr(part, xml.replace(b'ref="A1:B1"', b'ref="A1"'))
        return file.getvalue()

    book = openpyxl.Workbook()
    book.active.append(["a", 1])
    book.active["B1"].number_format = "0%"
    assert read_rows(prefixed(book)) == [("row 1", ["a", "100%"])]
    book.active["B3"] = "=1+1"
    with pytest.raises(InputError, match="cell B3 has a formula that was never calculated"):
        read_rows(prefixed(book))


@pytest.mark.parametrize("formula", ["=UPPER(A1)", ArrayFormula("A2", "=UPPER(A1)")])
def test_a_formula_without_a_value_is_named(formula):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "otter", formula
    with pytest.raises(InputError, match="cell A2 has a formula that was never calculated"):
        cells_of(book)


@pytest.mark.parametrize(
    ("value", "number_format"), [(1e10, "[h]:mm:ss"), (-1e10, "[h]:mm:ss"), (-1e300, "yyyy-mm-dd")]
)
def test_a_duration_or_date_that_cannot_be_shown_is_an_error(value, number_format):
    book = openpyxl.Workbook()
    book.active.cell(1, 1, value).number_format = number_format
    assert cells_of(book) == [["#VALUE!"]]
