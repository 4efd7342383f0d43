"""The crowds with which a night stops making a loss on average, and starts to make one again.

The mean profit need not rise with the crowd. A jackpot grows likelier, and what it costs may be a
share of the takings, or even less than its consolation. So no crowd can be passed over, and yet a
jackpot's chance is slow to find. It is therefore found for a few crowds, which bound it for all
the others: it never falls as the crowd grows, and where one card can end the game, it never grows
faster than the crowd does.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import ceil, hypot, log
from typing import Any, NamedTuple

import numpy as np

from ..rules import Game, Question, Scenario
from ..rules.prizes import Amount
from .exact import exact_odds, why_not_exact
from .exact.binomial import Floats
from .exact.reach import why_earlier_stages_matter
from .within.estimates import Estimate, chance_within

MONEY_ROUNDING = 1e-9  # by which a profit that is just 0 may seem negative
# A large crowd gets fewer games, so that trying it does not take much longer than a small one.
_MOST_CARD_GAMES, _FEWEST_GAMES = 5_000_000, 20
_SURELY = 4  # standard errors


class Jackpot(NamedTuple):
    """One limit of one game. A win by then costs the house the first of each pair of `prizes`, in
    place of the second. There are several pairs if the night has this game and limit again."""

    game: Game
    limit: int
    cards_each: float
    prizes: tuple[tuple[Amount, Amount], ...]

    def cost(self, takings: Floats) -> Floats:
        """It may be negative."""
        return np.asarray(sum(early.of(takings) - late.of(takings) for early, late in self.prizes))


class Accounts(NamedTuple):
    """The mean profit is the takings − costs − sure prizes − each jackpot's cost × its chance."""

    price: float  # all that one player pays
    costs: float
    sure_prizes: Sequence[Amount]
    jackpots: Sequence[Jackpot]


class Method(NamedTuple):
    """How to find a jackpot's chance."""

    exact: bool  # where that is possible
    seed: int
    games: int


def break_even(accounts: Accounts, most_players: int, how: Method) -> Mapping[str, Floats]:
    """The fewest players who break even, and the fewest above those who make a loss again.

    Each is a value and its error, or NaN twice if there is no such crowd up to `most_players`.
    """
    search = _Search(accounts, most_players, how)
    enough = search.first_crowd(above=0, makes_a_loss=False)
    too_many = None
    if enough:
        # Just above a simulated break-even, a loss would be only noise.
        clear_of_it = enough + ceil(_SURELY * search.error_of(enough))
        too_many = search.first_crowd(above=clear_of_it, makes_a_loss=True)
    return {
        name: np.array([players, search.error_of(players)] if players else [np.nan, np.nan])
        for name, players in (("break_even_players", enough), ("loss_again_players", too_many))
    }


class _Search:
    """Bounds on the jackpots' chances, (jackpot, crowd), which narrow as crowds are tried."""

    def __init__(self, accounts: Accounts, most_players: int, how: Method) -> None:
        self._accounts, self._how = accounts, how
        self._players = np.arange(1, most_players + 1)
        self._before_jackpots, self._costs = self._money(self._players)
        self._least, self._most = np.zeros_like(self._costs), np.ones_like(self._costs)
        self._tried: dict[int, list[Estimate]] = {}
        self._exact_cdf = cache(_exact_cdf)  # since the limits of a ladder share one

    def _money(self, players: Any) -> tuple[Floats, Floats]:
        """The profit before the jackpots, (crowd,), and what each costs, (jackpot, crowd)."""
        price, costs, sure_prizes, jackpots = self._accounts
        takings = price * np.asarray(players, float)
        profit = takings - costs - sum(each.of(takings) for each in sure_prizes)
        return profit, np.reshape([each.cost(takings) for each in jackpots], (-1, len(takings)))

    def first_crowd(self, above: int, makes_a_loss: bool) -> int | None:
        """The fewest players above so many whose mean profit is negative, or else is not."""
        while True:
            paid = self._costs * self._least, self._costs * self._most
            may_lose = self._before_jackpots - np.maximum(*paid).sum(axis=0) < -MONEY_ROUNDING
            must_lose = self._before_jackpots - np.minimum(*paid).sum(axis=0) < -MONEY_ROUNDING
            possible = (may_lose if makes_a_loss else ~must_lose) & (self._players > above)
            if not possible.any():
                return None
            first = int(self._players[possible][0])
            in_doubt = self._players[possible & (may_lose != must_lose)]
            if first not in in_doubt:
                return first
            # Halve the doubt, but try no crowd that may be far larger, and slower, than is needed.
            # A crowd that was tried is never in doubt again, so the search ends.
            middle = in_doubt[len(in_doubt) // 2]
            self._try(int(in_doubt[in_doubt <= min(middle, 2 * first)][-1]))

    def error_of(self, players: int) -> float:
        """The standard error of a crowd at which the profit changes sign: its own, over its slope.

        The chances are those of the nearest crowd that was tried. If none had to be, the crowd
        does not depend on them.
        """
        if not self._tried:
            return 0
        nearest = min(self._tried, key=lambda tried: abs(tried - players))
        (profit, with_one_more), costs = self._money([players, players + 1])
        slope, errors = with_one_more - profit, []
        for (cost, next_cost), (chance, error) in zip(costs, self._tried[nearest], strict=True):
            # What one more player adds to the chance, if the players' cards were independent.
            growth = -(1 - chance) * log(1 - chance) / nearest if chance < 1 else 0
            slope -= (next_cost - cost) * chance + cost * growth
            errors.append(cost * error)
        return hypot(*errors) / (abs(float(slope)) or 1)

    def _try(self, players: int) -> None:
        self._tried[players] = [self._chance(each, players) for each in self._accounts.jackpots]
        ratio = self._players / players
        for jackpot, (found, error), least, most in zip(
            self._accounts.jackpots, self._tried[players], self._least, self._most, strict=True
        ):
            # A simulated chance is held to the bounds, so that they never contradict each other.
            chance = np.clip(found, least[players - 1], most[players - 1])
            if_fewer, if_more = (
                (chance - _SURELY * error) * ratio,
                (chance + _SURELY * error) * ratio,
            )
            if _may_need_several_cards(jackpot.game):
                if_fewer, if_more = np.zeros_like(ratio), np.ones_like(ratio)
            least[:] = np.where(ratio < 1, if_fewer, chance).clip(least, most)
            most[:] = np.where(ratio > 1, if_more, chance).clip(least, most)

    def _chance(self, jackpot: Jackpot, players: int) -> Estimate:
        exact, seed, games = self._how
        cards = max(round(players * jackpot.cards_each), 1)
        if exact and not why_not_exact(jackpot.game, cards):
            return Estimate(self._exact_cdf(jackpot.game, cards)[jackpot.limit - 1], 0)
        games = min(games, max(_MOST_CARD_GAMES // cards, _FEWEST_GAMES))
        return chance_within(Scenario(jackpot.game, cards), jackpot.limit, seed, games)


def _exact_cdf(game: Game, cards: int) -> Floats:
    return exact_odds(game, [cards], Question(max_winners=2))[0].cdf  # winners only cost time


def _may_need_several_cards(game: Game) -> bool:
    """Then twice the cards may more than double the chance of an early end."""
    return bool(game.earlier and why_earlier_stages_matter(game))
