"""Lists of words, and decks of them."""

import csv
import io
import json
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pytest
from helpers import DATA

import pipeline
from pipeline.config.assemble import make_plan
from pipeline.formats.cards import read_cards
from pipeline.formats.word_lists import read_word_list
from pipeline.rules import InputError, Variant

SAMPLES = DATA / "cards" / "words"
LIST, CARDS = SAMPLES / "list.txt", SAMPLES / "cards.csv"
WORDS = LIST.read_text().split()
CLASSROOM = Variant(5, 5, 1, 40)
ODD = ["rain, then sun", "<b>crème</b>", "=1+1", 'say "hi"', "x", "🐶", "1999", "a; b", "none"]
POOL = ODD + WORDS
GRIDS = [[*POOL[at : at + 12], "FREE", *POOL[at + 12 : at + 24]] for at in (0, 3, 7)]
HEADER = [f"{letter}{row}" for row in range(1, 6) for letter in "BINGO"]


def game(*overrides):
    return make_plan(["variant=classroom", *overrides]).points[0].scenario.game


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def lines_of(grid):
    return [grid[at : at + 5] for at in range(0, 25, 5)]


def words_of(deck):
    return [
        [deck.variant.name_of(ball) if ball else "FREE" for ball in card] for card in deck.cards
    ]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "\n".join(POOL)),
        (".txt", "\r\n\r\n".join(f"  {word} " for word in POOL)),
        (".csv", table([["Word"], *([word] for word in POOL)])),
        (".csv", table([word, "", ""] for word in POOL)),
        (".txt", table([POOL])),
        (".json", json.dumps(POOL)),
        (".md", "\n".join(f"- {word}" for word in POOL)),
        (".txt", "\n".join(f"{n}.\t{word}" for n, word in enumerate(POOL, 1))),
    ],
    ids=["lines", "spaced", "heading", "empty columns", "one line", "json", "bullets", "numbered"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_reads_however_it_is_saved(suffix, text, encoding):
    assert read_word_list(text.encode(encoding), suffix).words == tuple(POOL)


@pytest.mark.parametrize(
    "text",
    [
        "Woodland words:\notter\nheron\nelm",
        "Woodland words:\notter, heron, elm",
        "# Woodland\n# Class 4B\n\notter\nheron\nelm",
        "Woodland\n1. otter\n2. heron\n3. elm",
        "Woodland\n\n- otter\n- heron\n- elm",
        "Woodland,\n,\nWord,\notter,\nheron,\nelm,",
        "sep=,\nword\notter\nheron\nelm",
        "```text\notter\nheron\nelm\n```\n",
        "Words\n\notter\nheron\nelm",
        "- otter\n\n- heron\n- elm",
    ],
)
def test_what_stands_above_a_list_is_no_word(text):
    assert read_word_list(text.encode(), ".csv").words == ("otter", "heron", "elm")


@pytest.mark.parametrize("words", [("the", "word", "of"), ("1:", "2:"), ("# a", "# b"), ("#", "$")])
def test_words_that_only_look_like_titles_are_kept(words):
    assert read_word_list("\n".join(words).encode(), ".txt").words == words


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((SAMPLES / "weighted_list.csv").read_bytes(), "weights are not supported"),
        (b"otter\nheron\notter\n", "'otter' 2 times"),
        (b"otter,swims\nheron,wades\n", "several columns"),
        (b"\n \n", "no words"),
        (b"Woodland\n\notter\nheron\n", "'Woodland' and an empty line, so that may be a title"),
        ("\n".join(f"w{n}" for n in range(256)).encode(), "the limit is 255"),
    ],
    ids=["weights", "repeat", "clues", "empty", "title", "long"],
)
def test_a_bad_list_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_word_list(data, ".csv")


