"""Games that are made to be won by some call, by the method of Karp and Luby.

Pick a card and one of its ways to win, put that way's balls at random among the first calls, and
play on as usual. A game in which N ways are complete by then could have been reached from any of
them, so it counts 1/N times. docs/method.md has the derivation.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Scenario
from ..exact.binomial import Floats
from ..simulation import Stream
from ..simulation.draws import plan_draws
from ..simulation.numpy_kernel import Generators, call, choose, deal, hands_of, play, sample
from ..simulation.program import Bytes, compile_game
from .ways import Cells, ways_of


class Games(NamedTuple):
    """Each array is (game,). The mean of weight × f is that of f × [the game is won in time]."""

    weight: Floats
    winners: Floats
    my_win: Floats  # whether one of my cards is among the winners, or the chance of that


def games_by_call(scenario: Scenario, limit: int, forced: int, stream: Stream) -> Games:
    """Games in which one of the first `forced` cards has the pattern by call `limit`.

    With no card forced, they are ordinary games, and weigh 1 if they end by then and 0 if not.
    """
    game, program, games = scenario.game, compile_game(scenario.game), stream.games
    hands, _ = deal(program, stream, scenario.cards, scenario.question.draws_my_cards)
    if forced:
        dealt = np.concatenate(list(hands), axis=1)
        balls = np.broadcast_to(dealt, (*dealt.shape[:2], games))  # (cell, card, game)
        way, weight = ways_of(game).pick(stream, limit)
        (card,) = choose(stream.branch("card"), forced, 1)
        called_at = call_early(stream, balls[:, card, np.arange(games)].T, way, game.calls, limit)
        (ending,) = play(program, called_at, hands_of(program, dealt, games))

        card, each = np.nonzero(ending.won_at[:forced] < limit)
        ways = ways_of(game).count_complete(called_at[balls[:, card, each], each], limit)
        weights = forced * weight / np.bincount(each, ways, games).clip(1)
    else:
        ending = play(program, call(program, stream), hands)[-1]
        weights = (ending.ended_at < limit).astype(float)
    return Games(weights, ending.winners.astype(float), _my_win(scenario, ending.won))


def plays_deck_in_order(scenario: Scenario) -> bool:
    deck = scenario.game.deck
    return deck is not None and scenario.cards == len(deck) and not scenario.question.draws_my_cards


def call_early(stream: Stream, balls: Bytes, way: Cells, calls: int, limit: int) -> Bytes:
    """When each ball is called, (ball, game), given that some are among the first `limit`.

    Those are the `balls`, (game, cell), in the cells of the `way`.
    """
    generators, games = Generators(stream.branch("early")), stream.games
    turns = sample(generators, plan_draws(calls, [calls])).astype(np.int16)
    turns[balls[way], np.nonzero(way)[0]] = -1  # so that they sort first
    in_order = turns.argsort(axis=0, kind="stable")
    times = np.repeat(np.arange(calls, dtype=np.uint8)[:, None], games, axis=1)
    times[:limit] = sample(generators, plan_draws(limit, [limit]))
    called_at = np.empty_like(times)
    np.put_along_axis(called_at, in_order, times, axis=0)
    return called_at


def _my_win(scenario: Scenario, won: NDArray[np.bool_]) -> Floats:
    """Random cards are all alike, so each game is judged for as many players as it has room for."""
    mine, strip = scenario.question.my_cards, scenario.game.strip_size
    step = max(mine + -mine % strip, 1)
    players = 1 if plays_deck_in_order(scenario) or not mine else max(len(won) // step, 1)
    hands = won[: players * step].reshape(players, -1, won.shape[1])[:, :mine]
    return np.asarray(hands.any(axis=1).mean(axis=0))
