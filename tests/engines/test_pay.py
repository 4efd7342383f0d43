"""Pay tables: the exact methods against enumeration, and the simulation against both."""

from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations, product
from math import comb
from unittest.mock import patch

import numpy as np
import pytest
from helpers import Z_LIMIT, call_balls, referee, scenario, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engines.exact import exact_odds
from pipeline.engines.pay import Budget, price_table
from pipeline.engines.pay.rivals import pick_wins
from pipeline.engines.pay.terms import Terms
from pipeline.engines.tasks import UNFINISHED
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
    within, pays = draw(st.sampled_from(limits)), draw(st.sampled_from([0, 1, 2, 2, 5, 40]))
    or_end = None in limits and within is not None and draw(st.booleans())
    return Prize(goal, within, pays, draw(st.sampled_from([0, 0, 0, 1, 1, 2, 3])), or_end)


tables = st.builds(PayTable, st.lists(prizes(), min_size=1, max_size=5).map(tuple))


def priced(table, case, exact=True, seed=0, aim=1.0, games=4000):
    found = None
    while found is None or UNFINISHED in found:
        found = price_table(table, case, exact, seed, Budget(aim, games, games), found)
    return found


def won_at(goal, marked_at):
    complete_at = [marked_at[:, shape].max(axis=1) for shape in goal.shapes]
    return np.sort(complete_at, axis=0)[goal.need - 1]


def rows_paid(table, marked_at, ends=None):
    """(row, game)"""
    paid = np.zeros((len(table.rows), len(marked_at)), bool)
    for at, row in sorted(enumerate(table.rows), key=lambda each: -each[1].pays):
        call = won_at(row.goal, marked_at)
        is_met = (call <= (row.within or 50)) & (call <= ends if row.stops else True)
        paid[at] = is_met & ~paid[[other.group == row.group for other in table.rows]].any(axis=0)
    return paid


def by_counting(table, marked_at, ends=None):
    """The figures of the sheet, over some equally likely games."""
    paid = rows_paid(table, marked_at, ends)
    total = [row.pays for row in table.rows] @ paid
    figures = paid.mean(axis=1), total.mean(), total.std(), (total > 0).mean()
    return dict(zip(("p_paid", "mean", "deviation", "hit_rate"), figures, strict=True))


def chances_of_more(found, amounts):
    """That a card is paid more than each amount."""
    return found["totals"][1] @ (found["totals"][0][:, None] > amounts)


@settings(max_examples=80)
@given(tables)
def test_random_tables_equal_enumeration(table):
    found = priced(table, scenario(*TINY, f"variant.balls={BALLS}"), games=0)
    for name, truth in by_counting(table, MARKED_AT).items():
        assert found[name][0] == pytest.approx(truth, abs=1e-7 if name == "deviation" else 1e-12)
        assert not found[name][1].any()
    assert np.array_equal(found["p_paid"][0] == 0, by_counting(table, MARKED_AT)["p_paid"] == 0)
    each = rows_paid(table, MARKED_AT) * np.array([[row.pays] for row in table.rows])
    total, amounts = each.sum(axis=0), np.unique([0, *each.sum(axis=0)])
    assert found["covariances"] == pytest.approx(each @ (total - total.mean()) / len(total))
    assert chances_of_more(found, amounts) == pytest.approx((total > amounts[:, None]).mean(axis=1))


@settings(max_examples=40)
@given(tables)
def test_the_simulation_agrees_with_enumeration_within_its_errors(table):
    found = priced(table, scenario(*TINY, f"variant.balls={BALLS}"), exact=False)
    for name, truth in by_counting(table, MARKED_AT).items():
        value, error = found[name]
        assert np.all(np.abs(value - truth) <= Z_LIMIT * error + 1e-7), name
    total = [row.pays for row in table.rows] @ rows_paid(table, MARKED_AT)
    amounts = np.unique([0, *total])
    truth = (total > amounts[:, None]).mean(axis=1)
    assert chances_of_more(found, amounts) == pytest.approx(truth, abs=Z_LIMIT / 2000**0.5)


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
# Which ball a rival has in which row of a column cannot matter to a game that any column wins.
RIVALS = [at for at, card in enumerate(EVERY_CARD) if card[0] < card[2] and card[1] < card[3]]
RANDOM_HANDS = list(product(range(len(EVERY_CARD)), RIVALS))
ANY_COLUMN = Goal(2, 2, ROWS_COLUMNS_THREE[1], ("", ""))


@st.composite
def small_games(draw):
    """A table, and a game on two columns of three balls."""
    cards, calling = draw(st.sampled_from([None, *DECKS])), draw(st.sampled_from(CALLINGS))
    deck = cards and Deck(TWO_COLUMNS, np.array(cards, np.uint8).tobytes())
    game = Game(TWO_COLUMNS, ANY_COLUMN, False, calling, deck)
    limits = [*range(1, game.calls + 1), *[None] * draw(st.sampled_from([0, 3]))]
    for_winning = st.builds(Prize, st.just(ANY_COLUMN), st.none(), st.just(3), st.integers(0, 1))
    rows = draw(st.lists(prizes(limits), min_size=1, max_size=4))
    rows += draw(st.lists(for_winning, max_size=int(None in limits)))
    return PayTable(tuple(rows)), Scenario(game, draw(st.integers(1, len(deck) if deck else 2)))


