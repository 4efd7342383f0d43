"""What `deal` and a night's books print, every verb reads with no key but `deck=`."""

import csv
import html
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp
from threading import Barrier

import numpy as np
import pytest
from helpers import ALPHA, DATA, Z_LIMIT, call_balls, referee, scenarios
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from scipy import stats

import pipeline
from pipeline.results import set_folder
from pipeline.rules import Impossible, InputError

RELEASED = DATA / "third_release_sets"
TWO_GAMES = [
    {"name": "Opener", "pattern": "line", "prize": "$20"},
    {"name": "Jackpot", "pattern": "blackout", "prize": "$400", "within": 55, "consolation": "$50"},
]


@pytest.fixture
def books(client):
    def print_books(programme=TWO_GAMES, **keys):
        keys = {"books": 4, "players": 4, "output": "fri", "games": 50, "report": False} | keys
        return pipeline.night(programme, client=client, kernel="numpy", exact=False, **keys)

    return print_books


def printed_calls(page):
    """The names of the balls on each caller's sheet."""
    sheets = re.findall(r"(?s)<ol.*?</ol>", Path(page).read_text(encoding="utf-8"))
    calls = (re.findall(r"<li>(?:[A-Z] (?=\d))?(.*?)</li>", sheet) for sheet in sheets)
    return [list(map(html.unescape, each)) for each in calls]


def printed_cards(file, variant):
    """The balls on each card of a CSV file, with 0 in a free centre."""
    balls = {variant.name_of(ball): ball for ball in range(1, variant.balls + 1)}
    with Path(file).open(encoding="utf-8-sig") as lines:
        _, *rows = csv.reader(lines)
    cards = [[balls.get(cell, 0) for cell in row[1:]] for row in rows]
    return [[ball for ball in card if ball] for card in cards] if variant.ticket else cards


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


WORDS = {"name": "farm", "size": 3, "words": [f"word{n}" for n in range(20)], "free_space": True}
ON_CARDS = st.fixed_dictionaries(
    {
        "variant": st.sampled_from(["us75", "uk80", "speed30", WORDS]),
        "free_space": st.sampled_from([None, False]),
        "calling": st.sampled_from(["random", "cyclic", "odd_even", "wild_digit", "skip_unused"]),
        "pattern": st.sampled_from(["line", "four_corners", "x", "line+blackout", "own.txt"]),
    }
)
ON_TICKETS = st.fixed_dictionaries(
    {
        "variant": st.just("uk90"),
        "calling": st.sampled_from(["random", "wild_digit"]),
        "pattern": st.sampled_from(["line", "line+full_house"]),
    }
)
IN_ANOTHER_TURN = st.just({"calling": "cyclic", "calling.order": "ONGIB", "pattern": "x"})


