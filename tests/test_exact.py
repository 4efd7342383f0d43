from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import comb

import numpy as np
import pytest
from helpers import DATA, referee, reference_rows, scenario, scenarios

import pipeline
from pipeline.engines.exact import exact_odds, one_card_mean, why_not_exact
from pipeline.rules import Calling, Game, Goal, Variant


def odds(*overrides, **keys):
    case = scenario(*overrides, games=0, **keys)
    return exact_odds(case.game, [case.cards])[0]


def test_every_reference_value():
    for case, *expected in reference_rows():
        (found,) = exact_odds(case.game, [case.cards])
        assert [found.mean, found.mean_winners, found.p_tie] == pytest.approx(expected, abs=1e-8)


def every_card(variant):
    per_pool = variant.cells // variant.pools
    columns = [permutations(variant.balls_of(pool), per_pool) for pool in range(variant.pools)]
    return [[ball for row in zip(*card, strict=True) for ball in row] for card in product(*columns)]


def every_order(game):
    pools = [game.variant.balls_of(pool) for pool in game.calling.pools]
    if not game.calling.in_turn:
        return list(permutations(ball for pool in pools for ball in pool))
    turns = product(*map(permutations, pools))
    return [[ball for turn in zip(*each, strict=True) for ball in turn] for each in turns]


LINES = ((0, 1), (2, 3), (0, 2), (1, 3), (0, 3))


@pytest.mark.parametrize(
    ("variant", "shapes", "need", "free", "calling"),
    [
        (Variant(2, 2, 2, 3), LINES, 1, False, Calling((0, 1))),
        (Variant(2, 2, 2, 3), LINES, 3, False, Calling((0, 1))),
        (Variant(2, 2, 2, 3), LINES, 1, False, Calling((1, 0), in_turn=True)),
        (Variant(2, 2, 2, 3), LINES, 1, False, Calling((1,))),
        (Variant(2, 2, 2, 3), ((0, 2),), 1, False, Calling((1, 0), in_turn=True)),
        (Variant(1, 3, 3, 2), ((0, 1), (1, 2)), 1, True, Calling((0, 1, 2))),
        (Variant(1, 3, 1, 5), ((0, 1), (0, 2)), 1, False, Calling((0,))),
    ],
)
def test_equals_enumeration_of_all_cards_and_calls(variant, shapes, need, free, calling):
    goal = Goal(variant.rows, variant.columns, shapes, ("",) * len(shapes), need)
    game, cards = Game(variant, goal, free, calling), every_card(variant)
    times = np.array(
        [[referee(game, [card], order)[0].calls for card in cards] for order in every_order(game)]
    )
    first, second = times[:, :, None], times[:, None, :]
    one, two = exact_odds(game, [1, 2])
    for found, ended in ((one, times), (two, np.minimum(first, second))):
        counts = Counter(ended.ravel().tolist())
        expected = [counts[call] / ended.size for call in range(1, game.calls + 1)]
        assert found.pmf == pytest.approx(expected, rel=1e-12, abs=0)
        assert (found.mean, found.std) == pytest.approx((ended.mean(), ended.std()), rel=1e-12)
    tie = (first == second).mean()
    assert (one.p_tie, one.mean_winners) == (0, 1)
    assert (two.p_tie, two.mean_winners) == pytest.approx((tie, 1 + tie), rel=1e-12)


def test_published_figures_for_one_card():
    # Durango Bill's bingo tables
    assert odds().cdf[[19, 24]] == pytest.approx([0.022874, 0.063961], abs=5e-7)
    # homepokergames.com
    assert odds(pattern="four_corners").cdf[19] == pytest.approx(0.0039862, abs=5e-8)
    # betbuddy.pro
    assert round(1 / odds(pattern="blackout").cdf[47]) == 799_399
    # Wizard of Odds
    assert odds().pmf[14] == pytest.approx(0.0016552, abs=5e-8)
    assert odds(pattern="double_line").pmf[14] == pytest.approx(0.00000668, abs=5e-9)


def test_cards_are_not_independent():
    assert 1 - (1 - odds().cdf[19]) ** 50 == pytest.approx(0.685574, abs=5e-7)
    assert odds(cards=50).cdf[19] == pytest.approx(0.664121, abs=5e-7)
    crowd = odds(cards=1000)
    assert (crowd.independent_mean, crowd.mean) == pytest.approx((10.13, 10.82), abs=0.005)


def test_classroom_cards_are_independent():
    found = odds(cards=30, variant="classroom")
    assert found.independent_mean == pytest.approx(found.mean, rel=1e-12)


def test_tails_keep_their_digits():
    expected = [comb(call - 1, 23) / comb(75, 24) for call in range(1, 76)]
    assert odds(pattern="blackout").pmf == pytest.approx(expected, rel=1e-9, abs=0)
    assert expected[23] == 1 / comb(75, 24)
    line = odds().pmf
    assert line[3] == pytest.approx(4 / comb(75, 4), rel=1e-9)
    assert (line > 0).tolist() == [4 <= call <= 71 for call in range(1, 76)]


def test_a_crowds_tails_match_rational_arithmetic():
    cards, ways = 40, comb(15, 5)
    going = [(1 - Fraction(comb(calls, 5), ways)) ** cards for calls in range(16)]
    expected = [float(going[call - 1] - going[call]) for call in range(1, 16)]
    assert odds(cards=cards, calling="column_b").pmf == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_call_of_an_unused_column_never_wins():
    by_column = odds(cards=7, pattern="x", calling="cyclic").pmf.reshape(15, 5).sum(axis=0)
    assert (by_column > 0).tolist() == [True, True, False, True, True]


def test_any_crowd_gives_a_distribution():
    for case in scenarios("pattern=line,x,blackout", "calling=random,cyclic,skip_unused"):
        found = exact_odds(case.game, [10**power for power in range(0, 13, 2)])
        for each in found:
            assert (each.pmf >= 0).all()
            assert each.cdf[-1] == 1
            assert each.pmf.cumsum() == pytest.approx(each.cdf, rel=1e-9)
            assert 0 <= each.p_tie <= min(1, each.mean_winners - 1 + 1e-12)
        assert (np.diff([each.mean for each in found]) <= 1e-12).all()
        assert found[-1].mean < found[0].mean - 10


def test_fractions():
    assert pipeline.exact_fraction(pattern="line", free_space=True) == Fraction(8491934, 205275)
    assert pipeline.exact_fraction("line", False) == Fraction(3834753446, 88062975)
    expected = 76 * (Fraction(4, 5) + Fraction(8, 9) - Fraction(12, 13))
    assert pipeline.exact_fraction(str(DATA / "two_shapes.txt")) == expected
    game = scenario(pattern="triple_line").game
    assert float(one_card_mean(game)) == pytest.approx(exact_odds(game, [1])[0].mean, rel=1e-12)


def test_past_its_size_the_engine_says_why(tmp_path):
    (tmp_path / "wide.yaml").write_text("rows: 3\ncolumns: 7\nballs_per_column: 15\n")
    assert "states" in why_not_exact(scenario(variant="wide.yaml").game)
    (tmp_path / "long.yaml").write_text("rows: 2\ncolumns: 13\nballs_per_column: 19\n")
    assert "columns" in why_not_exact(scenario(variant="long.yaml", calling="cyclic").game)
    assert "49 cells" in why_not_exact(
        scenario("variant.size=7", "variant.balls=60", variant="classroom", free_space=False).game
    )
