"""Nested card counts share one deal, and each has the counts that it would have alone."""

import json
import platform
from dataclasses import replace
from hashlib import sha256
from itertools import permutations

import numpy as np
import pytest
from helpers import (
    ALPHA,
    asking,
    each_kernel,
    fit,
    fits,
    scenario,
    scenarios,
    wild,
    with_rules,
)
from scipy import stats

from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import STREAM_VERSION, block_size, simulate, simulate_together
from pipeline.engines.simulation.draws import plan_draws
from pipeline.engines.simulation.numpy_kernel.sampling import choose, digits
from pipeline.engines.simulation.numpy_kernel.streams import Streams
from pipeline.engines.simulation.random_cards import random_cards
from pipeline.rules import Deck, Scenario

STAGES = "line+x+blackout"


def nested(case, cards=None, deck_size=0):
    game = replace(case.game, nested=True)
    if deck_size:
        numbers = random_cards(game.variant, deck_size, seed=0).tobytes()
        game = replace(game, deck=Deck(game.variant, numbers))
    return Scenario(game, cards or case.cards, case.question)


def together(case, counts, games, kernel, start=0):
    largest = replace(case, cards=counts[-1])
    return simulate_together(largest, counts[:-1], 0, start, games, kernel).rows


def assert_same_alone(case, counts, kernel):
    """Alone, a count plays in other hands and in one go, and it never drops a card."""
    whole, rest = together(case, counts, 128, kernel), together(case, counts, 300, kernel, 128)
    for cards, first, last in zip(counts, whole, rest, strict=True):
        assert first + last == simulate(replace(case, cards=cards), 0, 0, 300, kernel)


@each_kernel
@pytest.mark.parametrize("deck_size", [0, 700])
@pytest.mark.parametrize(
    "rules",
    [
        {"won_by": True},
        {"pattern": STAGES, "prizes": 3, "my_cards": 2, "won_by": True},
        {"prizes": "all"},
        {"my_cards": 30},
    ],
    ids=str,
)
def test_a_count_is_the_same_alone_and_among_others(kernel, deck_size, rules):
    case = nested(with_rules(cards=600, **rules), deck_size=deck_size)
    fewest = max(case.question.my_cards, case.game.prizes_among(1))
    assert_same_alone(case, [fewest, fewest + 1, 47, 100, 256, 257, 600], kernel)


@each_kernel
@pytest.mark.parametrize(
    "keys",
    [
        {"deck": "strips"},
        {"calling": "wild_digit"},
        {"variant": "classroom"},
        {"variant": "uk90"},
        {"variant": "uk90", "deck": "strips"},
    ],
    ids=str,
)
def test_so_it_is_for_tickets_partial_strips_and_wild_numbers(kernel, keys):
    assert_same_alone(nested(scenario(**keys)), [1, 2, 7, 12, 100, 305, 340], kernel)


@each_kernel
def test_no_game_is_longer_with_more_cards(kernel):
    tallies = together(nested(scenario()), range(1, 301), 200, kernel)
    over_by = np.cumsum([tally["histogram"] for tally in tallies], axis=1)
    assert (np.diff(over_by, axis=0) >= 0).all()
    assert tallies[0].mean > 3 * tallies[-1].mean


@each_kernel
def test_a_prize_for_every_card_is_played_on_the_same_deal(kernel):
    three, every = (nested(with_rules(cards=3, prizes=prizes)) for prizes in (3, "all"))
    assert simulate(three, 0, 0, 200, kernel) == simulate(every, 0, 0, 200, kernel)


@each_kernel
def test_a_whole_deck_is_played_apart_on_the_same_calls(kernel):
    whole = nested(scenario(), 40, deck_size=40)
    with pytest.raises(ValueError, match="whole of a deck"):
        together(whole, [39, 40], 200, kernel)
    for start in range(0, 20 * 128, 128):  # each of these is one game
        all_but_one, every = (
            simulate(replace(whole, cards=cards), 0, start, start + 1, kernel) for cards in (39, 40)
        )
        assert every.mean <= all_but_one.mean


def test_only_rising_counts_of_a_nested_game_are_played_together():
    with pytest.raises(ValueError, match="only nested games"):
        together(scenario(), [1, 2], 10, "numpy")
    with pytest.raises(ValueError, match="must rise"):
        together(nested(scenario()), [2, 2, 5], 10, "numpy")


@each_kernel
@pytest.mark.parametrize("rules", [{}, {"prizes": 2}, {"calling": wild("digit")}], ids=str)
def test_every_count_fits_its_exact_odds(kernel, rules):
    case, counts = nested(with_rules(cards=2, my_cards=1, **rules)), [2, 3, 20, 150]
    tallies = together(case, counts, 20_000, kernel)
    odds = exact_odds(case.game, counts, case.question)
    assert all(map(fits, tallies, odds))
    assert not fits(tallies[0], odds[1])


