"""A season of nights, from the chances of one night's jackpots. It plays no game.

A jackpot's state is the nights since it was won, so the means follow exactly from a small Markov
chain. The other figures come from seasons that are drawn from the same nightly chances.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .exact.binomial import Floats


class Jackpot(NamedTuple):
    """A game with limits. It drops when it is won by the first of them."""

    # (crowd, nights waited, limit) the chance of a win by each limit. The last of the waits also
    # stands for all longer ones.
    in_time: Floats
    pays: Floats  # (crowd, rung) by each limit and then after the last, before anything is added
    adds: Floats  # (crowd,) what joins the top prize if it is not won


class Nights(NamedTuple):
    """What may happen on any one night. If nobody comes, the jackpots stay as they are."""

    chances: Floats  # (crowd,)
    is_held: Floats  # (crowd,) 1, or 0 if nobody comes
    before_jackpots: Floats  # (crowd,) the takings, less the costs and all the other prizes
    jackpots: Sequence[Jackpot]

    @property
    def is_certain(self) -> bool:
        return not (self.jackpots and self.is_held.any()) and np.ptp(self.before_jackpots) == 0

    @property
    def worst_night(self) -> float:
        """The least profit of any night, if what it adds to a jackpot is counted as spent."""
        most = sum(each.pays.max(axis=1) + each.adds for each in self.jackpots)
        return float(np.min(self.before_jackpots - most))


class Means(NamedTuple):
    cash: Floats  # (night,) the profit so far, after each night
    drops: Floats  # (jackpot,), as are the next two
    pots: Floats  # all the top prizes that are paid
    carried: Floats  # what has been added and not won by the end


class Seasons(NamedTuple):
    cash: Floats  # (night, season)
    largest_pot: Floats  # (jackpot, season) the most that its top prize stood at
    longest_wait: Floats  # (jackpot, season) the most nights in a row on which it was not won


def exact_means(nights: Nights, count: int) -> Means:
    profit = np.full(count, nights.chances @ nights.before_jackpots)
    drops, pots, carried = np.zeros((3, len(nights.jackpots)))
    held = nights.chances * nights.is_held
    idle = 1 - held.sum()
    for number, (in_time, pays, adds) in enumerate(nights.jackpots):
        # Each of these is by the nights waited, and is a mean over the crowds.
        top = in_time[..., 0]
        wins, misses, top_prize = held @ top, held @ (1 - top), (held * pays[:, 0]) @ top
        growth = (held * adds) @ (1 - top)
        paid = np.einsum("c,cwr,cr->w", held, np.diff(in_time, prepend=0, append=1), pays)
        # The chance of each wait, and the mean of what has been added, counting only that wait.
        waits, added = np.eye(1, len(wins))[0], np.zeros(len(wins))
        for night in range(count):
            dropped = waits @ wins
            drops[number] += dropped
            pots[number] += waits @ top_prize + added @ wins
            profit[night] -= waits @ paid + added @ wins
            added = idle * added + _a_night_later(added * misses + waits * growth)
            waits = idle * waits + _a_night_later(waits * misses)
            waits[0] += dropped
        carried[number] = added.sum()
    return Means(profit.cumsum(), drops, pots, carried)


def _a_night_later(by_wait: Floats) -> Floats:
    later = np.append(0, by_wait[:-1])
    later[-1] += by_wait[-1]
    return later


def draw_seasons(nights: Nights, count: int, seasons: int, seed: int) -> Seasons:
    """A seed draws the same crowds and the same luck whatever the money, so prices compare well."""
    random, shape = np.random.default_rng(seed), (len(nights.jackpots), seasons)
    cash = np.zeros((count, seasons))
    added, largest, unwon, longest = np.zeros((4, *shape))
    waited = np.zeros(shape, int)  # as `unwon`, but for the nights on which nobody came
    between_crowds = nights.chances.cumsum()[:-1]
    for night in range(count):
        crowd = between_crowds.searchsorted(random.random(seasons), side="right")
        is_held = nights.is_held[crowd] > 0
        cash[night] = nights.before_jackpots[crowd]
        for number, (in_time, pays, adds) in enumerate(nights.jackpots):
            chances = in_time[crowd, waited[number].clip(max=in_time.shape[1] - 1)]
            rung = (random.random((seasons, 1)) >= chances).sum(axis=1)
            drops = is_held & (rung == 0)
            cash[night] -= pays[crowd, rung] + drops * added[number]
            largest[number] = np.maximum(
                largest[number], is_held * (pays[crowd, 0] + added[number])
            )
            added[number] = np.where(drops, 0, added[number] + adds[crowd])
            waited[number] = np.where(drops, 0, waited[number] + is_held)
            unwon[number] = np.where(drops, 0, unwon[number] + 1)
            longest[number] = np.maximum(longest[number], unwon[number])
    return Seasons(cash.cumsum(axis=0, out=cash), largest, longest)