@pytest.mark.parametrize(
    "text",
    [
        table([["id", *HEADER, "note"], *([n, *g, "sold, paid"] for n, g in enumerate(GRIDS))]),
        table([["Our spring nature bingo"], HEADER, *GRIDS], ";"),
        table(GRIDS, "\t"),
        table([f"A-{n}", *grid] for n, grid in enumerate(GRIDS)),
        table(GRIDS).replace("FREE", "Oak School"),
        table(row for n, g in enumerate(GRIDS) for row in [[f"Card {n}"], "BINGO", *lines_of(g)]),
        table(row for grid in GRIDS for row in [*lines_of(grid), []]),
        json.dumps([{"id": n, "grid": lines_of(grid)} for n, grid in enumerate(GRIDS)]),
        json.dumps(GRIDS),
    ],
    ids=["notes", "title", "bare", "ids", "motto", "titled blocks", "blocks", "grids", "lists"],
)
@pytest.mark.parametrize("variant", [CLASSROOM, Variant(5, 5, 1, len(POOL), words=tuple(POOL))])
def test_word_cards_read_in_every_layout(text, variant):
    deck = read_cards(text.encode(), "cards", variant).deck
    assert words_of(deck) == GRIDS
    assert deck.variant.balls == (len(POOL) if variant.words else 31)


def test_the_balls_are_the_words_on_the_cards_unless_there_are_more(tmp_path):
    rows = list(csv.reader(CARDS.read_text().splitlines()))[1:]
    on_cards = {word for row in rows for word in row[2:]} - {"FREE"}
    alone = game(f"deck={CARDS}")
    assert (len(alone.deck), alone.calls) == (3, len(on_cards))
    assert words_of(alone.deck)[0][:2] == ["bramble", "wren"]
    (more := tmp_path / "more.txt").write_text("\n".join([*map(str.upper, on_cards), "a", "b"]))
    assert game(f"deck={CARDS}", f"variant.words={more}").calls == len(on_cards) + 2
    assert game(f"deck={CARDS}", "variant.balls=50").calls == 50


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([f"deck={SAMPLES / 'cards_with_repeat.csv'}"], r"card 3 \(line 4.* 'brook' twice"),
        ([f"deck={CARDS}", f"variant.words={LIST}"], "'rain, then sun' .* not in the list"),
        ([f"deck={CARDS}", "variant=us75"], "reads with variant=classroom"),
        ([f"deck={CARDS}", "variant.balls=25"], r"variant.balls=25, but .* has \d+ words"),
        ([f"variant.words={LIST}", "variant=us75"], "use variant=classroom"),
        ([f"variant.words={LIST}", "variant.balls=40"], "there are 30 words"),
        (["variant.balls=24", "free_space=false"], "needs 25; add 1, or use free_space=true"),
        (["variant.words=cat,dog"], "takes a file, and there is none named 'cat'"),
        (["variant.balls=23"], "needs 24"),
    ],
)
def test_words_that_do_not_fit_are_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        game(*overrides)


@pytest.mark.parametrize("alphabet", [ascii_lowercase, ascii_uppercase])
def test_one_card_of_letters_keeps_its_centre(alphabet):
    card = list(alphabet[:25])
    assert words_of(read_cards(table([HEADER, card]).encode(), "f", CLASSROOM).deck) == [card]


@pytest.mark.parametrize("mark", ["\uff26\uff32\uff25\uff25", "★ Free ★", "free!"])
def test_one_centre_may_spell_free_another_way(mark):
    cards = read_cards(table(GRIDS).replace("FREE", mark, 1).encode(), "cards", CLASSROOM)
    assert (words_of(cards.deck), cards.warnings) == (GRIDS, ())


@pytest.mark.parametrize(("odd", "usual"), [("FRE", "FREE"), ("★", "FREE"), ("Libr", "Libre")])
def test_a_centre_unlike_the_others_is_a_word_only_if_the_list_has_it(odd, usual):
    text = table(GRIDS).replace("FREE", odd, 1).replace("FREE", usual)
    with pytest.raises(InputError, match=f"has {odd!r} only in the centre"):
        read_cards(text.encode(), "cards", CLASSROOM)
    listed = Variant(5, 5, 1, len(POOL) + 2, words=(*POOL, odd, usual))
    assert words_of(read_cards(text.encode(), "cards", listed).deck)[0][12] == odd


