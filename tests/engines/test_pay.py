"""Pay tables: the exact methods against enumeration, and the simulation against both."""

from dataclasses import replace
from functools import cache
from itertools import combinations, permutations
from math import comb
from unittest.mock import patch

import numpy as np
import pytest
from helpers import Z_LIMIT, call_balls, referee, scenario, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engines.exact import exact_odds
from pipeline.engines.pay import Budget, price_table
from pipeline.rules import Calling, Deck, Game, Goal, Scenario, Variant
from pipeline.rules.pay_table import PayTable, Prize

BALLS = 7
TINY = ["variant=classroom", "variant.size=2", "free_space=false"]
SHAPES = [cells for size in (1, 2, 3, 4) for cells in combinations(range(4), size)]
ROWS_COLUMNS_THREE = ((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 1, 2),)
# The call that marks each cell of a 2×2 card. All of these are equally likely.
MARKED_AT = np.array(list(permutations(range(1, BALLS + 1), 4)))


@st.composite
def prizes(draw, limits=range(1, BALLS + 1)):
    shapes = tuple(draw(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=14, unique=True)))
    need = draw(st.integers(1, min(len(shapes), 3)))
    goal = Goal(2, 2, shapes, ("",) * len(shapes), need)
    return Prize(goal, draw(st.sampled_from(limits)), draw(st.sampled_from([0, 1, 2, 2, 5, 40])))


tables = st.builds(PayTable, st.lists(prizes(), min_size=1, max_size=5).map(tuple), st.booleans())


def priced(table, case, exact=True, seed=0, aim=1.0, games=4000):
    return price_table(table, case, exact, seed, Budget(aim, games, games))


def won_at(goal, marked_at):
    complete_at = [marked_at[:, shape].max(axis=1) for shape in goal.shapes]
    return np.sort(complete_at, axis=0)[goal.need - 1]


def by_counting(table, marked_at, ends=None):
    """The figures of the sheet, over some equally likely games."""
    met = np.array([won_at(row.goal, marked_at) <= (row.within or ends) for row in table.rows])
    pays = np.array([row.pays for row in table.rows])
    if not table.pays_all:
        best = np.where(met, pays[:, None], -1).argmax(axis=0)
        met &= np.arange(len(pays))[:, None] == best
    paid = pays @ met
    figures = met.mean(axis=1), paid.mean(), paid.std(), (paid > 0).mean()
    return dict(zip(("p_paid", "mean", "deviation", "hit_rate"), figures, strict=True))


@settings(max_examples=120)
@given(tables)
def test_random_tables_equal_enumeration(table):
    found = priced(table, scenario(*TINY, f"variant.balls={BALLS}"), games=0)
    for name, truth in by_counting(table, MARKED_AT).items():
        assert found[name][0] == pytest.approx(truth, abs=1e-7 if name == "deviation" else 1e-12)
        assert not found[name][1].any()
    assert np.array_equal(found["p_paid"][0] == 0, by_counting(table, MARKED_AT)["p_paid"] == 0)


@settings(max_examples=40)
@given(tables)
def test_the_simulation_agrees_with_enumeration_within_its_errors(table):
    found = priced(table, scenario(*TINY, f"variant.balls={BALLS}"), exact=False)
    for name, truth in by_counting(table, MARKED_AT).items():
        value, error = found[name]
        assert np.all(np.abs(value - truth) <= Z_LIMIT * error + 1e-9), name


TWO_COLUMNS = Variant(rows=2, columns=2, pools=2, pool_size=3)
EVERY_CARD = [
    (top_left, top_right, low_left, low_right)
    for top_left, low_left in permutations((1, 2, 3), 2)
    for top_right, low_right in permutations((4, 5, 6), 2)
]
DECKS = [((1, 5, 3, 4),), ((1, 5, 3, 6), (2, 4, 1, 6), (3, 5, 2, 4))]
CALLINGS = [
    Calling((0, 1)),
    Calling((1,)),
    Calling((1, 0), in_turn=True),
    Calling((0, 0, 1), in_turn=True),
    Calling((0, 1), wild="parity"),
]
ANY_COLUMN = Goal(2, 2, ROWS_COLUMNS_THREE[1], ("", ""))