@cache
def every_game(case):
    """By the referee: the call that marks each cell of the first card, and the game's last call."""
    game, marked_at, ends = case.game, [], []
    cards = game.deck.cards.tolist() if game.deck else EVERY_CARD
    hands = np.array([*permutations(range(len(cards)), case.cards)] if game.deck else RANDOM_HANDS)
    hands = np.unique(hands[:, : case.cards], axis=0)
    balls = [ball for pool in set(game.calling.pools) for ball in game.variant.balls_of(pool)]
    for order in permutations(balls):
        calls = enumerate(call_balls(game, order), 1)
        called_at = {ball: call for call, marked in calls for ball in marked}
        marked_at.append(np.array([[called_at.get(ball, 99) for ball in card] for card in cards]))
        by_referee = [referee(game, [card], order)[0].calls for card in cards if game.deck]
        ends.append(by_referee or won_at(ANY_COLUMN, marked_at[-1]))
    marked_at, ends = np.array(marked_at)[:, hands[:, 0]], np.array(ends)[:, hands].min(axis=2)
    return marked_at.reshape(-1, 4), ends.ravel()


@contextmanager
def forcing_below(chance):
    names = dict.fromkeys(["_COMMON", "_COMMON_WITH_EXACT_RIVALS"], chance)
    with (
        patch.multiple("pipeline.engines.pay.strata", **names),
        patch("pipeline.engines.pay.simulated._LATE", 1),  # so that there are spare cards
    ):
        yield


def check_against_the_referee(table, case, exact):
    found, truths = priced(table, case, exact), by_counting(table, *every_game(case))
    for name, truth in truths.items():
        value, error = found[name]
        assert np.all(np.abs(value - truth) <= Z_LIMIT * error + 1e-7), name
    said_never = (found["p_paid"] == 0).all(axis=0)
    assert not truths["p_paid"][said_never].any()
    without_games = priced(table, case, games=0)
    if np.isnan(without_games["mean"][0]):
        low, high = without_games["bounds"]
        assert low - 1e-9 <= truths["mean"] <= high + 1e-9
    if exact and not table.waits_for_the_end and (case.game.deck or not case.game.calling.wild):
        assert found["games"] == 0
        assert np.array_equal(said_never, truths["p_paid"] == 0)


@settings(max_examples=50)
@given(small_games())
def test_any_deck_and_calling_agree_with_the_referee(game):
    check_against_the_referee(*game, exact=True)


@pytest.mark.slow
@settings(max_examples=220)
@given(small_games(), st.booleans(), st.sampled_from([0, 1]))
def test_so_do_their_ordinary_and_their_forced_games(game, exact, common):
    with forcing_below(common):  # 1 forces every row
        check_against_the_referee(*game, exact)


def table_of(*rows, **keys):
    prizes = (Prize(scenario(pattern=name, **keys).game.goal, *rest) for name, *rest in rows)
    return PayTable(tuple(prizes))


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
    monkeypatch.setattr("pipeline.engines.pay.exact._MOST_STEPS", 200)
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
@pytest.mark.parametrize(("group", "common"), [(0, 0), (0, 1), (1, 1)])
@pytest.mark.parametrize("pattern", ["row", "diagonal+blackout"])
def test_rows_that_stop_at_the_end_agree_with_the_referee(pattern, group, common):
    *_, case = scenarios(*TINY, "variant.balls=9", "cards=3", f"pattern={pattern}")
    row, column, three = (Goal(2, 2, shapes, ("",) * len(shapes)) for shapes in ROWS_COLUMNS_THREE)
    table = PayTable((Prize(row, None, 1), Prize(column, 3, 4, group), Prize(three, 5, 9, 0, True)))
    random, games, marked_at, ends = np.random.default_rng(1), 6000, [], []
    for _ in range(games):
        cards, balls = [random.permutation(9)[:4] + 1 for _ in range(3)], random.permutation(9) + 1
        ends.append(referee(case.game, cards, balls)[-1].calls)
        marked_at.append(np.argsort(balls)[cards[0] - 1] + 1)
    truth = by_counting(table, np.array(marked_at), np.array(ends))["p_paid"]
    with forcing_below(common):  # 1 forces every row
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


def test_a_row_that_is_not_seen_gets_all_its_games_and_an_error_that_covers_it():
    table = table_of(("blackout", 1, 10**4))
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
    table, truth = table_of(("four_corners", None, 1)), exact_odds(case.game, [80])[0].mean_winners
    value, error = priced(table, case, exact=False, games=10**5)["mean"]
    assert abs(value - truth / 80) < Z_LIMIT * error
    assert error < 0.01 * value
    assert list(priced(table, case)["mean"]) == [pytest.approx(truth / 80), 0]


