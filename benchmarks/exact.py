"""The exact engine, in CPU time"""

from dataclasses import replace
from functools import partial

import numpy as np

from pipeline.engines.exact import exact_odds, markings
from pipeline.rules import Game, Goal

from .measure import cpu_seconds, print_table, scenario


def main() -> None:
    names = ("line", "blackout", "triple_line", "six_pack")
    games = {name: scenario(pattern=name, free_space=False).game for name in names}
    rng = np.random.default_rng(0)
    shapes = {tuple(sorted(rng.choice(25, 8, replace=False).tolist())) for _ in range(10_000)}
    goal = Goal(5, 5, tuple(shapes), ("",) * len(shapes))
    games[f"{len(shapes):,} shapes"] = replace(games["line"], goal=goal)

    rows = []
    for name, game in games.items():
        first, many = (min(_afresh(game, count) for _ in range(3)) for count in (1, 251))
        rows.append([name, f"{first:.2f} s", f"{(many - first) / 250 * 1000:.1f} ms"])
    print_table(["pattern, no free centre", "first card count", "each of 250 more"], rows)


def _afresh(game: Game, counts: int) -> float:
    markings._count_wins.cache_clear()
    return cpu_seconds(partial(exact_odds, game, range(2, 2 + counts)))
