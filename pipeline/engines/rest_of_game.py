"""How a game in progress goes on: exactly where that can be done, and otherwise by simulation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ..rules import Game, InputError
from ..rules.position import Position
from .exact import exact_odds, why_not_exact
from .exact.binomial import Floats
from .exact.midgame import cdf_from, is_exact_from, one_away_chance
from .simulation.numpy_kernel.call import call
from .simulation.numpy_kernel.deal import mark
from .simulation.program import NEVER, Bytes, compile_game, timed_balls
from .simulation.random_cards import blackout, deal_whole_cards
from .standing import (
    Flags,
    Integers,
    Standing,
    cells_to_go,
    hand_size,
    settle_hands,
    times_so_far,
    ways_to_win,
)
from .uncertainty import share_error, standard_error

MAX_RANDOM_CARDS = 100_000  # that are simulated
# Unless told how many, play the games that take about a second, within these bounds.
_STEPS, _FEWEST_GAMES, _MOST_GAMES = 3 * 10**9, 100, 100_000
_STEPS_TO_DEAL = 1500  # a random card takes as long as so many steps of scoring
_BATCH = 2**20  # card-games
_FEWEST_DEALT, _FEWEST_KEPT = 10_000, 100  # strips that are tried at once, and that must do


@dataclass(frozen=True)
class Rest:
    """How each stage will end. Figures that are neither exact nor simulated are NaN."""

    cdf: Floats  # (stage, call) the chance that it has ended by the 1st, 2nd, ... call of the game
    games: Integers  # (stage,) how many were simulated for its figures; 0 if they are exact
    p_win: Floats | None = None  # (stage, card) for given cards: that the card is a winner
    one_away: float = np.nan  # for random cards: how many need one ball for the first stage
    one_away_error: float = np.nan

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = 1 + (1 - self.cdf).sum(axis=1)
        return mean

    @property
    def stderr(self) -> Floats:
        """(stage,) of the mean."""
        calls = np.arange(1, self.cdf.shape[1] + 1)
        variance = (np.diff(self.cdf, prepend=0) * (calls - self.mean[:, None]) ** 2).sum(axis=1)
        return np.where(self.games, standard_error(variance, self.games), 0)

    @property
    def p_win_error(self) -> Floats:
        assert self.p_win is not None
        games = self.games[:, None]
        return np.where(games, share_error(self.p_win, games), 0)


def rest_among(standing: Standing, games: int | None, seed: int) -> Rest:
    """The rest of the game for given cards. A stage that has ended needs no simulation."""
    position, cards = standing.position, standing.cards
    game, rng = position.game, np.random.default_rng(seed)
    games = 0 if standing.is_over else _games_to_play(games, len(cards), game.scoring_steps)
    live = cards.T[list(game.live_cells)]
    ends, wins = np.zeros((len(game.goals), game.calls)), np.zeros(standing.won_at.shape)
    for count in _batches(games, len(cards)):
        times, step = _finish_calling(rng, position, count), hand_size(game, count)
        hands = (times[live[:, first : first + step]] for first in range(0, len(cards), step))
        for stage, ending in enumerate(settle_hands(game, hands, len(cards))[1]):
            ends[stage] += np.bincount(ending.ended_at, minlength=game.calls)
            wins[stage] += ending.won.sum(axis=1)

    ended_at, won_at = standing.ended_at[:, None], standing.won_at
    calls, played = np.arange(1, game.calls + 1), games or np.nan
    return Rest(
        cdf=np.where(ended_at, calls >= ended_at, ends.cumsum(axis=1) / played),
        games=np.where(standing.ended_at, 0, games),
        p_win=np.where(ended_at, (won_at > 0) & (won_at <= ended_at), wins / played),
    )


def rest_among_random(position: Position, cards: int, games: int | None, seed: int) -> Rest:
    """The rest of the game for random cards, none of which has the first stage's pattern."""
    game = position.game
    stages = [replace(position, game=stage) for stage in game.stages]
    exact = [_exact_cdf(stage, cards) for stage in stages]
    if all(cdf is not None for cdf in exact):
        games = 0
    rest = _simulate_random(position, cards, games, np.random.default_rng(seed))
    for stage, cdf in enumerate(exact):
        if cdf is not None:
            rest.cdf[stage], rest.games[stage] = cdf, 0

    ways = ways_to_win(stages[0].game)
    if not position.called:
        return replace(rest, one_away=cards * float(1 in ways.sum(axis=1)), one_away_error=0.0)
    if is_exact_from(stages[0], cards):
        return replace(rest, one_away=cards * one_away_chance(stages[0], ways), one_away_error=0.0)
    return rest