def agrees_with_the_referee(rules, in_books, seed, books, sweep, client):
    folder, rules = Path(mkdtemp(dir=".")), dict(rules)
    Path("own.txt").write_text("X.X\n...\nX..\n")
    try:
        game = scenarios(**rules)[-1].game
    except Impossible:
        assume(False)
    if in_books:
        programme = [{"pattern": "blackout"}, {"minutes": 5}, {"pattern": rules.pop("pattern")}]
        books(programme, books=3, cards_each=2, seed=seed, output=folder, **rules)
        deck, page = folder / "game_2.csv", folder / "books.html"
    else:
        pipeline.deal(6, seed=seed, output=folder, **rules)
        deck, page = folder / "cards.csv", folder / "cards.html"
    Path("own.txt").unlink()
    variant, calls = game.variant, printed_calls(page)[-1]
    cards = printed_cards(deck, variant)
    balls = [ball for pool in sorted(set(game.calling.pools)) for ball in variant.balls_of(pool)]
    order = [next(b for b in balls if variant.name_of(b) == name) for name in calls]
    shuffled = order + [ball for ball in balls if ball not in order]  # those that were wild
    assert len(list(call_balls(game, shuffled))) == len(order)

    verdict = referee(game, cards, shuffled)[-1]
    for card in range(6):
        checked = pipeline.check(calls[: verdict.calls], deck, card + 1, games=0)
        assert checked.ended_at.values.flat[-1] == verdict.calls
        assert checked.won_at.values.reshape(-1, 6)[-1, card].astype(bool) == (
            card in verdict.winners
        )
        if card in verdict.winners:
            assert checked.claim_is_good
            break

    rng = np.random.default_rng(seed)
    shuffles = [rng.permutation(balls).tolist() for _ in range(120)]
    lengths = [referee(game, cards, each)[-1].calls for each in shuffles]
    swept = sweep(deck=deck, games=2000, kernel="numpy")
    assert (swept.cards.item(), swept.variant.size) == (6, 1)
    mean, error = swept.mean_calls.values.flat[-1], swept.stderr_calls.values.flat[-1]
    spread = max(error * np.sqrt(2000), np.std(lengths))
    assert abs(mean - np.mean(lengths)) <= Z_LIMIT * spread * np.sqrt(1 / 2000 + 1 / 120)

    # The chance that one card of the set has a line by the end of the game.
    row = {"pattern": "line", "within": "end", "pays": 1}
    grid = {key: rules[key] for key in ("variant", "free_space") if key in rules}
    line = scenarios(**grid)
    hits = 0
    for shuffle, length in zip(shuffles, lengths, strict=True):
        called = set().union(*list(call_balls(game, shuffle))[:length]) | {0}
        card = cards[rng.integers(6)]
        hits += any({card[cell] for cell in shape} <= called for shape in line[0].game.goal.shapes)
    paid = pipeline.pay([row], deck=deck, games=4000, client=client).p_paid.item()
    assert stats.binomtest(hits, 120, np.clip(paid, 1e-3, 1 - 1e-3)).pvalue > ALPHA


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(ON_CARDS | ON_TICKETS | IN_ANOTHER_TURN, st.booleans(), st.integers(0, 2**63 - 1))
def test_any_printed_set_is_played_by_its_own_rules(books, sweep, client, rules, in_books, seed):
    agrees_with_the_referee(rules, in_books, seed, books, sweep, client)


def test_a_line_is_no_win_in_the_blackout_game(books, cli):
    books(books=10, seed=7)
    claim = ["deck=fri/game_2.csv", "called=12,26,45,54,62", "card=1", "games=0"]
    assert cli("check", *claim)[0] == 3
    status, out, _ = cli("check", *claim, "pattern=line")
    assert (status, "Good claim" in out, "Prize" in out) == (0, True, False)


def test_four_balls_do_not_win_where_the_centre_is_not_free(books):
    books(free_space=False)
    row = pipeline.deal(deck="fri/game_1.csv").values[0, 2].tolist()
    assert not pipeline.check(row[:2] + row[3:], "fri/game_1.csv", 1, games=0).claim_is_good
    assert pipeline.check(row, "fri/game_1.csv", 1, games=0).claim_is_good


@pytest.mark.parametrize(
    ("extra", "said"),
    [(31, "call 55 is within the limit of 55 calls, and pays $400"), (32, "the consolation, $50")],
)
@pytest.mark.slow
def test_a_claim_says_what_it_pays(books, cli, extra, said):
    books(books=1, players=1)
    own = [ball for ball in pipeline.deal(deck="fri/game_2.csv").values.flat if ball]
    calls = [ball for ball in range(1, 76) if ball not in own][:extra] + own
    _, out, _ = cli("check", "deck=fri/game_2.csv", "card=1", f"called={','.join(map(str, calls))}")
    assert said in " ".join(out.split())


def test_a_sweep_of_words_calls_the_whole_list(sweep):
    Path("words.txt").write_text("\n".join(f"word{number}" for number in range(75)))
    keys = {"variant": "classroom", "variant.size": 3, "variant.words": "words.txt"}
    pipeline.deal(6, seed=1, output="set", **keys)
    told = sweep(deck="set/cards.csv", cards="all", games=500, **keys)
    for again in ({}, {"variant": "classroom"}):
        found = sweep(deck="set", games=500, **again)
        assert (found.sizes["call"], found.mean_calls.item()) == (75, told.mean_calls.item())


