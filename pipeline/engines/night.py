"""What a night needs of its games besides their lengths. Each answer is a value and its error."""

from collections.abc import Mapping, Sequence
from math import ceil, hypot, inf
from typing import NamedTuple

import numpy as np

from ..rules import Game, Question, Scenario
from .exact import exact_odds, why_not_exact
from .exact.binomial import Floats
from .simulation.numpy_kernel.call import call
from .simulation.numpy_kernel.deal import mark
from .simulation.program import compile_game
from .standing import settle_hands
from .within.estimates import Estimate, chance_within
from .within.games import deal_balls, named_stream

_BLOCK = 2**19  # card-games at a time
MONEY_ROUNDING = 1e-9  # by which a profit that is just 0 may seem negative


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
        paid = np.any([ending.won & (ending.ended_at < limit) for ending, limit in endings], axis=0)
        shares += [*paid.reshape(-1, cards_each, count).any(axis=1).mean(axis=0)]
    one_player = cards_each / cards / games
    return {"figure": np.array([np.mean(shares), max(np.std(shares) / games**0.5, one_player)])}


class Jackpot(NamedTuple):
    """What a win by the limit costs the house, over and above the consolation."""

    game: Game
    limit: int
    amount: float
    for_each_player: float


class Method(NamedTuple):
    """How to find a jackpot's chance."""

    exact: bool  # where that is possible
    seed: int
    games: int


def break_even(
    margin: float,
    fixed: float,
    jackpots: Sequence[Jackpot],
    cards_each: int,
    most_players: int,
    how: Method,
) -> Mapping[str, Floats]:
    """The fewest players whose mean profit, margin × players − fixed − jackpots, is not negative.

    A jackpot only grows likelier with the crowd. So the crowd that would pay for the jackpots at
    their present chances is never too large, and a few such steps reach the answer.
    """
    exact, seed, games = how

    def chance(jackpot: Jackpot, players: int) -> Estimate:
        cards = players * cards_each
        if exact and not why_not_exact(jackpot.game, cards):
            return Estimate(exact_odds(jackpot.game, [cards])[0].cdf[jackpot.limit - 1], 0)
        if not games:
            return Estimate()
        return chance_within(Scenario(jackpot.game, cards), jackpot.limit, seed, games)

    players, left, owed = 0, margin, fixed
    pairs: list[tuple[Jackpot, Estimate]] = []  # each with its chance among those players
    while players < (enough := _enough(left, owed)) <= most_players:
        players = int(enough)
        pairs = [(jackpot, chance(jackpot, players)) for jackpot in jackpots]
        left = margin - sum(each.for_each_player * p.value for each, p in pairs)
        owed = fixed + sum(each.amount * p.value for each, p in pairs)
    if not enough <= most_players:
        return {"figure": np.array([np.nan, np.nan])}
    errors = ((each.amount + each.for_each_player * players) * p.stderr for each, p in pairs)
    return {"figure": np.array([players, hypot(*errors) / (left or 1)])}


def _enough(from_each_player: float, owed: float) -> float:
    if from_each_player - owed >= -MONEY_ROUNDING:
        return 1
    return ceil(owed / from_each_player - MONEY_ROUNDING) if from_each_player > 0 else inf
