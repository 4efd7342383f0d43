"""Who wins: how many cards, and whether one of mine is among them.

These are sums over the steps that lead into each state. Steps with a chance under NEGLIGIBLE are
left out, so each figure has an absolute error of about 1e-13, however small the figure is.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import count, groupby, islice, pairwise
from math import comb

import numpy as np
from numpy.typing import NDArray

from ...rules import Question
from .binomial import Floats, exactly, exp_or_zero, log_chance, tails
from .states import States

NEGLIGIBLE = 1e-24
# Up to this many winners, C(cards, winners) always fits in a float. More winners need logarithms.
_FEW_WINNERS = 19
_CARD_COUNTS_AT_ONCE = 32


def winners_chances(slab: States, card_counts: Sequence[int], prizes: int, most: int) -> Floats:
    """(card count, winners from 0 to `most`): the chance of ending here with so many winners.

    `card_counts` must be in rising order.
    """
    chances = np.zeros((len(card_counts), most + 1))
    most = min(most, max(card_counts))
    slab = slab.select(_can_end_here(slab, min(card_counts), prizes))
    endings = _just_ended(slab, prizes)

    few = range(prizes, min(most, _FEW_WINNERS) + 1)
    if few:
        weights = np.zeros((few.stop, len(slab.won)))  # each term, without the factor for losers
        all_won = slab.won**prizes
        for winners in few:
            weights[winners] = next(endings) * all_won
            all_won *= slab.won
        chances[:, : few.stop] = _with_losers(weights, card_counts, slab)

    for winners in range(max(prizes, few.stop), most + 1):
        ended = next(endings)
        matter = ended > NEGLIGIBLE
        if not matter.any():  # the chance only falls as the winners grow
            break
        logs = slab.log_won[matter], slab.log_lost[matter]
        for row, cards in enumerate(card_counts):
            chances[row, winners] = ended[matter] @ exactly(winners, cards, *logs)
    return chances


def _can_end_here(slab: States, cards: int, prizes: int) -> NDArray[np.bool_]:
    """A mask of the states in which a game of `cards` or more has any real chance to end."""
    most_wins = slab.step_wins.max(axis=0)
    bound = slab.chance
    if prizes == 1 and cards > 1:  # nobody can have won before the step
        bound = bound * (slab.lost + most_wins).clip(max=1) ** float(cards)
    return np.asarray((most_wins > 0) & (bound > NEGLIGIBLE))


def _just_ended(slab: States, prizes: int) -> Iterator[Floats]:
    """Yield an array, (state,), for each number of winners from `prizes` up.

    It is the chance of reaching the state with a prize still left before the last call, given that
    so many particular cards have won in that state.
    """
    steps = slab.chance * slab.step_chance
    won_just_now = (slab.step_wins / slab.won).clip(max=1)  # given that the card has won
    if prizes == 1:
        while True:
            steps *= won_just_now
            yield steps.sum(axis=0)
    # With each further winner, subtract the chance that it is the `prizes`-th to have won earlier.
    last_prize_here = steps * (1 - won_just_now) ** prizes
    for winners in count(prizes):
        steps -= last_prize_here
        yield steps.sum(axis=0).clip(0)
        last_prize_here *= won_just_now * (winners / (winners - prizes + 1))


def _with_losers(weights: Floats, card_counts: Sequence[int], slab: States) -> Floats:
    """Σ over states of C(K, j) · weights[j] · lost^(K − j), as (card count K, winners j).

    With t the most winners, lost^(K − j) is lost^(K − t) · lost^(t − j). The first factor has no j
    and the second has no K, so one matrix product covers many card counts.
    """
    sums, lost = np.zeros((len(card_counts), len(weights))), slab.lost
    tops = [min(cards, len(weights) - 1) for cards in card_counts]
    for top, same_top in groupby(range(len(card_counts)), tops.__getitem__):
        scaled, lost_power = np.empty((top + 1, len(lost))), np.ones_like(lost)
        for winners in range(top, -1, -1):
            np.multiply(weights[winners], lost_power, out=scaled[winners])
            lost_power *= lost
        while rows := list(islice(same_top, _CARD_COUNTS_AT_ONCE)):
            sure_losers = [card_counts[row] - top for row in rows]
            sums[rows, : top + 1] = _powers(slab, sure_losers) @ scaled.T
    return sums * _ways_to_pick(tuple(card_counts), len(weights))


@lru_cache(maxsize=8)  # every slab needs the same table
def _ways_to_pick(card_counts: tuple[int, ...], bins: int) -> Floats:
    return np.array([[comb(cards, j) for j in range(bins)] for cards in card_counts], float)


def _powers(slab: States, exponents: list[int]) -> Floats:
    """`slab.lost` to each power, (exponent, state). Equal steps between powers reuse a factor."""
    power_of_lost = cache(lambda exponent: exp_or_zero(exponent * slab.log_lost))
    powers = np.empty((len(exponents), len(slab.lost)))
    powers[0] = power_of_lost(exponents[0]) if exponents[0] else 1
    for row, (smaller, larger) in enumerate(pairwise(exponents), 1):
        np.multiply(powers[row - 1], power_of_lost(larger - smaller), out=powers[row])
    return powers


def my_win_chances(
    slab: States, card_counts: Sequence[int], prizes: int, question: Question, most_calls: int
) -> Floats:
    """The chance that the first of my cards wins here, while a prize is left and after.

    It is (card count, 2, calls made from 0).
    """
    steps, my_cards = slab.chance * slab.step_chance, question.my_cards
    negligible = 0 if question.within else NEGLIGIBLE / my_cards  # a jackpot may be rarer still
    state, step = np.nonzero((steps * slab.step_wins > negligible).T)  # in the order of the calls
    wins, lost = slab.step_wins[step, state], slab.lost[state]
    won_before, lost_before = (slab.won[state] - wins).clip(0), lost + wins
    log_won, log_lost = log_chance(won_before, lost_before), log_chance(lost_before, won_before)

    log_still_lost = log_chance(lost / lost_before, wins / lost_before)
    none_before, some_now = exp_or_zero(my_cards * log_lost), -np.expm1(my_cards * log_still_lost)
    my_first_win = steps[step, state] * none_before * some_now
    if prizes == 1:
        others = [cards - my_cards for cards in card_counts]
        return _before_any_other(my_first_win, slab.calls[state], log_lost, others, most_calls)
    return np.array(
        [
            [
                np.bincount(slab.calls[state], my_first_win * chance, most_calls + 1)
                for chance in tails(prizes, cards - my_cards, log_won, log_lost)
            ]
            for cards in card_counts
        ]
    )


def _before_any_other(
    wins: Floats, calls: NDArray[np.int64], log_lost: Floats, others: list[int], most_calls: int
) -> Floats:
    """`my_win_chances` for one prize. Each count starts from the one before, and so must be larger.

    Nothing asks for the wins that come after the only prize, so those are left at 0.
    """
    chances = np.zeros((len(others), 2, most_calls + 1))
    starts = np.flatnonzero(np.diff(calls, prepend=-1))
    none_has_won = cache(lambda cards: exp_or_zero(cards * log_lost))
    for row, (fewer, more) in enumerate(pairwise([0, *others]) if len(calls) else ()):
        wins = wins * none_has_won(more - fewer) if more > fewer else wins
        chances[row, 0, calls[starts]] = np.add.reduceat(wins, starts)
    return chances
