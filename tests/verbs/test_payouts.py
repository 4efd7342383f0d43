"""Who is paid what, and how the numbers of cards and books are typed."""

import csv

import pytest

from pipeline.formats.set_record import GameOfANight, numbered
from pipeline.formats.sold import CardIds
from pipeline.rules import InputError
from pipeline.rules.prizes import NOTHING, Amount, Prizes
from pipeline.verbs.check.payouts import at_stake, payouts, payouts_csv
from pipeline.verbs.check.play import Claim

LADDER = Prizes((Amount(20), Amount(800)), (51, 55), (Amount(400), Amount(0.1, is_share=True)))


def game_for(prizes, name=""):
    return GameOfANight(1, name, prizes, "${}", price=8)


def claims(*calls, stage="1", books=14):
    return [Claim(stage, "line", str(at), at, call, books) for at, call in enumerate(calls, 1)]


@pytest.mark.parametrize(
    ("prize", "winners", "each"),
    [
        (Amount(25), 1, 25),
        (Amount(20), 3, 6.66),  # three of 6.67 would be more than the prize
        (Amount(0.58), 2, 0.29),  # which floats make 28.999… cents
        (Amount(0.1, is_share=True), 2, 5.6),
        (Amount(0.04, is_share=True, floor=12), 2, 6),
        (Amount(0.5, is_share=True, cap=50), 1, 50),
        (Amount(0, words="Hamper"), 2, None),
        (NOTHING, 1, None),
    ],
)
def test_tied_winners_have_equal_shares(prize, winners, each):
    rows = list(payouts(1, claims(*[9] * winners), game_for(Prizes((prize,)))))
    assert [(row.shared_by, row.payout) for row in rows] == [(winners, each)] * winners


@pytest.mark.parametrize(
    ("calls", "paid"), [((51,), 800), ((52,), 400), ((55,), 400), ((69,), 11.2), ((56, 55), 200)]
)
def test_the_last_stage_pays_by_the_call_of_its_earliest_winner(calls, paid):
    rows = payouts(1, claims(60) + claims(*calls, stage="2"), game_for(LADDER))
    assert [row.payout for row in rows] == [20, *[paid] * len(calls)]


def test_a_stage_that_a_correction_dropped_keeps_its_winner_and_pays_nothing():
    rows = payouts(1, claims(9) + claims(20, stage="2"), game_for(Prizes((Amount(5),))))
    assert [(row.call, row.payout) for row in rows] == [(9, 5), (20, None)]


def test_the_board_says_what_is_still_played_for():
    share = "$11.20, which is 10% of the takings"
    assert [at_stake(game_for(LADDER), *at, 14) for at in ((0, 60), (1, 51), (1, 55), (1, 56))] == [
        ("$20", ""),
        ("$800", "within 51 calls, then $400"),
        ("$400", f"within 55 calls, then {share}"),
        (share, "the consolation, past the limit of 55 calls"),
    ]
    no_consolation = game_for(Prizes((Amount(9),), (55,), (NOTHING,)))
    assert at_stake(no_consolation, 0, 56, 1) == ("", "past the limit of 55 calls")


def test_a_name_is_no_formula_in_the_csv():
    content = payouts_csv(payouts(3, claims(9), game_for(Prizes((Amount(2.5),)), "=1+1")))
    (row,) = csv.DictReader(content.decode("utf-8-sig").splitlines())
    assert (row["game"], row["name"], row["prize"], row["payout"]) == ("3", "'=1+1", "$2.50", "2.5")


@pytest.mark.parametrize("typed", ["No. 7", "no.7", "NO 07", "#7", "№ 7", "Card 7", "ticket no. 7"])
def test_a_card_is_found_as_it_is_printed_or_said(typed):
    assert CardIds(numbered(9)).place_of(typed) == 6


def test_an_id_comes_before_a_label_and_a_book_is_no_card():
    assert CardIds(["7", "NO7"]).place_of("no7") == 1
    for typed in ("Book 7", "No."):
        with pytest.raises(InputError, match="there is no card"):
            CardIds(numbered(9)).place_of(typed)
    books = CardIds(numbered(9), noun="book")
    assert books.places_of("books 1-2, Book 7") == books.places_of("books:1-2,7") == [0, 1, 6]


def test_what_was_sold_is_written_in_ranges_that_read_back():
    cards = CardIds(["A08", "A09", "A10", "B11", "B12", "B14", "owl", "elk", "3", "2"])
    places = list(range(10))
    assert cards.as_ranges(places) == "A08-A10, B11-B12, B14, owl, elk, 3, 2"
    for sold in (places, places[::2], places[1:4]):
        assert cards.places_of(cards.as_ranges(sold)) == sold