@pytest.mark.slow
def test_each_deck_of_a_sweep_has_its_own_rules_and_the_run_repeats(books, sweep):
    books()
    pipeline.deal(3, calling="cyclic", output="party")
    decks = ["random", "fri/game_1.csv", "fri/game_2.csv", "party"]
    found = sweep(deck=decks, games=100, output="run")
    frame = pipeline.to_frame(found).set_index("deck")
    assert frame[["cards", "pattern", "calling"]].T.to_dict("list") == {
        "random": [1, "line", "random"],
        "game_1": [4, "line", "random"],
        "game_2": [4, "blackout", "random"],
        "party": [3, "line", "cyclic"],
    }
    assert json.loads(found.attrs["config"])["within"] == [55]
    assert sweep(config="run").histogram.sum("call").max() == 100
    assert sweep(config="run").mean_calls.values.tobytes() == found.mean_calls.values.tobytes()
    assert sweep(deck="party", cards=1, calling="random", games=10).cards.item() == 1


@pytest.mark.slow
def test_two_sets_of_words_share_a_sweep(sweep):
    for name, count in (("small", 9), ("large", 20)):
        pipeline.deal(2, variant=WORDS | {"words": WORDS["words"][:count]}, output=name)
    frame = pipeline.to_frame(sweep(deck=["small", "large"], games=300)).set_index("deck")
    assert frame.mean_calls["large"] > 1.5 * frame.mean_calls["small"]


def test_an_array_of_cards_carries_its_rules():
    cards = pipeline.deal(4, calling="odd_even", free_space=False, pattern="x")
    found = pipeline.check([1], cards, games=0)
    assert (found.calling, found.free_space, found.pattern) == ("odd_even", False, "x")


def test_another_file_in_the_folder_has_the_rules_only_if_it_has_the_cards():
    pipeline.deal(4, calling="odd_even", output="set")
    pipeline.deal(4, output="other")
    lines = Path("set/cards.csv").read_bytes().splitlines(keepends=True)
    Path("set/some.csv").write_bytes(b"".join(lines[:3]))
    shutil.copy("other/cards.csv", "set/strangers.csv")
    assert pipeline.check([1], "set/some.csv", games=0).calling == "odd_even"
    assert pipeline.check([1], "set/strangers.csv", games=0).calling == "random"


def test_a_copy_with_one_more_card_keeps_the_rules():
    pipeline.deal(4, calling="odd_even", output="set")
    pipeline.deal(5, output="other")
    spare = Path("other/cards.csv").read_bytes().splitlines(keepends=True)[-1]
    Path("set/more.csv").write_bytes(Path("set/cards.csv").read_bytes() + spare)
    found = pipeline.check([1], "set/more.csv", games=0)
    assert (found.calling, found.sizes["card_id"]) == ("odd_even", 5)


@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege there")
def test_a_link_to_the_cards_keeps_the_rules():
    pipeline.deal(4, calling="odd_even", output="set")
    Path("tonight.csv").symlink_to("set/cards.csv")
    assert pipeline.check([1], "tonight.csv", games=0).calling == "odd_even"


@pytest.mark.parametrize("file", ["deal.json", "cards.html"])
def test_another_file_of_a_set_points_to_its_cards(file):
    pipeline.deal(4, output="set")
    with pytest.raises(InputError, match=r"use deck=set.cards\.csv"):
        pipeline.check([1], f"set/{file}")


def test_a_game_that_is_renumbered_by_hand_keeps_its_rules(books):
    books()
    Path("fri/game_2.csv").replace("fri/game_1.csv")
    assert pipeline.check([1], "fri/game_1.csv", games=0).pattern == "blackout"


