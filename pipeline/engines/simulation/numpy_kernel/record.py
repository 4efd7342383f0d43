"""Record: add settled games to the counts, which tally.py describes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...tally import PARTS, Counts, Tally
from ..program import Program
from .sampling import Chosen
from .settle import Ending, Played


def record(program: Program, played: Played, chosen: Chosen | None, tally: Tally) -> None:
    """Add the games, as they end with the cards so far. `chosen` is as `deal` gave it."""
    endings = played.endings()
    for stage, (ending, counts) in enumerate(zip(endings, tally.stages, strict=True)):
        _record_stage(program, ending, endings[:stage], counts)
        if len(counts["card_wins"]):
            rows, games = np.divmod(np.flatnonzero(ending.won), ending.won.shape[1])
            cards = played.card_in(rows, games)
            _add_each(counts["card_wins"], cards if chosen is None else chosen[cards, games])


def _record_stage(
    program: Program, ending: Ending, earlier: Sequence[Ending], tally: Tally
) -> None:
    ended_at, winners, _, won, won_by = ending
    _add_each(tally["histogram"], ended_at)
    _add_each(tally["winners_histogram"], np.minimum(winners, len(tally["winners_histogram"])) - 1)
    tally["winners"][0] += winners.sum()
    tally["won_by"][:] += won_by.sum(axis=1)
    if len(tally["ties"]):
        tally["ties"][0] += np.count_nonzero(winners > program.prizes)
    if len(tally["deck_winners"]):
        _add_each(tally["deck_winners"], winners - 1)
    if earlier:
        _add_each(tally["gap_histogram"], ended_at - earlier[-1].ended_at)
        had_won = np.any([stage.won for stage in earlier], axis=0)
        tally["repeat_winner"][0] += np.count_nonzero((won & had_won).any(axis=0))
        if len(counts := tally["winners_so_far"]):
            so_far = (won | had_won)[: program.my_cards or None].sum(axis=0)
            _add_each(counts, np.minimum(so_far, len(counts) - 1))
    if program.my_cards:
        my_winners = won[: program.my_cards].sum(axis=0, dtype=np.int64)
        tally["my_wins"][0] += np.count_nonzero(my_winners)
        tally["my_share"][:] += np.sum(np.divmod(my_winners * PARTS**2 // winners, PARTS), axis=1)


def _add_each(histogram: Counts, places: NDArray[np.integer]) -> None:
    histogram += np.bincount(places, minlength=len(histogram))
