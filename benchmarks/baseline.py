"""The obvious simulator, compiled: one game at a time, ball by ball. Line, free centre."""

import numba
import numpy as np

# Cell (row, column) lies on row r, column 5 + c, and perhaps diagonal 10 or 11.
_LINES = np.array(
    [[r, 5 + c, 10 if r == c else -1, 11 if r + c == 4 else -1] for r in range(5) for c in range(5)]
)


@numba.njit()
def mean_calls(cards: int, games: int) -> float:
    balls, column_balls = np.arange(75), np.arange(15)
    cell_of, missing = np.empty((cards, 75), np.int8), np.empty((cards, 12), np.int8)
    calls = 0
    for _ in range(games):
        cell_of[:], missing[:] = -1, 5
        for card in range(cards):
            for line in _LINES[12]:
                missing[card, line] = 4
            for column in range(5):
                for row in range(5):
                    pick = row + int(np.random.random() * (15 - row))
                    column_balls[row], column_balls[pick] = column_balls[pick], column_balls[row]
                    if (row, column) != (2, 2):
                        cell_of[card, 15 * column + column_balls[row]] = 5 * row + column
        made, won = 0, False
        while not won:
            pick = made + int(np.random.random() * (75 - made))
            balls[made], balls[pick] = balls[pick], balls[made]
            for card in range(cards):
                cell = cell_of[card, balls[made]]
                for slot in range(4 if cell >= 0 else 0):
                    line = _LINES[cell, slot]
                    if line >= 0:
                        missing[card, line] -= 1
                        won |= missing[card, line] == 0
            made += 1
        calls += made
    return calls / games
