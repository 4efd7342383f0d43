"""Files of 90-ball tickets."""

import json
import re

import numpy as np
import pytest
from helpers import DATA, Z_LIMIT, scenario

from pipeline import InputError
from pipeline.formats.cards import read_cards
from pipeline.formats.cards.hints import USUAL_VARIANTS
from pipeline.rules import Ticket, Variant

UK90, TENS = USUAL_VARIANTS["uk90"], USUAL_VARIANTS["uk90_tens"]
FILES = DATA / "cards" / "tickets"
GRIDS = np.array(json.loads((FILES / "grid_zero.json").read_text()))
FIVES = GRIDS[GRIDS > 0].reshape(6, 3, 5)
IDS = tuple("123456")


def read(content, variant=UK90):
    text = content if isinstance(content, str) else json.dumps(content, default=np.ndarray.tolist)
    return read_cards(text.encode(), "file", variant)


def lines(rows, blank="", separator=","):
    return "".join(separator.join(str(cell or blank) for cell in row) + "\n" for row in rows)


def blocks(tickets, title="", **style):
    return "\n".join(title.format(n) + lines(each, **style) for n, each in enumerate(tickets, 1))


def with_ids(tickets):
    return [[f"T{n}", *ticket.ravel()] for n, ticket in enumerate(tickets, 1)]


def changed(row, column, number, grids=GRIDS):
    """The strip, with a slip in its second ticket."""
    grids = grids.copy()
    grids[1, row - 1, column - 1] = number
    return grids


