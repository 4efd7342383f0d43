"""What stands in a list beside its words, and lists with several columns."""

import csv
import json
import re
import shlex
from io import BytesIO, StringIO
from pathlib import Path

import openpyxl
import pytest
from files import write

from pipeline.config.assemble import make_plan
from pipeline.formats.variants import parse_variant, variant_document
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
        assert named in str(warning).replace("row ", "line ")


@pytest.mark.parametrize(
    ("text", "named", "mended"),
    [
        ("otter\n  swims\nelm\nwren", "line 2 'swims'", "otter\nswims\nelm\nwren"),
        ("otter\nswims\n\nelm\n\nwren\n\nvole", "line 2 'swims'", "otter\nswims\nelm\nwren\nvole"),
        ("- otter\nelm\n- wren\n- vole", "line 2 'elm'", "- otter\n- elm\n- wren\n- vole"),
        ("7 x 8 = 56\n3 x 3 = 9", "put it in double quotes", '"7 x 8 = 56"\n"3 x 3 = 9"'),
        ('c(\n  "elm",\n  "oak"\n)', "'c(' and ')' around it", '  "elm",\n  "oak"'),
        ("x = [elm, oak, ash]", "'x = [elm' and 'ash]' around it", "elm,\noak,\nash"),
        ("const x = {\n'elm',\n'oak'\n};", "look like code", "'elm',\n'oak'"),
        ("elm\n#REF!\noak", "errors: #REF!", "elm\noak"),
    ],
)
def test_a_line_that_may_not_be_a_word_is_refused_until_the_advice_is_taken(text, named, mended):
    with pytest.raises(InputError, match=re.escape(named)):
        read_word_list(text.encode(), ".txt")
    words = tuple(line.strip("-,'\" ") for line in mended.split("\n"))
    assert read_word_list(mended.encode(), ".txt") == (words, (), [])


def test_phrases_with_a_comma_stay_whole():
    words, _, [warning] = read_word_list(b"Paris, France\nLima, Peru", ".txt")
    assert words == ("Paris, France", "Lima, Peru")
    assert "variant.show=2 variant.say=1" in warning.fix


GOALS = [{"name": word, "types": ["wet" if len(word) > 3 else "dry"]} for word in WORDS]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("goals.json", json.dumps(GOALS)),
        ("goals.txt", json.dumps(GOALS, indent=1)),
        ("tiers.json", json.dumps([GOALS[:2], GOALS[2:]])),
        ("songs.csv", "Track Name,Artist Name(s)\n" + ",Jo\n".join(WORDS) + ",Jo"),
        ("songs.csv", "Uri,Track Name,ms\nx," + ",1\nx,".join(WORDS) + ",1"),
        ("quiz.csv", "answer,question\n" + "\n".join(f"{word},{word}?" for word in WORDS)),
        ("terms.csv", "term,definition\n" + "\n".join(f"{word},a {word}" for word in WORDS)),
        ("noms.csv", "nom,anglais\n" + "\n".join(f"le {word},{word}" for word in WORDS)),
        ("sums.txt", "\n".join(f"{at} x 1 = {word}" for at, word in enumerate(WORDS))),
    ],
    ids=lambda value: value[:9],
)
def test_the_keys_that_a_refusal_suggests_give_the_words(name, text):
    write(name, text)
    keys = ["variant=classroom", "variant.size=2", f"variant.words={name}"]
    with pytest.raises(InputError) as refusal:
        make_plan(keys)
    advice = " ".join(re.findall(r'variant\.\w+=(?:\w+|".*?")', refusal.value.fix))
    assert make_plan(keys + shlex.split(advice)).points[0].scenario.game.variant.words == WORDS


@pytest.mark.parametrize("say", [None, "Artist"])
def test_songs_with_one_title_are_not_one_ball(say):
    songs, columns = "Title,Artist\nRain,Jo\nSun,Jo\nRain{},Al", Columns("Title", say)
    with pytest.raises(InputError, match="line 2 'Rain Jo' and line 4 'Rain Al' would be one ball"):
        read_word_list(songs.format("").encode(), ".csv", columns)
    mended = songs.format(" (Al)").encode()
    assert read_word_list(mended, ".csv", columns).words == ("Rain", "Sun", "Rain (Al)")
    assert read_word_list(mended, ".csv", Columns("Artist")).words == ("Jo", "Al")