def test_a_folder_of_several_games_asks_which(books):
    books()
    with pytest.raises(InputError, match=r"several games; name one, as in deck=fri.game_1\.csv"):
        pipeline.check([1], "fri")


@pytest.mark.parametrize("rules", [{"calling": "cyclic"}, {"calling": "wild_digit"}])
def test_a_reprint_keeps_its_calls_unless_others_are_asked_for(rules):
    pipeline.deal(4, output="set", **rules)
    calls = printed_calls("set/cards.html")
    for name, keys in {"same": {}, "seed": {"seed": "new"}, "rule": {"calling": "random"}}.items():
        pipeline.deal(deck="set", output=name, **keys)
        assert (printed_calls(f"{name}/cards.html") == calls) == (name == "same")


def test_a_set_tells_its_caller_of_its_sub_keys():
    cards = pipeline.deal(4, **{"calling": "cyclic", "calling.order": "ONGIB"})
    assert cards.attrs["description"].endswith("calling=cyclic order=ONGIB")


@pytest.mark.slow
def test_a_correction_keeps_the_rules_that_it_does_not_repeat(books):
    rules = {"calling": "cyclic", "calling.order": "ONGIB", "pattern": "x", "prizes": 2}
    pipeline.deal(4, output="set", **rules)
    books(calling="odd_even")
    pages = ("set/cards.html", "fri/books.html")
    calls, (scenario,) = [*map(printed_calls, pages)], scenarios(deck="set")
    pipeline.deal(4, output="set", title="Corrected")
    books(title="Corrected")
    assert [*map(printed_calls, pages)] == calls
    assert scenarios(deck="set")[0].game == scenario.game
    pipeline.deal(4, output="set", calling="random")
    assert pipeline.check([1], "set", games=0).calling == "random"


def test_a_seed_keeps_its_calls():
    pipeline.deal(4, calling="odd_even", seed=3, output="set")
    assert printed_calls("set/cards.html") == printed_calls(RELEASED / "wild/cards.html")


@pytest.mark.parametrize(("keys", "are_strips"), [({}, True), ({"deck": "random"}, False)])
@pytest.mark.slow
def test_books_of_tickets_are_strips(books, keys, are_strips):
    books([{"pattern": "line"}] * 2, variant="uk90", cards_each=6, books=2, players=2, **keys)
    for game in (1, 2):
        pages = pipeline.deal(deck=f"fri/game_{game}.csv").values.reshape(2, -1)
        assert all(len(set(page)) == 91 for page in pages) == are_strips


@pytest.mark.slow
def test_a_night_has_a_player_for_each_book_unless_it_says_otherwise(client):
    keys = {"books": 3, "output": "fri", "report": False, "client": client}
    assert pipeline.night(TWO_GAMES, **keys).mean_players == 3
    assert pipeline.night(TWO_GAMES, attendance=[2], **keys).mean_players == 2


@pytest.mark.slow
def test_a_corrected_night_keeps_its_books_and_their_calls(books):
    books()
    calls, cards = printed_calls("fri/books.html"), Path("fri/game_2.csv").read_bytes()
    books([TWO_GAMES[0], {"name": "Tea", "minutes": 15}, TWO_GAMES[1]], price="$3")
    assert (printed_calls("fri/books.html"), Path("fri/game_2.csv").read_bytes()) == (calls, cards)


def lines_by_game(folder):
    files = sorted(Path(folder).glob("game_*.csv"))
    return [file.read_text("utf-8-sig").splitlines()[1:] for file in files]


def codes_on(page):
    return set(re.findall(r"Set (\w{5})", Path(page).read_text("utf-8")))


