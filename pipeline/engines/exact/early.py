"""Who wins the games that are over by each call.

With one prize, the cards that got the pattern while the prize was left are just the winners of the
games that are over. With more, some belong to games that are still going, and are taken away.
Where a game is seldom over, that would cancel every digit, so we start from the other end: all the
cards that have the pattern once the prizes are gone, less those that came too late.
"""

import numpy as np

from .binomial import Floats, exp_or_zero, tails
from .states import States

_SELDOM = 1e-3


def early_sums(slab: States, cards: int, prizes: int, my_cards: int, most_calls: int) -> Floats:
    """These states' part in five figures, as (figure, calls made from 0), for several prizes.

    They are the mean cards with the pattern in games that are going, and in those that are over;
    the mean cards that get it on the next call, too late; and the chances that one of mine has it,
    with the game going and with it over.
    """
    logs = slab.log_won, slab.log_lost
    one_short, completes = tails(prizes - 1, cards - 1, *logs)
    _, prizes_gone = tails(prizes, cards - 1, *logs)
    everybody, others = tails(prizes, cards, *logs), tails(prizes, cards - my_cards, *logs)
    none_of_mine = exp_or_zero(my_cards * slab.log_lost)
    figures = [slab.won * one_short, slab.won * completes, slab.wins_next * prizes_gone]
    mine = [whole - none_of_mine * rest for whole, rest in zip(everybody, others, strict=True)]
    return slab.sum_by_call([*(cards * figure for figure in figures), *mine], most_calls)


def among_games_over(
    over: Floats, in_time: Floats, going: Floats, had: Floats, too_late: Floats
) -> Floats:
    """The mean of a figure of the winners, counting 0 for a game that is not over by the call.

    Each array is (call,). `in_time` and `too_late` are what that call adds to the figure, while a
    prize is left and after. `going` and `had` are its value in games that go on, and that are over.
    """
    from_the_end = had - too_late.cumsum()
    from_the_start = in_time.cumsum() - going
    return np.asarray(np.where(over < _SELDOM, from_the_end, from_the_start).clip(0))
