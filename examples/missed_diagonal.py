"""Reproduce the figures of a posted solution to the bingo puzzle, by making its mistake.

That program tests the rising diagonal only inside its branch for the falling one, so only when the
ball in the centre is called (under a free centre, the number hidden there). The rising diagonal
then counts only if that ball is the last of its five.

    python examples/missed_diagonal.py [GAMES]
"""

import sys

import numpy as np
import xarray as xr

import pipeline


def with_the_slip(cards: int, free_space: bool, calling: str, games: int) -> tuple[float, float]:
    """The mean calls, and its standard error."""
    # The centre needs a number even when it is free.
    played = pipeline.sample(games, chunks="auto", cards=cards, calling=calling, free_space=False)
    marked_at = played.marked_at  # (game, card, row, column)
    centre = marked_at.isel(row=2, column=2)
    if free_space:
        marked_at = marked_at.where((played.row != 2) | (played.column != 2), 0)

    # A line is complete on the call that marks its last cell.
    steps = xr.DataArray(range(5), dims="step")
    falling = marked_at.isel(row=steps, column=steps).max("step")
    rising = marked_at.isel(row=4 - steps, column=steps).max("step")
    first_row = marked_at.max("column").min("row")
    first_column = marked_at.max("row").min("column")
    others = np.minimum(np.minimum(first_row, first_column), falling)

    won_at = centre.where((centre >= rising) & (centre < others), others)
    calls = won_at.min("card").compute()
    return calls.mean().item(), calls.std().item() / games**0.5


def main(games: int) -> None:
    exact = pipeline.sweep(
        cards=[1, 5], free_space=[False, True], calling=["random", "cyclic"], games=0
    ).exact_mean_calls
    print("cards  free_space  calling   with the slip    correct")
    for cards, free_space, calling in [
        (1, False, "random"),
        (1, True, "random"),
        (5, False, "random"),
        (5, True, "random"),
        (1, True, "cyclic"),
    ]:
        mean, error = with_the_slip(cards, free_space, calling, games)
        correct = exact.sel(cards=cards, free_space=free_space, calling=calling).item()
        print(f"{cards:5}  {free_space!s:10}  {calling:7}  {mean:.3f} ± {error:.3f}  {correct:.6f}")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000)
