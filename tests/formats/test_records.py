"""A pay table, a programme or a list of head counts is read in full, or refused with the cause."""

import csv
import json
from io import BytesIO, StringIO

import openpyxl
import pandas as pd
import pytest

import pipeline
from pipeline.formats.amounts import amount, currency_in
from pipeline.formats.head_counts import parse_head_counts
from pipeline.formats.pay_tables import parse_pay_rows
from pipeline.formats.programmes import parse_items
from pipeline.formats.records import read_records
from pipeline.formats.table_columns import COLUMNS
from pipeline.plan.keys import KEYS
from pipeline.rules import InputError
from pipeline.rules.prizes import Amount, Prizes

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def workbook(*sheets, **formats):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell, code in formats.items():
            sheet[cell].number_format = code
    book.save(file := BytesIO())
    return file.getvalue()


def records(kind, table, form="csv"):
    """`table` is a workbook's bytes, or CSV that is first saved in that form."""
    if isinstance(table, bytes):
        return read_records(table, ".xlsx", COLUMNS[kind], KEYS)
    if form == "json":
        table = json.dumps(list(csv.DictReader(StringIO(table))))
    data = workbook(csv.reader(StringIO(table))) if form == "xlsx" else table.encode()
    return read_records(data, f".{form}", COLUMNS[kind], KEYS)


def programme(table, form="csv"):
    found = records("programme", table, form)
    stages = [len(cells["pattern"].split("+")) if "pattern" in cells else 0 for _, cells in found]
    return parse_items(found, stages, False)


def pay_rows(table, form="csv"):
    return [(row.within, row.pays) for row in parse_pay_rows(records("table", table, form), False)]


def head_counts(table, form="csv"):
    return [night.players for night in parse_head_counts(records("attendance", table, form), False)]


every_form = pytest.mark.parametrize("form", ["csv", "xlsx", "json"])


@every_form
@pytest.mark.parametrize(
    "headings",
    ["Within,Consolation prize", "Numbers or less,Otherwise", "Only by call,Or else"],
)
def test_other_names_for_a_limit_and_a_consolation(form, headings):
    [game] = programme(f"Pattern,Prize,{headings}\nblackout,$1000,50,$200", form)
    assert game.prizes == Prizes((Amount(1000),), (50,), (Amount(200),))


OWN_COLUMNS = {
    "programme": ("pattern,prize", "line,20"),
    "table": ("pattern,within,pays", "line,30,2"),
    "attendance": ("players", "58"),
}


@pytest.mark.parametrize(
    ("kind", "form"), [("programme", "csv"), ("table", "json"), ("attendance", "xlsx")]
)
@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Jackpot", "$1000"),
        ("Bonus prize", "Hamper"),
        ("Preis", "5"),
        ("Extra", "10%"),
        ("Extra", "$50 on a corner"),
        ("Cutoff", "52 calls"),
        ("Steps", "51/53/55"),
        ("Week", "$20"),
        ("variant", "uk90"),
        ("calling", "wild_digit"),
        ("Free space", "no"),
        ("price", "2"),
        ("cards_each", "1"),
        ("rises", "1"),
        ("group", "shapes"),
        ("Progressive", "yes"),
        ("takings", "71.50"),
    ],
)
def test_a_column_that_could_change_the_answer_is_used_or_refused(kind, form, heading, cell):
    headings, row = OWN_COLUMNS[kind]
    table, name = f"{headings},{heading}\n{row},{cell}", heading.lower().replace(" ", "_")
    if name in COLUMNS[kind].known:
        assert records(kind, table, form)[0].cells[name] == cell
    else:
        with pytest.raises(InputError, match=f"(?i)the column '{heading}' has .* head it note"):
            records(kind, table, form)
    [plain], [noted] = (
        records(kind, text) for text in (f"{headings}\n{row}", f"{headings},note\n{row},{cell}")
    )
    assert noted == plain


@pytest.mark.parametrize(
    ("kind", "heading", "cell", "meant"),
    [
        ("programme", "Progressive", "yes", "rises"),
        ("programme", "Increase", "1", "rises"),
        ("programme", "Type", "90-ball", "variant"),
        ("table", "Locked", "yes", "fixed"),
    ],
)
def test_a_loose_heading_is_refused_with_the_column_that_it_may_mean(kind, heading, cell, meant):
    headings, row = OWN_COLUMNS[kind]
    with pytest.raises(InputError, match=f"did you mean '{meant}'"):
        records(kind, f"{headings},{heading}\n{row},{cell}")