@st.composite
def small_games(draw):
    """A table, and a game on two columns of three balls. Only a deck has several cards in play."""
    cards, calling = draw(st.sampled_from([None, *DECKS])), draw(st.sampled_from(CALLINGS))
    deck = cards and Deck(TWO_COLUMNS, np.array(cards, np.uint8).tobytes())
    game = Game(TWO_COLUMNS, ANY_COLUMN, False, calling, deck)
    limits = [
        *range(1, game.calls + 1),
        *[None] * draw(st.sampled_from([0, 0, 3] if deck else [0])),
    ]
    rows = draw(st.lists(prizes(limits), min_size=1, max_size=4))
    in_play = draw(st.integers(1, len(deck))) if deck else 1
    return PayTable(tuple(rows), draw(st.booleans())), Scenario(game, in_play)


@cache
def every_game(case):
    """By the referee: the call that marks each cell of the first card, and the game's last call."""
    game, marked_at, ends = case.game, [], []
    hands = list(permutations(game.deck.cards.tolist() if game.deck else EVERY_CARD, case.cards))
    balls = [ball for pool in set(game.calling.pools) for ball in game.variant.balls_of(pool)]
    for order in permutations(balls):
        calls = enumerate(call_balls(game, order), 1)
        called_at = {ball: call for call, marked in calls for ball in marked}
        marked_at += [[called_at.get(ball, 99) for ball in hand[0]] for hand in hands]
        ends += [referee(game, hand, order)[0].calls for hand in hands if game.deck]
    return np.array(marked_at), np.array(ends)


def check_against_the_referee(table, case, exact):
    found, truths = priced(table, case, exact), by_counting(table, *every_game(case))
    for name, truth in truths.items():
        value, error = found[name]
        assert np.all(np.abs(value - truth) <= Z_LIMIT * error + 1e-7), name
    said_never = (found["p_paid"] == 0).all(axis=0)
    assert not truths["p_paid"][said_never].any()
    if exact and not table.waits_for_the_end and (case.game.deck or not case.game.calling.wild):
        assert found["games"] == 0
        assert np.array_equal(said_never, truths["p_paid"] == 0)


@settings(max_examples=80)
@given(small_games())
def test_any_deck_and_calling_agree_with_the_referee(game):
    check_against_the_referee(*game, exact=True)


@pytest.mark.slow
@settings(max_examples=250)
@given(small_games(), st.booleans(), st.sampled_from([0, 1]))
def test_so_do_their_ordinary_and_their_forced_games(game, exact, common):
    with patch("pipeline.engines.pay.simulated._COMMON", common):  # 1 forces every row
        check_against_the_referee(*game, exact)


def table_of(*rows, pays_all=False, **keys):
    prizes = (Prize(scenario(pattern=name, **keys).game.goal, *rest) for name, *rest in rows)
    return PayTable(tuple(prizes), pays_all)


def test_a_top_prize_of_one_in_ten_million_is_as_well_known_as_the_rest():
    table = table_of(("blackout", 44, 10**5), ("x", 25, 100), ("line", 30, 2))
    exact, simulated = (priced(table, scenario(), each, games=10**6) for each in (True, False))
    assert 1e-8 < exact["p_paid"][0, 0] < 1e-7
    values, errors = simulated["p_paid"]
    assert np.all(np.abs(values - exact["p_paid"][0]) < Z_LIMIT * errors)
    assert np.all((errors > 0) & (errors < 0.01 * values))


def test_rows_stay_exact_until_the_terms_are_too_many(monkeypatch):
    table = table_of(("blackout", 50, 900), ("x", 25, 100), ("line", 30, 2))
    whole = priced(table, scenario())
    monkeypatch.setattr("pipeline.engines.pay.exact._MOST_STEPS", 100)
    values, errors = priced(table, scenario())["p_paid"]
    assert list(errors > 0) == [False, False, True]
    assert np.all(np.abs(values - whole["p_paid"][0]) <= Z_LIMIT * errors)


@pytest.mark.parametrize("calling", ["cyclic", "wild_digit"])
def test_other_callings_are_exact_for_one_pattern_and_agree_with_plain_games(calling):
    table, case = table_of(("line", 20, 10), ("line", 30, 2)), scenario(calling=calling)
    exact, simulated = (priced(table, case, each, games=20_000)["mean"] for each in (True, False))
    assert exact[1] == 0
    assert abs(simulated[0] - exact[0]) < Z_LIMIT * simulated[1]


