"""Which cards of a whole deck are the player's, and the figures that tell stages' winners apart."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from helpers import ALPHA, KERNELS, fit, plausible, referee, same_counts, scenario, scenarios

import pipeline
from pipeline import InputError

# The last three cards share balls, so they often tie, and the first wins more than its share.
DECK = np.array([[[1, 4]], [[2, 5]], [[2, 5]], [[2, 6]]])
TINY = {"name": "tiny", "rows": 1, "columns": 2, "balls_per_column": 3}
KEYS = {"variant": TINY, "pattern": "blackout", "deck": DECK}


def every_game(**keys):
    game = scenario(**KEYS | keys).game
    return [referee(game, game.deck.cards.tolist(), order) for order in permutations(range(1, 7))]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("my_cards", [1, 2])
def test_a_number_draws_my_cards_and_all_takes_the_first(sweep, kernel, my_cards):
    winners = [set(verdict.winners) for (verdict,) in every_game()]
    hands = list(combinations(range(4), my_cards))
    chances = [np.mean([not each.isdisjoint(hand) for each in winners]) for hand in hands]
    keys = KEYS | {"my_cards": my_cards, "games": 100_000, "kernel": kernel}
    drawn, first = sweep(cards=4, **keys), sweep(cards="all", **keys)
    for found, right, wrong in [
        (drawn, np.mean(chances), chances[0]),
        (first, chances[0], np.mean(chances)),
    ]:
        wins = round(found.p_my_win.item() * 100_000)
        assert plausible(wins, 100_000, right)
        assert not plausible(wins, 100_000, wrong)
    assert drawn.my_share == my_cards / 4
    assert same_counts(drawn, first)


def test_sample_draws_them_too():
    drawn, first = (pipeline.sample(4000, cards=n, my_cards=1, **KEYS) for n in (4, "all"))
    assert (
        fit(np.bincount(drawn.deck_index.sel(card=drawn.mine).values.ravel()), [0.25] * 4) > ALPHA
    )
    assert (first.deck_index == np.arange(4)).all()
    assert drawn.calls.equals(first.calls)


@pytest.mark.slow
def test_the_two_are_never_taken_for_each_other(sweep, cli):
    keys = KEYS | {"my_cards": 1, "games": 500, "kernel": "numpy", "checkpoints": "kept"}
    first, drawn = (sweep(cards=cards, output=str(cards), **keys) for cards in ("all", 4))
    assert first.p_my_win != drawn.p_my_win
    with pytest.raises(InputError, match="both would be labelled 4"):
        sweep(cards=[4, "all"], **keys)
    with pytest.raises(InputError, match="drawn at random in another"):
        pipeline.combine([first, drawn])
    for run, found in (("all", first), ("4", drawn)):
        assert cli("combine", run, "--output", f"joined_{run}")[0] == 0
        assert sweep(config=Path(f"joined_{run}")).p_my_win == found.p_my_win


def test_repeat_winners_and_gaps_agree_with_every_order_of_the_balls(sweep):
    staged = {"pattern": {"name": "two", "stages": [{"shapes": [[".X"]]}, "blackout"]}}
    results = sweep(cards="all", games=50_000, kernel="numpy", **KEYS | staged).sel(stage=2)
    last = scenarios(**KEYS | staged)[-1].game
    games = [referee(last, DECK[:, 0].tolist(), order) for order in permutations(range(1, 7))]
    repeats = np.mean([not set(one.winners).isdisjoint(two.winners) for one, two in games])
    gaps = np.bincount([two.calls - one.calls for one, two in games], minlength=6) / len(games)
    assert plausible(round(results.p_repeat_winner.item() * 50_000), 50_000, repeats)
    assert fit(results.gap_histogram.values.ravel(), gaps) > ALPHA
    assert results.mean_gap.item() == pytest.approx(gaps @ np.arange(6), abs=0.03)
