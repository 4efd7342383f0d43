"""Forced games, against the exact engine, enumeration and bounds."""

from dataclasses import replace
from itertools import combinations, permutations, product
from math import comb

import numpy as np
import pytest
from helpers import Z_LIMIT, asking, referee, scenario

from pipeline.engines.exact import exact_odds
from pipeline.engines.within import early_wins, ways
from pipeline.engines.within.estimates import _Series, chance_within

TINY = ["variant=classroom", "variant.size=2", "variant.balls=6", "free_space=false"]


def forced(case, limit, seed=0, budget=10**6):
    return _Series(case, seed, limit, case.cards, budget).summary()


def odds_of(case):
    (odds,) = exact_odds(case.game, [case.cards], case.question)
    return odds


def is_near(estimate, truth):
    return abs(estimate.value - truth) < Z_LIMIT * estimate.stderr


@pytest.mark.parametrize(
    ("keys", "limits"),
    [
        (["cards=30", "pattern=blackout"], [28, 40, 55, 66]),
        (["cards=30", "pattern=line"], [4, 8, 15, 20]),
        (["cards=10", "pattern=line", "pattern.need=3"], [11, 25, 48]),
        (["cards=10", "pattern=x", "free_space=false"], [9, 30]),
        (["cards=20", "variant=classroom", "variant.balls=40"], [4, 11]),
        (["variant=uk90", "pattern=line"], [5, 30]),
        (["cards=6", "variant=uk90", "deck=strips", "pattern=full_house"], [19, 38, 78]),
        (["cards=6", "variant=uk90", "deck=strips", "pattern=double_line"], [10, 30, 60]),
    ],
)
def test_forced_games_agree_with_the_exact_engine(keys, limits):
    case = scenario(*keys)
    odds = odds_of(asking(case, within=tuple(limits)))
    for limit in limits:
        found, truth = forced(case, limit), odds.cdf[limit - 1]
        assert is_near(found.chance, truth)
        assert 0 < found.chance.stderr < 0.01 * truth
        if odds.winners_within is not None:
            assert is_near(found.winners, odds.winners_within[limit - 1])


def test_those_cases_run_from_one_in_a_million_million_to_a_half():
    cdf = odds_of(scenario("cards=30", "pattern=blackout")).cdf
    assert cdf[28 - 1] < 1e-12 < 0.5 < cdf[66 - 1]


def test_my_chance_of_an_early_win_agrees_with_the_exact_engine():
    case = scenario("cards=40", "my_cards=6", "within=9")
    assert is_near(forced(case, 9).my_win, odds_of(case).p_my_win_within[8])


@pytest.mark.parametrize(("cards", "my_cards"), [("all", "all"), ("2", "1"), ("3", "2")])
def test_a_tiny_deck_agrees_with_enumeration(cards, my_cards):
    deck = [(1, 2, 3, 4), (1, 2, 5, 6), (2, 1, 6, 3)]
    my_cards = 3 if my_cards == "all" else int(my_cards)
    case = scenario(
        *TINY, f"cards={cards}", f"my_cards={my_cards}", deck=np.reshape(deck, (3, 2, 2))
    )
    hands = list(permutations(deck, case.cards))
    verdicts = [
        referee(case.game, hand, order)[0]
        for hand, order in product(hands, permutations(range(1, 7)))
    ]
    in_time = [verdict.winners for verdict in verdicts if verdict.calls <= 2]
    found = forced(case, 2)
    assert is_near(found.chance, len(in_time) / len(verdicts))
    assert is_near(found.winners, np.mean([len(winners) for winners in in_time]))
    assert is_near(found.my_win, sum(each[0] < my_cards for each in in_time) / len(verdicts))


