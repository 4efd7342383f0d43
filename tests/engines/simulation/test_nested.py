"""Nested card counts share one deal, and each has the counts that it would have alone."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import KERNELS, each_kernel, fits, random_cards, scenario, wild, with_rules

from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import simulate, simulate_together
from pipeline.rules import Deck, Scenario

STAGES = "line+x+blackout"


def dealt_from(case, deck_size, cards=None):
    game = case.game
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
    case = dealt_from(with_rules(cards=600, **rules), deck_size)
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
    assert_same_alone(scenario(**keys), [1, 2, 7, 12, 100, 305, 340], kernel)


@pytest.mark.parametrize("kernel", KERNELS)
def test_no_game_is_longer_with_more_cards(kernel):
    tallies = together(scenario(), range(1, 301), 200, kernel)
    over_by = np.cumsum([tally["histogram"] for tally in tallies], axis=1)
    assert (np.diff(over_by, axis=0) >= 0).all()
    assert tallies[0].mean > 3 * tallies[-1].mean


@each_kernel
def test_a_prize_for_every_card_is_played_on_the_same_deal(kernel):
    three, every = (with_rules(cards=3, prizes=prizes) for prizes in (3, "all"))
    assert simulate(three, 0, 0, 200, kernel) == simulate(every, 0, 0, 200, kernel)


@each_kernel
def test_a_whole_deck_is_played_apart_on_the_same_calls(kernel):
    whole = dealt_from(scenario(), 40, cards=40)
    with pytest.raises(ValueError, match="whole of a deck"):
        together(whole, [39, 40], 200, kernel)
    for start in range(20):
        all_but_one, every = (
            simulate(replace(whole, cards=cards), 0, start, start + 1, kernel) for cards in (39, 40)
        )
        assert every.mean <= all_but_one.mean


def test_only_rising_counts_of_a_nested_game_are_played_together():
    with pytest.raises(ValueError, match="only nested games"):
        together(scenario(nested=False), [1, 2], 10, "numpy")
    with pytest.raises(ValueError, match="must rise"):
        together(scenario(), [2, 2, 5], 10, "numpy")


@each_kernel
@pytest.mark.parametrize("rules", [{}, {"prizes": 2}, {"calling": wild("digit")}], ids=str)
def test_every_count_fits_its_exact_odds(kernel, rules):
    case, counts = with_rules(cards=2, my_cards=1, **rules), [2, 3, 20, 150]
    tallies = together(case, counts, 20_000, kernel)
    odds = exact_odds(case.game, counts, case.question)
    assert all(map(fits, tallies, odds))
    assert not fits(tallies[0], odds[1])
