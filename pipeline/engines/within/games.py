"""Games that are made to be won by some call, by the method of Karp and Luby.

Pick a card and one of its ways to win, put that way's balls at random among the first calls, and
play on as usual. A game in which N ways are complete by then could have been reached from any of
them, so it counts 1/N times. docs/method.md has the derivation.
"""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import NDArray

from ...rules import Scenario
from ..exact.binomial import Floats
from ..simulation.draws import plan_draws
from ..simulation.numpy_kernel.call import call
from ..simulation.numpy_kernel.deal import MOST_BYTES, deal, mark
from ..simulation.numpy_kernel.sampling import choose, sample
from ..simulation.numpy_kernel.score import score
from ..simulation.numpy_kernel.settle import settle_stages
from ..simulation.program import Bytes, Program, compile_game
from .ways import Cells, ways_of

_HAND = 2**16  # card-games at a time, to stay in the processor's cache


class Games(NamedTuple):
    """Each array is (game,). The mean of weight × f is that of f × [the game is won in time]."""

    weight: Floats
    winners: Floats
    my_win: Floats  # whether one of my cards is among the winners, or the chance of that


def named_stream(name: str) -> BitGenerator:
    """Random words that follow from a name alone, which should hold the game and the seed."""
    return np.random.SFC64(int.from_bytes(hashlib.sha256(name.encode()).digest()))


def play(scenario: Scenario, limit: int, forced: int, rng: BitGenerator, games: int) -> Games:
    """Games in which one of the first `forced` cards has the pattern by call `limit`.

    With no card forced, they are ordinary games, and weigh 1 if they end by then and 0 if not.
    """
    game, program = scenario.game, compile_game(scenario.game)
    hands = deal_balls(rng, program, scenario, games)
    if forced:
        way, weight = ways_of(game).pick(rng, limit, games)
        (card,) = choose(rng, forced, 1, games)
        balls = np.concatenate(hands, axis=1)
        balls = balls[:, card, np.arange(games) % balls.shape[2]].T
        called_at = call_early(rng, balls, way, game.calls, limit)
    else:
        called_at = call(rng, program, games)

    scores, complete, first = [], np.zeros(games), 0
    for hand in hands:
        marked_at = mark(called_at, hand) if hand.shape[2] == games else called_at[hand[..., 0]]
        scores.append([score(program.scorer, n, 0, marked_at) for n in range(len(game.goals))])
        if first < forced:
            card, each = np.nonzero(scores[-1][0].won_at[: forced - first] < limit)
            ways = ways_of(game).count_complete(marked_at[:, card, each], limit)
            complete += np.bincount(each, ways, games)
        first += hand.shape[1]
    ending = settle_stages(list(zip(*scores, strict=True)), program.prizes)[-1]
    weights = forced * weight / complete.clip(1) if forced else ending.ended_at < limit
    return Games(weights.astype(float), ending.winners.astype(float), _my_win(scenario, ending.won))


def plays_deck_in_order(scenario: Scenario) -> bool:
    deck = scenario.game.deck
    return deck is not None and scenario.cards == len(deck) and not scenario.question.draws_my_cards


def deal_balls(rng: BitGenerator, program: Program, scenario: Scenario, games: int) -> list[Bytes]:
    """The balls on the cards, as hands of (cell, card, game). A whole deck has just one game."""
    cards, deck = scenario.cards, program.dealer.deck.T
    size = max(min(_HAND, MOST_BYTES // 4 // len(program.scorer.shape_kinds)) // games, 1)
    size += -size % scenario.game.strip_size
    starts = range(0, cards, size)
    if not deck.size:
        return [deal(rng, program, min(size, cards - start), games) for start in starts]
    if plays_deck_in_order(scenario):
        return [deck[:, start : start + size, None] for start in starts]
    if deck.shape[1] > 20 * cards:
        chosen = choose(rng, deck.shape[1], cards, games)
    else:  # with many cards and few games, sorting random numbers is quicker
        chosen = rng.random_raw((games, deck.shape[1])).argsort().T[:cards].astype(np.uint32)
    return [deck[:, chosen[start : start + size]] for start in starts]


def call_early(rng: BitGenerator, balls: Bytes, way: Cells, calls: int, limit: int) -> Bytes:
    """When each ball is called, (ball, game), given that some are among the first `limit`.

    Those are the `balls`, (game, cell), in the cells of the `way`.
    """
    games = len(balls)
    turns = sample(rng, plan_draws(calls, [calls]), games).astype(np.int16)
    turns[balls[way], np.nonzero(way)[0]] = -1  # so that they sort first
    in_order = turns.argsort(axis=0, kind="stable")
    times = np.repeat(np.arange(calls, dtype=np.uint8)[:, None], games, axis=1)
    times[:limit] = sample(rng, plan_draws(limit, [limit]), games)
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
