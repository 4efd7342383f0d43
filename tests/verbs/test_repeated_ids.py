"""A sweep may number cards as it likes. A claim is judged only by the id on the paper."""

from pathlib import Path

import pytest
from files import write

from pipeline.config.assemble import make_plan
from pipeline.formats.calls import read_calls
from pipeline.rules import InputError, Variant

GRID = ["variant=classroom", "variant.size=2", "deck=deck.csv"]
DECK = "id,B1,I1,B2,I2\n7,1,2,3,4\n{},5,6,7,8\n"


@pytest.mark.parametrize("second", ["7", ""], ids=["repeated", "missing"])
@pytest.mark.parametrize(
    "command", ["check called=5,6 card=7", "deal", "night night.csv books=1 output=out"]
)
def test_cards_without_ids_of_their_own_are_neither_judged_nor_printed(cli, command, second):
    write("deck.csv", DECK.format(second))
    write("night.csv", "pattern,prize\nline,5\n")
    status, out, said = cli(*command.split(), *GRID)
    assert (status, out) == (2, "")
    assert "give every card an id of its own" in said


def test_the_winner_has_a_good_claim_once_it_has_its_own_id(cli):
    write("deck.csv", DECK.format("8"))
    assert "Good claim" in cli("check", "called=5,6", "card=8", *GRID)[1]


def test_a_sweep_plays_every_card_and_repeats(cli):
    write("deck.csv", DECK.format("7"))
    assert cli(*GRID, "cards=all", "games=100", "report=false", "output=run")[0] == 0
    assert make_plan(config_dir=Path("run")).points[0].card_ids == ("7", "7 (2)")


def test_calls_may_have_a_label_that_says_that_they_were_called():
    us75 = Variant(5, 5, 5, 15)
    write("calls.txt", ">> Drawn: B 12\n>> Drawn: I 27\nNumbers called: 9\n")
    assert read_calls("calls.txt", us75) == (12, 27, 9)
    write("calls.txt", "Called: 12, 27\nNot called: 9\n")
    with pytest.raises(InputError, match="'Not' is not a ball; write only balls"):
        read_calls("calls.txt", us75)
