"""Card files as people save them: what is read, what is warned of and what is refused."""

import io
import json
import re
import zipfile

import openpyxl
import pytest
import yaml
from helpers import DATA, ROOT

from pipeline.formats.cards import hints, read_cards
from pipeline.formats.variants import parse_variant
from pipeline.rules import InputError, Variant

SAMPLES = DATA / "cards"
US = Variant(5, 5, 5, 15)
SMALL = Variant(3, 3, 3, 10)
CLASSROOM = Variant(3, 3, 1, 20)


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8-sig")


GRIDS = [card["grid"] for card in json.loads(sample("grids.json"))]
NUMBERS = bytes(number or 0 for grid in GRIDS for row in grid for number in row)
HEADER, *LINES = sample("by_column.csv").splitlines()
CSV, BLOCKS = "\n".join(LINES), sample("blocks.txt")
BARE_BLOCKS = BLOCKS.replace(" B  I  N  G  O\n", "")
BAND = "B,I,N,G,O,,B,I,N,G,O\n" + "\n".join(
    ",".join(str(cell or "") for cell in [*left, "", *right])
    for left, right in zip(*GRIDS[:2], strict=True)
)


def cards(content, variant=US):
    return read_cards(content if isinstance(content, bytes) else content.encode(), "f", variant)


def labelled(template, parts=LINES):
    return "\n".join(template.format(*each) for each in enumerate(parts, 1))


def titled(template):
    return labelled(template, BLOCKS.split("\n\n"))


def workbook(*sheets, first_column_format="General", **cells):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for text in sheets:
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append([int(c) if c.isdigit() else c or None for c in line.split(",")])
        for cell in sheet["A"]:
            cell.number_format = first_column_format
        for name, value in cells.items():
            sheet[name] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def strict(content):
    """The workbook with the namespaces of Strict Open XML."""
    old_root, new_root = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    names = {
        b"spreadsheetml/2006/main": b"spreadsheetml/main",
        b"officeDocument/2006/relationships": b"officeDocument/relationships",
    }
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for part in old.namelist():
            xml = old.read(part)
            for usual, other in names.items():
                xml = xml.replace(old_root + usual, new_root + other)
            new.writestr(part, xml)
    return file.getvalue()


def archive(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/worksheets/sheet1.xml", content)
    return file.getvalue()


def cases(names, table):
    rows = [row if isinstance(row, tuple) else (row,) for row in table.values()]
    return pytest.mark.parametrize(names.split(), rows, ids=list(table))


@pytest.mark.parametrize(
    "name", ["by_column.csv", "spreadsheet.csv", "by_row_24.csv", "blocks.txt", "grids.json"]
)
def test_good_samples_hold_the_same_cards(name):
    found = read_cards((SAMPLES / name).read_bytes(), name, US)
    assert (found.deck.numbers, found.warnings) == (NUMBERS, ())
    ids = "A-00{}" if name == "spreadsheet.csv" else "{}"
    assert found.ids == tuple(map(ids.format, range(1, 7)))


@pytest.mark.parametrize("name", ["cards.xls", "cards.ods"])
def test_other_workbooks(name):
    found = cards((SAMPLES / name).read_bytes())
    assert (found.deck.numbers, found.warnings) == (NUMBERS, ())
    assert found.ids == tuple(f"A-00{n}" for n in range(1, 7))


def layout(name, variant=US):
    return cards((SAMPLES / "layouts" / name).read_bytes(), variant)


@cases(
    "name ids",
    {
        "title as id": ("title_as_id.json", "014 208 311 450"),
        "side by side": ("side_by_side.xlsx", "1 2 3 4"),
        "rows by number": ("rows_by_number.json", "701 702 703 704"),
        "centre word": ("centre_word.json", "1 2 3 4"),
        "label and colon": ("label_colon.txt", "1 2 3 4"),
        "id first": ("id_first.json", "1 2 3 4"),
    },
)
def test_sample_layouts_hold_the_same_cards(name, ids):
    found = layout(name)
    assert found.deck == layout("clean.csv").deck
    assert (found.ids, found.warnings) == (tuple(ids.split()), ())


def test_notes_beside_cards_that_stand_side_by_side_are_ignored():
    assert cards(BAND.replace("\n", ",,sold\n")).deck.numbers == NUMBERS[:50]


def test_calls_before_the_cards_are_skipped_with_a_warning():
    found = layout("calls_then_blocks.txt")
    [warning] = found.warnings
    assert found.deck == layout("clean.csv").deck
    assert re.match("f: line 1 .* looks like a list of calls", warning)


def test_sample_layouts_that_are_refused():
    with pytest.raises(InputError, match=r"line 4 .* has cells that mix a number and text"):
        layout("number_and_name.csv")
    with pytest.raises(InputError, match=r"card 2 \(line 7\) has 0 .*balls start at 1.*cell G2$"):
        layout("zero_is_a_ball.txt", Variant(5, 5, 1, 99))


def test_the_limit_on_unpacking(monkeypatch):
    monkeypatch.setattr("pipeline.formats.workbook.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB when unpacked"):
        cards(archive(" " * 2**21))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bad_out_of_range.csv", "card 4 (line 5) has 47 in column I, which holds 16–30"),
        ("bad_ragged.json", "card 2 has a row of six and a row of four"),
    ],
)
def test_bad_samples_are_refused(name, message):
    with pytest.raises(InputError, match=re.escape(f"{name}: {message}")):
        read_cards((SAMPLES / name).read_bytes(), name, US)


