"""A full house that falls about once in 1e9 games: the CPU time of `within`, in one process"""

from functools import partial
from typing import Any

import numpy as np

from pipeline.engines.within import early_wins

from .measure import cpu_seconds, print_table, random_cards, scenario

MOST_SECONDS, MOST_GROWTH = 2, 12


def main() -> None:
    deck = random_cards(9000, np.random.default_rng(0))
    strips = {"variant": "uk90", "deck": "strips"}
    # Each game's limit, and its keys with a tenth of the cards and with all.
    games: dict[str, tuple[int, dict[str, Any], dict[str, Any]]] = {
        "3,000 tickets in strips": (20, strips | {"cards": 300}, strips | {"cards": 3000}),
        "a deck of 9,000": (31, {"deck": deck[:900], "cards": 900}, {"deck": deck, "cards": 9000}),
    }
    rows = []
    for name, (limit, *sizes) in games.items():
        seconds = []
        for keys in sizes:
            case = scenario(pattern="blackout", within=limit, **keys)
            force = partial(early_wins, case, 0, 10**6, 10**6)
            seconds.append(min(cpu_seconds(force) for _ in range(3)))
        chance, error = force()[limit].chance
        growth = seconds[1] / seconds[0]
        is_met = error < 0.01 * chance and seconds[1] < MOST_SECONDS and growth <= MOST_GROWTH
        figures = f"{chance:.3g}", f"{error / chance:.2%}", f"{seconds[1]:.2f} s", f"{growth:.1f}×"
        rows.append([name, limit, *figures, "met" if is_met else "MISSED"])
    targets = f"1%, {MOST_SECONDS} s, {MOST_GROWTH}×"
    print_table(["cards", "within", "chance", "error", "time", "10× the cards", targets], rows)
