"""Reproduce the figures of a posted solution to the bingo puzzle, by making its mistake.

That program tests the rising diagonal only inside its branch for the falling one, so only when the
ball in the centre is called (under a free centre, the number hidden there). The rising diagonal
then counts only if that ball is the last of its five.

    python examples/missed_diagonal.py [GAMES]
"""

import sys

import numpy as np

from pipeline.config.planner import make_plan
from pipeline.engines.exact import exact_odds
from pipeline.engines.numpy_kernel import call, deal, mark
from pipeline.engines.program import NEVER, compile_game
from pipeline.rules import Game

ROUND = 20_000


def game_of(free_space: bool, calling: str) -> Game:
    (point,) = make_plan(keys={"free_space": free_space, "calling": calling}).points
    assert point.scenario
    return point.scenario.game


def with_the_slip(cards: int, free_space: bool, calling: str, games: int) -> tuple[float, float]:
    """The mean calls, and its standard error."""
    program = compile_game(game_of(False, calling))  # the centre needs a number even when free
    rng, calls = np.random.SFC64(0), []
    for _ in range(-(-games // ROUND)):
        marked_at = mark(call(rng, program, ROUND), deal(rng, program, cards, ROUND))
        grid = marked_at.reshape(5, 5, cards, ROUND)  # (column, row, card, game)
        centre = grid[2, 2].copy()
        if free_space:
            grid[2, 2] = 0
        falling, rising = grid.diagonal().max(axis=-1), grid[::-1].diagonal().max(axis=-1)
        noticed = np.where(centre >= rising, centre, NEVER)
        lines = np.concatenate([grid.max(axis=0), grid.max(axis=1), [falling, noticed]])
        calls.append(lines.min(axis=(0, 1)) + 1)
    every = np.concatenate(calls)
    return every.mean(), every.std() / np.sqrt(every.size)


def main(games: int) -> None:
    print("cards  free_space  calling   with the slip    correct")
    for cards, free_space, calling in [
        (1, False, "random"),
        (1, True, "random"),
        (5, False, "random"),
        (5, True, "random"),
        (1, True, "cyclic"),
    ]:
        mean, error = with_the_slip(cards, free_space, calling, games)
        (odds,) = exact_odds(game_of(free_space, calling), [cards])
        print(
            f"{cards:5}  {free_space!s:10}  {calling:7}  {mean:.3f} ± {error:.3f}  {odds.mean:.6f}"
        )


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000)
