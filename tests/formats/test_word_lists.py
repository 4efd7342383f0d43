"""What stands in a list beside its words, and lists with several columns."""

import csv
import json
from io import BytesIO, StringIO
from pathlib import Path

import openpyxl
import pytest
from files import write

from pipeline.config.planner import make_plan
from pipeline.formats.word_columns import Columns
from pipeline.formats.word_lists import read_word_list
from pipeline.rules import InputError

WORDS = ("otter", "sea eagle", "elm", "wren", "vole")
SUMS = [["question", "answer"], ["7 x 8", "56"], ["3 x 3", "9"], ["8 x 7", "56"], ["1, twice", "2"]]
ANSWERS, CLUES = ("56", "9", "2"), (("7 x 8", "8 x 7"), ("3 x 3",), ("1, twice",))


def table(rows, separator=","):
    csv.writer(text := StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize(
    "text",
    [
        ",\n".join(WORDS),
        ";\n".join(WORDS) + ";",
        "otter,\nsea eagle\nelm\nwren\nvole",
        "otter, sea eagle,\nelm, wren,\nvole",
        "otter, sea eagle,\nelm, wren, vole,",
        "otter,sea eagle,elm,\nwren,vole",
        ",\n".join(f'"{word}"' for word in WORDS),
        ",\n".join(f"'{word}'" for word in WORDS),
        "\n".join(f"“{word}”" for word in WORDS),
        f"words = {json.dumps(WORDS, indent=4)}",
    ],
)
def test_commas_and_quotes_around_words_stay_off_the_cards(text, suffix):
    assert read_word_list(text.encode(), suffix) == (WORDS, (), [])


@pytest.mark.parametrize(
    "words",
    [
        ("rain, then sun", "'tis", '12"', "“Hamlet”", "elm", "hail, snow", "a; b"),
        ("1,000", "2,500", "10,000"),
        ("(1, 2)", "(x+1)", "[a]", "elm", "oak", "ash", "yew"),
        (".", "?", ",", ";", "-"),
    ],
)
def test_marks_that_belong_to_a_word_are_kept(words):
    assert read_word_list("\n".join(words).encode(), ".txt") == (words, (), [])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Wet:\notter\nsea eagle\n\nDry:\nelm\nwren\nvole", "line 1 'Wet:', line 5 'Dry:'"),
        ("otter\nsea eagle\n## Dry\nelm\nwren\nvole", "line 3 '## Dry'"),
        ("Wet\n1. otter\n2. sea eagle\nDry\n1. elm\n2. wren\n3. vole", "line 4 'Dry'"),
        ("otter\n(swims)\n\nsea eagle\n\nelm\n\nwren\n\nvole", "notes: line 2 '(swims)'"),
    ],
)
def test_headings_and_notes_are_skipped_and_named(text, named):
    for data in text.encode(), workbook([line] for line in text.split("\n")):
        words, _, [warning] = read_word_list(data, ".txt")
        assert words == WORDS
        assert named in warning.replace("row ", "line ")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("otter\n  swims\nelm\nwren", "line 2 'swims'"),
        ("otter\nswims\n\nelm\n\nwren\n\nvole", "line 2 'swims'"),
        ("7 x 8 = 56\n3 x 3 = 9", "variant.show=2 variant.say=1"),
        ("Paris, France\nLima, Peru", "variant.show=2 variant.say=1"),
    ],
)
def test_a_line_that_may_not_be_one_word_is_kept_with_a_warning(text, named):
    words, _, [warning] = read_word_list(text.encode(), ".txt")
    assert words == tuple(line.strip() for line in text.split("\n") if line)
    assert named in warning


@pytest.mark.parametrize("items", [[{"name": word} for word in WORDS], {"title": "a", "b": WORDS}])
def test_json_with_one_thing_to_show_needs_no_key(items):
    assert read_word_list(json.dumps(items).encode(), ".json") == (WORDS, (), [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"name": "elm"}, {"name": null}]', "item 2 has no word"),
        ('["elm",\n"oak",]', "not valid JSON at line 2"),
        ('{"2 x 2": 4, "2 x 2": 5}', "has the key '2 x 2' twice"),
    ],
)
def test_bad_json_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        read_word_list(text.encode(), ".json")