@every_form
@pytest.mark.parametrize("kind", OWN_COLUMNS)
def test_notes_dates_and_row_numbers_are_passed_over(kind, form):
    headings, row = OWN_COLUMNS[kind]
    text = (
        f",No.,{headings},Notes,Held,Last played,Type,Prize sponsor,Jackpot\n"
        f"0,7,{row},was $15,2026-10-02,2.10.2026,special,Shop 24,\n"
        f"1,8,{row},10%,10/9/26,19:30,regular,,-\n"
    )
    [plain] = records(kind, f"{headings}\n{row}")
    assert [cells for _, cells in records(kind, text, form)] == [plain.cells] * 2


def test_a_data_frame_follows_the_same_rules(caplog):
    frame = pd.DataFrame({"name": ["Big"], "pattern": "Ｌine.", "within": 75, "pays": "２"})
    frame = frame.assign(notes=5, set_on=pd.Timestamp("2026-10-02"))
    assert pipeline.pay(frame).return_to_player == 2
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    with pytest.raises(InputError, match="the column 'calling' has 'cyclic'"):
        pipeline.pay(frame.assign(calling="cyclic"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hand,30 Ball Draw,40 Ball Draw\nX,25,3", "line 1 has limits as headings.* no patterns"),
        ("Pattern,30,30 balls\nX,25,3", "line 1 has two columns for one limit"),
        ("Pattern,30,40\nX,$1,000", "cut in two at its comma"),
        ("Pattern,30,40\nX,25,3", "has 2 tables, one for each limit"),
        ("x,30,25\nline,30,2", "has no row of headings"),
        ("pattern,within,pays (cents)\nx,30,25", "has a unit or a limit in its heading"),
        ("pattern,within,pays,\nx,30,25,7", "column 4, with no heading, has '7'"),
        ("pattern,within,pays\nx,30,Hamper", "'Hamper' is not an amount"),
        ("pattern,within,pays\nx,30,£1.50p", "could be read two ways"),
        ("pattern,within,pays\nx,30,50p\nline,30,$2", r"mixes £ with \$"),
    ],
)
def test_a_pay_table_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        pay_rows(text)


@every_form
def test_dashes_pence_and_limits_in_words(form):
    text = "pattern,within,pays\nx,55 calls,50p\nx,by call 40,£2\nx,30 balls or less,£-\nTotal,,£3"
    assert pay_rows(text, form) == [(55, 0.5), (40, 2), (30, 0)]


@pytest.mark.parametrize("row", ["x;30;20;100", 'x,30,"20",100'])
def test_a_figure_in_a_note_is_no_part_of_the_prize_before_it(row):
    headings = "pattern,within,pays,note".replace(",", row[1])
    assert pay_rows(f"{headings}\n{row}") == [(30, 20)]


def test_hundredths_belong_to_their_currency():
    assert [amount("price", text) for text in ("50p", "25¢", "20c", "Ł3")] == [0.5, 0.25, 0.2, 3]
    assert [currency_in([text]) for text in ("50p", "25¢", "Ł3")] == ["£{}", "${}", "£{}"]


@every_form
def test_a_programme_as_a_spreadsheet_saves_it(form):
    first, second, tea, last = programme(
        "No.,Game,Pattern,Prize,Within,Consolation,Minutes,Notes\n"
        "1,Total blackout,line, $25.00 ,-, $-   ,,blue page\n"
        "2,Raffle game,x,Hamper,-,-,,donated\n"
        ",Tea,-,$0.00,-,-,15,\n"
        '3,Last,blackout," $1,000.00 ",55 calls, $100.00 ,,\n'
        ',Total,,"$1,025.00",,,,\n',
        form,
    )
    assert first.prizes == Prizes((Amount(25),))
    assert (second.prizes.stages, tea.minutes) == ((Amount(0, words="Hamper"),), 15)
    assert last.prizes == Prizes((Amount(1000),), (55,), (Amount(100),))


