from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import chain, permutations, product
from math import comb, prod

import numpy as np
import pytest
from helpers import DATA, referee, reference_rows, scenario, scenarios, wild, with_rules
from scipy import stats

import pipeline
from pipeline.engines.exact import exact_odds, one_card_mean, why_not_exact
from pipeline.rules import Calling, Game, Goal, Impossible, Question, Variant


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
    """Equally likely orders of the called balls. In turn, only the order within a pool matters."""
    pools = [game.variant.balls_of(pool) for pool in set(game.calling.pools)]
    if not game.calling.in_turn:
        return list(permutations(chain(*pools)))
    return [list(chain(*each)) for each in product(*map(permutations, pools))]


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


def every_table(game, cards):
    """How often each card in play gets each stage's pattern at which call, as (card, stage)."""
    alone = [replace(game, goal=goal, earlier=()) for goal in game.goals]
    by_order = Counter()
    for order in every_order(game):
        times = Counter(
            tuple(referee(stage, [card], order)[0].calls for stage in alone)
            for card in every_card(game.variant)
        )
        by_order[frozenset(times.items())] += 1
    tables = Counter()
    for times, orders in by_order.items():
        for table in product(times, repeat=cards):
            tables[tuple(time for time, _ in table)] += orders * prod(n for _, n in table)
    return np.array(list(tables)), np.array(list(tables.values())) / tables.total()


ENDS, PAIRS = ((0,), (2,)), ((0, 1), (1, 2))


@pytest.mark.parametrize(
    ("variant", "stages", "calling"),
    [
        (Variant(1, 3, 3, 2), [PAIRS], Calling((0, 1, 2))),
        (Variant(1, 3, 3, 2), [ENDS, PAIRS], Calling((0, 0, 2, 1), in_turn=True)),
        (Variant(1, 3, 3, 2), [((0, 2),)], Calling((0, 1, 2), wild="parity")),
        (Variant(1, 2, 2, 3), [((0,), (1,)), ((0, 1),)], Calling((0, 1), wild="parity")),
        (Variant(1, 3, 1, 5), [PAIRS], Calling((0,), wild="parity")),
        (Variant(1, 2, 1, 4), [((0, 1),)], Calling((0,), wild="digit")),
        (Variant(2, 2, 2, 3), [LINES], Calling((1, 1, 0), in_turn=True)),
        (Variant(2, 2, 2, 3), [LINES], Calling((1,))),
    ],
)
def test_prizes_my_cards_stages_and_callings_equal_enumeration(variant, stages, calling):
    *earlier, goal = (Goal(variant.rows, variant.columns, s, ("",) * len(s)) for s in stages)
    game, cards = Game(variant, goal, False, calling, earlier=tuple(earlier)), 4
    times, chances = every_table(game, cards)
    earlier_end = times[..., :-1].min(axis=1).max(axis=1, initial=0)
    for prizes, mine in [(1, 1), (1, 4), (2, 1), (2, 3), (3, 2), (4, 1), ("all", 2)]:
        (found,) = exact_odds(replace(game, prizes=prizes), [cards], Question(mine, max_winners=3))
        needed = cards if prizes == "all" else prizes
        ended = np.maximum(np.sort(times[..., -1])[:, needed - 1], earlier_end)
        won = times[..., -1] <= ended[:, None]
        winners, my_winners = won.sum(axis=1), won[:, :mine].sum(axis=1)
        pmf = np.bincount(ended - 1, chances, game.calls)
        assert found.pmf == pytest.approx(pmf, rel=1e-12, abs=0)
        assert found.cdf == pytest.approx(pmf.cumsum(), rel=1e-12, abs=0)
        assert found.winners_pmf == pytest.approx(np.bincount(winners.clip(1, 3) - 1, chances))
        figures = [winners, winners > needed, my_winners > 0, my_winners / winners]
        assert [found.mean_winners, found.p_tie, found.p_my_win, found.my_share] == pytest.approx(
            [chances @ figure for figure in figures], abs=1e-12
        )


@pytest.mark.parametrize("prizes", [1, 3, 30])
def test_many_winners_match_the_binomial_for_one_column(prizes):
    counts, winners = [40, 41, 42, 9000, 200_000], np.arange(1, 200)
    game = replace(scenario(calling="column_b").game, prizes=prizes)
    won = np.array([comb(calls, 5) for calls in range(4, 16)])[:, None] / comb(15, 5)
    for cards, found in zip(
        counts, exact_odds(game, counts, Question(max_winners=200)), strict=True
    ):
        just_ended = stats.binom.cdf(prizes - 1, winners, won[:-1] / won[1:]) * (winners >= prizes)
        expected = (stats.binom.pmf(winners, cards, won[1:]) * just_ended).sum(axis=0)
        assert found.winners_pmf == pytest.approx([*expected, 1 - expected.sum()], abs=1e-12)
        over = stats.binom.sf(prizes - 1, cards, won[:, 0])
        assert found.cdf[3:] == pytest.approx(over, rel=1e-9, abs=1e-290)
        assert found.independent_mean == pytest.approx(found.mean, rel=1e-12)


def test_the_winners_do_not_depend_on_the_other_card_counts_asked_for():
    game, counts = with_rules("x").game, [10**12, 3, *range(15, 60), 3]
    together = exact_odds(game, counts)
    for place in (0, 1, 6, 7, 40, -1):
        (alone,) = exact_odds(game, [counts[place]])
        assert together[place].winners_pmf == pytest.approx(alone.winners_pmf, abs=1e-13)
    assert together[1].winners_pmf @ np.arange(1, 21) == pytest.approx(together[1].mean_winners)
    assert not together[1].winners_pmf[3:].any()


def test_a_first_call_can_win_with_wild_numbers():
    (found,) = exact_odds(with_rules("four_corners", calling=wild("parity")).game, [1])
    odd, even = comb(8, 2) / comb(15, 2), comb(7, 2) / comb(15, 2)
    assert found.pmf[0] == pytest.approx(38 / 75 * odd**2 + 37 / 75 * even**2, rel=1e-12)
    assert (found.pmf > 0).tolist() == [call <= 39 for call in range(1, 76)]


@pytest.mark.parametrize(
    ("pattern", "stage_not_contained"),
    [
        ("line+double_line+blackout", None),
        ("line+four_corners+x", None),
        ("four_corners+line+frame", None),
        ("double_line+plus", None),
        ("four_corners+line", 1),
        ("double_line+line", 1),
        ("line+triple_line+x", 2),
        ("six_pack+nine_pack+double_line", 1),
    ],
)
def test_a_stage_is_exact_only_if_it_contains_the_earlier_ones(pattern, stage_not_contained):
    game = with_rules(pattern).game
    if stage_not_contained is None:
        assert why_not_exact(game) == ""
    else:
        assert why_not_exact(game).endswith(f"without that of stage {stage_not_contained}")
        with pytest.raises(Impossible, match="no exact answer"):
            exact_odds(game, [5])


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
    assert "states" in why_not_exact(scenario(variant="wide.yaml").game, cards=2)
    (tmp_path / "long.yaml").write_text("rows: 2\ncolumns: 13\nballs_per_column: 19\n")
    assert "columns" in why_not_exact(scenario(variant="long.yaml", calling="cyclic").game)
    assert "49 cells" in why_not_exact(
        scenario("variant.size=7", "variant.balls=60", variant="classroom", free_space=False).game
    )
    assert "1,000 prizes" in why_not_exact(with_rules(cards=2000, prizes=1001).game)
    staged = with_rules("line+six_pack").game
    assert "too many shapes" in why_not_exact(replace(staged, goal=replace(staged.goal, need=12)))
