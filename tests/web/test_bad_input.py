"""Each mistake is told beside its own field, in words that need no terminal."""

import re

import pytest
from served import FORMS

pytestmark = pytest.mark.slow

# Keys, flags, paths, and the names that only files and commands give to columns and patterns.
OF_A_TERMINAL = re.compile(r"\w=|--\w|`|\w[_./][a-z]|\bwithin\b|\bkeys?\b|pattern file")
GAME = {"pattern": "line", "prize": "5"}
PRIZE = {"pattern": "line", "within": "20", "pays": "5"}


def said_beside(field, reply):
    """The only complaint on the screen, which must be that field's."""
    assert list(reply.complaints) == [field]
    said = reply.complaints[field]
    if field != "note":
        assert f'aria-invalid="true" aria-describedby="{field}-error"'.encode() in reply.body
    assert not OF_A_TERMINAL.search(re.sub(r"'.*?'", "", said)), said  # but for the user's own text
    assert said.endswith((".", "?"))
    return said


def with_rows(path, *rows):
    columns = {name for row in rows for name in row}
    form = {name: value for name, value in FORMS[path].items() if not name.startswith("row_")}
    return form | {f"row_{name}": [row.get(name, "") for row in rows] for name in columns}


@pytest.mark.parametrize(
    ("path", "cells", "field", "said"),
    [
        ("/pay", {"within": ""}, "within", "By call: this is empty. Fill it in, or remove"),
        ("/pay", {"within": "soon"}, "within", "By call: soon is not a whole number."),
        ("/pay", {"within": "0"}, "within", "By call: 0 is too small. Use 1 or more, or end."),
        ("/pay", {"within": "31"}, "within", "By call: 31 is past the last of the 30 balls."),
        ("/pay", {"within": "99999"}, "within", "By call: 99999 is past the limit."),
        ("/pay", {"pays": ""}, "pays", "Pays: this is empty."),
        ("/pay", {"pays": "-5"}, "pays", "Pays: '-5' is negative."),
        ("/pay", {"pays": "5%"}, "pays", "Pays: '5%' is not an amount."),
        ("/pay", {"pays": "1.000"}, "pays", "Pays: '1.000' could be 1000 or about 1."),
        ("/pay", {"pays": "row 1: x"}, "pays", "Pays: 'row 1: x' is not an amount."),
        ("/pay", {"pattern": ""}, "pattern", "Pattern: this is empty."),
        ("/pay", {"pattern": "big frame"}, "pattern", "Pattern: 'big_frame' not found. Did"),
        ("/pay", {"pattern": "zzz"}, "pattern", "Pattern: 'zzz' not found."),
        ("/pay", {"pattern": "heart"}, "pattern", "Pattern: it is drawn 5×5, which does not fit"),
        ("/pay", {"pattern": "line+blackout"}, "pattern", "Pattern: it is played in stages"),
        ("/night", {"name": "x" * 81}, "name", "Name: it is longer than the limit of 80"),
        ("/night", {"prize": "1+2+3"}, "prize", "Prize: it has 3 prizes for 1 stages."),
        ("/night", {"prize": "0.5"}, "prize", "Prize: '0.5' could be an amount or a share"),
        ("/night", {"prize": "200%"}, "prize", "Prize: '200%' is past the limit of 100%."),
        ("/night", {"prize": "5% min 3 max 2"}, "prize", "Prize: '5% min 3 max 2' has a floor"),
        ("/night", {"within": "5/6"}, "prize", "Prize: its ladder has 1 of the prizes and 2"),
        ("/night", {"rises": "1"}, "within", "Only by call: only a jackpot rises or grows."),
        ("/night", {"cards_each": "37"}, "cards_each", "Cards a player: 37 is past the limit."),
        ("/night", {"calling": "own.yaml"}, "calling", "Calling: choose one of these."),
        ("/night", {"variant": "classroom"}, "variant", "Grid: choose one of these."),
        ("/night", {"pattern": "?"}, "pattern", "Pattern: this is empty. Write the pattern"),
        ("/night", {"pattern": "XX/X"}, "pattern", "Pattern: line 2 has 1 cells"),
        ("/night", {"pattern": "x and line or row"}, "pattern", "Pattern: pattern 'x and line or"),
        ("/night", {"within": "end"}, "within", "Only by call: end is not a whole number."),
        ("/night", {"within": "31"}, "within", "Only by call: 31 is past the last of the 30"),
        ("/night", {"consolation": "2"}, "within", "Only by call: a consolation needs the call"),
        ("/night", {"within": "9", "consolation": "6"}, "consolation", "Or else: the consolation"),
        (
            "/night",
            {"within": "9", "consolation": "-1"},
            "consolation",
            "Or else: '-1' is negative",
        ),
        ("/night", {"minutes": "5"}, "minutes", "Minutes: a game has no minutes of its own."),
        ("/night", {"pattern": "line+heart"}, "pattern", "Pattern: it is drawn 5×5"),
        ("/night", {"pattern": "", "minutes": "5"}, "pattern", "Pattern: it has a prize, a"),
        ("/night", {"pattern": "", "prize": "", "minutes": "x"}, "minutes", "Minutes: 'x' is not"),
        ("/night", {"pattern": "", "prize": "", "name": "Tea"}, "row", "It has neither a pattern"),
    ],
)
def test_a_bad_cell_is_named_by_its_label_beside_its_row(server, path, cells, field, said):
    good = PRIZE if path == "/pay" else GAME
    _, reply = server.ask(path, with_rows(path, good, good, good | cells, good))
    assert said_beside(f"{field}-3", reply).startswith(said)