def assert_fits_plain(case, counts, games, kernel):
    for cards, tally in zip(counts, together(case, counts, games, kernel), strict=True):
        plain = Scenario(replace(case.game, nested=False), cards, case.question)
        for ours, theirs in zip(
            tally.stages, simulate(plain, 0, 0, games, kernel).stages, strict=True
        ):
            assert ours != theirs
            for name in ("histogram", "winners_histogram", "gap_histogram"):
                table = np.array([ours[name], theirs[name]])
                if (table := table[:, table.sum(axis=0) >= 20]).size:
                    assert stats.chi2_contingency(table).pvalue > ALPHA


@each_kernel
def test_strips_of_tickets_fit_the_plain_ones(kernel):
    case = nested(scenarios(variant="uk90", deck="strips", pattern="line+full_house")[-1])
    assert_fits_plain(case, [4, 9, 60], 15_000, kernel)


@each_kernel
def test_parts_of_a_deck_fit_the_plain_ones(kernel):
    case = nested(asking(with_rules(STAGES), won_by=True), deck_size=30)
    assert_fits_plain(case, [2, 29], 20_000, kernel)


COUNT = """
import sys
from pipeline.config.assemble import make_plan
from pipeline.engines.simulation import simulate

(point,) = make_plan(keys={"cards": 150, "nested": True}).points
print(simulate(point.scenario, 0, 0, 1000, "numba")["histogram"].tolist(), file=sys.stderr)
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the features are those of x86")
@pytest.mark.parametrize("features", ["", "+ssse3"])
def test_an_older_processor_gives_the_same_counts(processes, features):
    older = processes.python("-c", COUNT, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=features)
    assert older.finish() == 0
    expected = simulate(nested(scenario(), 150), 0, 0, 1000, "numba")
    assert json.loads(older.said) == expected["histogram"].tolist()


def streams(blocks):
    return Streams(np.random.SFC64(0).random_raw(32 * blocks))


def test_numpy_streams_are_splitmix64():
    """The first words from seed 0, worked out here with Python's integers."""
    expected = []
    for step in range(1, 5):
        word = step * 0x9E3779B97F4A7C15 % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        expected.append(word ^ word >> 31)
    assert Streams(np.zeros(1, np.uint64)).words(64).tolist() == expected


def test_words_that_are_drawn_again_are_uniform_and_leave_other_blocks_alone():
    draws = plan_draws(32, [1] * 6)  # NumPy throws half of these words away
    found = digits(streams(400), draws, 400 * 128)
    assert np.array_equal(found[:, :128], digits(streams(1), draws, 128))
    pairs = found[0].astype(int) * 32 + found[3]
    assert fit(np.bincount(pairs), np.full(1024, 1 / 1024)) > ALPHA


def test_a_nested_sample_is_uniform_and_the_start_of_a_larger_one():
    samples, counts = np.unique(choose(streams(99), 5, 3, 99 * 128), axis=1, return_counts=True)
    assert list(map(tuple, samples.T)) == list(permutations(range(5), 3))
    assert fit(counts, np.full(60, 1 / 60)) > ALPHA
    assert np.array_equal(choose(streams(1), 90, 20, 128), choose(streams(1), 90, 89, 128)[:20])


def test_picks_that_are_drawn_again_are_uniform_and_leave_other_blocks_alone():
    population = 3 * 2**30  # a quarter of the words are too large
    found = choose(streams(200), population, 2, 200 * 128)
    assert np.array_equal(found[:, :128], choose(streams(1), population, 2, 128))
    sixths = found // (population // 6)
    assert fit(np.bincount(sixths[0] * 6 + sixths[1]), np.full(36, 1 / 36)) > ALPHA


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "digest"), [("numba", "2816bfa567ae"), ("numpy", "d3ab0978187b")]
)
def test_the_streams_change_only_with_their_version(kernel, digest):
    """Stored checkpoints continue these very streams. If this fails, raise STREAM_VERSION."""
    cases = [
        nested(scenario()),
        nested(scenario(), deck_size=700),
        nested(scenario(variant="uk90", deck="strips")),
    ]
    tallies = [tally for case in cases for tally in together(case, [1, 30, 650], 300, kernel)]
    names = ("histogram", "winners_histogram", "card_wins")
    counts = np.concatenate([tally[name] for tally in tallies for name in names])
    assert (STREAM_VERSION, sha256(counts.tobytes()).hexdigest()[:12]) == (1, digest)


def test_a_block_has_one_size_for_any_number_of_cards():
    assert len({block_size(nested(scenario(), cards)) for cards in (1, 50, 10**6)}) == 1
