"""Every variable of `check`, worked out another way.

The games are small enough for the referee to play the balls that are left in every order.
"""

from functools import cache
from itertools import combinations, permutations, product
from math import comb

import numpy as np
import pytest
from files import write
from helpers import Z_LIMIT, plausible, referee, scenarios

import pipeline

GAMES = 20_000
PATTERNS = ["line", "x", "blackout"]
STAGES = "+".join(PATTERNS)
GRID = {"variant": "classroom", "variant.size": 3, "variant.balls": 13, "free_space": False}
CARDS = {
    "A": [1, 2, 3, 4, 9, 5, 10, 6, 11],
    "B": [9, 1, 10, 2, 12, 3, 4, 13, 5],
    "C": [8, 7, 12, 6, 5, 13, 9, 4, 1],
    "D": [11, 8, 7, 3, 2, 10, 6, 12, 13],
}
CALLED = [3, 7, 1, 2, 8, 5, 4, 6]
LEFT = [9, 10, 11, 12, 13]
CALLS = np.arange(1, len(CALLED + LEFT) + 1)


def game_of(pattern, grid):
    return scenarios(pattern=pattern, **grid)[-1].game


def check_deck(called=CALLED, card="A", games=GAMES):
    rows = [",".join(map(str, [name, *numbers])) for name, numbers in CARDS.items()]
    deck = write("cards.csv", "\n".join(rows))
    return pipeline.check(called, deck, card, pattern=STAGES, games=games, **GRID)


def standing():
    """What the balls so far have settled, which needs no simulation."""

    def won_at(game, card, balls):
        return next((verdict.calls for verdict in referee(game, [card], balls)), 0)

    def to_go(game, card):
        more = (each for size in range(len(LEFT) + 1) for each in combinations(LEFT, size))
        return next(len(each) for each in more if won_at(game, card, [*CALLED, *each]))

    games = [game_of(pattern, GRID) for pattern in PATTERNS]
    ended = [each.calls for each in referee(game_of(STAGES, GRID), list(CARDS.values()), CALLED)]
    assert len(ended) == 1, "one stage should be over, and two still to come"
    return {
        "ball": CALLED + [0] * len(LEFT),
        "won_at": [[won_at(game, card, CALLED) for card in CARDS.values()] for game in games],
        "to_go": [[to_go(game, card) for card in CARDS.values()] for game in games],
        "ended_at": [*ended, 0, 0],
        "games_played": [0, GAMES, GAMES],
        "claim_is_good": bool(won_at(games[1], CARDS["A"], CALLED)),
    }


@cache
def every_ending():
    """The call that ends each stage, (order, stage), and who wins it, (order, stage, card)."""
    game, cards = game_of(STAGES, GRID), list(CARDS.values())
    verdicts = [referee(game, cards, [*CALLED, *order]) for order in permutations(LEFT)]
    ends = [[stage.calls for stage in each] for each in verdicts]
    wins = [[np.isin(range(len(cards)), stage.winners) for stage in each] for each in verdicts]
    return np.array(ends), np.array(wins)


# For each figure that is a mean over the games, what it is the mean of, and the name of its error.
MEANS = {
    "mean_calls": (lambda ends, wins: ends, "stderr_calls"),
    "p_win": (lambda ends, wins: wins, "stderr_p_win"),
}
OF_RANDOM_CARDS = ["mean_one_away", "stderr_one_away"]


def test_every_variable_is_worked_out_in_this_file():
    found = {*check_deck(games=0).data_vars, *pipeline.check([], games=0, **GRID).data_vars}
    errors = [error for _, error in MEANS.values()]
    assert found == {*standing(), *MEANS, *errors, "cdf", *OF_RANDOM_CARDS}


def test_where_the_cards_stand():
    found, expected = check_deck(), standing()
    assert {name: found[name].values.tolist() for name in expected} == expected


@pytest.mark.parametrize("calls", [3, 4])
def test_a_claim_is_good_just_if_the_referee_gives_the_card_the_pattern(calls):
    line, called = game_of("line", GRID), CALLED[:calls]
    has_line = [bool(referee(line, [card], called)) for card in CARDS.values()]
    assert [check_deck(called, name, games=0).claim_is_good.item() for name in CARDS] == has_line
    assert any(has_line) == (calls == 4)


@pytest.mark.parametrize("name", MEANS)
def test_a_mean_and_its_error_are_those_of_every_order_of_the_balls_left(name):
    of_each_game, error_name = MEANS[name]
    found, values = check_deck(), of_each_game(*every_ending())
    # What never varied has the error of one game, unless its stage is over.
    error = np.maximum(values.std(axis=0) / GAMES**0.5, 1 / GAMES)
    error[0] = 0
    assert error.max() > 20 / GAMES
    assert found[error_name].values == pytest.approx(error, rel=0.1)
    assert (abs(found[name] - values.mean(axis=0)) <= Z_LIMIT * error).all()


def test_the_chance_that_each_stage_is_over_by_each_call():
    ends, _ = every_ending()
    chances = (ends[..., None] <= CALLS).mean(axis=0)
    for found, chance in zip(check_deck().cdf.values.flat, chances.flat, strict=True):
        assert plausible(round(found * GAMES), GAMES, chance)


def test_random_cards_against_every_deal_that_has_no_winner_yet():
    grid = GRID | {"variant.size": 2, "variant.balls": 7}
    balls, called, game = range(1, 8), [1], game_of("line+blackout", grid)
    # Any two cells of this grid are a line, and no ball that is left differs from another. So it
    # is enough to lay each card out in one way, and to call the balls in one order.
    deals = list(product(combinations(balls, 4), repeat=2))
    ends = np.array([[stage.calls for stage in referee(game, deal, balls)] for deal in deals])
    one_away = np.mean([sum(called[0] in card for card in deal) for deal in deals])

    found = pipeline.check(called, cards=2, pattern="line+blackout", games=GAMES, **grid)
    assert found.games_played.values.tolist() == [0, GAMES]
    assert (found.mean_one_away, found.stderr_one_away) == (pytest.approx(one_away), 0)
    assert found.cdf[0].values == pytest.approx((ends[:, :1] <= balls).mean(axis=0))
    error = ends.std(axis=0) / GAMES**0.5 * [0, 1]
    assert found.stderr_calls.values == pytest.approx(error, rel=0.1)
    assert (abs(found.mean_calls - ends.mean(axis=0)) < Z_LIMIT * error + 1e-9).all()


def test_the_simulated_number_one_away_and_its_error_are_binomial():
    cells, balls, called, cards, games = 36, 40, 38, 5, 4000  # too many cells for an exact answer
    grid = GRID | {"variant.size": 6, "variant.balls": balls}
    found = pipeline.check(
        range(1, called + 1), cards=cards, pattern="blackout", games=games, **grid
    )
    # The cards that lack 0, 1 and 2 of their numbers. The first have won, so are not in play.
    lacking = [comb(balls - called, lack) * comb(called, cells - lack) for lack in range(3)]
    chance = lacking[1] / sum(lacking[1:])
    error = np.sqrt(cards * chance * (1 - chance) / games)
    assert found.stderr_one_away.item() == pytest.approx(error, rel=0.1)
    assert abs(found.mean_one_away - cards * chance) < Z_LIMIT * error
