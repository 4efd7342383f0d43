"""`sample`: each game is judged ball by ball, and all of them against the exact odds."""

import re
import sys
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pytest
import xarray as xr
from distributed import Client
from files import write
from helpers import ALPHA, DATA, ROOT, call_balls, fit, plausible, referee, scenarios

from pipeline import InputError, sample
from pipeline.config.assemble import make_plan
from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import single_games
from pipeline.plan.keys import KEYS
from pipeline.verbs.sample import VERB

DECK = DATA / "cards" / "spreadsheet.csv"
WORDS = ROOT / "examples" / "words.txt"
RULES = {
    "line": {},
    "no free centre": {"free_space": False, "pattern": "x"},
    "two shapes": {"pattern": "row", "pattern.need": 2},
    "in turn": {"calling": "cyclic", "calling.order": "OOBBINNG"},
    "one column": {"calling": "column_n"},
    "unused columns": {"calling": "skip_unused", "pattern": "four_corners"},
    "wild digit": {"calling": "wild_digit"},
    "odd or even": {"calling": "odd_even", "pattern": "four_corners", "prizes": 2},
    "stages": {"pattern": "line+four_corners+row", "prizes": 3, "my_cards": 2},
    "a stage that never ends": {"pattern": "line+x+column", "calling": "column_b"},
    "never": {"pattern": "x", "calling": "column_b"},
    "all win": {"prizes": "all"},
    "uk80": {"variant": "uk80"},
    "speed30": {"variant": "speed30", "pattern": "blackout"},
    "most balls": {"variant": "classroom", "variant.balls": 255, "pattern": "blackout"},
    "words": {"variant": "classroom", "variant.words": WORDS},
    "tickets": {"variant": "uk90", "pattern": "line+two_lines+full_house"},
    "strips of tickets": {"variant": "uk90", "deck": "strips", "cards": 8, "prizes": 2},
    "strips of cards": {"deck": "strips", "my_cards": 3},
    "part of a deck": {"deck": DECK, "cards": 2},
    "a whole deck": {"deck": DECK, "cards": "all", "my_cards": 1, "pattern": "line+x"},
}


def last_scenario(keys):
    return scenarios(**keys)[-1]


def whole_order(game, drawn):
    """The balls drawn, then the wild ones, which are marked without being drawn."""
    drawn = [ball for ball in drawn if ball]
    pools = sorted(set(game.calling.pools))
    return drawn + [b for pool in pools for b in game.variant.balls_of(pool) if b not in drawn]


def by_stage(variable):
    return (variable if "stage" in variable.dims else variable.expand_dims("stage", 1)).values


@pytest.mark.parametrize("name", RULES)
def test_every_game_passes_the_referee(name):
    keys = {"cards": 4} | RULES[name]
    game, games = last_scenario(keys).game, sample(5, **keys)
    calls, winners, won_at = (by_stage(games[each]) for each in ("calls", "winners", "won_at"))
    for number in range(games.sizes["game"]):
        drawn = games.ball.values[number].tolist()
        order = whole_order(game, drawn)
        marks = list(call_balls(game, order))
        assert all(ball in marked for ball, marked in zip(drawn, marks, strict=False))
        assert np.count_nonzero(drawn) == len(marks)

        cards = games.numbers.values[number].reshape(games.sizes["card"], -1).tolist()
        call_of = {ball: call for call, marked in enumerate(marks, 1) for ball in marked}
        expected = [call_of.get(ball, 0) for card in cards for ball in card]
        assert games.marked_at.values[number].ravel().tolist() == expected

        verdicts = referee(game, cards, order)
        for stage, verdict in enumerate(verdicts):
            assert calls[number, stage] == verdict.calls
            assert winners[number, stage] == len(verdict.winners)
            holders = np.flatnonzero(won_at[number, stage] <= verdict.calls)
            assert holders.tolist() == verdict.winners
        for variable in (calls, winners, won_at):  # from the first stage that never ends
            assert not variable[number, len(verdicts) :].any()
        for stage, goal in enumerate(game.goals[: len(verdicts)]):
            alone = replace(game, goal=goal, earlier=(), prizes=1)
            own = [referee(alone, [card], order) for card in cards]
            assert won_at[number, stage].tolist() == [verdict.calls for (verdict,) in own]


def test_every_key_of_the_game_is_among_those_rules():
    used = {key.partition(".")[0] for keys in RULES.values() for key in keys}
    taken = {name for name in VERB.shared if KEYS[name].role == "swept"}
    assert used | {"seed"} == taken


