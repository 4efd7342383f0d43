"""Play forced games until their figures are good enough. That depends on the seed alone."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ...rules import Scenario
from ..exact.binomial import Floats
from ..simulation import Stream
from ..uncertainty import standard_error
from .games import Games, games_by_call, plays_deck_in_order
from .ways import can_be_forced, ways_of

JACKPOT_ODDS = (10, 20, 100)  # a run with `within` finds the limit that pays 1 game in so many
RELATIVE_ERROR = 0.007  # the aim, which leaves a margin under 1%
_CLEARLY = 4  # standard errors, between a chance and the odds of a jackpot
_BLOCK = 2**19  # card-games that are dealt at a time
_ENOUGH_WINS = 400  # among plain games, for the figures of those that are won in time
_MOST_GAMES = 10**6


class Estimate(NamedTuple):
    value: float = np.nan
    stderr: float = np.nan  # 0 only if the value is certain


class EarlyWin(NamedTuple):
    """The games that are won by some call."""

    games: int  # that were played for these figures
    chance: Estimate  # only if the games were forced, or it is 0 or 1 for certain
    winners: Estimate = Estimate()
    my_win: Estimate = Estimate()


def first_games(cards: int) -> int:
    """How many games are played for a limit before their error is looked at."""
    return min(max(1_500_000 // cards, 250), 10_000)


def early_wins(scenario: Scenario, seed: int, budget: int, plain_games: int) -> dict[int, EarlyWin]:
    """By call: at each limit of `within`, and on both sides of each limit for a jackpot.

    No call gets more games than the `budget`. `plain_games` are sure to be played by the kernel,
    and where they give the chance well enough, few are forced.
    """
    budget, calls = min(budget, _MOST_GAMES), scenario.game.calls
    limits = {min(limit, calls) for limit in scenario.question.within}
    if not can_be_forced(scenario.game):
        return {limit: _Series(scenario, seed, limit, 0, budget).summary() for limit in limits}

    scenario = replace(scenario, game=scenario.game.last_stage_alone)
    series = [_Series(scenario, seed, call, scenario.cards, budget) for call in range(calls + 1)]
    found = {limit: series[limit].summary(plain_games) for limit in limits}
    for odds in JACKPOT_ODDS:
        if _is_common(1 / odds, plain_games):
            continue
        limit = _last_call_at_most(1 / odds, series)
        for call in {limit, limit + 1} - {0, *limits}:
            found[call] = EarlyWin(series[call].games, series[call].compared_with(1 / odds))
    # The search for a jackpot's limit may have added games since.
    return {
        call: each._replace(games=series[call].games, chance=series[call].chance)
        for call, each in found.items()
    }


def chance_within(scenario: Scenario, limit: int, seed: int, budget: int) -> Estimate:
    """That one figure alone: from forced games, or from plain ones where none can be forced."""
    if not can_be_forced(scenario.game):
        return _Series(scenario, seed, limit, 0, budget).share_in_time()
    scenario = replace(scenario, game=scenario.game.last_stage_alone)
    return _Series(scenario, seed, limit, scenario.cards, budget).summary().chance


def _is_common(chance: float, plain_games: int) -> bool:
    """Whether the plain count of so many games gives that chance well enough."""
    return chance * plain_games * RELATIVE_ERROR**2 >= 1 - chance


def _last_call_at_most(chance: float, series: list["_Series"]) -> int:
    """The bound is usually close, so the search starts there, and takes ever longer steps."""
    low = bisect_right(series, chance, key=lambda each: each.bound) - 1
    step, last = 1, len(series) - 1

    def estimate(each: _Series) -> float:
        return each.compared_with(chance).value

    while low + step < last and estimate(series[low + step]) <= chance:
        low, step = low + step, 2 * step
    return bisect_right(series, chance, low + 1, min(low + step, last), key=estimate) - 1


class _Series:
    """The games that a seed gives for one limit, with so many of the cards `forced`."""

    def __init__(self, scenario: Scenario, seed: int, limit: int, forced: int, budget: int) -> None:
        self._scenario, self._seed, self._limit, self._forced = scenario, seed, limit, forced
        rules = scenario.game.not_nested.digest
        self._name = f"within {rules} {scenario.cards} {seed} {limit} {forced}"
        self._budget, self._first = budget, first_games(scenario.cards)
        self._played = Games(*np.empty((3, 0)))

    @property
    def games(self) -> int:
        return len(self._played.weight)

    @property
    def bound(self) -> float:
        """The chance of a win in time is at most this. It is 0 only if there can be none."""
        if self._forced:
            return self._forced * ways_of(self._scenario.game).bound(self._limit)
        game = self._scenario.game
        soonest = sorted(len(cells) for cells, _ in game.live_shapes)[game.goal.need - 1]
        return float(self._limit >= soonest or bool(game.calling.wild))

    @property
    def chance(self) -> Estimate:
        if not self.bound or self._limit == self._scenario.game.calls:
            return Estimate(float(self.bound > 0), 0.0)
        return self._mean(self._played.weight) if self._forced else Estimate()

    def summary(self, plain_games: int = 0) -> EarlyWin:
        my_cards = self._scenario.question.my_cards
        if not self.bound:
            return EarlyWin(0, self.chance, my_win=Estimate(0.0, 0.0) if my_cards else Estimate())

        def times_too_large() -> float:
            value, error = self.chance
            if not self._forced:
                return sqrt(_ENOUGH_WINS / max(self._played.weight.sum(), 1))
            if _is_common(value, plain_games):
                return 0
            return error / (RELATIVE_ERROR * value or error)

        most = self._budget if self._forced else 10 * self._first
        self._play_until(times_too_large, self._first, most)
        my_win = self._my_win(my_cards) if my_cards else Estimate()
        return EarlyWin(self.games, self.chance, self._winners(), my_win)

    def share_in_time(self) -> Estimate:
        self._play(self._budget)
        return self._mean(self._played.weight) if np.isnan(self.chance.value) else self.chance

    def compared_with(self, chance: float) -> Estimate:
        """The chance of a win in time, well enough to tell on which side of another it lies."""

        def times_too_large() -> float:
            value, error = self.chance
            return _CLEARLY * error / (abs(value - chance) or 1e-300)

        if self.bound:
            self._play_until(times_too_large, self._first // 5, 10 * self._first)
        return self.chance

    def _my_win(self, my_cards: int) -> Estimate:
        series = self
        if self._forced and plays_deck_in_order(self._scenario):  # then few of its games are mine
            series = _Series(self._scenario, self._seed, self._limit, my_cards, self._budget)

            def times_too_large() -> float:
                value, error = series._mean(series._played.weight * series._played.my_win)
                return error / (RELATIVE_ERROR * value or 1e-300)

            series._play_until(times_too_large, self._first, 10 * self._first)
        return series._mean(series._played.weight * series._played.my_win)

    def _play_until(self, times_too_large: Callable[[], float], least: int, most: int) -> None:
        """Add games until the error, which `times_too_large` compares with the aim, is small."""
        most = min(most, self._budget)
        self._play(min(least, most))
        while self.games < most and (excess := times_too_large()) > 1:
            self._play(min(ceil(1.1 * min(excess, 2) ** 2 * self.games), most))

    def _play(self, total: int) -> None:
        block = min(max(_BLOCK // self._scenario.cards, 1), 4096)
        blocks = [
            games_by_call(self._scenario, self._limit, self._forced, batch)
            for batch in Stream(self._name, self.games, total).batches(block)
        ]
        self._played = Games(*map(np.concatenate, zip(self._played, *blocks, strict=True)))

    def _mean(self, values: Floats) -> Estimate:
        one_game = values.max() or min(self.bound, 1)
        return Estimate(min(values.mean(), 1), standard_error(values.var(), len(values), one_game))

    def _winners(self) -> Estimate:
        weight, winners, _ = self._played
        if not weight.any():
            return Estimate()
        mean = float(np.average(winners, weights=weight))
        in_time = weight > 0
        deviations = (winners[in_time] - mean) * weight[in_time] / weight[in_time].mean()
        return Estimate(mean, standard_error(deviations.var(), len(deviations)))