@pytest.mark.parametrize("prizes", [1, 2, 3])
def test_the_exact_winners_of_early_games_agree_with_enumeration(prizes):
    keys = ["variant.balls=5", "pattern=row", "cards=3", "my_cards=1", "within=3"]
    case = scenario(*TINY[:2], TINY[3], *keys, f"prizes={prizes}")
    # The order of the cells within a row, and of the rows, does not matter.
    cards = [
        (*one, *other)
        for one, other in combinations(combinations(range(1, 6), 2), 2)
        if not set(one) & set(other)
    ]
    verdicts = [referee(case.game, hand, range(1, 6))[0] for hand in product(cards, repeat=3)]
    odds = odds_of(case)
    for limit in range(2, 6):
        in_time = [verdict.winners for verdict in verdicts if verdict.calls <= limit]
        assert odds.winners_within[limit - 1] == pytest.approx(np.mean([*map(len, in_time)]))
        mine = sum(0 in winners for winners in in_time) / len(verdicts)
        assert odds.p_my_win_within[limit - 1] == pytest.approx(mine)


@pytest.mark.parametrize(("keys", "limit"), [("calling=cyclic", 16), ("prizes=2", 22)])
def test_games_that_cannot_be_forced_count_up_to_the_limit_and_no_further(keys, limit):
    case = scenario("cards=20", "my_cards=4", f"within={limit}", keys)
    odds, found = odds_of(case), chance_within(case, limit, 0, 20_000)
    assert [is_near(found, each) for each in odds.cdf[limit - 2 : limit + 1]] == [
        False,
        True,
        False,
    ]
    early = early_wins(case, 0, 20_000, 0)[limit]
    assert is_near(early.my_win, odds.p_my_win_within[limit - 1])
    assert is_near(early.winners, odds.winners_within[limit - 1])


def covered(case, limit, seeds):
    truth = odds_of(case).cdf[limit - 1]
    chances = (forced(case, limit, seed, budget=300).chance for seed in range(seeds))
    return np.mean([abs(each.value - truth) <= 1.96 * each.stderr for each in chances])


@pytest.mark.slow
def test_intervals_cover_the_truth_about_19_times_in_20():
    assert 0.90 <= covered(scenario("cards=20"), 18, 200) <= 0.99


@pytest.mark.slow
def test_intervals_cover_the_truth_where_a_second_way_is_hardly_ever_complete():
    assert covered(scenario("cards=20", "pattern=blackout"), 56, 200) >= 0.90


def test_forgetting_to_divide_by_the_complete_ways_is_caught(monkeypatch):
    monkeypatch.setattr(ways.Ways, "count_complete", lambda _, marked_at, __: 0 * marked_at[0])
    assert covered(scenario("cards=20"), 18, 20) < 0.5


def test_ways_too_many_to_list_are_picked_as_they_come(monkeypatch):
    monkeypatch.setattr(ways, "_MOST_LISTED", 0)
    monkeypatch.setattr("pipeline.engines.within.games.ways_of", ways.Ways)
    monkeypatch.setattr("pipeline.engines.within.estimates.ways_of", ways.Ways)
    case = scenario("cards=5", "pattern.need=2")
    assert is_near(forced(case, 25).chance, odds_of(case).cdf[24])


def test_tickets_in_strips_lie_just_under_the_union_bound():
    case = scenario("variant=uk90", "deck=strips", "cards=600", "pattern=full_house")
    bound = 600 * comb(30, 15) / comb(90, 15)
    assert bound == pytest.approx(2.03229921e-06)
    assert 0.999 * bound < forced(case, 30).chance.value <= bound * (1 + 1e-12)


def test_a_stage_has_the_chance_of_its_own_pattern():
    last = scenario("cards=9", "pattern=blackout", "within=50")
    staged = replace(last, game=replace(last.game, earlier=(scenario().game.goal,)))
    assert early_wins(staged, 0, 500, 0)[50] == early_wins(last, 0, 500, 0)[50]


def test_what_cannot_happen_is_certain_and_costs_no_games():
    found = forced(scenario("cards=9", "pattern=blackout"), 23)
    assert (found.games, found.chance) == (0, (0, 0))
