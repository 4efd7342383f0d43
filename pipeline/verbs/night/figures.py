"""A night from its games. Given the crowd they are independent, and crowds mix whole nights."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot, isnan, prod
from typing import Any, NamedTuple

import numpy as np

from ...engines.break_even import MONEY_ROUNDING
from ...engines.within import Estimate
from ...formats.amounts import Amount
from ...formats.programmes import MAX_PLAYERS, Item
from ...results.points import ROUNDING, Floats

_MOST_CARDS_TO_BREAK_EVEN = 10**6  # since a jackpot among so many may have to be simulated
CERTAIN, NEVER = Estimate(1, 0), Estimate(0, 0)


@dataclass(frozen=True, eq=False)
class Played:
    """One game among one crowd. Items that are the same game share it, and so share its errors."""

    pmf: Floats  # of its ending after 0, 1, 2, ... calls
    stderr_calls: float
    in_time: Estimate = CERTAIN  # the chance that the last prize is paid in full
    player_wins: Estimate = NEVER


BREAK = Played(np.ones(1), 0)


class Crowd(NamedTuple):
    players: int
    chance: float
    games: Sequence[Played]  # one for each item; none if nobody came, since nothing is played then


class Terms(NamedTuple):
    price: float
    costs: float
    seconds: float
    pause: float


def night_figures(items: Sequence[Item], crowds: Sequence[Crowd], terms: Terms) -> dict[str, Any]:
    held = [crowd for crowd in crowds if crowd.players]
    total = sum(crowd.chance for crowd in held)
    # A game's own figures, and a player's, are over the nights that take place.
    if_held = [crowd._replace(chance=crowd.chance / total) for crowd in held]
    figures = _times(items, crowds, if_held, terms)

    def payouts(crowd: Crowd, in_time: Sequence[float]) -> Floats:
        takings = crowd.players * terms.price
        least, extra = np.array([prize_money(item, takings) for item in items]).T
        return np.asarray(least + extra * in_time if crowd.players else 0 * least)

    def p_loss(crowd: Crowd, in_time: Sequence[float]) -> float:
        takings = crowd.players * terms.price
        profits = {takings - terms.costs: 1.0}  # the chance of each
        for item, chance in zip(items, in_time, strict=False):
            least, extra = prize_money(item, takings)
            after: dict[float, float] = defaultdict(float)
            for profit, so_far in profits.items():
                after[profit - least] += so_far * (1 - chance)
                after[profit - least - extra] += so_far * chance
            profits = after
        return sum(chance for profit, chance in profits.items() if profit < -MONEY_ROUNDING)

    players = sum(crowd.players * crowd.chance for crowd in crowds)
    payout, error = _mixed(lambda crowd, chances: payouts(crowd, chances).sum(), held)
    figures |= {"mean_players": players, "mean_takings": players * terms.price}
    figures |= {"mean_payout": payout, "stderr_profit": error}
    figures["mean_profit"] = players * terms.price - payout - terms.costs
    figures["p_loss"], figures["stderr_p_loss"] = _mixed(p_loss, crowds)
    if not held:
        return figures
    has_limit = [item.within is not None for item in items]
    with_errors = {
        "game_payout": _mixed(payouts, if_held),
        "mean_winnings": _mixed(lambda crowd, p: payouts(crowd, p).sum() / crowd.players, if_held),
        "p_jackpot": np.where(has_limit, _mixed(lambda _, p: np.array(p), if_held), np.nan),
        "p_any_win": _mixed(lambda _, wins: 1 - prod(1 - p for p in wins), if_held, "player_wins"),
    }
    for name, (value, error) in with_errors.items():
        figures |= {name: value, f"stderr_{name}": error}
    return figures


def largest_crowd(cards_each: int) -> int:
    """The most players among whom the break-even is looked for, unless a deck limits them."""
    return min(MAX_PLAYERS, _MOST_CARDS_TO_BREAK_EVEN // cards_each)


def prize_money(item: Item, takings: float) -> tuple[float, float]:
    """What a game pays at the least, and how much more for a win within its limit."""

    def money(amount: Amount) -> float:
        return amount.value * takings if amount.is_share else amount.value

    in_full = sum(map(money, item.prizes))
    extra = money(item.prizes[-1]) - money(item.consolation) if item.within else 0
    return in_full - extra, extra


def _mixed(figure: Callable[..., Any], crowds: Sequence[Crowd], of: str = "in_time") -> Floats:
    """The mean over the crowds of `figure(crowd, a chance for each item)`, and its error.

    `of` names that chance in `Played`. The error is found by moving each chance by its own.
    """
    value, variance = 0.0, 0.0
    for crowd in crowds:
        chances: list[Estimate] = [getattr(game, of) for game in crowd.games]
        own = figure(crowd, [each.value for each in chances])
        value += crowd.chance * own
        for moved in {each for each in chances if each.stderr}:
            other = figure(crowd, [each.value + each.stderr * (each == moved) for each in chances])
            variance += (crowd.chance * (other - own)) ** 2
    return np.array([value, np.where(np.isnan(value), np.nan, np.sqrt(variance))])


def _times(
    items: Sequence[Item], crowds: Sequence[Crowd], if_held: Sequence[Crowd], terms: Terms
) -> dict[str, Any]:
    if not if_held:
        return dict.fromkeys(["mean_minutes", "stderr_minutes", "median_minutes", "p90_minutes"], 0)
    a_call = terms.seconds / 60
    fixed = [item.minutes + len(item.prizes) * terms.pause / 60 for item in items]
    # The calls made before each item and after the last, (item, calls), on a night that is held.
    calls = np.zeros((len(items) + 1, sum(len(game.pmf) for game in if_held[0].games)))
    errors: list[float] = []
    own_errors = []
    for crowd in if_held:
        so_far = np.ones(1)
        for row, game in enumerate([BREAK, *crowd.games]):
            so_far = np.convolve(so_far, game.pmf)
            calls[row, : len(so_far)] += crowd.chance * so_far
        own_errors.append([crowd.chance * game.stderr_calls * a_call for game in crowd.games])
        repeated: dict[int, float] = defaultdict(float)
        for game, error in zip(crowd.games, own_errors[-1], strict=True):
            repeated[id(game.pmf)] += error
        errors += repeated.values()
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
        "stderr_minutes": held * hypot(*errors),
        "median_minutes": median,
        "p90_minutes": p90,
        "median_start": [by_which(0.5, row) for row in range(len(items))],
        "p90_start": [by_which(0.9, row) for row in range(len(items))],
        "game_minutes": np.diff(means),
        "stderr_game_minutes": np.linalg.norm(own_errors, axis=0),
    }
