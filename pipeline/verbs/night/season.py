"""A season's figures and their errors, from what is known of one night."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from ...engines.season import Jackpot, Nights, draw_seasons, exact_means
from ...engines.uncertainty import share_error, standard_error
from ...engines.within import Estimate
from ...formats.programmes import Item
from ...results.points import Floats
from .dataset import OF_A_SEASON
from .figures import Crowd, Played

_SEASONS_FOR_EACH_GAME, _MOST_SEASONS = 4, 100_000
_FEWEST_SEASONS = 2000  # with fewer, too little is seen of the worst 1 in 100
_MOST_DRAWN = 2 * 10**7  # nights, in all the seasons of one point
_ROUNDING = 1e-6  # by which a season's cash that is just 0 may seem negative
# Where a jackpot's chances are simulated, they are drawn again so many times from their errors.
# Each time has so small a part of the seasons.
_REDRAWN, _PART_OF_THE_SEASONS = 32, 8


def season_figures(
    items: Sequence[Item], crowds: Sequence[Crowd], costs: float, count: int, games: int, seed: int
) -> dict[str, Any]:
    """The figures of `count` nights. With no `games`, only those that are exact."""
    rows = [row for row, item in enumerate(items) if item.prizes.limits]
    seasons = max(_SEASONS_FOR_EACH_GAME * games, _FEWEST_SEASONS) if games else 0
    seasons = min(seasons, _MOST_SEASONS, _MOST_DRAWN // count)
    nights = _nights(items, rows, crowds, costs, _Chances())
    found = _figures(nights, count, seasons, seed)

    if any(game.simulated and game.in_time for crowd in crowds for game in crowd.games):
        random, fewer = np.random.default_rng([seed, 1]), ceil(seasons / _PART_OF_THE_SEASONS)
        others = [
            _figures(_nights(items, rows, crowds, costs, _Chances(random)), count, fewer, seed)
            for _ in range(_REDRAWN)
        ]
        for name, (value, error) in found.items():
            # A jackpot has no mean pot where its chances came out as 0.
            redrawn = np.ma.masked_invalid([other[name][0] for other in others])
            spread = np.ma.filled(redrawn.std(axis=0, ddof=1), 0)
            # Figures that do not depend on those chances differ at most by rounding.
            spread = np.where(spread > 1e-12 * np.abs(value), spread, 0)
            found[name] = value, np.hypot(error, spread)

    figures = {}
    for name, pair in found.items():
        for own_name, values in zip((name, f"stderr_{name}"), pair, strict=True):
            figures[own_name] = values
            if OF_A_SEASON[name].along == "game":
                figures[own_name] = np.full(len(items), np.nan)
                figures[own_name][rows] = values
    return figures


def _figures(nights: Nights, count: int, seasons: int, seed: int) -> dict[str, tuple[Any, Any]]:
    """Each figure, and the error that comes of drawing only so many seasons."""
    means = exact_means(nights, count)
    exact = {
        "season_profit": means.cash[-1],
        "mean_cash": means.cash,
        "mean_drops": means.drops,
        "mean_pot": means.pots / np.where(means.drops > 0, means.drops, np.nan),
        "mean_carried": means.carried,
    }
    found = {name: (value, 0 * abs(value)) for name, value in exact.items()}
    if seasons or nights.is_certain:
        cash, pots, waits = draw_seasons(nights, count, 1 if nights.is_certain else seasons, seed)
        loses = np.mean(cash[-1] < -_ROUNDING)
        drawn = {
            "p_season_loss": (loses, share_error(loses, cash.shape[1])),
            "reserve": _quantile(np.round(-cash.min(axis=0), 6).clip(0), 0.99),
            "p1_cash": _quantile(cash, 0.01),
            "p99_cash": _quantile(cash, 0.99),
            "p99_pot": _quantile(pots, 0.99),
            "p99_wait": _quantile(waits, 0.99),
        }
        found |= {name: (v, e * (not nights.is_certain)) for name, (v, e) in drawn.items()}
    if nights.worst_night >= 0:
        found |= {"p_season_loss": (0, 0), "reserve": (0, 0)}
    return found


def _quantile(values: Floats, share: float) -> tuple[Floats, Floats]:
    """Along the last axis. Its error is a quarter of the range between the shares that lie two
    errors to either side, and is never below that of the mean."""
    seasons = values.shape[-1]
    shares = np.clip(share + 2 * share_error(share, seasons) * np.array([-1, 0, 1]), 0, 1)
    places = np.ceil(shares * seasons).astype(int).clip(1) - 1
    low, value, high = np.moveaxis(np.sort(values)[..., places], -1, 0)
    return value, np.maximum((high - low) / 4, standard_error(values.var(axis=-1), seasons))


class _Chances:
    """A game's chances as they were found, or, given `random`, as they might have come out.

    What several games or crowds share is drawn once.
    """

    def __init__(self, random: np.random.Generator | None = None) -> None:
        self._random = random
        self._estimates: dict[Estimate, float] = {}
        self._lengths: dict[int, Floats] = {}

    def in_time(self, item: Item, game: Played, waits: int) -> Floats:
        """The chance of a win by each limit, (nights waited, limit)."""
        first, over = [*map(self._estimate, game.in_time)], self._over(game)
        limits = np.add.outer(item.rises * np.arange(waits), item.prizes.limits)
        if game.simulated:
            # A rare first limit is known far better from its forced games than from plain ones.
            # So those only tell how the other games end.
            going = 1 - over[limits[0, 0]]
            over = 1 - (1 - first[0]) * (1 - over) / going if going > 1e-12 else np.ones_like(over)
        chances = over[limits.clip(max=len(over) - 1)]
        if self._random and game.simulated:  # a limit that no game met, one more might have
            chances += self._random.exponential(1 / game.simulated)
        chances[0] = first
        return np.maximum.accumulate(chances.clip(0, 1), axis=1)

    def _estimate(self, found: Estimate) -> float:
        if self._random and found not in self._estimates:
            self._estimates[found] = self._random.normal(*found)
        return self._estimates.get(found, found.value)

    def _over(self, game: Played) -> Floats:
        """The chance that it is over after 0, 1, 2, ... calls."""
        if self._random and game.simulated and id(game.pmf) not in self._lengths:
            counts = self._random.multinomial(game.simulated, game.pmf / game.pmf.sum())
            self._lengths[id(game.pmf)] = counts / game.simulated
        return self._lengths.get(id(game.pmf), game.pmf).cumsum()


def _nights(
    items: Sequence[Item], rows: list[int], crowds: Sequence[Crowd], costs: float, found: _Chances
) -> Nights:
    """`rows` are those of the jackpots."""
    jackpots = []
    before = np.array([crowd.takings - costs for crowd in crowds])
    held = [(number, crowd) for number, crowd in enumerate(crowds) if crowd.players]
    for row, item in enumerate(items):
        pays = np.zeros((len(crowds), len(item.prizes.limits) + 1))
        for number, crowd in held:
            sure = item.prizes.before_last_stage(crowd.takings)
            pays[number] = crowd.pays[row] - sure
            before[number] -= sure if row in rows else crowd.pays[row][0]
        if row in rows:
            # Once its limit has risen to the last ball, a jackpot is sure to drop.
            calls = max((len(crowd.games[row].pmf) - 1 for _, crowd in held), default=0)
            waits = (
                1 + max(ceil((calls - item.prizes.limits[0]) / item.rises), 0) if item.rises else 1
            )
            in_time = np.zeros((len(crowds), waits, len(item.prizes.limits)))
            for number, crowd in held:
                in_time[number] = found.in_time(item, crowd.games[row], waits)
            adds = [item.adds.of(crowd.takings) if crowd.players else 0 for crowd in crowds]
            jackpots.append(Jackpot(in_time, pays, np.array(adds, float)))
    chances, is_held = np.array([(crowd.chance, crowd.players > 0) for crowd in crowds]).T
    return Nights(chances, is_held, before, jackpots)