@pytest.mark.slow
@pytest.mark.parametrize(("pays_all", "common"), [(False, 0), (False, 1), (True, 1)])
@pytest.mark.parametrize("pattern", ["row", "diagonal+blackout"])
def test_rows_that_stop_at_the_end_agree_with_the_referee(pattern, pays_all, common, monkeypatch):
    monkeypatch.setattr("pipeline.engines.pay.simulated._COMMON", common)  # 1 forces every row
    *_, case = scenarios(*TINY, "variant.balls=9", "cards=3", f"pattern={pattern}")
    row, column, three = (Goal(2, 2, shapes, ("",) * len(shapes)) for shapes in ROWS_COLUMNS_THREE)
    table = PayTable((Prize(row, None, 1), Prize(column, 3, 4), Prize(three, None, 9)), pays_all)
    random, games, marked_at, ends = np.random.default_rng(1), 6000, [], []
    for _ in range(games):
        cards, balls = [random.permutation(9)[:4] + 1 for _ in range(3)], random.permutation(9) + 1
        ends.append(referee(case.game, cards, balls)[-1].calls)
        marked_at.append(np.argsort(balls)[cards[0] - 1] + 1)
    truth = by_counting(table, np.array(marked_at), np.array(ends))["p_paid"]
    values, errors = priced(table, case, games=50_000)["p_paid"]
    assert np.all(np.abs(values - truth) < Z_LIMIT * np.hypot(errors, np.sqrt(truth / games)))


@pytest.mark.parametrize(
    ("calling", "rows"),
    [
        ("cyclic", [("blackout", 40, 10**6), ("x", 20, 900), ("line", 6, 40)]),
        ("wild_digit", [("x", 22, 900), ("x", 26, 40)]),
    ],
)
def test_rare_rows_are_forced_under_other_callings(calling, rows):
    table, case = table_of(*rows), scenario(calling=calling)
    truth = priced(table, case, games=0)["p_paid"][0]
    values, errors = priced(table, case, exact=False, games=20_000)["p_paid"]
    assert np.all(np.abs(values - truth) < Z_LIMIT * errors)
    assert np.all(errors < np.sqrt(truth / 20_000) / 2)  # that of so many ordinary games


@pytest.mark.parametrize("pays_all", [False, True])
def test_a_row_that_is_not_seen_gets_all_its_games_and_an_error_that_covers_it(pays_all):
    table = table_of(("blackout", 1, 10**4), pays_all=pays_all)
    case = scenario(calling="odd_even")
    truth, found = (priced(table, case, each, aim=1e9, games=9000) for each in (True, False))
    assert truth["mean"][0] > 0
    assert (found["games"], found["mean"][0]) == (9000, 0)
    # One more game might have paid the prize.
    assert found["mean"][1] == pytest.approx(10**4 / 9000)
    assert found["deviation"][1] == pytest.approx(np.std([10**4] + [0] * 8999), rel=1e-3)


def test_the_error_covers_a_prize_that_only_the_longest_games_pay():
    goal = Goal(5, 5, ((0,), (1,), (2,), (3,)), ("",) * 4)
    case = Scenario(replace(scenario().game, goal=goal), 1)
    others = Goal(5, 5, (tuple(range(4, 25)),), ("",))
    value, error = priced(PayTable((Prize(others, None, 1),)), case, games=5000)["mean"]
    # Twenty cells of the card must all be marked before the first of the other four.
    assert abs(value - 1 / comb(24, 4)) < Z_LIMIT * error


def test_winning_the_game_itself_has_the_chance_that_the_exact_engine_gives():
    case = scenario(cards=80, pattern="four_corners")
    value, error = priced(table_of(("four_corners", None, 1)), case, games=10**5)["mean"]
    assert abs(value - exact_odds(case.game, [80])[0].mean_winners / 80) < Z_LIMIT * error
    assert error < 0.03 * value


def test_a_row_that_waits_for_the_end_can_be_known_never_to_be_paid():
    table = table_of(("line", None, 2), ("diagonal", None, 2))
    values, errors = priced(table, scenario(cards=5))["p_paid"]
    assert (values[1], errors[1]) == (0, 0)