@pytest.mark.parametrize(
    "keys",
    [
        # Of these there are only 24 cards, so a careless deal would repeat some.
        {"variant": {"name": "tiny", "size": 2, "balls": 4}, "seed": 1},
        pytest.param(
            {"variant": "uk90", "deck": "strips", "cards_each": 4}, marks=pytest.mark.slow
        ),
    ],
)
@pytest.mark.slow
def test_more_books_add_to_those_that_were_printed(books, client, keys):
    programme, each = [{"pattern": "blackout"}] * 2, keys.get("cards_each", 1)
    books(programme, **keys)
    before, codes = lines_by_game("fri"), codes_on("fri/books.html")
    calls = printed_calls("fri/books.html")
    for count in (7, 12):
        books(programme, books=count, **keys)
        now = lines_by_game("fri")
        assert [new[: len(old)] for old, new in zip(before, now, strict=True)] == before
        assert len({line.partition(",")[2] for game in now for line in game}) == 2 * count * each
        before = now
    assert (codes_on("fri/books.html"), printed_calls("fri/books.html")) == (codes, calls)
    found = pipeline.check([1], "fri/game_2.csv", sold="books:12", games=0)
    assert found.card_id.values[-1] == str(12 * each)
    reprint = pipeline.deal(deck="fri/game_2.csv")
    assert reprint.attrs["code"] in codes
    if "deck" in keys:
        assert all(len(set(strip)) == 91 for strip in reprint.values.reshape(8, -1))

    pipeline.night(config="fri", output="copy", client=client)
    assert Path("copy/books.html").read_bytes() == Path("fri/books.html").read_bytes()
    with pytest.raises(InputError, match=r"fri has 12 books, .* ask for 12 or more"):
        books(programme, books=11, **keys)


@pytest.mark.slow
def test_added_books_outlast_another_game_and_an_edited_file_is_not_added_to(books):
    books()
    books(books=6)
    before = lines_by_game("fri")
    books([*TWO_GAMES, {"pattern": "x"}], books=6)
    assert lines_by_game("fri")[:2] == before
    books(books=6)
    assert lines_by_game("fri") == before
    Path("fri/game_2.csv").write_bytes(Path("fri/game_2.csv").read_bytes().rsplit(b"\n6,")[0])
    with pytest.raises(InputError, match=r"overwrite fri.game_2\.csv"):
        books(books=7)


@pytest.mark.slow
def test_a_correction_does_not_give_the_first_games_own_calling_to_the_others(books):
    for _ in range(2):
        books([TWO_GAMES[0] | {"calling": "odd_even"}, TWO_GAMES[1]])
    assert pipeline.check([1], "fri/game_2.csv", games=0).calling == "random"


@pytest.mark.slow
def test_a_break_changes_no_calls_of_a_seed(books):
    books(seed=7)
    books([TWO_GAMES[0], {"minutes": 15}, TWO_GAMES[1]], seed=7, output="other")
    assert printed_calls("fri/books.html") == printed_calls("other/books.html")


@pytest.mark.slow
def test_a_shorter_programme_takes_its_dropped_game_away_unless_that_was_edited(books):
    books()
    books(TWO_GAMES[:1])
    assert not Path("fri/game_2.csv").exists()
    books()
    lines = Path("fri/game_2.csv").read_bytes().splitlines(keepends=True)
    Path("fri/game_2.csv").write_bytes(b"".join(lines[:-1]))
    before = contents("fri")
    with pytest.raises(InputError, match=r"game_2\.csv"):
        books(TWO_GAMES[:1])
    assert contents("fri") == before


@pytest.mark.parametrize(
    "programme",
    [
        TWO_GAMES[1:],
        [{"name": "Extra", "pattern": "x"}, *TWO_GAMES],
        [TWO_GAMES[1] | {"name": "Opener"}, TWO_GAMES[0] | {"name": "Jackpot"}],
    ],
)
@pytest.mark.slow
def test_a_game_of_printed_books_is_not_moved_to_other_cards(books, programme):
    books()
    before = contents("fri")
    with pytest.raises(InputError, match=r"game \d of the books in fri, .* get other cards"):
        books(programme)
    assert contents("fri") == before