def test_words_that_differ_only_in_capitals_are_two_balls_only_if_the_list_has_both():
    data = table(GRIDS).replace("none", "None", 1).encode()
    with pytest.raises(InputError, match="'None' and 'none', which may be one ball or two"):
        read_cards(data, "cards", CLASSROOM)
    for words, read in (tuple(POOL), "none"), ((*POOL, "None"), "None"):
        deck = read_cards(data, "cards", Variant(5, 5, 1, len(words), words=words)).deck
        assert words_of(deck)[0][8] == read


def test_a_centre_that_is_not_in_the_list_is_refused_beside_one_that_is():
    grids = [POOL[:25], [*POOL[:12], "hreon", *POOL[13:25]]]
    listed = Variant(5, 5, 1, len(POOL), words=tuple(POOL))
    with pytest.raises(InputError, match=r"'hreon' in the centre.* card 1 .* has a word there"):
        read_cards(table([HEADER, *grids]).encode(), "cards", listed)


def test_centres_that_all_differ_are_words():
    grids = [POOL[at : at + 25] for at in (0, 1, 2)]
    grids[0][12] = "kestrel"
    cards = read_cards(table([HEADER, *grids]).encode(), "cards", CLASSROOM)
    assert (words_of(cards.deck), cards.warnings) == (grids, ())


def test_numbers_with_a_prefix_are_words_only_with_a_warning():
    text = table([[f"ball {n}" for n in range(first, first + 25)] for first in (1, 9)])
    [warning] = read_cards(text.encode(), "cards", CLASSROOM).warnings
    assert "were read as words, not numbers" in warning
    with pytest.raises(InputError) as refusal:
        read_cards(text.encode(), "cards", Variant(5, 5, 5, 15))
    assert "classroom" not in str(refusal.value)


def test_words_only_name_the_balls(tmp_path):
    (own := tmp_path / "own.yaml").write_text(f"size: 5\nfree_space: true\nwords: {LIST}")
    listed = game(f"variant.words={LIST}")
    assert listed.variant.words == game(f"variant={own}").variant.words == tuple(WORDS)
    assert listed.digest == game("variant.balls=30").digest


@pytest.mark.parametrize("kernel", ["numpy", "numba"])
def test_lists_sweep_and_24_words_fill_a_card(tmp_path, kernel):
    (short := tmp_path / "short.txt").write_text("\n".join(WORDS[:24]))
    keys = {"variant": "classroom", "variant.words": [short, LIST], "pattern": ["line", "blackout"]}
    run = tmp_path / "run"
    found = pipeline.sweep(
        **keys, cards=3, games=4000, kernel=kernel, output=run, checkpoints=None, report=False
    ).squeeze()
    assert list(found.variant_words.values) == ["short", "list"]
    full = found.sel(variant_words="short", pattern="blackout")
    assert (full.mean_calls, full.exact_mean_calls) == (24, pytest.approx(24))
    # Calls vary by less than 3, so this is over 5 standard errors.
    np.testing.assert_allclose(found.mean_calls, found.exact_mean_calls, atol=0.25)
    short.unlink()
    again = make_plan(config_dir=run)
    assert {point.scenario.game.variant.words[-1] for point in again.points} == {"sedge", "toad"}


def test_curled_quotes_find_their_word_in_the_list():
    variant = Variant(2, 2, 1, 4, words=("it's", "ab", "cd", "ef"))
    text = "B1,I1,B2,I2\nit\u2019s,ab,cd,ef"
    assert read_cards(text.encode(), "cards", variant).deck.numbers == bytes([1, 2, 3, 4])


def test_just_enough_words_can_be_sampled_and_printed():
    variant = {"name": "few", "size": 5, "words": WORDS[:24], "free_space": True}
    numbers = pipeline.sample(5, cards=2, variant=variant).numbers.values.reshape(10, 25)
    assert (np.sort(numbers) == np.arange(25)).all()
    assert set(pipeline.deal(1, seed=0, variant=variant, output="set").values.flat) == {
        "",
        *WORDS[:24],
    }