@every_form
@pytest.mark.parametrize(
    ("heading", "cell", "prizes"),
    [
        ("Prize ($ or %)", "50+20%", (Amount(50), Amount(0.2, True))),
        ("Prize (%)", "10+30", (Amount(0.1, True), Amount(0.3, True))),
        ("Prize (%)", "10 + $30", (Amount(0.1, True), Amount(30))),
        ("Prize (%)", "4 min 12+9", (Amount(0.04, True, floor=12), Amount(0.09, True))),
        ("Prize", "Pot plant + 50p", (Amount(0, words="Pot plant"), Amount(0.5))),
    ],
)
def test_each_stage_has_a_prize_of_its_own_kind(form, heading, cell, prizes):
    assert programme(f"Pattern,{heading}\nline+blackout,{cell}", form)[0].prizes.stages == prizes


@pytest.mark.parametrize(
    "cell",
    [
        *("1OO", "lOO", "$2O", "l00", "25 dolars", "1k", "$", "?", "x", "$25 voucher", "1-May"),
        *("fifty", "Twenty-five dollars", "half the pot", "Cash", "TBD", "same as above"),
        *("#REF!", "#N/A", "#NAME?", "#BEZUG!", "Err:502", "########", "=B2", "TRUE", "NaN"),
    ],
)
def test_a_slip_or_an_error_is_no_prize_in_words(cell):
    with pytest.raises(InputError, match=r"line 2: prize .* is not an amount"):
        programme(f"pattern,prize\nline,{cell}")


def test_a_game_that_is_named_like_a_total_is_not_passed_over():
    with pytest.raises(InputError, match="neither a pattern nor minutes"):
        programme("name,pattern,prize,within\nTotal blackout,,$20,")


@pytest.mark.parametrize(
    ("value", "code", "prize"),
    [
        (0.125, "0%", Amount(0.125, True)),
        (1, '0"%"', Amount(0.01, True)),
        (0.5, "0.0\\%", Amount(0.005, True)),
        (2.5, '"$"0', Amount(2.5)),
        (0, ACCOUNTING, Amount(0)),
        (1234.5, ACCOUNTING, Amount(1234.5)),
        (50, '0"p"', Amount(0.5)),
    ],
)
def test_a_workbooks_amount_is_its_number_with_the_sign_that_it_shows(value, code, prize):
    data = workbook([["pattern", "prize"], ["line", value]], B2=code)
    assert programme(data)[0].prizes.stages == (prize,)


def test_only_head_counts_go_on_in_another_sheet():
    table, notes = [["pattern", "within", "pays"], ["x", 30, 5]], [["Printed by", "Jo"], [1, 2, 3]]
    assert pay_rows(workbook(notes, table, notes)) == [(30, 5)]
    with pytest.raises(InputError, match="has a table on each of the sheets 'Sheet', 'Sheet1'"):
        pay_rows(workbook(table, table))
    years = [["day", "players"], ["Mon", 58]], [["players", "day"], [71, "Tue"]]
    assert head_counts(workbook(*years)) == [58, 71]


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "text",
    [
        "Attendance\ndate,players\n2026-10-02,58\n2026-10-09,71",
        "Attendance,Fridays,2026\nweek,players\n1,58\n2,71",
        "2026\nplayers\n58\n71",
        "Month,Players\nOct 2,58\nOct 9,71\nOctober total,129\nTotal 2026,129\nAverage,64.5",
        "date,players\n2026,\nOctober,\nOct 2,58\nSub-total,58\nOct 9,71",
        "date,players,event\nOct 2,58,Mean Girls night\nOct 9,71,\n,129,Total",
        "players,notes\n58,total washout\n71,",
    ],
)
def test_titles_and_totals_are_not_nights(text, form):
    assert head_counts(text, form) == [58, 71]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("players\n58\n71\n44\n71\n244", "line 6 '244' looks like the total"),
        ("58\n71\n129\n60\n62\n122", "line 3 '129' looks like the total"),
        ("date,players\nOct 2,58\nOct 9,71\nYhteensä,129", "line 4 .* looks like the total"),
        ("2026\n58\n71", "line 1 '2026' looks like a year"),
        ("date,players\nOct 2,58\nOct 9,-", "line 3: players is empty"),
    ],
)
def test_a_count_that_may_be_no_night_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        head_counts(text)


def test_a_night_may_happen_to_equal_a_sum_or_a_year():
    assert head_counts("date,players\nMay 1,30\nMay 8,35\nMay 15,65") == [30, 35, 65]
    assert head_counts("1900\n2026\n2200") == [1900, 2026, 2200]
    assert head_counts("players\n20\n40\n60", "json") == [20, 40, 60]