@cases(
    "content",
    {
        "pandas header": "," + ",".join(map(str, range(25))) + "\n" + labelled("{},{}"),
        "numbered header": ",".join(f"n{n}" for n in range(1, 26)) + "\n" + CSV,
        "other letters": HEADER.translate(str.maketrans("BINGO", "ABCDE")) + "\n" + CSV,
        "letters alone": re.sub(r"\d", "", HEADER) + "\n" + CSV,
        "N1 to N4": HEADER.replace("N5,", "") + "\n" + CSV.replace("FREE,", ""),
        "header on every page": labelled(HEADER + "\n{1}"),
        "notes": labelled("{1},sold"),
        "decimal commas": re.sub(r"(\d+)", r"\1,0", CSV.replace(",", ";")),
        "markdown": f"```\n|{HEADER}|\n{'|---' * 25}|\n{labelled('|{1}|')}\n```".replace(",", "|"),
        "blocks without gaps": BARE_BLOCKS.replace("\n\n", "\n"),
        "blocks double spaced": BLOCKS.replace("\n", "\n\n"),
        "free space in words": BLOCKS.replace("*", "Free Space"),
        "lettered lines": "\n".join(
            f"{letter}: " + " ".join(str(row[column] or "*") for row in grid)
            for grid in GRIDS
            for column, letter in enumerate("BINGO")
        ),
        "a table of rows": "card,row,B,I,N,G,O\n"
        + "\n".join(
            ",".join(map(str, [card, row, *cells]))
            for card, grid in enumerate(GRIDS, 1)
            for row, cells in enumerate(grid)
        ),
        "a note beside no card": f"{HEADER},note\n{CSV}\n{',' * 25}all sold",
        "notes of several lines": labelled('{1},"sold on 12 May,\n\nto ""Jo"""'),
        "ditto marks": labelled('{1},"'),
        "words in the centre": CSV.replace("FREE", "Joker gratuit"),
        "Strict xlsx": strict(workbook(HEADER + "\n" + CSV)),
        "a title that repeats": json.dumps([{"title": "Red", "grid": grid} for grid in GRIDS]),
        "fenced JSON": f"```json\n{json.dumps(GRIDS)}\n```\n",
        "JSON lines": "\n".join(map(json.dumps, GRIDS)),
        "two sheets": workbook("\n".join(LINES[:2]), "\n".join(LINES[2:])),
    },
)
def test_other_layouts(content):
    found = cards(content)
    assert (found.deck.numbers, found.ids, found.warnings) == (NUMBERS, tuple("123456"), ())


