"""What a night needs of its games besides their lengths. Each answer is a value and its error."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..rules import Scenario
from .exact.binomial import Floats
from .simulation import Stream
from .simulation.numpy_kernel import call, deal, play
from .simulation.program import compile_game
from .uncertainty import standard_error
from .within.estimates import chance_within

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
    shares, stream = [], Stream(f"winners {game.digest} {cards} {seed}", 0, games)
    for batch in stream.batches(max(_BLOCK // cards, 1)):
        hands, _ = deal(program, batch, cards, shuffle_deck=True)
        endings = zip(play(program, call(program, batch), hands), limits, strict=True)
        # `ended_at` counts the calls from 0, and a limit from 1.
        paid = np.any([ending.won & (ending.ended_at < limit) for ending, limit in endings], axis=0)
        of_players = paid[: cards - cards % cards_each]  # any cards left over are other people's
        shares += [*of_players.reshape(-1, cards_each, batch.games).any(axis=1).mean(axis=0)]
    error = standard_error(np.var(shares), games, one_game=cards_each / cards)
    return {"figure": np.array([np.mean(shares), error])}
