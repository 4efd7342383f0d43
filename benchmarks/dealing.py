"""Dealing: tuned sets against random cards, and the time to deal"""

import sys

import numpy as np

import pipeline

from .measure import print_table, run_command

_TUNED = [("line", 30), ("line", 100), ("double_line", 100), ("x", 100), ("blackout", 100)]
_COMMANDS = ["cards=30", "cards=100000", "cards=100 tune=true", "cards=1000 tune=true"]


def _tuned(pattern: str, cards: int) -> list[object]:
    """Judged by a sweep, on other games than those that `deal` reports."""
    deck = pipeline.deal(cards, seed=0, tune=True, pattern=pattern, games=1e5)
    tuned = pipeline.sweep(deck=deck, cards="all", pattern=pattern, games=4e6, seed=99)
    random = pipeline.sweep(cards=cards, pattern=pattern, games=0)
    before, after = random["exact_p_tie"].item(), tuned["p_tie"].item()
    wins = np.ravel(tuned["card_wins"])
    ratios = f"{after / before:.3f}", f"{wins.max() / wins.min():.3f}"
    return [pattern, cards, f"{before:.2%}", f"{after:.2%}", *ratios]


def main() -> None:
    header = ["pattern", "cards", "ties, random", "ties, tuned", "ratio", "best card over worst"]
    print_table(header, [_tuned(*case) for case in _TUNED])
    deal = [sys.executable, "-m", "pipeline", "deal", "seed=0"]
    runs = {keys: run_command([*deal, *keys.split()]) for keys in _COMMANDS}
    rows = [
        [f"`deal {keys}`", f"{u.cpu:.1f} s", f"{u.megabytes:.0f} MB"] for keys, u in runs.items()
    ]
    print_table(["command", "CPU time", "memory"], rows)
