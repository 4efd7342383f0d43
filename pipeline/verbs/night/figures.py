"""A night from its games. Given the crowd they are independent, and crowds mix whole nights."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot, isnan, prod
from typing import Any, NamedTuple

import numpy as np

from ...engines.break_even import MONEY_ROUNDING
from ...engines.within import Estimate
from ...formats.programmes import Item
from ...results.points import ROUNDING, Floats

NEVER = Estimate(0, 0)
Chances = Sequence[Sequence[float]]  # some for each item


@dataclass(frozen=True, eq=False)
class Played:
    """One game among one crowd. Items that are the same game share its `pmf`, and so its error."""

    pmf: Floats  # of its ending after 0, 1, 2, ... calls
    stderr_calls: float
    simulated: int = 0  # the games that `pmf` comes from, unless it is exact
    in_time: tuple[Estimate, ...] = ()  # the chance of a win by each of its limits
    player_wins: Estimate = NEVER


BREAK = Played(np.ones(1), 0)


class Crowd(NamedTuple):
    """Each sequence goes by the items. All are empty if nobody came, as nothing is played then."""

    players: int
    chance: float
    takings: float
    games: Sequence[Played] = ()
    pays: Sequence[Floats] = ()  # in all its stages, if it ends by each limit, and after the last
    my_part: Sequence[float] = ()  # one player's share of its cards


class Terms(NamedTuple):
    price: float
    costs: float
    seconds: float
    pause: float


def prize_money(item: Item, takings: float) -> Floats:
    """An item's entry in `Crowd.pays`."""
    early = item.prizes.before_last_stage(takings)
    return np.array([early + each.of(takings) for each in item.prizes.rungs] or [0], float)


def night_figures(items: Sequence[Item], crowds: Sequence[Crowd], terms: Terms) -> dict[str, Any]:
    held = [crowd for crowd in crowds if crowd.players]
    total = sum(crowd.chance for crowd in held)
    # A game's own figures, and a player's, are over the nights that take place.
    if_held = [crowd._replace(chance=crowd.chance / total) for crowd in held]
    figures = _times(items, crowds, if_held, terms)

    def p_loss(crowd: Crowd, in_time: Chances) -> float:
        profits, chances = np.array([crowd.takings - terms.costs]), np.ones(1)  # of each outcome
        for pays, own in zip(crowd.pays, in_time, strict=True):
            profits = np.subtract.outer(profits, pays).ravel()
            chances = np.outer(chances, _of_each_rung(own)).ravel()
        return float(chances[profits < -MONEY_ROUNDING].sum())

    takings = sum(crowd.takings * crowd.chance for crowd in crowds)
    payout, error = _mixed(lambda crowd, in_time: _payouts(crowd, in_time).sum(), held)
    figures |= {"mean_players": sum(crowd.players * crowd.chance for crowd in crowds)}
    figures |= {"mean_takings": takings, "mean_payout": payout, "stderr_profit": error}
    figures["mean_profit"] = takings - payout - terms.costs
    figures["p_loss"], figures["stderr_p_loss"] = _mixed(p_loss, crowds)
    if not held:
        return figures
    with_errors = {
        "game_payout": _mixed(_payouts, if_held),
        "mean_winnings": _mixed(lambda crowd, p: _payouts(crowd, p) @ crowd.my_part, if_held),
        "p_jackpot": _mixed(lambda _, p: np.array([[*own, np.nan][0] for own in p]), if_held),
        "p_any_win": _mixed(
            lambda _, wins: 1 - prod(1 - p for (p,) in wins),
            if_held,
            lambda game: [game.player_wins],
        ),
    }
    for name, (value, error) in with_errors.items():
        figures |= {name: value, f"stderr_{name}": error}
    return figures


def _of_each_rung(in_time: Sequence[float]) -> list[float]:
    return [by - before for before, by in zip([0, *in_time], [*in_time, 1], strict=True)]


def _payouts(crowd: Crowd, in_time: Chances) -> Floats:
    return np.array([p @ _of_each_rung(own) for p, own in zip(crowd.pays, in_time, strict=True)])


def _mixed(
    figure: Callable[[Crowd, Chances], Any],
    crowds: Sequence[Crowd],
    chances_of: Callable[[Played], Sequence[Estimate]] = lambda game: game.in_time,
) -> Floats:
    """The mean over the crowds of `figure(crowd, the chances of each item)`, and its error.

    The error is found by moving each chance by its own, in all the games and crowds that share it.
    """
    value = 0.0
    shifts: dict[Estimate, Any] = defaultdict(float)
    for crowd in crowds:
        chances = [chances_of(game) for game in crowd.games]
        own = figure(crowd, [[each.value for each in game] for game in chances])
        value += crowd.chance * own
        for moved in {each for game in chances for each in game if each.stderr}:
            others = [[p.value + p.stderr * (p == moved) for p in game] for game in chances]
            shifts[moved] += crowd.chance * (figure(crowd, others) - own)
    error = np.sqrt(sum(shift**2 for shift in shifts.values()))
    return np.array([value, np.where(np.isnan(value), np.nan, error)])


def _times(
    items: Sequence[Item], crowds: Sequence[Crowd], if_held: Sequence[Crowd], terms: Terms
) -> dict[str, Any]:
    if not if_held:
        return dict.fromkeys(["mean_minutes", "stderr_minutes", "median_minutes", "p90_minutes"], 0)
    a_call = terms.seconds / 60
    fixed = [item.minutes + len(item.prizes.stages) * terms.pause / 60 for item in items]
    # The calls made before each item and after the last, (item, calls), on a night that is held.
    calls = np.zeros((len(items) + 1, sum(len(game.pmf) for game in if_held[0].games)))
    errors: dict[int, float] = defaultdict(float)  # those of one game add up, as they are one
    by_item: dict[tuple[int, int], float] = defaultdict(float)
    for crowd in if_held:
        so_far = np.ones(1)
        for row, game in enumerate([BREAK, *crowd.games]):
            so_far = np.convolve(so_far, game.pmf)
            calls[row, : len(so_far)] += crowd.chance * so_far
        for row, game in enumerate(crowd.games):
            error = crowd.chance * game.stderr_calls * a_call
            errors[id(game.pmf)] += error
            by_item[id(game.pmf), row] += error
    minutes = np.cumsum([0, *fixed])[:, None] + a_call * np.arange(calls.shape[1])
    means = (calls * minutes).sum(axis=1)

    def by_which(share: float, row: int) -> float:
        if isnan(means[row]):
            return np.nan
        return minutes[row, (calls[row].cumsum() >= share - ROUNDING).argmax()] if share > 0 else 0

    held = sum(crowd.chance for crowd in crowds if crowd.players)
    median, p90 = (by_which(1 - (1 - share) / held, -1) for share in (0.5, 0.9))
    return {
        "mean_minutes": held * means[-1],
        "stderr_minutes": held * hypot(*errors.values()),
        "median_minutes": median,
        "p90_minutes": p90,
        "median_start": [by_which(0.5, row) for row in range(len(items))],
        "p90_start": [by_which(0.9, row) for row in range(len(items))],
        "game_minutes": np.diff(means),
        "stderr_game_minutes": np.sqrt(
            np.bincount([row for _, row in by_item], np.square([*by_item.values()]))
        ),
    }
