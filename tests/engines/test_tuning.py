"""Sets of cards that are designed for fewer ties and equal chances."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from helpers import scenario

import pipeline
from pipeline.engines.simulation import simulate
from pipeline.engines.tuning.costs import tie_costs
from pipeline.rules import Deck, Scenario

pytest.importorskip("numba")


def play(cards, games, **keys):
    game = scenario(**keys).game
    deck = Deck(game.variant, cards.values.astype(np.uint8).tobytes())
    return simulate(Scenario(replace(game, deck=deck), len(deck)), 99, 0, games, "numba")


@pytest.mark.slow
@pytest.mark.parametrize("cards", [30, pytest.param(100, marks=pytest.mark.slow)])
def test_a_tuned_set_ties_less_and_is_fair(sweep, cards):
    random_ties = sweep(cards=cards, games=0).exact_p_tie.item()
    tuned = pipeline.deal(cards, seed=0, tune=True, games=1e5)
    tally = play(tuned, 4_000_000)
    assert tally.ties / tally.games <= 0.70 * random_ties
    assert tally["card_wins"].max() <= 1.05 * tally["card_wins"].min()
    assert tuned.p_tie == pytest.approx(tally.ties / tally.games, abs=0.005)  # 5 errors
    untuned = play(pipeline.deal(cards, seed=0), 400_000)
    assert tuned.p_tie_before == pytest.approx(untuned.ties / untuned.games, abs=0.006)


def test_a_cost_is_the_chance_that_two_shapes_tie():
    """In a game that never ends early, by every order of six balls."""
    game = scenario("variant=classroom", "variant.size=2", "variant.balls=6", "pattern=row").game
    tie = tie_costs(game, [np.array([0, 0, 0, 0, 0, 1])]).tie[0, 0]
    orders = np.array(list(permutations(range(6))))
    for shared, other in enumerate([[2, 3], [1, 2], [0, 1]]):
        together = orders[:, [0, 1]].max(axis=1) == orders[:, other].max(axis=1)
        assert tie[shared] == pytest.approx(together.mean())


@pytest.mark.slow
def test_tuning_is_for_the_pattern_given():
    sets = {
        p: pipeline.deal(20, seed=0, tune=True, pattern=p, games=1e4)
        for p in ("line", "four_corners")
    }
    ties = {p: play(cards, 200_000, pattern="four_corners").ties for p, cards in sets.items()}
    assert ties["four_corners"] < 0.9 * ties["line"]


def test_cards_that_hold_every_ball_are_tuned_by_moving_them():
    keys = ["variant=classroom", "variant.balls=24"]
    tuned = pipeline.deal(12, seed=0, tune=True, games=1e5, overrides=keys)
    assert tuned.p_tie < 0.95 * tuned.p_tie_before
    assert tuned.equals(pipeline.deal(12, seed=0, tune=True, games=1e4, overrides=keys))


def test_tuned_tickets_keep_their_blanks_and_rising_columns():
    tuned = pipeline.deal(12, seed=0, tune=True, variant="uk90", games=1e5)
    assert tuned.p_tie < 0.8 * tuned.p_tie_before
    assert ((tuned > 0) == (pipeline.deal(12, seed=0, variant="uk90") > 0)).all()
    for column in tuned.values.transpose(0, 2, 1).reshape(-1, 3):
        assert (np.diff(column[column > 0]) > 0).all()


def test_tuned_cards_stay_different():
    keys = ["variant=classroom", "variant.size=2", "variant.balls=4", "pattern=row"]
    assert (
        len(np.unique(pipeline.deal(20, seed=0, tune=True, games=1e4, overrides=keys), axis=0))
        == 20
    )


@pytest.mark.slow
def test_the_command_reports_each_stage(cli):
    status, out, _ = cli("deal", "cards=10", "tune=true", "pattern=line+x", "games=1e5", "seed=0")
    assert status == 0
    assert "stage 2, 100,000 fresh games" in out
    ties = [line.replace("%", "").split()[1:] for line in out.splitlines() if line[:4] == "ties"]
    assert [float(after) < float(before) for before, after in ties] == [True, True]