@pytest.mark.slow
def test_a_game_may_be_corrected_to_be_like_another(books):
    books()
    books([TWO_GAMES[0], TWO_GAMES[0]])
    assert pipeline.check([1], "fri/game_2.csv", games=0).pattern == "line"
    for prizes in ((20, 30), (30, 40)):
        books([{"pattern": "line", "prize": prize} for prize in prizes])
    game = json.loads(Path("fri/deal.json").read_bytes())["sets"][1]["game"]
    assert game["prizes"]["stages"][0]["value"] == 40


@pytest.mark.slow
def test_a_run_without_books_leaves_them_their_rules_and_their_seed(books):
    books(calling="odd_even")
    cards = Path("fri/game_2.csv").read_bytes()
    books([{"pattern": "x"}], books=None)
    found = pipeline.check([1], "fri/game_2.csv", games=0)
    assert (found.pattern, found.calling) == ("blackout", "odd_even")
    books(calling="odd_even")
    assert Path("fri/game_2.csv").read_bytes() == cards


@pytest.mark.slow
def test_cards_and_books_share_a_folder(books):
    pipeline.deal(3, pattern="x", output="fri")
    books()
    patterns = [
        pipeline.check([1], f"fri/{file}.csv", games=0).pattern for file in ("cards", "game_2")
    ]
    assert patterns == ["x", "blackout"]


@pytest.mark.slow
def test_of_two_runs_into_one_folder_one_is_refused_and_the_other_is_whole(books, monkeypatch):
    both_have_looked, check = Barrier(2, timeout=60), set_folder.SetFolder.check

    def check_then_wait(*arguments):
        found = check(*arguments)
        both_have_looked.wait()
        return found

    monkeypatch.setattr(set_folder.SetFolder, "check", check_then_wait)
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(books) for _ in range(2)]
    (refused,) = filter(None, (run.exception() for run in runs))
    assert "another run is writing" in str(refused)
    (seed,) = (run.result().seed.item() for run in runs if not run.exception())
    monkeypatch.setattr(set_folder.SetFolder, "check", check)
    books(seed=seed, output="alone")
    for name in ("game_1.csv", "game_2.csv", "deal.json", "books.html"):
        assert Path("fri", name).read_bytes() == Path("alone", name).read_bytes()
    assert f"seed: {seed}" in Path("fri/config.yaml").read_text()


@pytest.mark.parametrize("keys", [{}, {"seed": "new"}, {"seed": 2**62 + 12345}])
@pytest.mark.slow
def test_books_have_a_long_seed_that_no_report_shows(books, cli, keys):
    seed = books(report=True, **keys).seed.item()
    assert seed > 2**32
    assert cli("report", "fri", "--output", "again")[0] == 0
    shown = ["fri/report.html", "again/report.html", "fri/books.html", "fri/summary.csv"]
    for text in (*(Path(name).read_text(encoding="utf-8") for name in shown), cli("runs", ".")[1]):
        assert str(seed) not in text
        assert f"{seed:,}" not in text
    for_players = Path("fri/books.html").read_text(encoding="utf-8").split('class="caller"')[0]
    assert "<ol" not in for_players + Path("fri/report.html").read_text(encoding="utf-8")


def test_a_night_that_is_repeated_without_its_books_does_not_take_their_seed(books, client):
    books()
    assert pipeline.night(config="fri", books=None, client=client).seed == 0


@pytest.mark.slow
def test_books_do_not_take_the_seed_of_a_run_that_printed_none(books, client):
    books(books=None, output="plan")
    assert pipeline.night(config="plan", books=2, output="sat", client=client).seed > 2**32
    pipeline.night(config="sat", output="copy", client=client)
    assert Path("copy/game_1.csv").read_bytes() == Path("sat/game_1.csv").read_bytes()


@pytest.mark.parametrize(
    ("sold", "ids"),
    [
        ("books:2", [4, 5, 6]),
        ("Books: 1,3-4", [1, 2, 3, 7, 8, 9, 10, 11, 12]),
        ("11,book:1,cards:7", [1, 2, 3, 7, 11]),
        (["books:4"], [10, 11, 12]),
    ],
)
@pytest.mark.slow
def test_books_are_sold_by_their_numbers(books, sold, ids):
    books(cards_each=3)
    found = pipeline.check([1], "fri/game_1.csv", sold=sold, games=0)
    assert found.card_id.values.tolist() == list(map(str, ids))


