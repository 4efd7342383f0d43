"""The chance that two shapes end a game together, by how many balls they share."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import comb, fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...rules import Game
from ..tally import Counts


class Costs(NamedTuple):
    """The shapes of all the stages. Those of one stage and size form a group."""

    has_cell: NDArray[np.bool_]  # (shape, cell), and a last column, all false, for "no cell"
    groups: NDArray[np.int32]  # (shape,)
    tie: NDArray[np.float64]  # (group, group, balls shared)


def tie_costs(game: Game, histograms: Sequence[Counts]) -> Costs:
    """`histograms` say, for each stage, how many games among such cards ended on each call."""
    shapes = [
        (stage, cells) for stage, part in enumerate(game.stages) for cells, _ in part.live_shapes
    ]
    groups = sorted({(stage, len(cells)) for stage, cells in shapes})
    has_cell = np.zeros((len(shapes), game.variant.cells + 1), np.bool_)
    for shape, (_, cells) in enumerate(shapes):
        has_cell[shape, list(cells)] = True

    @cache
    def ends_game(stage: int, balls: int) -> float:
        """The chance that the last of `balls` given balls is called before the stage is over."""
        if balls > game.calls:
            return 0.0
        still_open = np.cumsum(histograms[stage][::-1])[::-1] / histograms[stage].sum()
        return fsum(
            chance * (comb(earlier_calls, balls - 1) / comb(game.calls, balls))
            for earlier_calls, chance in enumerate(still_open)
        )

    tie = np.zeros((len(groups), len(groups), max(size for _, size in groups) + 1))
    for (one, (stage, size)), (other, (its_stage, its_size)) in product(
        enumerate(groups), repeat=2
    ):
        if stage == its_stage:
            for shared in range(1, min(size, its_size) + 1):
                balls = size + its_size - shared
                tie[one, other, shared] = shared / balls * ends_game(stage, balls)
    group_of = [groups.index((stage, len(cells))) for stage, cells in shapes]
    return Costs(has_cell, np.array(group_of, np.int32), tie)