def test_a_row_that_waits_for_the_end_can_be_known_never_to_be_paid():
    table = table_of(("line", None, 2), ("diagonal", None, 2))
    values, errors = priced(table, scenario(cards=5))["p_paid"]
    assert (values[1], errors[1]) == (0, 0)


def test_a_rare_row_that_waits_for_the_end_is_as_well_known_as_the_rest():
    # On a card of one pool, the rivals' calls tell nothing of ours, so the chances multiply.
    keys = {"variant": "classroom", "variant.size": 4, "variant.balls": 60, "free_space": False}
    case = scenario(pattern="four_corners", cards=200, **keys)
    inner = Goal(4, 4, ((1, 2, 4, 5, 6, 7, 8, 9, 10, 11),), ("",))
    truth = 0
    for call in range(10, 61):
        on_that_call = comb(call - 1, 9) / comb(60, 10)
        ours_is_not_sooner = 1 - comb(call - 10, 4) / comb(50, 4)
        truth += on_that_call * ours_is_not_sooner * (1 - comb(call - 1, 4) / comb(60, 4)) ** 199
    value, error = priced(PayTable((Prize(inner, None, 1),)), case, games=10**6)["mean"]
    assert abs(value - truth) < Z_LIMIT * error
    assert error < 0.01 * value < 1e-7


@pytest.mark.parametrize("size", [1, 3])
def test_spare_cards_weigh_a_game_by_the_choices_of_rivals_that_would_all_wait(size):
    keys = {"variant": "classroom", "variant.size": 4, "variant.balls": 48, "free_space": False}
    case = scenario(cards=3 * size, deck="strips" if size > 1 else "random", **keys)
    won_at = np.random.default_rng(0).integers(5, 30, (7 * size, 200), np.uint8)
    ours, *others = won_at.reshape(7, size, -1).min(axis=1) + 1
    ends, weight = pick_wins(case, won_at, np.full(200, 12, np.uint8))
    firsts = np.array([np.minimum(*pair) for pair in combinations(others, 2)])
    assert weight == pytest.approx((firsts >= 12).mean(axis=0))
    played = np.minimum(ours, firsts[(firsts >= 12).argmax(axis=0), np.arange(200)])
    assert np.array_equal(ends[weight > 0], played[weight > 0])


@pytest.mark.slow
def test_a_rare_row_among_dealt_cards_is_known_to_a_few_percent(monkeypatch):
    case, table = scenario(cards=20, pattern="four_corners"), table_of(("letter_z", None, 1))
    truth, truth_error = priced(table, case, games=20_000)["mean"]
    monkeypatch.setattr("pipeline.engines.pay.games.can_be_worked_out", lambda _: False)
    value, error = priced(table, case, games=30_000)["mean"]
    assert abs(value - truth) < Z_LIMIT * np.hypot(error, truth_error)
    assert error < 0.07 * value  # without spare cards it is several times that


def test_more_games_raise_the_limit_that_rare_rows_share():
    with patch.multiple("pipeline.engines.pay.simulated", _GAMES_FOR_ROWS=100, _FIRST_GAMES=10):
        assert priced(table_of(("line", 8, 1)), scenario(), False, games=300)["games"] > 100


@pytest.mark.slow
@pytest.mark.parametrize("calling", ["random", "cyclic", "skip_unused"])
def test_rivals_that_are_worked_out_agree_with_those_that_are_dealt(calling, monkeypatch):
    case = scenario(cards=12, calling=calling, pattern="four_corners")
    table = table_of(("column", None, 9), ("four_corners", 22, 3, 0, True), ("line", 9, 1, 1, True))
    worked_out = priced(table, case, games=10**5)
    monkeypatch.setattr("pipeline.engines.pay.games.can_be_worked_out", lambda _: False)
    dealt = priced(table, case, games=10**5, seed=1)
    for name in ("p_paid", "deviation", "hit_rate"):
        (first, first_error), (second, second_error) = worked_out[name], dealt[name]
        assert np.all(abs(first - second) < Z_LIMIT * np.hypot(first_error, second_error)), name


@pytest.mark.slow
def test_a_table_that_cannot_be_exact_throughout_gives_up_its_terms_early(monkeypatch):
    counted, count = [], Terms._count_orders
    monkeypatch.setattr(Terms, "_count_orders", lambda *both: counted.append(1) or count(*both))
    random = np.random.default_rng(0)
    shapes = [tuple(sorted(random.choice(12, 5, replace=False).tolist())) for _ in range(150)]
    rows = [
        Prize(Goal(5, 5, (each,), ("",)), 10 + at // 4, 200 - at) for at, each in enumerate(shapes)
    ]
    chances = priced(PayTable(tuple(rows)), scenario(), games=0)["p_paid"][0]
    assert np.isfinite(chances[:10]).all()
    assert np.isnan(chances).any()
    assert len(counted) < 60_000  # all its steps would allow 150,000