ROW_BY_ROW = [[1, t + 1, r + 1, *GRIDS[t, r]] for t in range(6) for r in range(3)]
CELL_NAMES = [f"r{row}c{column}" for row in range(1, 4) for column in range(1, 10)]
RECORDS = json.loads((FILES / "row_records.json").read_text())
LAYOUTS = {
    **{path.name: path.read_text() for path in FILES.glob("*.json")},
    "rows of five": FIVES,
    "rows of five, in any order": FIVES[..., ::-1],
    "27 cells": GRIDS.reshape(6, 27),
    "27 cells by column": GRIDS.swapaxes(1, 2).reshape(6, 27),
    "nine columns": [{"columns": ticket.T} for ticket in GRIDS],
    "18 rows": GRIDS.reshape(18, 9),
    "lists of strips": GRIDS.reshape(2, 3, 3, 9),
    "objects for strips": {"strips": [{"strip": 1, "tickets": GRIDS[:3]}, {"tickets": GRIDS[3:]}]},
    "records out of order": [RECORDS[1], RECORDS[0], *RECORDS[2:]],
    "blocks, empty blanks": blocks(GRIDS),
    "blocks, no gaps": lines(GRIDS.reshape(18, 9), "0"),
    "blocks, titles": blocks(GRIDS, "Ticket {}\n", blank="-", separator=" "),
    "blocks, underscores": blocks(GRIDS, blank="__", separator=" "),
    "blocks, lined up with spaces": blocks(GRIDS, blank="  ", separator=" "),
    "blocks, ruled": re.sub(r"(.+)", r"|\1|", blocks(GRIDS, blank=" ", separator="|")),
    "side by side": blocks(np.dstack([GRIDS[::2], np.zeros((3, 3, 1), int), GRIDS[1::2]])),
    "a row a line": lines(
        [["strip", "ticket", "row", *(f"c{n}" for n in range(1, 10))], *ROW_BY_ROW]
    ),
    "lines of 15": lines(FIVES.reshape(6, 15)),
    "lines of 27": lines(GRIDS.reshape(6, 27)),
    "lines of 27 with zeros": lines(GRIDS.reshape(6, 27), "0", " "),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_tickets(name):
    found = read(LAYOUTS[name])
    assert found.deck.cards.tolist() == FIVES.reshape(6, 15).tolist()
    assert (found.ids, found.warnings, found.deck.rows_known) == (IDS, (), True)


@pytest.mark.parametrize(
    ("header", "tickets"),
    [
        ([], GRIDS),
        ([], FIVES),
        ([["id", *CELL_NAMES]], GRIDS),
        ([["id", *(f"n{n}" for n in range(1, 28))]], GRIDS),
        ([["id", *(f"n{n}" for n in range(1, 16))]], FIVES),
    ],
)
def test_ids_beside_the_cells(header, tickets):
    found = read(lines(header + with_ids(tickets)))
    assert found.deck.cards.tolist() == FIVES.reshape(6, 15).tolist()
    assert found.ids == tuple(f"T{n}" for n in IDS)


@pytest.mark.parametrize("ticket", range(6))
def test_a_single_ticket_may_begin_and_end_with_blanks(ticket):
    grid = GRIDS[ticket]
    for content in (
        grid,
        grid.ravel(),
        lines(grid),
        lines([grid.ravel()]),
        lines([["A", *grid.ravel()]]),
    ):
        assert read(content).deck.cards.tolist() == [FIVES[ticket].ravel().tolist()]


def test_an_empty_line_within_a_ticket_is_passed_over_if_every_row_has_an_id():
    text = LAYOUTS["a row a line"].replace("\n1,1,2,", "\n\n1,1,2,")
    assert read(text).deck.cards.tolist() == FIVES.reshape(6, 15).tolist()
    with pytest.raises(InputError, match=r"ticket 1 .*id '1' runs into '2'"):
        read(re.sub(r"1,1,2,.*", "", text))


def test_unsorted_columns_are_kept_as_they_are():
    assert read(GRIDS[:, ::-1]).deck.cards.tolist() == FIVES[:, ::-1].reshape(6, 15).tolist()


def test_rising_rows_of_a_wide_ticket_are_still_its_rows():
    wide = Variant.of_ticket(Ticket(2, 2, (4, 4, 4)))
    assert read([[1, 6], [5, 10]], wide).deck.cards.tolist() == [[1, 6, 5, 10]]


def test_an_empty_column_is_played_with_a_warning():
    (warning,) = read(changed(1, 4, 30, changed(1, 1, 0))).warnings
    assert "empty column" in warning


@pytest.mark.parametrize("write", [np.asarray, blocks, lambda t: lines(t.reshape(6, -1))])
@pytest.mark.parametrize(
    ("tickets", "message"),
    [
        (changed(3, 2, 10), "has 10 twice, in rows 1 and 3"),
        (changed(2, 3, 0), "has 4 numbers in row 2, but each row has 5"),
        (changed(2, 1, 9), "has 6 numbers in row 2, but each row has 5"),
        (changed(3, 9, 91), "has 91 in row 3, where only 1–90 or a blank"),
        (changed(2, 3, 19), "has 19 in row 2, column 3, which holds 20–29"),
        (changed(2, 1, 32, FIVES), "has 31 and 32 in row 2, which has room for only one of 30–39"),
        (changed(2, 1, 31, FIVES), "has 31 twice, in row 2"),
    ],
)
def test_a_bad_ticket_is_refused_by_ticket_and_row(write, tickets, message):
    with pytest.raises(InputError, match=rf"^file: ticket 2 (\(.*\) )?{message}") as caught:
        read(write(tickets))
    assert "variant" not in str(caught.value)


def test_a_missing_row_is_not_taken_from_the_next_ticket():
    with pytest.raises(InputError, match=r"ticket 2 has 2 rows"):
        read(RECORDS[:4] + RECORDS[5:])


def test_other_ranges_name_their_variant():
    tickets = np.where((GRIDS > 0) & (GRIDS % 10 == 0) & (GRIDS < 90), GRIDS + 10, GRIDS)
    tickets[1, 0, 8], tickets[4, 0, 8] = 84, 81
    with pytest.raises(InputError, match=r"ticket 2 has 20 in row 1, column 2.*variant=uk90_tens$"):
        read(tickets)
    assert len(read(tickets, TENS).deck) == 6


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_tickets_read_as_us_cards_point_to_uk90(path):
    with pytest.raises(InputError, match=r"reads with variant=uk90$"):
        read(path.read_text(), USUAL_VARIANTS["us75"])


def test_us_cards_read_as_tickets_point_to_us75():
    with pytest.raises(InputError, match=r"reads with variant=us75$"):
        read((DATA / "cards" / "grids.json").read_text())


def test_numbers_without_rows_serve_only_patterns_that_need_none():
    keys = {"variant": "uk90", "deck": FILES / "by_column.txt", "cards": "all"}
    for pattern in ("full_house", "early_five", "triple_line"):
        cards = scenario(**keys, pattern=pattern).game.deck.cards
        assert cards.tolist() == np.sort(FIVES.reshape(6, 15)).tolist()
    for pattern in ("line", "four_corners", "line+full_house"):
        with pytest.raises(InputError, match=r"by_column.txt: .*rows are unknown"):
            scenario(**keys, pattern=pattern)
    with pytest.raises(InputError, match=r"ticket 1 .*has 4 numbers of 70–79"):
        read((FILES / "by_column.txt").read_text().replace("67 74", "73 74"))


def test_a_line_on_the_whole_strip(sweep):
    keys = {"games": 40_000, "kernel": "numpy"}
    found = sweep(variant="uk90", deck=FILES / "grid_null.json", cards="all", **keys).squeeze()
    assert abs(found.mean_calls - 46.564106) < Z_LIMIT * found.stderr_calls
    assert found.p_tie == 0


@pytest.mark.parametrize("tickets", [GRIDS, FIVES], ids=["with blanks", "without"])
def test_one_flat_list_is_cut_into_tickets(tickets):
    cells = tickets.ravel().tolist()
    for text in json.dumps(cells), ",".join(map(str, cells)):
        assert read(text).deck.cards.tolist() == FIVES.reshape(6, 15).tolist()
    with pytest.raises(InputError, match=r"ticket 6 .*has \d+ cells"):
        read(json.dumps(cells[:-2]))


@pytest.mark.parametrize("key", ["fila_{}", "Zeile {}", "строка{}", "cizgi{}"])
def test_rows_may_stand_under_numbered_keys_in_any_language(key):
    tickets = [{key.format(n): grid[n - 1] for n in (3, 1, 2)} for grid in GRIDS.tolist()]
    assert read(json.dumps(tickets)).deck.cards.tolist() == FIVES.reshape(6, 15).tolist()
