"""What a night needs of its games besides their lengths. Each answer is a value and its error."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..rules import Question, Scenario
from .exact.binomial import Floats
from .simulation.numpy_kernel.call import call
from .simulation.numpy_kernel.deal import mark
from .simulation.program import compile_game
from .standing import settle_hands
from .uncertainty import standard_error
from .within.estimates import chance_within
from .within.games import deal_balls, named_stream

_BLOCK = 2**19  # card-games at a time


def jackpot_chance(scenario: Scenario, limit: int, seed: int, games: int) -> Mapping[str, Floats]:
    return {"figure": np.array(chance_within(scenario, limit, seed, games))}


def share_of_winners(
    scenario: Scenario, cards_each: int, limits: Sequence[int], seed: int, games: int
) -> Mapping[str, Floats]:
    """The chance that one player wins a stage by its limit, which is 0 if it has no prize.

    All the players are alike, so each game is judged for every one of them.
    """
    game, cards, program = scenario.game, scenario.cards, compile_game(scenario.game)
    scenario = Scenario(game, cards, Question(draws_my_cards=True))
    name = f"winners {game.digest} {cards} {seed}"
    rng = named_stream(name)
    shares, block = [], max(_BLOCK // cards, 1)
    for first in range(0, games, block):
        count = min(block, games - first)
        called_at = call(rng, program, count)
        marks = [mark(called_at, hand) for hand in deal_balls(rng, program, scenario, count)]
        endings = zip(settle_hands(game, marks, cards)[1], limits, strict=True)
        # `ended_at` counts the calls from 0, and a limit from 1.
        paid = np.any([ending.won & (ending.ended_at < limit) for ending, limit in endings], axis=0)
        shares += [*paid.reshape(-1, cards_each, count).any(axis=1).mean(axis=0)]
    error = standard_error(np.var(shares), games, one_game=cards_each / cards)
    return {"figure": np.array([np.mean(shares), error])}