@pytest.mark.parametrize(
    "keys",
    [
        {"cards": 1},
        {"cards": 7, "calling": "cyclic", "free_space": False, "pattern": "four_corners"},
        {"cards": 5, "calling": "wild_digit", "pattern": "four_corners"},
        {"cards": 5, "pattern": "row", "prizes": 2, "my_cards": 2},
        {"cards": 3, "pattern": "four_corners+blackout"},
        {"cards": 3, "variant": "classroom", "variant.words": WORDS, "pattern": "row"},
    ],
)
def test_the_games_fit_the_exact_odds(keys):
    case, games = last_scenario(keys), sample(30_000, **keys)
    games = games.isel(stage=-1, missing_dims="ignore")
    (odds,) = exact_odds(case.game, [case.cards], case.question)
    histogram = np.bincount(games.calls, minlength=len(odds.pmf) + 1)[1:]
    assert fit(histogram, odds.pmf) > ALPHA
    assert fit(histogram, np.roll(odds.pmf, 1)) < ALPHA  # as if calls were counted from 0
    assert plausible((games.winners > case.game.prizes).sum(), 30_000, odds.p_tie)
    if case.question.my_cards:
        i_won = ((games.won_at <= games.calls) & games.mine).any("card")
        assert plausible(i_won.sum(), 30_000, odds.p_my_win)


def test_cards_and_balls_are_uniform_even_where_the_pattern_ignores_them():
    games = sample(6000, cards=2, pattern="four_corners", free_space=False)
    columns = games.numbers.values.astype(int) - 1 - 15 * np.arange(5)  # each from 0 to 14
    assert (np.diff(np.sort(columns, axis=2), axis=2) > 0).all()
    for cell in columns.reshape(6000, -1).T:
        assert fit(np.bincount(cell, minlength=15), np.full(15, 1 / 15)) > ALPHA
    for call in games.ball.values.T[[0, 37, 74]]:
        assert fit(np.bincount(call, minlength=76)[1:], np.full(75, 1 / 75)) > ALPHA


def test_the_first_ball_is_uniform_when_it_makes_others_wild():
    first = sample(6000, calling="odd_even").ball.sel(call=1)
    assert fit(np.bincount(first, minlength=76)[1:], np.full(75, 1 / 75)) > ALPHA


def test_a_deck_is_dealt_evenly_and_its_cards_are_named():
    whole, games = sample(1, deck=DECK, cards="all"), sample(3000, deck=DECK, cards=2)
    size = whole.sizes["card"]
    assert whole.deck_index.values.tolist() == [list(range(size))]
    assert np.array_equal(games.numbers, whole.numbers.values[0][games.deck_index])
    assert games.card_id.values.tolist() == list(make_plan(keys={"deck": DECK}).points[0].card_ids)
    hands = np.sort(games.deck_index).tolist()
    counts = [hands.count(list(pair)) for pair in combinations(range(size), 2)]
    assert sum(counts) == 3000
    assert fit(counts, np.full(len(counts), 1 / len(counts))) > ALPHA


@pytest.mark.parametrize(("variant", "size", "balls"), [("uk90", 6, 90), ("us75", 3, 75)])
def test_each_strip_holds_every_ball_once(variant, size, balls):
    games = sample(20, variant=variant, deck="strips", cards=2 * size, free_space=False)
    assert (np.sort(games.numbers.values.reshape(40, balls)) == np.arange(1, balls + 1)).all()


def test_a_line_on_one_strip_fits_its_closed_form():
    def going(calls):  # by inclusion and exclusion over the 18 rows, which share no ball
        return sum(
            (-1) ** n * comb(18, n) * comb(calls, 5 * n) / comb(90, 5 * n) for n in range(19)
        )

    games = sample(10_000, variant="uk90", deck="strips", cards=6)
    pmf = -np.diff([going(calls) for calls in range(74)])  # 73 balls must fill a row
    assert fit(np.bincount(games.calls, minlength=74)[1:], pmf.clip(0)) > ALPHA


