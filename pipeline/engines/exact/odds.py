"""Exact odds for any number of random cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb, prod

import numpy as np

from ...rules import Game, InputError
from .markings import count_markings
from .states import Floats, States, count_states, states

MAX_CELLS = 28
MAX_STATES = 6_000_000
MAX_CLASSES = 300_000  # of markings, by the marks in each column
_TINY = np.finfo(float).tiny


@dataclass(frozen=True)
class Odds:
    pmf: Floats  # (call,) the chance that the game ends on the 1st, 2nd, ... call
    cdf: Floats  # (call,) the chance that it has ended by then
    mean_winners: float
    p_tie: float
    independent_mean: float  # the mean calls if cards were independent

    @cached_property
    def mean(self) -> float:
        # Measured from the likeliest call, so that a certain length comes out exactly.
        likeliest = int(self.pmf.argmax())
        return likeliest + 1 + float(self.pmf @ (np.arange(len(self.pmf)) - likeliest))

    @cached_property
    def std(self) -> float:
        return float(np.sqrt(self.pmf @ (np.arange(1, len(self.pmf) + 1) - self.mean) ** 2))


def why_not_exact(game: Game) -> str:
    """Why a game that can be won has no exact answer, or "" if it has one."""
    if game.deck is not None:
        return "no exact answer for a deck, whose cards need not be random"
    if (cells := len(game.live_cells)) > MAX_CELLS:
        return f"no exact answer: the pattern spans {cells} cells, and the limit is {MAX_CELLS}"
    if (count := count_states(game)) > MAX_STATES:
        return f"no exact answer: the calling has {count:,} states, and the limit is {MAX_STATES:,}"
    if prod(cells + 1 for cells in game.cells_by_pool.values()) > MAX_CLASSES:
        return "no exact answer: the pattern spans too many columns"
    return ""


def exact_odds(game: Game, cards: Sequence[int]) -> list[Odds]:
    """The odds for each number of cards. One call for many numbers shares most of the work."""
    counts = [1, *cards]
    sums = np.zeros((len(counts), 4, game.calls + 1))
    for slab in states(game):
        _add_states(slab, counts, sums)
    one_card = _log_lost(*sums[0, :2])
    return [_odds(k, one_card, *each) for k, each in zip(cards, sums[1:], strict=True)]


def _log_lost(won: Floats, lost: Floats) -> Floats:
    """log(lost), from whichever of the two is small and so holds all its digits."""
    log: Floats = np.where(won < 0.5, np.log1p(-won.clip(max=0.5)), np.log(lost.clip(_TINY)))
    return log


def _add_states(slab: States, counts: list[int], sums: Floats) -> None:
    """Add to `sums`, (count, figure, call): see the arguments of `_odds` for the figures."""
    starts = np.flatnonzero(np.diff(slab.calls, prepend=-1))
    log_lost = _log_lost(slab.won, slab.lost)
    lost, last, following = (slab.chance * p for p in (slab.lost, slab.won_last, slab.wins_next))
    for cards, out in zip(counts, sums, strict=True):
        # exp() is slow where it underflows, and nothing that small can matter.
        exponent = ((cards - 1) * log_lost).clip(-700)
        others_lost = np.exp(exponent) * (exponent > -700)
        terms = (
            -np.expm1(exponent + log_lost) * slab.chance,
            others_lost * lost,
            others_lost * last,
            others_lost * following,
        )
        out[:, slab.calls[starts]] += [np.add.reduceat(term, starts) for term in terms]


def _odds(
    cards: int, one_card: Floats, over: Floats, going: Floats, alone: Floats, among: Floats
) -> Odds:
    """Combine the figures, each (calls made from 0,), that `_add_states` summed.

    over, going: the game has ended, or has not
    alone: a given card, and no other, ended it on this call
    among: a given card is among those that end it on the next call
    """
    pmf = np.where(over[1:] < 0.5, np.diff(over), -np.diff(going))
    # The game ends on a call at most as often as the expected winners there, which is exactly 0
    # for an impossible call.
    pmf = pmf.clip(0, cards * among[:-1])
    return Odds(
        pmf=pmf,
        cdf=np.where(over < 0.5, over, 1 - going)[1:],
        mean_winners=max(cards * float(among.sum()), 1.0) if cards > 1 else 1.0,
        p_tie=max(1 - cards * float(alone.sum()), 0.0) if cards > 1 else 0.0,
        independent_mean=float(np.exp(cards * one_card).sum()),
    )


def one_card_mean(game: Game) -> Fraction:
    """The mean calls for one card under shuffled calling.

    The card's c live cells are marked in a random order, and the j-th of them comes on average at
    call j(calls + 1)/(c + 1). So it is enough to know the mean number of marks that a win takes.
    """
    if (cells := len(game.live_cells)) > MAX_CELLS:
        raise InputError(why_not_exact(game))
    _, losses = count_markings(game)
    marks = np.indices(losses.shape).sum(axis=0)
    still_losing = (Fraction(int(losses[marks == m].sum()), comb(cells, m)) for m in range(cells))
    return sum(still_losing, Fraction()) * Fraction(game.calls + 1, cells + 1)
