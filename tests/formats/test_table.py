"""A table gives the same cells however it is saved."""

import csv
from io import BytesIO, StringIO

import openpyxl
import pytest

from pipeline.formats.cards import read_cards
from pipeline.formats.table import read_rows
from pipeline.rules import Variant

TABLE = [["name", "prize"], ["Early, bird", "12,50"], ['The "big" one', "£20"], ["a; b", "40%"]]


def filled(data):
    return [row for row in read_rows(data) if not row.is_blank]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Friday, 3 May\n\n", "sep={}\n"])
def test_every_separator_gives_the_same_cells_and_their_lines(separator, title):
    csv.writer(text := StringIO(), delimiter=separator).writerows(TABLE)
    rows = filled((title.format(separator) + text.getvalue()).encode("utf-16"))[-4:]
    assert [row.cells for row in rows] == TABLE
    assert rows[0].place == f"line {title.count(chr(10)) + 1}"


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("line;1,5\nplus;2,5", [["line", "1,5"], ["plus", "2,5"]]),
        ("players\n1,200\n980\n1,050", [["players"], ["1,200"], ["980"], ["1,050"]]),
        ('sun\nrain, then sun\n"hail, snow"', [["sun"], ["rain, then sun"], ["hail, snow"]]),
        ("a; b,c,d,e,f\ng,h,i,j,k; l", [["a; b", *"cdef"], [*"ghij", "k; l"]]),
        ("first game   20\nlast game    50", [["first game", "20"], ["last game", "50"]]),
        ('a,"two\nlines"\nb,c', [["a", "two lines"], ["b", "c"]]),
    ],
)
def test_only_what_divides_the_lines_is_a_separator(text, cells):
    assert [row.cells for row in filled(text.encode())] == cells


def test_a_row_names_its_sheet_if_there_are_several():
    book = openpyxl.Workbook()
    book.active["A3"], book.create_sheet("May")["A1"] = "a", "b"
    book.save(file := BytesIO())
    places = [row.place for row in filled(file.getvalue())]
    assert places == ["sheet 'Sheet', row 3", "sheet 'May', row 1"]


@pytest.mark.parametrize("separator", ",;\t")
def test_one_card_of_words_below_a_title(separator):
    words = [f"big {letter}at" for letter in "bcfhmprsv"]
    text = f"Spring words\n{separator.join(words)}"
    found = read_cards(text.encode(), "f", Variant(3, 3, 1, 20))
    assert (len(found.deck), sorted(found.deck.variant.words)) == (1, words)