def _exact_cdf(position: Position, cards: int) -> Floats | None:
    if is_exact_from(position, cards):
        return cdf_from(position, cards)
    if position.called or why_not_exact(position.game, cards):
        return None
    return exact_odds(position.game, [cards])[0].cdf


def _simulate_random(position: Position, cards: int, games: int | None, rng: Generator) -> Rest:
    game = position.game
    games = _games_to_play(games, cards, game.scoring_steps + _STEPS_TO_DEAL)
    if games and cards > MAX_RANDOM_CARDS:
        raise InputError(
            f"this game has no exact answer, and cards={cards} is past the limit for simulating it",
            f"use at most {MAX_RANDOM_CARDS:,}",
        )
    ends, one_away = np.zeros((len(game.goals), game.calls)), []
    for count in _batches(games, cards):
        numbers, to_go = _deal_without_winner(rng, position, cards, count)
        one_away += (to_go == 1).sum(axis=0).tolist()
        times, step = _finish_calling(rng, position, count), hand_size(game, count)
        live = numbers[list(game.live_cells)]
        hands = (mark(times, live[:, first : first + step]) for first in range(0, cards, step))
        for stage, ending in enumerate(settle_hands(game, hands, cards)[1]):
            ends[stage] += np.bincount(ending.ended_at, minlength=game.calls)
    rest = Rest(ends.cumsum(axis=1) / (games or np.nan), np.full(len(game.goals), games))
    if not games:
        return rest
    error = float(standard_error(np.var(one_away), games))
    return replace(rest, one_away=float(np.mean(one_away)), one_away_error=error)


def _games_to_play(asked: int | None, cards: int, steps: int) -> int:
    if asked is not None:
        return asked
    return int(float(f"{np.clip(_STEPS / (cards * steps), _FEWEST_GAMES, _MOST_GAMES):.0e}"))


def _batches(games: int, cards: int) -> Iterator[int]:
    size = max(_BATCH // max(cards, 64), 32)  # NumPy is slow on fewer games at once
    return (min(size, games - played) for played in range(0, games, size))


def _finish_calling(rng: Generator, position: Position, games: int) -> Bytes:
    """When each ball is marked, (number, game), if the rest are called at random."""
    times = np.repeat(times_so_far(position)[:, None], games, axis=1)
    if not position.called:  # the kernel knows how a first ball makes others wild
        every_ball = blackout(position.game.variant, position.game.calling)
        times[timed_balls(every_ball)] = call(rng.bit_generator, compile_game(every_ball), games)
        return times
    for balls, calls in position.still_to_come:
        in_order = np.tile(np.array(calls, np.uint8) - 1, (games, 1))
        times[balls] = rng.permuted(in_order, axis=1).T
    return times


def _deal_without_winner(
    rng: Generator, position: Position, cards: int, games: int
) -> tuple[Bytes, Integers]:
    """Random cards, (cell, card, game), none of which has won, and what each needs, (card, game).

    Strips are independent, so each is dealt again until it has no winner. The last may be partial.
    """
    game = position.game.stages[0]
    whole, left_over = divmod(cards, game.strip_size)
    parts = [(game.strip_size, whole * games), (left_over, games)]
    unmarked = times_so_far(position) == NEVER
    dealt = [_strips(rng, game, unmarked, size, count) for size, count in parts if size and count]
    numbers = [each.reshape(game.variant.cells, -1, games) for each, _ in dealt]
    return np.hstack(numbers), np.vstack([to_go.reshape(-1, games) for _, to_go in dealt])


def _strips(
    rng: Generator, game: Game, unmarked: Flags, size: int, count: int
) -> tuple[Bytes, Integers]:
    """So many strips with no winner, (cell, card, strip), and what each card needs."""
    numbers, to_go, found = [], [], 0
    while found < count:
        tried = max(count - found, _FEWEST_DEALT)
        dealt = deal_whole_cards(rng.bit_generator, game.variant, game.strips, size, tried) + 1
        needs = cells_to_go(game, unmarked[dealt].reshape(len(dealt), -1).T).reshape(size, tried)
        kept = np.flatnonzero(needs.all(axis=0))
        if len(kept) * _FEWEST_DEALT < tried * _FEWEST_KEPT:
            raise InputError(
                "these balls give a win to nearly any cards, so a game with no winner cannot be "
                "simulated",
                "give fewer balls",
            )
        kept = kept[: count - found]
        numbers.append(dealt[..., kept])
        to_go.append(needs[:, kept])
        found += len(kept)
    return np.dstack(numbers), np.hstack(to_go)