def test_a_row_that_the_verb_passes_over_still_counts(server):
    rows = GAME, {"name": "Total", "prize": "5"}, GAME | {"prize": "-1"}
    said_beside("prize-3", server.ask("/night", with_rows("/night", *rows))[1])


@pytest.mark.parametrize(
    ("path", "fields", "field", "said"),
    [
        ("/night", {"price": "£3", "row_prize": "$5"}, "rows", "The table and the other amounts"),
        ("/night", {"row_pattern": "", "row_minutes": "5"}, "rows", "The table has only breaks."),
        ("/night", with_rows("/night", *[GAME | {"within": "9"}] * 13), "rows", "of 12 jackpots."),
        ("/night", {"start": "late"}, "start", "Give a time such as"),
        ("/night", {"books": "20001"}, "books", "from 0 to 20,000."),
        ("/night", {"pause": "1:75"}, "pause", "Give seconds, as in 90 or 1:30."),
        ("/night", {"date": "Friday"}, "date", "Give a date."),
        ("/night", {"title": "x" * 48}, "title", "Use up to 47 printable characters."),
        ("/night", {"head_counts": "players\n5\nfew"}, "head_counts", "See line 3. Few is not"),
        ("/night", {"head_counts": "2001"}, "head_counts", "and the limit is 2,000."),
        ("/night", {"own_cards": "id,a\n1,2"}, "cards_file", "are of another kind."),
        ("/odds", {"worded": "line and hart"}, "worded", "'hart' not found. Did you mean 'heart'?"),
        ("/odds", {"worded": "heart"}, "worded", "is drawn 5×5"),
        ("/pay", {"price": "0"}, "price", "Give an amount above 0"),
        ("/odds", {"my_cards": "6"}, "my_cards", "from 0 to 5."),
        ("/odds", {"within": "10"}, "within", "from 1 to 9."),
        ("/odds", {"words": "3"}, "words", "Give a whole number from"),
        ("/cards", {"title": "x" * 200}, "title", "That will not fit on a card. Use up to"),
        ("/call", {"sold": "99"}, "sold", "There is no card '99' in the set."),
        ("/call", {"sold": "9-3"}, "sold", "The range 9-3 runs backwards."),
        ("/call", {"sold": "books:1"}, "sold", "These cards were not dealt in books."),
        ("/call", {"sold": ","}, "sold", "No card is named as sold."),
    ],
)
def test_a_bad_field(server, path, fields, field, said):
    assert said in said_beside(field, server.ask(path, FORMS[path] | fields)[1])


@pytest.mark.parametrize(
    ("words", "field", "said"),
    [
        ("", "words", "The list has no words. Write one on each line."),
        ("Lee, Ann\nFox, Bo\nLee, Ann", "words", "The list has 'Lee, Ann' 2 times"),
        ("a\tx\nb\t\nc\tz", "words", "On the cards: line 2 'b' has nothing in that column."),
        ("a\tx\n\ty\nc\tz", "words", "The caller says: line 2 'y' has nothing in that column."),
        ("a\tb\tc\nd\te\tf", "words", "Choose the one for the cards below."),
        ("a\nb\tx\nc\nd\ne", "words", "On the cards: the list has several columns on some"),
        ("Animals\n\notter\nheron\nelk", "words", "The list begins with 'Animals' and an empty"),
        ("otter\n#N/A\nheron", "words", "The list has a spreadsheet's errors"),
        ("c(\notter\nheron\n)", "words", "The list has 'c(' and ')' around it"),
        ("otter\n  a swimmer\nheron\nelk", "words", "The list has lines that may be words"),
        ("- otter\n- heron\nelk\n- fox", "words", "The list has lines without a bullet"),
        (
            "Paris, France\nLima, Peru",
            "note",
            "Lines such as 'Paris, France' go on the cards whole",
        ),
        ("a\tx\nb\ty", "note", "was read as part of the list. Delete it if it is headings."),
    ],
)
def test_a_bad_list_of_words(server, words, field, said):
    form = FORMS["/cards"] | {"grid": "words3", "words": words, "edit": "words"}
    assert said in said_beside(field, server.post("/cards", form))


