"""Pay tables: the exact methods against enumeration, and the simulation against both."""

from itertools import combinations, permutations

import numpy as np
import pytest
from helpers import Z_LIMIT, referee, scenario, scenarios
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.engines.exact import exact_odds
from pipeline.engines.pay import price_table
from pipeline.rules import Goal
from pipeline.rules.pay_table import PayTable, Prize

BALLS = 7
TINY = ["variant=classroom", "variant.size=2", "free_space=false"]
SHAPES = [cells for size in (1, 2, 3, 4) for cells in combinations(range(4), size)]
ROWS_COLUMNS_THREE = ((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 1, 2),)
# The call that marks each cell of a 2×2 card. All of these are equally likely.
MARKED_AT = np.array(list(permutations(range(1, BALLS + 1), 4)))


@st.composite
def prizes(draw):
    shapes = tuple(draw(st.lists(st.sampled_from(SHAPES), min_size=1, max_size=14, unique=True)))
    need = draw(st.integers(1, min(len(shapes), 3)))
    goal = Goal(2, 2, shapes, ("",) * len(shapes), need)
    return Prize(goal, draw(st.integers(1, BALLS)), draw(st.sampled_from([0, 1, 2, 2, 5, 40])))


tables = st.builds(PayTable, st.lists(prizes(), min_size=1, max_size=5).map(tuple), st.booleans())


def priced(table, case, exact=True, seed=0, aim=1.0, games=4000):
    return price_table(table, case, exact, seed, aim, games)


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


def test_winning_the_game_itself_has_the_chance_that_the_exact_engine_gives():
    case = scenario(cards=80, pattern="four_corners")
    value, error = priced(table_of(("four_corners", None, 1)), case, games=10**5)["mean"]
    assert abs(value - exact_odds(case.game, [80])[0].mean_winners / 80) < Z_LIMIT * error
    assert error < 0.03 * value


def test_a_row_that_waits_for_the_end_can_be_known_never_to_be_paid():
    table = table_of(("line", None, 2), ("diagonal", None, 2))
    values, errors = priced(table, scenario(cards=5))["p_paid"]
    assert (values[1], errors[1]) == (0, 0)
