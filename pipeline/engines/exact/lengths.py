"""The chances that the game has ended by each call, for many card counts at once."""

from collections.abc import Sequence
from math import gcd

import numpy as np

from ...rules import Game
from .binomial import Floats, exp_or_zero, opposite_of, tails
from .states import States

_POWERS_AT_ONCE = 16  # this limits memory: each power is a float for every state of a slab


def length_figures(slab: States, game: Game, card_counts: Sequence[int]) -> Floats:
    """What these states add to three chances, as (card count, figure, calls made from 0).

    The figures are the chances that the game is over, that it is still going, and that a given card
    gets the pattern on the next call while a prize is left.
    """
    if game.prizes == 1:
        return _one_prize(slab, card_counts, game.calls)
    figures = []
    for cards in card_counts:
        prizes = game.prizes_among(cards)
        prize_left, _ = tails(prizes, cards - 1, slab.log_won, slab.log_lost)
        going, over = tails(prizes, cards, slab.log_won, slab.log_lost)
        figures.append(slab.sum_by_call([over, going, prize_left * slab.wins_next], game.calls))
    return np.array(figures)


def _one_prize(slab: States, card_counts: Sequence[int], most_calls: int) -> Floats:
    """`length_figures` for one prize. Each card count is taken as crowd + few + 1.

    With q the chance that a card has not won, each figure needs q^crowd times a factor that depends
    only on `few`, so one matrix product for each call covers every (crowd, few) pair. The chance
    that the game is over is a sum, which loses no digits: the crowd has a winner, or else the rest.
    """
    splits = _split([cards - 1 for cards in card_counts])
    crowds, fews = (sorted(set(each)) for each in zip(*splits, strict=True))

    few_lost, few_won = _nobody_and_somebody(slab, fews)
    rest = np.concatenate(
        [few_won + few_lost * slab.won, few_lost * slab.lost, few_lost * slab.wins_next]
    )
    rest *= slab.chance
    sums = np.zeros((len(crowds), len(rest), most_calls + 1))
    for first in range(0, len(crowds), _POWERS_AT_ONCE):
        some = slice(first, first + _POWERS_AT_ONCE)
        crowd_lost, crowd_won = _nobody_and_somebody(slab, crowds[some])
        for calls, states in slab.by_call():
            sums[some, :, calls] = crowd_lost[:, states] @ rest[:, states].T
        sums[some, : len(fews)] += slab.sum_by_call(list(crowd_won), most_calls)[:, None]

    by_split = sums.reshape(len(crowds), 3, len(fews), -1)
    crowd_of, few_of = np.transpose(splits)
    return by_split[np.searchsorted(crowds, crowd_of), :, np.searchsorted(fews, few_of)]


def _split(numbers: list[int]) -> list[tuple[int, int]]:
    """Write each number as crowd + few, so that few distinct values of either are needed."""
    least = min(numbers)
    spacing = gcd(*(number - least for number in numbers)) or 1

    def with_period(period: int) -> list[tuple[int, int]]:
        remainders = [(number - least) % period for number in numbers]
        return [(number - few, few) for number, few in zip(numbers, remainders, strict=True)]

    def powers_needed(splits: list[tuple[int, int]]) -> int:
        return len({crowd for crowd, _ in splits}) + 2 * len({few for _, few in splits})

    return min((with_period(spacing * each) for each in (1, 4, _POWERS_AT_ONCE)), key=powers_needed)


def _nobody_and_somebody(slab: States, cards: list[int]) -> tuple[Floats, Floats]:
    """For each count in `cards`, the chances that no card has won and that some has, by state."""
    logs = np.multiply.outer(np.array(cards, float), slab.log_lost)
    nobody = exp_or_zero(logs)
    return nobody, opposite_of(nobody, logs)