@cases(
    "content template",
    {
        "leading zeros": (labelled("00{},{}"), "00{}"),
        "shown zeros": (workbook(labelled("{},{}"), first_column_format="000"), "00{}"),
        "last": (labelled("{1},x{0}"), "x{}"),
        "quoted": (labelled('"a, {}",{}'), "a, {}"),
        "before a colon": (labelled("Card {}: {}").replace(",", " "), "Card {}"),
        "above a block": (titled("Card no. 0{}\nSpring fête\n{}\n"), "0{}"),
        "block titles": (titled("Table {}\n{}\n"), "Table {}"),
        "label and colon": (labelled("Round {}:{}"), "Round {}"),
        "colon in an id": (labelled("A:{},{}"), "A:{}"),
        "label column": (HEADER + ",note,label\n" + labelled("{1},sold,L{0}"), "L{}"),
        "JSON code": (
            json.dumps([{"code": f"0{n}", "grid": GRIDS[n - 1]} for n in range(1, 7)]),
            "0{}",
        ),
        "Strict zeros": (strict(workbook(labelled("{},{}"), first_column_format="00")), "0{}"),
        "JSON keys": (json.dumps({f"k{n}": grid for n, grid in enumerate(GRIDS, 1)}), "k{}"),
    },
)
def test_ids(content, template):
    found = cards(content)
    assert (found.deck.numbers, found.ids) == (NUMBERS, tuple(map(template.format, range(1, 7))))


def test_repeated_and_missing_ids_never_merge_cards():
    ids = ["a", "a", "a (2)", "", "4", "b"]
    found = cards("\n".join(f"{id_},{line}" for id_, line in zip(ids, LINES, strict=True)))
    assert found.ids == ("a", "a (3)", "a (2)", "4", "4 (2)", "b")
    missing, repeated = map(str, found.id_doubts)
    assert "none for card 4" in missing
    assert "card 2 has 'a' again, card 5 has '4' again" in repeated


@cases(
    "content doubt",
    {
        "unknown key": (
            json.dumps([{"carton": n, "grid": grid} for n, grid in enumerate(GRIDS)]),
            "the key 'carton' differs on every card",
        ),
        "repeated code": (
            json.dumps([{"code": n or 1, "grid": grid} for n, grid in enumerate(GRIDS)]),
            "not a different one on every card",
        ),
    },
)
def test_positions_do_not_pass_for_ids_that_the_cards_may_have(content, doubt):
    found = cards(content)
    assert (found.deck.numbers, found.ids) == (NUMBERS, tuple("123456"))
    assert doubt in str(found.id_doubts[0])


def test_a_key_that_counts_the_cards_or_holds_no_number_leaves_no_doubt():
    keyed = [{"carton": n, "by": "x" * n, "grid": grid} for n, grid in enumerate(GRIDS, 1)]
    assert cards(json.dumps(keyed)).id_doubts == ()


def test_thousands_of_duplicates_give_one_short_warning():
    found = cards("\n".join(LINES * 500))
    [warning] = found.warnings
    assert len(found.deck) == 3000
    assert "'7' repeats '1'" in warning
    assert warning.endswith("and 2,991 more")


@cases(
    "content warning",
    {
        "title with digits": ("Bingo night, 12 May\n" + CSV, "line 1 'Bingo night 12 May'"),
        "block of words": ("v w x y z\n" * 5 + BLOCKS, "line 1 'v w x y z'"),
        "sheet of notes": (workbook("Read me", CSV), "'Read me'"),
        "calls": ("Calls: " + " ".join(map(str, range(75, 9, -1))) + "\n" + CSV, "list of calls"),
        "other JSON key": (json.dumps({"cards": GRIDS, "calls": [*range(1, 76)]}), "key 'calls'"),
    },
)
def test_what_is_skipped_is_reported(content, warning):
    found = cards(content)
    assert found.deck.numbers == NUMBERS
    assert warning in found.warnings[0]


