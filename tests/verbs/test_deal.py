"""Dealing cards, writing them, and reading them back."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, fit, scenario
from hypothesis import given, settings
from hypothesis import strategies as st

import pipeline
from pipeline.engines.new_deck import deal_deck, possible_cards
from pipeline.formats.cards import read_cards
from pipeline.formats.cards_csv import cards_csv
from pipeline.formats.words import as_word
from pipeline.rules import Deck, InputError, Variant

WORDS = ["<b>crème</b>", "=1+1", "-ing", "@home", "a;=b", 'say "hi", Jo', "free", "N/A", "x", "7"]
TINY = {"variant": "classroom", "overrides": ["variant.size=2", "variant.balls=4"]}


def word_keys():
    Path("words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    return ["variant=classroom", "variant.size=3", "variant.words=words.txt"]


def test_cards_follow_from_the_seed():
    cards = pipeline.deal(300, seed=7)
    assert cards.sizes == {"card_id": 300, "row": 5, "column": 5}
    assert cards.card_id.values[[0, -1]].tolist() == ["1", "300"]
    assert cards[:30].equals(pipeline.deal(30, seed=7))
    assert not (cards == pipeline.deal(300, seed=8)).all(["row", "column"]).any()
    assert (cards[:, 2, 2] == 0).all()
    assert (pipeline.deal(30, free_space=False) > 0).all()


def test_a_seed_keeps_its_cards():
    """People reprint a lost card from the seed."""
    assert pipeline.deal(1, seed=0)[0, 0].values.tolist() == [8, 28, 35, 49, 65]


def test_every_number_is_as_likely_in_every_cell():
    cards = deal_deck(scenario().game, 6000, 1).cards
    for cell in set(range(25)) - {12}:
        counts = np.bincount(cards[:, cell] - 15 * (cell % 5) - 1, minlength=15)
        assert fit(counts, np.full(15, 1 / 15)) > 1e-6


def test_every_card_that_exists_can_be_dealt_and_no_more():
    assert len(np.unique(pipeline.deal(24, **TINY), axis=0)) == 24
    with pytest.raises(InputError, match="cards=25, but only 24 different cards exist"):
        pipeline.deal(25, **TINY)


@pytest.mark.parametrize(
    "keys",
    [
        "variant=us75",
        "free_space=false",
        "variant=uk80",
        "variant=speed30",
        "variant=uk90",
        "variant=uk90_tens",
        "variant=classroom",
        "words",
    ],
)
def test_the_file_and_the_array_read_back(cli, keys):
    keys = word_keys() if keys == "words" else keys.split()
    status, out, _ = cli("deal", "cards=12", "seed=0", "output=set", *keys)
    assert (status, out[:8]) == (0, "12 cards")
    dealt = pipeline.deal(12, seed=0, overrides=keys)
    assert pipeline.deal(deck="set/cards.csv", overrides=keys).equals(dealt)
    assert pipeline.deal(deck=dealt, overrides=keys).equals(dealt)


@pytest.mark.parametrize(("variant", "size", "balls"), [("uk90", 6, 90), ("uk80", 5, 80)])
def test_a_strip_holds_every_ball_and_has_a_page(variant, size, balls):
    cards = pipeline.deal(2 * size + 1, variant=variant, deck="strips", output="set").values
    for strip in (cards[:size], cards[size:-1]):
        assert sorted(strip[strip > 0]) == list(range(1, balls + 1))
    pages = Path("set/cards.html").read_text(encoding="utf-8").split('class="page"')[1:]
    assert [page.count('class="card"') for page in pages] == [size, size, 1]


def test_strips_repeat_no_card():
    keys = ["variant=classroom", "variant.size=2", "variant.balls=8", "deck=strips"]
    assert len(np.unique(pipeline.deal(1500, overrides=keys), axis=0)) == 1500


def test_the_number_of_tickets_is_the_published_one():
    assert possible_cards(scenario(variant="uk90").game) == 3_669_688_706_217_187_500


def test_words_stay_text(cli):
    cli("deal", "cards=20", "seed=0", "output=set", *word_keys())
    with Path("set/cards.csv").open(encoding="utf-8-sig") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"<b>crème</b>", "'=1+1", "'-ing", "'@home"} <= cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    page = Path("set/cards.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;crème&lt;/b&gt;" in page
    assert "<b>crème" not in page
    Path("set/deal.json").unlink()
    without_list = pipeline.deal(deck="set/cards.csv", overrides=word_keys()[:2])
    assert without_list.equals(pipeline.deal(20, seed=0, overrides=word_keys()))
    assert set(without_list.values.flat) == {"", *WORDS}


_TEXT = st.text("ab1 ,;|\t\"'=-#*:é🎄", min_size=1, max_size=6).map(as_word).filter(bool)


@settings(max_examples=60)
@given(
    st.lists(
        _TEXT | st.sampled_from(["id", "B1", "Total", "FREE", "0"]),
        min_size=13,
        max_size=13,
        unique=True,
    )
)
def test_any_words_and_ids_read_back(texts):
    variant, ids = Variant(3, 3, 1, 10, words=tuple(texts[:10])), tuple(f"{t}." for t in texts[10:])
    cards = [[1, 2, 3, 4, 0, 5, 6, 7, 8], [10, 9, 8, 7, 0, 6, 5, 4, 3], [2, 4, 6, 8, 0, 1, 3, 5, 9]]
    deck = Deck(variant, np.array(cards, np.uint8).tobytes())
    read = read_cards(cards_csv(deck, ids), "cards.csv", variant)
    assert (read.deck, read.ids) == (deck, ids)


def test_a_file_is_printed_with_its_ids(cli):
    deck = DATA / "cards" / "layouts" / "title_as_id.json"
    status, _, err = cli("deal", f"deck={deck}", "output=all")
    assert (status, "warning" in err) == (0, False)
    ids = pipeline.deal(deck=deck).card_id.values.tolist()
    assert len(ids) == 4
    assert all(f"No. {id_}<" in Path("all/cards.html").read_text(encoding="utf-8") for id_ in ids)
    assert pipeline.deal(2, deck="all/cards.csv").card_id.values.tolist() == ids[:2]


def test_each_deal_has_its_own_folder_and_python_writes_none(cli):
    pipeline.deal(3)
    assert list(Path().iterdir()) == []
    assert cli("deal", "cards=3")[0] == cli("deal", "cards=4")[0] == 0
    assert len(list(Path("outputs").glob("*/*/cards.csv"))) == 2


@pytest.mark.parametrize("other", ["seed=1", "tune=true", "free_space=false"])
def test_other_cards_are_never_overwritten(cli, other):
    cli("deal", "cards=3", "output=set")
    before = {path: path.read_bytes() for path in Path("set").iterdir()}
    status, _, err = cli("deal", "cards=3", "output=set", other)
    assert status == 2
    assert f"would overwrite {Path('set/cards.csv')}" in err
    assert {path: path.read_bytes() for path in Path("set").iterdir()} == before


def test_a_page_is_replaced_only_by_one_of_the_same_cards(cli):
    page = Path("set/cards.html")
    cli("deal", "cards=3", "output=set")
    assert cli("deal", "deck=set/cards.csv", "output=set", "per_page=1")[0] == 0
    assert page.read_text(encoding="utf-8").count('class="page"') == 3
    page.write_text("my own page")
    assert cli("deal", "cards=3", "output=set")[0] == 2
    Path("set/cards.csv").unlink()
    assert cli("deal", "cards=3", "output=set")[0] == 2
    assert page.read_text() == "my own page"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("", "say how many cards"),
        ("deck=strips", "say how many cards"),
        ("cards=3,4", "cards has 2 values"),
        ("cards=100001", "at most 100,000"),
        ("cards=3 per_page=13", "at most 12"),
        ("cards=3 perpage=2", "did you mean 'per_page'"),
        ("cards=3 words=list.txt", "did you mean 'variant.words'"),
        ("cards=3 cluster=slurm", "does not apply to deal"),
        ("cards=3 games=1e5", "add tune=true"),
        ("cards=3 tune=maybe", "neither true nor false"),
        ("cards=3 title=" + "x" * 61, "will not fit"),
        ("strips=2 cards=12", "drop it, or cards="),
        ("strips=2 deck=random", "drop it, or deck="),
        ("strips=2 variant=classroom", "do not make whole cards"),
        ("cards=3 variant=uk90 free_text=LIBRE", "these cards have none"),
        ("cards=3 seed=fresh", "or new"),
        ("cards=1 tune=true", "none can tie"),
        ("cards=6 tune=true deck=strips", "no longer hold every ball"),
        ("cards=1001 tune=true", "limit of 1,000"),
        ("cards=3 tune=true pattern=x calling=column_b", "cannot complete the pattern"),
        (f"deck={DATA}/cards/grids.json tune=true", "drop one of them"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, keys, message):
    status, _, err = cli("deal", *keys.split())
    assert status == 2
    assert message in err
    assert list(Path().iterdir()) == []


def test_strips_read_back_and_never_tie(sweep):
    strip = pipeline.deal(6, variant="uk90", deck="strips", output="set")
    assert pipeline.deal(deck="set/cards.csv", variant="uk90").equals(strip)
    played = sweep(deck="set/cards.csv", variant="uk90", cards="all", games=1000)
    assert played.p_tie.item() == 0


def test_tickets_with_unknown_rows_are_not_printed():
    numbers = pipeline.deal(2, variant="uk90").values.reshape(2, -1)
    Path("sorted.txt").write_text("\n".join(" ".join(map(str, sorted(n[n > 0]))) for n in numbers))
    with pytest.raises(InputError, match="cannot be printed"):
        pipeline.deal(deck="sorted.txt", variant="uk90", pattern="full_house")


def page_in(folder):
    return Path(folder, "cards.html").read_text(encoding="utf-8")


def test_each_set_has_a_long_new_seed_that_nothing_printed_shows(cli):
    sets = [pipeline.deal(3, output=folder) for folder in "abc"]
    seeds = [each.attrs["seed"] for each in sets]
    # Three seeds of 63 bits are all below 2**50 once in 5e11 runs.
    assert len(set(seeds)) == 3
    assert max(seeds) > 2**50
    assert sets[0].equals(pipeline.deal(3, seed=seeds[0]))
    assert str(seeds[0]) not in page_in("a") + Path("a/cards.csv").read_text(encoding="utf-8")
    assert "seed" not in "".join(cli("deal", "cards=3")[1:])


def test_a_command_that_is_run_again_keeps_the_set_in_its_folder():
    first = pipeline.deal(3, output="set")
    assert pipeline.deal(3, output="set", title="Corrected").equals(first)
    assert "Corrected" in page_in("set")


def test_a_code_tells_sets_apart_on_every_card_and_sheet():
    code = pipeline.deal(5, overrides=word_keys(), output="set").attrs["code"]
    assert page_in("set").count(f"Set {code}<") == 5 + 1
    assert pipeline.deal(5, overrides=word_keys(), seed=1).attrs["code"] != code
    Path("set/deal.json").unlink()  # so the words are numbered in another order
    assert pipeline.deal(2, deck="set", overrides=word_keys()[:2]).attrs["code"] == code


def test_strips_are_whole_and_numbered_and_a_partial_one_is_told(caplog):
    pipeline.deal(strips=2, variant="uk90", seed=0, output="two")
    assert "last strip" not in caplog.text
    assert pipeline.deal(deck="two").equals(
        pipeline.deal(12, variant="uk90", seed=0, deck="strips")
    )
    pipeline.deal(8, variant="uk90", deck="strips", output="part")
    assert "last strip with 2 of its 6 cards" in caplog.text
    pipeline.deal(deck="part", output="again")
    assert re.findall("Strip (.*?)<", page_in("two")) == ["1"] * 6 + ["2"] * 6
    for folder in "part", "again":
        assert re.findall("Strip (.*?)<", page_in(folder)) == ["1"] * 6 + ["2 (part)"] * 2


@pytest.mark.parametrize(
    "again",
    ["deck=set", "deck=set/cards.csv", "deck=set/cards.csv variant=classroom variant.size=3"],
)
def test_a_folder_is_printed_again_as_it_was_dealt(cli, again):
    Path("sums.csv").write_text("q,a\n" + "\n".join(f"{n} x 7,{7 * n}" for n in range(1, 21)))
    keys = "variant=classroom variant.size=3 variant.words=sums.csv variant.show=a variant.say=q"
    cli("deal", "cards=2", "seed=5", "title=${4B}", "free_text=LIBRE", "output=set", *keys.split())
    Path("sums.csv").unlink()
    assert cli("deal", "output=again", *again.split())[0] == 0
    first, second = (re.sub("2 cards, .*", "", page_in(folder)) for folder in ("set", "again"))
    assert first == second
    assert all(text in second for text in ("${4B}", "LIBRE", "20 x 7"))


def test_keys_win_over_what_the_folder_keeps():
    pipeline.deal(2, title="Friday", output="set")
    pipeline.deal(deck="set", title="Monday", seed=1, output="again")
    assert "Friday" not in page_in("again")
    assert "Monday: 2 cards, deck=set<" in page_in("again")


def test_a_damaged_record_is_named_and_a_file_of_its_name_is_left_alone():
    pipeline.deal(2, output="set")
    record = Path("set/deal.json")
    record.write_text(record.read_text()[:-20])
    with pytest.raises(InputError, match=r"deal\.json: is damaged"):
        pipeline.deal(deck="set")
    record.write_text("mine")
    with pytest.raises(InputError, match=r"would overwrite .*deal\.json"):
        pipeline.deal(deck="set", output="set")
