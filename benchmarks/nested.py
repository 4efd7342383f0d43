"""Nested card counts: CPU time against the largest point alone, not nested"""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from pipeline.support.terminal import counted

from .kernels import KERNELS, outside_trial
from .measure import best_rates, kernel_trial, print_table, random_cards, run_sweep, scenario

_LONG = 30  # CPU-seconds; a shorter command keeps the best of three rounds
_ONLY_GAMES = "exact=false report=false"
_STRIPS = "variant=uk90 deck=strips"


def main(others: Mapping[str, str]) -> None:
    _against(others)
    with tempfile.TemporaryDirectory() as scratch:
        deck = Path(scratch, "deck.json")
        deck.write_text(json.dumps(random_cards(9000, np.random.default_rng(0)).tolist()))
        _sweeps(deck)
        _single_points(deck)

    keys = f"cards=range(1,1001) nested=true {_ONLY_GAMES}"
    usual, longer = (run_sweep(f"{keys} games={games}") for games in (10**6, 10**7))
    print(
        f"1,000 counts take {usual.megabytes:.0f} MB, and {longer.megabytes:.0f} MB for 1e7 games"
    )


def _against(others: Mapping[str, str]) -> None:
    trials = {
        "nested": kernel_trial(scenario(cards=1000, nested=True), "numba"),
        "plain": kernel_trial(scenario(cards=1000), "numba"),
    }
    trials |= {
        name: outside_trial(each, 1000) for name, each in others.items() if "{cards}" in each
    }
    rates = best_rates(trials)
    rows = [
        [name, f"{rate / 1e6:.1f}", f"{rates['nested'] / rate:.2f}×"]
        for name, rate in rates.items()
    ]
    print_table(["a line, 1,000 cards", "million card-games/s", "nested is faster by"], rows)


def _sweeps(deck: Path) -> None:
    """Each row is a name, the keys, the card counts, and how many times the cost it may be."""
    strips, line = range(6, 3001, 6), range(1, 1001)
    cases = [
        ("strips of tickets", _STRIPS, strips, 2),
        ("a US line", "", line, 3),
        ("a US line, with checkpoints and a report", "checkpoints=kept report=true", line, None),
        ("strips of tickets, NumPy", f"{_STRIPS} kernel=numpy games=4e4", strips, 2),
        ("a US line, NumPy", "kernel=numpy games=2e5", line, 3),
        ("three stages", "pattern=line+double_line+blackout exact=false", line, None),
        ("part of a deck of 9,000", f"deck={deck}", range(10, 601, 10), None),
    ]
    rows = []
    for name, keys, cards, most in cases:
        keys += "" if "report" in keys else " report=false"
        alone = f"{keys} cards={cards[-1]}"
        nested = f"{keys} cards=range({cards.start},{cards.stop},{cards.step}) nested=true"
        for each in (alone, f"{keys} cards={cards[0]},{cards[-1]} nested=true"):
            run_sweep(f"{each} games=1")  # compiles the kernel
        rounds: list[list[float]] = []
        while not rounds or (len(rounds) < 3 and rounds[0][0] < _LONG):
            rounds.append([run_sweep(each).cpu for each in (alone, nested)])
        plain, shared = np.min(rounds, axis=0)
        rows.append(
            [name, len(cards), f"{plain:.1f} s", f"{shared:.1f} s", *_cost(shared / plain, most)]
        )
    print("Whole commands:\n")
    print_table(["game", "counts", "largest alone", "all, nested", "cost", "at most"], rows)


def _single_points(deck: Path) -> None:
    cases = {counted(cards, "US card"): scenario(cards=cards) for cards in (1, 10, 100, 1000)}
    cases["600 tickets in strips"] = scenario(variant="uk90", deck="strips", cards=600)
    cases["600 of a deck of 9,000"] = scenario(deck=str(deck), cards=600)
    cases["100 cards, 3 prizes"] = scenario(cards=100, prizes=3)
    rows = []
    for name, plain in cases.items():
        nested, row = replace(plain, game=replace(plain.game, nested=True)), [name]
        for kernel in KERNELS:
            trials = {case: kernel_trial(case, kernel, seconds=0.2) for case in (plain, nested)}
            rates = best_rates(trials, rounds=9)
            row += _cost(rates[plain] / rates[nested], 1.15)
        rows.append(row)
    print("One nested point against a plain one, in the kernel:\n")
    print_table(["point", "Numba", "at most", "NumPy", "at most"], rows)


def _cost(ratio: float, most: float | None) -> list[str]:
    target = "" if most is None else f"{most}×, {'met' if ratio <= most else 'MISSED'}"
    return [f"{ratio:.2f}×", target]
