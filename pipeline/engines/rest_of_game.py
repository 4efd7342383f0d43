"""How a game in progress goes on: exactly where that can be done, and otherwise by simulation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..rules import Game, InputError
from ..rules.position import Position
from .exact import exact_odds, why_not_exact
from .exact.binomial import Floats
from .exact.midgame import cdf_from, is_exact_from, one_away_chance
from .simulation import Stream
from .simulation.draws import plan_draws
from .simulation.numpy_kernel import Generators, call, sample, whole_cards
from .simulation.program import NEVER, Bytes, blackout, compile_game, timed_balls
from .standing import Flags, Integers, Standing, cells_to_go, play_cards, times_so_far, ways_to_win
from .stopping import stop_if_withdrawn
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
    game = position.game
    games = 0 if standing.is_over else _games_to_play(games, len(cards), game.scoring_steps)
    ends, wins = np.zeros((len(game.goals), game.calls)), np.zeros(standing.won_at.shape)
    for batch in _batches(seed, games, len(cards)):
        called_at = _finish_calling(batch, position)
        for stage, ending in enumerate(play_cards(game, called_at, cards.T[..., None])):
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
    rest = _simulate_random(position, cards, games, seed)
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


def _simulate_random(position: Position, cards: int, games: int | None, seed: int) -> Rest:
    game = position.game
    games = _games_to_play(games, cards, game.scoring_steps + _STEPS_TO_DEAL)
    if games and cards > MAX_RANDOM_CARDS:
        raise InputError(
            f"this game has no exact answer, and cards={cards} is past the limit for simulating it",
            f"use at most {MAX_RANDOM_CARDS:,}",
        )
    ends, one_away = np.zeros((len(game.goals), game.calls)), []
    for batch in _batches(seed, games, cards):
        numbers, to_go = _deal_without_winner(batch, position, cards)
        one_away += (to_go == 1).sum(axis=0).tolist()
        for stage, ending in enumerate(play_cards(game, _finish_calling(batch, position), numbers)):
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


def _batches(seed: int, games: int, cards: int) -> Iterator[Stream]:
    size = max(_BATCH // max(cards, 64), 32)  # NumPy is slow on fewer games at once
    return Stream(f"rest {seed}", 0, games).batches(size)


def _finish_calling(stream: Stream, position: Position) -> Bytes:
    """When each ball is marked, (number, game), if the rest are called at random."""
    times = np.repeat(times_so_far(position)[:, None], stream.games, axis=1)
    if not position.called:  # the kernel knows how a first ball makes others wild
        every_ball = blackout(position.game.variant, position.game.calling)
        times[timed_balls(every_ball)] = call(compile_game(every_ball), stream)
        return times
    generators = Generators(stream)
    for balls, calls in position.still_to_come:
        if len(calls):
            turns = sample(generators, plan_draws(len(calls), [len(calls)]))
            times[balls] = np.array(calls, np.uint8)[turns] - 1
    return times


def _deal_without_winner(stream: Stream, position: Position, cards: int) -> tuple[Bytes, Integers]:
    """Random cards, (cell, card, game), none of which has won, and what each needs, (card, game).

    Strips are independent, so each is dealt again until it has no winner. The last may be partial.
    """
    game, games = position.game.stages[0], stream.games
    whole, left_over = divmod(cards, game.strip_size)
    parts = [(game.strip_size, whole * games), (left_over, games)]
    unmarked = times_so_far(position) == NEVER
    name = f"{stream.name} cards {stream.start}"
    dealt = [
        _strips(f"{name} {size}", game, unmarked, size, count)
        for size, count in parts
        if size and count
    ]
    numbers = [each.reshape(game.variant.cells, -1, games) for each, _ in dealt]
    return np.hstack(numbers), np.vstack([to_go.reshape(-1, games) for _, to_go in dealt])


def _strips(
    stream_name: str, game: Game, unmarked: Flags, size: int, count: int
) -> tuple[Bytes, Integers]:
    """So many strips with no winner, (cell, card, strip), and what each card needs."""
    numbers, to_go, found, first = [], [], 0, 0
    while found < count:
        stop_if_withdrawn()
        tried = max(count - found, _FEWEST_DEALT)
        stream, first = Stream(stream_name, first, first + tried), first + tried
        dealt = whole_cards(game.variant, game.strips, stream, size) + 1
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