def test_without_ranges_the_header_decides_the_order():
    line = "9,8,7,6,5,4,3,2,1"
    assert list(cards(line, CLASSROOM).deck.numbers) == [9, 8, 7, 6, 5, 4, 3, 2, 1]
    found = cards(f"B1,B2,B3,I1,I2,I3,N1,N2,N3\n{line}", CLASSROOM)
    assert list(found.deck.numbers) == [9, 6, 3, 8, 5, 2, 7, 4, 1]


def test_without_ranges_a_colon_could_be_part_of_an_id():
    with pytest.raises(InputError, match="has a colon, which may be part of an id"):
        cards("Round 1:9,8,7,6,5,4,3,2,1", CLASSROOM)
    found = cards("Round 1,9,8,7,6,5,4,3,2,1", CLASSROOM)
    assert (list(found.deck.numbers), found.ids) == ([9, 8, 7, 6, 5, 4, 3, 2, 1], ("Round 1",))
    assert cards("id,B1,I1,N1,B2,N2,B3,I3,N3\nA:9,8,7,6,5,4,3,2,1", CLASSROOM).ids == ("A:9",)
    assert cards("Round 1:9,8,7,6,*,4,3,2,1", CLASSROOM).deck.numbers[0] == 9


def test_a_card_that_could_be_a_header_needs_one_above_it():
    text = "1,2,3,4,5,6,7,8,9\n9,8,7,6,5,4,3,2,1"
    with pytest.raises(InputError, match=r"line 1 .* may be a header or a card"):
        cards(text, CLASSROOM)
    assert len(cards(f"B1,I1,N1,B2,I2,N2,B3,I3,N3\n{text}", CLASSROOM).deck) == 2


@cases(
    "first",
    {
        "cut short": "8,10,7",
        "one number": "8",
        "mostly words": "8,ten,seven",
        "a word": LINES[0].replace("8", "eight", 1),
        "no first cell": LINES[0][1:],
        "other separator": LINES[0].replace(",", ";"),
        "spreadsheet errors": ",".join(["#REF!"] * 25),
        "every cell dirty": re.sub(r"(\d+)", r"n\1", LINES[0]),
    },
)
def test_a_damaged_first_card_is_not_a_title(first):
    with pytest.raises(InputError, match=r"card 1 \(line 1\)"):
        cards("\n".join([first, *LINES[1:]]))


