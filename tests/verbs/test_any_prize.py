"""My chance of winning any stage of a game."""

import gzip
import json
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from helpers import KERNELS, plausible, referee, scenarios

from pipeline.views.answer import findings
from pipeline.views.points import Points

KEYS = {
    "variant": {"name": "tiny", "rows": 1, "columns": 2, "balls_per_column": 3},
    "pattern": "column+blackout",
    "deck": np.array([[[1, 4]], [[2, 5]], [[2, 5]], [[3, 6]], [[1, 6]]]),
}
GAMES = 40_000


def any_prize(dataset):
    (finding,) = (each for each in findings(Points.of(dataset)) if each.heading == "Any prize")
    return finding.items[0][1]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("cards", [5, "all"])
def test_it_is_that_of_every_order_of_the_balls(sweep, kernel, cards):
    game = scenarios(**KEYS)[-1].game
    orders = (referee(game, game.deck.cards.tolist(), each) for each in permutations(range(1, 7)))
    winners = [{*first.winners, *last.winners} for first, last in orders]
    hands = [(0, 1)] if cards == "all" else list(combinations(range(5), 2))
    chance = np.mean([not each.isdisjoint(hand) for each in winners for hand in hands])
    found = sweep(**KEYS, cards=cards, my_cards=2, games=GAMES, kernel=kernel)
    share = found.p_my_prize.sel(stage=2).item()
    assert plausible(round(share * GAMES), GAMES, chance)
    assert not plausible(round(found.p_my_win.max().item() * GAMES), GAMES, chance)
    assert float(any_prize(found).split()[1].rstrip("%")) == pytest.approx(100 * share, abs=0.5)


def test_exact_answers_alone_set_limits(sweep):
    found = sweep(cards=50, my_cards=2, pattern="line+blackout", games=0)
    least, most = found.exact_p_my_win.max().item(), found.exact_p_my_win.sum().item()
    assert any_prize(found).startswith(f"at least {least:.1%} of games, and at most {most:.1%}.")


def test_stored_games_that_did_not_count_it_are_used_but_give_no_figure(sweep, caplog):
    keys = KEYS | {"cards": 5, "my_cards": 2, "kernel": "numpy", "checkpoints": "kept"}
    sweep(**keys, games=500)
    for path in Path("kept").glob("*.gz"):
        content = json.loads(gzip.decompress(path.read_bytes()))
        for span in content["spans"]:
            del span["counts"]["winners_so_far"]
        path.write_bytes(gzip.compress(json.dumps(content).encode()))
    with caplog.at_level("INFO", "pipeline"):
        found = sweep(**keys, games=900)
    assert "reused 500" in caplog.text
    assert found.p_my_prize.isnull().all()
    assert any_prize(found).startswith("at least about")