@pytest.mark.parametrize(("name", "balls"), [("uk90", 90), ("us75", 75)])
def test_numbered_balls_may_have_names_for_the_caller(name, balls):
    write("names.csv", "number,name\n" + "".join(f"{n + 1},call {n + 1}\n" for n in range(balls)))
    keys = [f"variant={name}", "variant.words=names.csv"]
    with pytest.raises(InputError, match=r"add variant\.show=number variant\.say=name"):
        make_plan(keys)
    named = make_plan([*keys, "variant.show=number", "variant.say=name"])
    variant = named.points[0].scenario.game.variant
    assert variant == make_plan(keys[:1]).points[0].scenario.game.variant
    assert (variant.words, variant.clues[10]) == ((), ("call 11",))
    assert parse_variant(variant_document(variant)).clues == variant.clues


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
        assert read_word_list(data, suffix, Columns(*columns)) == (ANSWERS, CLUES, [])
    assert read_word_list(data, suffix, Columns("answer")) == (ANSWERS, (), [])


def test_only_the_sheets_with_the_headings_are_read():
    book = openpyxl.load_workbook(BytesIO(workbook(SUMS[:3])))
    book.create_sheet("Notes").append(["Made on Monday"])
    more = book.create_sheet("More")
    for row in SUMS[0], *SUMS[3:]:
        more.append(row)
    book.save(file := BytesIO())
    *found, [warning] = read_word_list(file.getvalue(), ".xlsx", Columns("answer", "question"))
    assert found == [ANSWERS, CLUES]
    assert str(warning) == "skipped, for lack of those headings: sheet 'Notes'"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("If x = 4, what is 2x?", "8"),
        ("If x = 4 then 2x", "8"),
        ("Solve, for x, 2x = 8?", "x = 4"),
        ("Half of one", "½"),
        ("What is C over d?", "π"),
    ],
)
@pytest.mark.parametrize("others", ["{} x 2", "If x = {}, what is 2x?"])
def test_a_first_question_is_kept_whole_with_its_answer(question, answer, others):
    pairs = {answer: question} | {str(2 * n): others.format(n) for n in (1, 2, 3)}
    text = "\n".join(f"{said} = {word}" for word, said in pairs.items()).encode()
    found = read_word_list(text, ".txt", Columns("2", "1"))
    assert (found.words, found.clues) == (tuple(pairs), tuple(zip(pairs.values())))
    with pytest.raises(InputError) as refusal:
        read_word_list(text, ".txt")
    assert refusal.value.key == "variant.show"


@pytest.mark.parametrize("mark", [" = ", ": ", " - ", "\t"])
def test_lines_without_headings_are_divided_at_their_mark(mark):
    text = "\n".join(map(mark.join, SUMS[1:]))
    assert read_word_list(text.encode(), ".txt", Columns("2", "1")) == (ANSWERS, CLUES, [])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("pays,capitale\nFrance,Paris", "line 1 'pays capitale' was read as part of the list"),
        ("artist,song\nJo,Rain\nJo,Sun", "'Jo' means both 'Rain' and 'Sun'"),
    ],
)
def test_doubts_about_a_table_are_told(text, warning):
    [found] = read_word_list(text.encode(), ".txt", Columns("2", "1")).warnings
    assert warning in str(found)


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("uri,Track Name,ms\na,b,1", None, r"'uri' \(1\), 'Track Name' \(2\), .*variant\.show="),
        ("otter\nelm\ta tree\nwren\nvole", None, "on some lines, and line 2 has 'elm'"),
        ("q,a\nx,1", Columns("answer"), r"'answer' names no column, as line 1 has 'q' \(1\)"),
        ("question,answer\n1 / 0,#DIV/0!", Columns("2", "1"), "errors: #DIV/0!"),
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
        read_word_list(text.encode(), ".txt", columns)


def test_a_spreadsheet_must_show_whether_its_first_row_is_headings():
    rows = [["pays", "capitale"], ["France", "Paris"]]
    with pytest.raises(InputError, match="line 1 'pays capitale' may be headings"):
        read_word_list(table(rows), ".csv", Columns("2", "1"))
    assert read_word_list(table(rows), ".csv", Columns("capitale", "pays")).words == ("Paris",)
    headed = table([["question", "answer"], *rows])
    assert read_word_list(headed, ".csv", Columns("2", "1")).words == ("capitale", "Paris")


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
