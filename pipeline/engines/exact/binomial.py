"""Binomial chances for the number of cards that have won, accurate even when they are tiny."""

from functools import lru_cache
from math import comb, log

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
_TINY = np.finfo(float).tiny
_LEAST_EXPONENT = -700


def log_chance(chance: Floats, opposite: Floats) -> Floats:
    """log(chance). Near 1 it is computed from `opposite`, 1 − chance, which has more digits."""
    logs, near_one = chance.clip(_TINY), opposite < 0.5
    np.log(logs, out=logs, where=~near_one)
    return np.log1p(-opposite, out=logs, where=near_one)


def exp_or_zero(exponent: Floats) -> Floats:
    """exp(exponent), or 0 where that is too small to matter: exp() is slow where it underflows."""
    return np.exp(exponent, out=np.zeros_like(exponent), where=exponent > _LEAST_EXPONENT)


def opposite_of(chance: Floats, its_log: Floats) -> Floats:
    """1 − chance. Near 1 it is computed from the chance's log, as subtraction would lose digits."""
    minus_opposite = chance - 1
    return -np.expm1(its_log, out=minus_opposite, where=chance > 0.5)


@lru_cache(maxsize=2**15)
def log_choose(cards: int, winners: int) -> float:
    return log(comb(cards, winners)) if winners <= cards else -np.inf


def exactly(winners: int, cards: int, log_won: Floats, log_lost: Floats) -> Floats:
    """The chance that exactly so many of the cards have won."""
    exponent = winners * log_won + (cards - winners) * log_lost
    return exp_or_zero(log_choose(cards, winners) + exponent)


def tails(prizes: int, cards: int, log_won: Floats, log_lost: Floats) -> tuple[Floats, Floats]:
    """The chances that fewer than `prizes` of the cards have won, and that enough have."""
    if prizes > cards:
        return np.ones_like(log_won), np.zeros_like(log_won)
    if prizes == 1:
        nobody = exp_or_zero(cards * log_lost)
        return nobody, opposite_of(nobody, cards * log_lost)
    if prizes == cards:
        everybody = exp_or_zero(cards * log_won)
        return opposite_of(everybody, cards * log_won), everybody

    # Sum whichever tail is the smaller. Too few winners means many losers, so one function serves.
    enough_is_rare = log_won < log(prizes / (cards + 1))
    fewer, enough = np.empty_like(log_won), np.empty_like(log_won)
    here, there = enough_is_rare, ~enough_is_rare
    enough[here] = _at_least(prizes, cards, log_won[here], log_lost[here])
    fewer[there] = _at_least(cards - prizes + 1, cards, log_lost[there], log_won[there])
    fewer[here], enough[there] = 1 - enough[here], 1 - fewer[there]
    return fewer, enough


def _at_least(count: int, cards: int, log_yes: Floats, log_no: Floats) -> Floats:
    """The chance of `count` or more. `count` must be above the mean, so that the terms shrink."""
    chance = exactly(count, cards, log_yes, log_no)
    (possible,) = chance.nonzero()
    odds = np.exp(log_yes[possible] - log_no[possible])
    term, total = np.ones_like(odds), np.ones_like(odds)
    for reached in range(count, cards):
        term *= odds * ((cards - reached) / (reached + 1))
        total += term
        if term.max(initial=0) < 1e-17:
            break
    chance[possible] *= total
    return chance
