"""Record: add settled games to the counts, which tally.py describes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...tally import PARTS, Counts, Tally
from ..program import Program
from .deal import Chosen
from .settle import Ending


def record(
    program: Program, ending: Ending, earlier: Sequence[Ending], chosen: Chosen | None, tally: Tally
) -> None:
    """Add one stage, which came after the `earlier` ones, to its tally."""
    ended_at, winners, won, won_by = ending
    _add_each(tally["histogram"], ended_at)
    _add_each(tally["winners_histogram"], winners.clip(max=len(tally["winners_histogram"])) - 1)
    tally["winners"][0] += winners.sum()
    tally["won_by"][:] += won_by.sum(axis=1)
    if chosen is not None:
        _add_each(tally["card_wins"], chosen[won])
    elif len(tally["card_wins"]):
        tally["card_wins"][:] += won.sum(axis=1)

    if len(tally["ties"]):
        tally["ties"][0] += np.count_nonzero(winners > program.prizes)
    if len(tally["deck_winners"]):
        _add_each(tally["deck_winners"], winners - 1)
    if earlier:
        _add_each(tally["gap_histogram"], ended_at - earlier[-1].ended_at)
        had_won = np.any([stage.won for stage in earlier], axis=0)
        tally["repeat_winner"][0] += np.count_nonzero((won & had_won).any(axis=0))
    if program.my_cards:
        my_winners = won[: program.my_cards].sum(axis=0, dtype=np.int64)
        tally["my_wins"][0] += np.count_nonzero(my_winners)
        tally["my_share"][:] += np.sum(np.divmod(my_winners * PARTS**2 // winners, PARTS), axis=1)


def _add_each(histogram: Counts, places: NDArray[np.integer]) -> None:
    histogram += np.bincount(places, minlength=len(histogram))
