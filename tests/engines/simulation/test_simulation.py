"""The kernels' whole distributions, against the exact engine and against enumeration."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, permutations
from math import prod

import numpy as np
import pytest
from helpers import (
    ALPHA,
    KERNELS,
    Z_LIMIT,
    asking,
    fit,
    plausible,
    referee,
    reference_rows,
    scenario,
    scenarios,
)
from scipy import stats

from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import Stream, simulate
from pipeline.engines.simulation.draws import WORD, plan_draws
from pipeline.engines.simulation.numpy_kernel import choose
from pipeline.engines.tally import Tally
from pipeline.rules import Calling, Deck, Game, Goal, Scenario, Variant


@pytest.mark.parametrize(
    ("chances", "right", "wrong"),
    [
        ([0.999, 0.001], [9990, 10], [9900, 100]),
        ([0.999, 0.001], [39_960, 40], [40_000, 0]),
        ([0.5, 0.5], [28, 32], [3, 57]),
        ([0, 1, 0], [0, 9, 0], [1, 8, 0]),
    ],
)
def test_the_fit_gives_a_verdict_where_pooling_leaves_one_bin(chances, right, wrong):
    assert fit(wrong, chances) < ALPHA < fit(right, chances)


@pytest.mark.parametrize(("counts", "chances"), [([0, 0], [0.5, 0.5]), ([5, 5], [np.nan, 0.5])])
def test_the_fit_refuses_no_games_and_no_distribution(counts, chances):
    with pytest.raises(AssertionError):
        fit(counts, chances)


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_reference_value(kernel):
    rows = reference_rows()
    assert len(rows) == 96
    for case, mean, winners, p_tie in rows:
        games = (4_000_000 if kernel == "numba" else 600_000) // (case.cards + 10)
        tally = simulate(case, 0, 0, games, kernel)
        assert tally.games == tally["winners_histogram"].sum() == games
        assert abs(tally.mean - mean) < Z_LIMIT * np.sqrt(tally.variance / games)
        assert plausible(tally["winners_histogram"][1:].sum(), games, p_tie)
        spread = np.sqrt(np.cov(np.arange(20), fweights=tally["winners_histogram"]) / games)
        assert abs(tally["winners"][0] / games - winners) <= Z_LIMIT * spread


@pytest.mark.parametrize("variant", ["us75", "uk80", "speed30", "classroom"])
@pytest.mark.slow
def test_every_pattern_and_calling_fits_the_exact_distribution(variant):
    found = scenarios("pattern=glob(*)", "calling=glob(*)", variant=variant, cards=3)
    cases = [case for case in dict.fromkeys(found) if case.game.winnable]
    assert len(cases) > 25
    for case in cases:
        (odds,) = exact_odds(case.game, [case.cards])
        tally = simulate(case, 0, 0, 30_000, "numba")
        assert fit(tally["histogram"], odds.pmf) > ALPHA
        assert plausible(tally["winners_histogram"][1:].sum(), tally.games, odds.p_tie)
        assert simulate(case, 0, 0, 200, "numpy") == simulate(case, 0, 0, 200, "numba")


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    "overrides",
    [
        ["cards=1"],
        ["cards=5"],
        ["cards=1000"],
        ["cards=2", "calling=cyclic", "calling.order=ONGIB", "pattern=letter_l"],
        ["cards=2", "variant=classroom", "variant.balls=255"],
    ],
)
def test_the_histogram_fits(kernel, overrides):
    case = scenario(*overrides)
    tally = simulate(case, 0, 0, 5_000_000 // (case.cards + 9), kernel)
    assert fit(tally["histogram"], exact_odds(case.game, [case.cards])[0].pmf) > ALPHA


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_game_with_a_missing_diagonal_does_not_fit(kernel):
    game = scenario().game
    wrong = replace(game.goal, shapes=game.goal.shapes[:-1], kinds=game.goal.kinds[:-1])
    tally = simulate(Scenario(replace(game, goal=wrong), 1), 0, 0, 30_000, kernel)
    assert fit(tally["histogram"], exact_odds(game, [1])[0].pmf) < ALPHA


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("cards", [1, 2, 4])
def test_a_small_deck_agrees_with_enumeration(kernel, cards):
    variant = Variant(2, 2, 2, 3)
    deck = [[1, 4, 2, 5], [2, 4, 1, 6], [1, 4, 3, 5], [3, 6, 2, 5]]
    goal = Goal(2, 2, ((0, 1), (2, 3), (0, 2)), ("row", "row", "column"))
    game = Game(variant, goal, False, Calling((0, 1)), Deck(variant, np.uint8(deck).tobytes()))
    calls, wins, kinds = np.zeros(6), np.zeros(4), defaultdict(int)
    for hand in combinations(range(4), cards):
        for order in permutations(range(1, 7)):
            ((made, winners, by),) = referee(game, [deck[card] for card in hand], order)
            calls[made - 1] += 1
            wins[[hand[winner] for winner in winners]] += 1
            for kind in by:
                kinds[kind] += 1

    tally = simulate(asking(Scenario(game, cards), won_by=True), 0, 0, 200_000, kernel)
    assert fit(tally["histogram"], calls / calls.sum()) > ALPHA
    expected = np.array([*wins, kinds["row"], kinds["column"]]) / calls.sum()
    for count, chance in zip([*tally["card_wins"], *tally["won_by"]], expected, strict=True):
        assert plausible(count, tally.games, chance)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_bingo_paradox(kernel):
    alone = simulate(asking(scenario(), won_by=True), 0, 0, 200_000, kernel)["won_by"]
    crowd = simulate(asking(scenario(cards=1000), won_by=True), 0, 0, 5_000, kernel)["won_by"]
    assert abs(alone[0] - alone[1]) < Z_LIMIT * np.sqrt(alone[0] + alone[1])
    assert crowd[0] - crowd[1] > Z_LIMIT * np.sqrt(crowd[0] + crowd[1])


@pytest.mark.parametrize("kernel", KERNELS)
def test_any_stretches_add_up_and_recording_kinds_changes_no_count(kernel):
    case = scenario(cards=100)
    size, stop = 1001, 3005
    at_once = simulate(case, 7, 0, stop, kernel)
    assert at_once == simulate(case, 7, 0, size, kernel) + simulate(case, 7, size, stop, kernel)
    assert at_once != simulate(case, 8, 0, stop, kernel)
    with_kinds = simulate(asking(case, won_by=True), 7, 0, stop, kernel)
    assert with_kinds["won_by"].sum() >= at_once.games == stop
    assert Tally({**with_kinds.counts, "won_by": at_once["won_by"]}) == at_once


@pytest.mark.parametrize("population", [1, 2, 15, 75, 255])
def test_digits_from_accepted_words_are_exactly_uniform(population):
    draws = plan_draws(population, [population])
    for first, stop, product, threshold in draws.words.tolist():
        words = np.arange(WORD)
        words, outcome = words[words * product % WORD >= threshold], 0
        for bound in draws.bounds[first:stop].tolist():
            digit, words = np.divmod(words * bound, WORD)
            outcome = outcome * bound + digit
        assert product == prod(draws.bounds[first:stop].tolist())
        assert set(np.bincount(outcome, minlength=product)) == {WORD // product}


@pytest.mark.parametrize(("population", "size"), [(9, 4), (40, 40), (200, 150), (400, 400)])
def test_every_way_of_sampling_is_uniform_and_never_repeats(population, size):
    picks = choose(Stream("name", 0, 20_000), population, size)
    assert np.diff(np.sort(picks, axis=0), axis=0).all()
    for row in picks[[0, size // 2, -1]]:
        assert stats.chisquare(np.bincount(row, minlength=population)).pvalue > ALPHA