@cases(
    "content message",
    {
        "repeat": (
            CSV.replace("8,10", "8,8", 1),
            "card 1 (line 1) has 8 twice, in cells B1 and B2",
        ),
        "fraction": (CSV.replace("8,", "8.5,", 1), "has '8.5' in column B"),
        "free off centre": (CSV.replace("8,", "*,", 1), "only the centre can be free"),
        "short line": (CSV[:-3], "card 6 (line 6) has 24 cells"),
        "long line": (CSV + ",70", "card 6 (line 6) has 26 cells"),
        "footer": (CSV + "\nPrinted today", "delete it if it is not a card"),
        "totals": (labelled("{},{}") + "\nTotal" + ",66" * 25, "is a row of totals"),
        "id in message": (sample("spreadsheet.csv").replace(";14;4;", ";14;44;"), "id 'A-004'"),
        "missing column": (HEADER[3:] + "\n" + CSV, "has no column for cell B1"),
        "column twice": (HEADER + ",B1\n" + CSV, "names cell B1 twice"),
        "header against ranges": (HEADER + "\n" + sample("by_row_24.csv"), "card 1 (line 2)"),
        "short block": (BARE_BLOCKS.replace(" 1 30 36 50 66\n", ""), "card 1 (line 1) has 4 rows"),
        "long block": ("2 17 32 48 62\n" + BARE_BLOCKS, "card 1 (line 1) has 6 rows"),
        "block of errors": ("#N/A #N/A #N/A #N/A #N/A\n" * 5 + BLOCKS, "card 1 (line 1)"),
        "id below its block": (titled("{1}\nCard {0}\n"), "names a card, but no numbers follow"),
        "a cell short in a band": (BAND.replace("28,", "", 1), "card 1 (line 2) has"),
        "a row short in a band": (BAND.rsplit("\n", 1)[0], "neither a 5×5 card nor a row"),
        "a word among numbered centres": (
            CSV.replace("FREE", "31", 1).replace("FREE", "oops", 1),
            "card 2 (line 2) has 'oops' in the centre, which may not be a free space",
        ),
        "a slip in the centre": (CSV.replace("FREE", "4o", 1), "mixes a number and text"),
        "stray byte": (
            CSV.replace(",", "\xa0,").encode() + b"\xff",
            "is not Unicode, and has too few words to show its encoding",
        ),
        "only an id": ("A-0\n" + labelled("A-{},{}"), "card 1 (line 1) has 1 cell"),
        "two grids in one": (json.dumps({"card": GRIDS[0], "b": GRIDS[1]}), "both 'card' and 'b'"),
        "two lists": (json.dumps({"cards": GRIDS, "spare": GRIDS}), "maybe more under 'spare'"),
        "null card": (json.dumps([None, *GRIDS]), "card 1 is not a card"),
        "repeated key": (f'{{"a": {GRIDS[0]}, "a": 1}}'.replace("None", "0"), "key 'a' twice"),
        "bad JSON": ("[[1, 2,]]", "not valid JSON at line 1, column 8"),
        "JSON under a comment": ("// cards\n" + json.dumps(GRIDS), "look there for a comment"),
        "deep JSON": ("[" * 100_000, "nested too deeply"),
        "id with NUL": (json.dumps({"a\0": GRIDS[0]}), "not printable"),
        "id with a surrogate": (json.dumps({"\ud800": GRIDS[0]}), "not printable"),
        "terminal escapes": (CSV.replace("8,", "\x1b[2J" + "x" * 500 + ",", 1), r"'\x1b[2Jxx"),
        "empty": ("", "has no cards"),
        "header only": (HEADER, "has no cards"),
        "damaged xls": (b"\xd0\xcf\x11\xe0" + bytes(50), "not a readable workbook"),
        "other zip": (archive(""), "not a readable workbook"),
        "far cell": (workbook(CSV, CA1000000="x"), "reaches row 1,000,000 and column 79"),
        "far cell in ods": ((SAMPLES / "far_cell.ods").read_bytes(), "delete what lies far from"),
        "errors in a sheet": (workbook(CSV + "\n" + "#REF!," * 25), "card 7 (row 7) has '#REF!'"),
        "error in a centre": (workbook(CSV, M2="#REF!"), "card 2 (row 2) has '#REF!'"),
        "formula": (workbook(CSV + "\n=A1"), "cell A7 has a formula that was never calculated"),
        "long text": ("1," * 6000, "line 1 is longer than the limit"),
    },
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        cards(content)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 300


@cases(
    "content message",
    {
        "ids or numbers": ("1,9,8,7,6,5,4,3,2\n2,9,8,7,6,5,4,3,1", "may hold ids"),
        "centre or a slip": ("[[9,8,7,6,5,4,3,2,1], [9,8,7,6,5,4,3,2]]", "may not be the centre"),
        "rows or columns": ("A1,A2,A3,B1,B2,B3,C1,C2,C3\n9,8,7,6,5,4,3,2,1", "name the cells B1"),
    },
)
def test_what_only_ranges_could_settle_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        cards(content, CLASSROOM)


@pytest.mark.parametrize("name", ["by_column.csv", "by_row_24.csv", "blocks.txt", "grids.json"])
@pytest.mark.parametrize(
    "variant", [SMALL, Variant(4, 4, 4, 20), Variant(4, 4, 1, 80), Variant(5, 5, 1, 40)], ids=str
)
def test_cards_of_another_grid_point_to_the_variant(name, variant):
    with pytest.raises(InputError, match=r"reads with variant=us75$"):
        cards(sample(name), variant)


def test_cards_without_ranges_point_to_enough_balls():
    with pytest.raises(
        InputError, match=r"classroom variant.size=5 variant.balls=99 \(or variant.words"
    ):
        cards(sample("layouts/zero_is_a_ball.txt").replace(" 0 ", "99 "))


@cases(
    "content variant",
    {
        "a slip in the first card": (CSV.replace("8,", "70,", 1), US),
        "another grid and a slip": (sample("bad_ragged.json"), SMALL),
    },
)
def test_no_variant_is_suggested_that_would_not_help(content, variant):
    with pytest.raises(InputError) as caught:
        cards(content, variant)
    assert "variant" not in str(caught.value)


@pytest.mark.parametrize("name", hints.USUAL_VARIANTS)
def test_suggested_variants_are_the_shipped_ones(name):
    path = ROOT / "conf" / "variant" / f"{name}.yaml"
    assert hints.USUAL_VARIANTS[name] == parse_variant(yaml.safe_load(path.read_bytes()))


@cases(
    "content module",
    {
        "text": (CSV, "read"),
        "JSON": (json.dumps(GRIDS), "json_cards"),
        "xlsx": (workbook(HEADER + "\n" + CSV), "read"),
        "xlsx blocks": (workbook(re.sub(" +", ",", BLOCKS.replace("\n ", "\n")[1:])), "read"),
    },
)
def test_the_limit_on_cards(content, module, monkeypatch):
    monkeypatch.setattr(f"pipeline.formats.cards.{module}.MAX_CARDS_IN_FILE", 6)
    assert len(cards(content).deck) == 6
    monkeypatch.setattr(f"pipeline.formats.cards.{module}.MAX_CARDS_IN_FILE", 5)
    with pytest.raises(InputError, match="more than the limit"):
        cards(content)


def test_small_numbers_above_cards_side_by_side_are_their_ids():
    found = cards(f"11,,,,,,12\n{BAND}\n\n13,,,,,,14\n{BAND}")
    assert found.ids == ("11", "12", "13", "14")
    assert found.deck.numbers == NUMBERS[:50] * 2


@pytest.mark.parametrize("title", ["", "Our hall\n"])
@pytest.mark.parametrize("id_", ["100{0}", "A-{0}"])
def test_ids_below_their_blocks_are_not_given_to_the_next_card(title, id_):
    with pytest.raises(InputError, match="put each id above its card"):
        cards(title + titled("{1}\n" + id_ + "\n"))


def test_a_page_number_after_numbered_blocks_is_only_skipped():
    assert cards(titled("100{0}\n{1}\n") + "\n1007").ids[0] == "1001"


def test_a_line_of_the_wrong_length_is_the_one_that_is_quoted():
    with pytest.raises(InputError, match="line 2 '1 2 3 4 5 6 7 8 9' has 9 numbers"):
        cards("11 12\n" + "1 2 3 4 5 6 7 8 9\n" * 3)


def test_a_slip_in_every_labelled_card_is_not_blamed_on_the_label():
    line = ",".join(str(cell) for row in GRIDS[0] for cell in row if cell)
    with pytest.raises(InputError, match=r"card 1 \(line 1.* has 60 in column O"):
        cards(f"Round 1:{line.rpartition(',')[0]},60".replace(",60,", ",59,"))


def test_calls_that_start_at_0_are_not_taken_for_a_card():
    text = ",".join(map(str, range(20))) + "\n\n1 2 3\n4 5 6\n7 8 0\n\n9 8 7\n6 5 4\n3 2 1"
    with pytest.raises(InputError, match=r"card 1 \(line 3\) has 0 .*balls start at 1"):
        cards(text, CLASSROOM)


def test_the_format_of_a_ball_in_a_workbook_does_not_hide_its_number():
    assert cards(workbook(CSV, first_column_format='"B"0')).deck.numbers == NUMBERS