@pytest.mark.parametrize(
    ("path", "name", "content", "said"),
    [
        ("/pay", "a.csv", "Pattern,By call,Pays\n\nline,9,1\nx,no,1", "See line 4. By call: no is"),
        ("/pay", "a.csv", "pattern,within,pays\nlin,9,1", "See line 2. Pattern: 'lin' not found."),
        ("/pay", "a.csv", "pattern,pays\nline,1", "By call: the file has no such column. Add it."),
        ("/pay", "a.csv", "pattern,calls,limit,pays\nx,9,9,1", "By call: 'calls' and 'limit' are"),
        ("/pay", "a.csv", "pattern,20,30\nline,5,1", "The file has 2 tables, one for each"),
        ("/pay", "a.csv", "pattern,calls,pays (cents)\nx,9,1", "The column 'pays (cents)' has a"),
        ("/pay", "a.csv", "hello\nthere", "The file has no row of headings."),
        ("/pay", "a.csv", "pattern,within,pays", "The file has no rows below its headings."),
        ("/pay", "a.json", "[1]", "See row 1. Its values have no headings."),
        ("/pay", "a.json", '[{"within": [1]}]', "See row 1. By call: should be one value."),
        ("/pay", "a.xlsx", "PK\x03\x04 cut short", "The file is not a readable workbook"),
        ("/night", "a.csv", "pattern,prize,by\nx,500,50", "The column 'by' has '50', which would"),
        ("/night", "a.csv", "pattern,or else\nx,5", "See line 2. Only by call: a consolation"),
        ("/night", "a.csv", "pattern\n" + "x\n" * 101, "The file has more than the limit of 100"),
        ("/night", "a.csv", "pattern\nlin\nx\nplu", "See line 2. Pattern: 'lin' not found (did"),
        ("/night", "a.csv", "pattern,grid\nx,a.yaml", "See line 2. Grid: 'a.yaml' not found."),
        ("/night", "a.yaml", "- pattern: {include: a.txt}", "See row 1. Pattern: it is written"),
        ("/night", "a.json", '{"generator": "bingo-sweep night"}', "The file is a night that has"),
        ("/night", "a.yaml", "- [", "Line 1 is not valid YAML"),
        ("/cards", "a.txt", "\xbd\n\xbc\n\xbe", "The file is not Unicode, and has too few words"),
        ("/cards", "a.pdf", "%PDF-1.4\n", "The file is a PDF"),
        ("/cards", "a.json", "[otter", "The file is not valid JSON at line 1"),
        ("/cards", "a.txt", "otter\notter", "The file has 'otter' 2 times"),
    ],
)
def test_a_bad_file(server, path, name, content, said):
    field, grid = ("words_file", "words3") if path == "/cards" else ("rows_file", "us75")
    reply = server.upload(path, field, content, name, grid=grid, words="otter")
    assert said_beside(field, reply).startswith(said)


def test_a_bad_ball_or_claim(server):
    game, _ = server.ask("/call", FORMS["/call"])
    for typed in ("76", "O5", "five", ""):
        said_beside("typed", server.press(game, "type", typed=typed))
    assert "9 has not been called" in said_beside("wrong", server.press(game, "correct", wrong=9))
    assert "in play already" in said_beside("sold", server.press(game, "sell", sold=1))
    assert "nothing in play" in said_beside("sold", server.press(game, "unsell", sold=1))
    assert "There is no card 'x'" in said_beside("card", server.press(game, "check", card="x"))

    words = FORMS["/cards"] | {"grid": "words3", "words": "\n".join("abcdefghi")}
    cards, _ = server.ask("/cards", words)
    game, _ = server.ask("/call", {"set": f"{cards.removeprefix('/cards/')}-1", "pattern": "x"})
    said = said_beside("typed", server.press(game, "type", typed="otter"))
    assert said == "'otter' is not one of the 9 words."