def test_strips_are_sold_by_their_numbers():
    pipeline.deal(strips=3, variant="uk90", output="set")
    found = pipeline.check([1], "set", sold="strips:2", games=0)
    assert found.card_id.values.tolist() == list(map(str, range(7, 13)))
    for sold, message in {"strips:4": "there is no strip '4'", "books:1": "not dealt in"}.items():
        with pytest.raises(InputError, match=message):
            pipeline.check([1], "set", sold=sold, games=0)


@pytest.mark.parametrize(
    ("cards", "sold", "in_play"),
    [
        (1500, "1-1,200", None),
        (300, "1-1,200", None),
        (1500, "1,200", None),
        (1500, "1-1200", 1200),
        (1500, "1, 200", 2),
        (1500, "1,200,1300", 3),
        (400, "1-240,301", 241),
    ],
)
@pytest.mark.slow
def test_a_comma_that_may_mark_thousands_is_refused(cards, sold, in_play):
    deck = pipeline.deal(cards)
    if in_play:
        assert pipeline.check([1], deck, sold=sold, games=0).sizes["card_id"] == in_play
    else:
        with pytest.raises(InputError, match="1,200 could be one number or two; write 1200"):
            pipeline.check([1], deck, sold=sold, games=0)


@pytest.mark.parametrize(
    ("deck", "page", "rules"),
    [
        ("wild", "wild/cards.html", {"calling": "odd_even"}),
        ("turns", "turns/cards.html", {"calling": "cyclic", "calling.order": "ONGIB"}),
        (
            "books/game_2.csv",
            "books/books.html",
            {"calling": "cyclic", "free_space": False, "pattern": "blackout"},
        ),
    ],
)
def test_sets_of_the_third_release_have_their_rules_and_their_calls(deck, page, rules):
    (found,), (told,) = (scenarios(deck=RELEASED / deck, **keys) for keys in ({}, rules))
    assert found.game == told.game
    pipeline.deal(deck=RELEASED / deck, output="again")
    assert printed_calls("again/cards.html") == printed_calls(RELEASED / page)[-1:]


@pytest.mark.slow
def test_released_books_keep_their_rules_when_their_run_is_replaced(books, cli):
    shutil.copytree(RELEASED / "books", "fri")
    calls = printed_calls("fri/books.html")
    pipeline.night(config="fri", output="fri")
    assert printed_calls("fri/books.html") == calls
    shutil.copytree(RELEASED / "books", "more")
    pipeline.night(config="more", output="more", books=5)
    printed = lines_by_game(RELEASED / "books")
    assert [game[: len(printed[0])] for game in lines_by_game("more")] == printed
    assert codes_on("more/books.html") == codes_on(RELEASED / "books/books.html")
    shutil.copytree(RELEASED / "books", "sat")
    books([{"pattern": "x"}], books=None, output="sat")
    first = pipeline.check(calls[0][:1], "sat/game_1.csv", sold="books:2", games=0)
    assert (first.pattern, first.sizes["stage"], list(first.card_id)) == (
        "line+posts",
        2,
        ["3", "4"],
    )
    _, out, _ = cli("check", "deck=sat/game_2.csv", "card=1", f"called={','.join(calls[1])}")
    assert "the consolation, $50" in " ".join(out.split())


def test_books_whose_run_is_gone_ask_for_their_pattern():
    shutil.copytree(RELEASED / "books", "fri")
    Path("fri/config.yaml").unlink()
    with pytest.raises(InputError, match="give its pattern="):
        pipeline.check([1], "fri/game_2.csv")
    assert pipeline.check([1], "fri/game_2.csv", pattern="x", games=0).pattern == "x"