def test_tickets_are_rows_of_five_numbers_from_different_columns():
    numbers = sample(50, variant="uk90", cards=2).numbers.values.astype(int)
    assert numbers.shape == (50, 2, 3, 5)
    assert (np.diff((numbers // 10).clip(max=8)) > 0).all()


def test_words_name_the_balls():
    write("fruit.txt", "fig\nkiwi\nlime\npear\nplum")
    games = sample(1, variant="classroom", overrides=["variant.size=2", "variant.words=fruit.txt"])
    assert games.word.values.tolist() == ["", "fig", "kiwi", "lime", "pear", "plum"]
    called = games.word.sel(number=games.ball).values[0]
    assert called[games.ball.values[0].argsort()].tolist() == games.word.values[1:].tolist()
    assert "word" not in sample(1).coords


@pytest.mark.parametrize(
    "name", ["line", "wild digit", "stages", "strips of tickets", "part of a deck"]
)
def test_the_games_depend_on_neither_chunks_nor_their_number(monkeypatch, name):
    monkeypatch.setattr(single_games, "_USUAL_BATCH", 1)  # so that batches have 128 games
    keys = {"cards": 3} | RULES[name]
    whole = sample(300, **keys)
    for chunks in (77, {"game": 128}, "auto"):
        lazy = sample(300, chunks, **keys)
        assert all(variable.chunks for variable in lazy.data_vars.values())
        xr.testing.assert_identical(lazy.compute(scheduler="synchronous"), whole)
    xr.testing.assert_identical(sample(130, **keys), whole.isel(game=slice(130)))
    assert len(np.unique(whole.ball, axis=0)) == 300  # no block repeats another


def test_patterns_share_their_games_and_seeds_do_not():
    line, cross, other = sample(50), sample(50, pattern="x"), sample(50, seed=1)
    assert np.array_equal(line.marked_at, cross.marked_at)
    assert (line.calls <= cross.calls).all()
    assert not np.array_equal(line.ball, other.ball)
    assert not np.array_equal(line.numbers, other.numbers)


def test_a_sample_is_saved_and_reopened_whole():
    games = sample(5, **RULES["a whole deck"])
    games.to_netcdf("games.nc")
    xr.testing.assert_identical(xr.load_dataset("games.nc"), games)


def test_a_run_gives_its_point(sweep):
    sweep(cards=[2, 3], pattern="x", seed=4, games=0, output="run")
    expected = sample(5, cards=3, pattern="x", seed=4)
    xr.testing.assert_identical(sample(5, config="run", cards=3), expected)


def test_the_size_limit_names_the_most_games_that_fit(monkeypatch):
    monkeypatch.setattr("pipeline.verbs.sample.work.MAX_BYTES", 10**5)
    with pytest.raises(InputError, match="add chunks='auto'") as refusal:
        sample(1000, cards=3)
    most = int(re.search(r"at most (\d+) games", str(refusal.value))[1])
    held = sum(each.nbytes for each in sample(most, cards=3).data_vars.values())
    assert held <= 10**5 < held / most * (most + 1)
    with pytest.raises(InputError, match="add chunks='auto'"):
        sample(most + 1, cards=3)


@pytest.mark.slow
def test_a_huge_sample_plays_only_the_chunks_that_are_used():
    games = sample(1e9, chunks="auto")
    xr.testing.assert_identical(games.isel(game=slice(3)).compute(), sample(3))


@pytest.mark.parametrize(
    ("games", "keys", "message"),
    [
        (1e8, {}, "the limit is 1,000 MB"),
        (0, {}, "games=0"),
        (1.5, {}, "games=1.5"),
        (10, {"chunks": 0}, "chunks=0"),
        (10, {"chunks": {"card": 1}}, "only `game` can be cut"),
        (1e9, {"chunks": 10}, "up to 100,000 chunks"),
        (1e9, {"chunks": 1e9}, "of up to 1,000 MB"),
        (1e12, {"chunks": "auto", "cards": 100}, "will not fit"),
        (10, {"cards": 1e7}, "limit of 1,000,000 for simulation; use fewer cards$"),
        (10, {"cards": 6e5, "pattern": "line+x"}, "the limit is 500,000; use fewer cards$"),
        (10, {"cards": [1, 2]}, "cards has 2 values"),
        (10, {"prizes": 2}, "prizes=2 is more than cards=1"),
        (10, {"overrides": ["games=4"]}, "games is given twice"),
        (10, {"output": "run"}, "drop output"),
        (10, {"client": object()}, "whichever Dask client"),
    ],
)
def test_bad_input(games, keys, message):
    with pytest.raises(InputError, match=message):
        sample(games, **keys)


@pytest.mark.slow
def test_chunks_are_played_by_workers_that_lack_the_package(processes):
    write("theirs/pipeline.py", "raise ImportError('somebody else has this name')")
    processes.scheduler(PYTHONPATH="theirs")
    processes.worker(PYTHONPATH="theirs")
    keys = RULES["a whole deck"]
    with Client(processes.address) as client:
        xr.testing.assert_identical(sample(300, 100, **keys).compute(), sample(300, **keys))
        (loaded,) = client.run(lambda: list(sys.modules)).values()
    assert "pipeline" not in loaded
    assert any(name.endswith(".single_games") for name in loaded)