TABLES = {
    "commas": (table(SUMS), ".csv"),
    "tabs in a text file": (table(SUMS, "\t"), ".txt"),
    "a title and empty rows": (table([["Sums", ""], [], *SUMS[:3], [], *SUMS[3:]], ";"), ".csv"),
    "workbook": (workbook([["Sums"], [], *SUMS]), ".xlsx"),
    "json": (
        json.dumps([{"question": q, "answer": int(a)} for q, a in SUMS[1:]]).encode(),
        ".json",
    ),
}


@pytest.mark.parametrize(("data", "suffix"), TABLES.values(), ids=list(TABLES))
def test_columns_are_named_until_they_are_chosen(data, suffix):
    with pytest.raises(InputError, match=r"add variant\.show=answer variant\.say=question$"):
        read_word_list(data, suffix)
    for columns in ("Answer", "question"), ("2", "1"), (None, "question"):
        assert read_word_list(data, suffix, None, Columns(*columns)) == (ANSWERS, CLUES, [])
    assert read_word_list(data, suffix, None, Columns("answer")) == (ANSWERS, (), [])


def test_only_the_sheets_with_the_headings_are_read():
    book = openpyxl.load_workbook(BytesIO(workbook(SUMS[:3])))
    book.create_sheet("Notes").append(["Made on Monday"])
    more = book.create_sheet("More")
    for row in SUMS[0], *SUMS[3:]:
        more.append(row)
    book.save(file := BytesIO())
    found = read_word_list(file.getvalue(), ".xlsx", None, Columns("answer", "question"))
    assert found == (ANSWERS, CLUES, ["skipped, for lack of those headings: sheet 'Notes'"])


@pytest.mark.parametrize("mark", [" = ", ": ", " - ", "\t"])
def test_lines_without_headings_are_divided_at_their_mark(mark):
    text = "\n".join(map(mark.join, SUMS[1:]))
    assert read_word_list(text.encode(), ".txt", None, Columns("2", "1")) == (ANSWERS, CLUES, [])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("pays,capitale\nFrance,Paris", "line 1 'pays capitale' was read as part of the list"),
        ("question,answer\n1 / 0,#DIV/0!", "errors were read as words: #DIV/0!"),
        ("artist,song\nJo,Rain\nJo,Sun", "'Jo' means both 'Rain' and 'Sun'"),
    ],
)
def test_doubts_about_a_table_are_told(text, warning):
    [found] = read_word_list(text.encode(), ".csv", None, Columns("2", "1")).warnings
    assert warning in found


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("uri,Track Name,ms\na,b,1", None, r"'uri' \(1\), 'Track Name' \(2\), .*variant\.show="),
        ("otter\nelm\ta tree\nwren\nvole", None, "on some lines, and line 2 has 'elm'"),
        ("q,a\nx,1", Columns("answer"), r"'answer' names no column, as line 1 has 'q' \(1\)"),
        ("q,a\nx,1", Columns("3"), "'3' names no column"),
        ("a,a\nx,1", Columns("a"), "names several columns"),
        ("q,a\nx,1", Columns("a", "2"), "are the same column"),
        ("q,a,b\nx,1,2", Columns(None, "q"), "choose the one for the cards"),
        ("q,a\nx,1\ny,", Columns("a", "q"), "line 3 'y' has nothing in the column of variant.show"),
        ("q,a\nx,1\n,2", Columns("a", "q"), "line 3 '2' has nothing in the column of variant.say"),
        ("q,a\nx,1/3\ny,2\nTotal,3", Columns("a", "q"), "line 4 'Total 3' is a row of totals"),
        ("q,a\nx,1\ny, z,2", Columns("a", "q"), "line 3 'y z 2' has 3 cells"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(text, columns, message):
    with pytest.raises(InputError, match=message):
        read_word_list(text.encode(), ".txt", None, columns)


def test_runs_keep_their_columns_when_repeated_or_combined(cli):
    write("sums.csv", table([["Sum (easy), 1", "answer"], *SUMS[1:], ["2 + 2", "4"]]))
    keys = ["variant=classroom", "variant.size=2", "variant.words=sums.csv", "games=0"]
    keys += ["variant.show=answer", "variant.say=Sum (easy), 1"]
    for cards in "12":
        cli(*keys, f"cards={cards}", f"output={cards}", "report=false")
    cli("combine", "1", "2", "--output", "both")
    for run in "1", "both":
        variant = make_plan(config_dir=Path(run)).points[0].scenario.game.variant
        assert (variant.words, variant.clues) == ((*ANSWERS, "4"), (*CLUES, ("2 + 2",)))
    with pytest.raises(InputError, match="choose columns of a list of words, and there is none"):
        make_plan(["variant=classroom", "variant.show=answer"])
