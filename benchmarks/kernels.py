"""Kernels: millions of card-games per CPU-second (line, free centre, ties counted)"""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pipeline.engines.exact import exact_odds
from pipeline.engines.simulation import KernelName, simulate
from pipeline.rules import Deck, Scenario

from . import baseline
from .measure import (
    Trial,
    best_rates,
    cpu_seconds,
    kernel_trial,
    print_table,
    random_cards,
    run_command,
    scenario,
    trial,
)

KERNELS: tuple[KernelName, ...] = ("numba", "numpy")


def main(others: Mapping[str, str]) -> None:
    one = scenario()
    seconds = cpu_seconds(partial(simulate, one, 0, 0, 1, "numba"))
    print(f"Compiling or loading the Numba kernel took {seconds:.1f} s.\n")
    (odds,) = exact_odds(one.game, [10])
    if abs(baseline.mean_calls(10, 100_000) - odds.mean) > 6 * odds.std / 100_000**0.5:
        raise SystemExit("the baseline does not play the same game")

    rivals = {name: command for name, command in others.items() if "{cards}" in command}
    rows = []
    for cards in (1, 10, 100, 1000):
        trials: dict[str, Trial] = {k: kernel_trial(scenario(cards=cards), k) for k in KERNELS}
        trials["baseline"] = trial(partial(_time_baseline, cards), cards)
        trials |= {name: outside_trial(command, cards) for name, command in rivals.items()}
        rates = best_rates(trials)
        rows.append([cards, *(_compare(rates, name) for name in trials)])
    print("After each rival: how many times faster the Numba and the NumPy kernel are.\n")
    print_table(["cards", *trials], rows)

    for name in others.keys() - rivals.keys():
        trials = {k: kernel_trial(scenario(free_space=False), k) for k in KERNELS}
        rates = best_rates(trials | {name: outside_trial(others[name], 1)})
        print_table(
            ["", *rates], [["1 card, no free centre", *(_compare(rates, n) for n in rates)]]
        )

    crowd = scenario(cards=1000)
    cases = {
        "1,000 random cards": crowd,
        "a deck of 1,000": _fixed(crowd),
        "600 of a deck of 9,000": replace(_fixed(scenario(cards=9000)), cards=600),
    }
    rows = []
    for kernel in KERNELS:
        found = best_rates(
            {
                (n, kinds): kernel_trial(c, kernel, kinds)
                for n, c in cases.items()
                for kinds in (False, True)
            }
        )
        for name in cases:
            rate = found[name, False]
            ratio, cost = rate / found["1,000 random cards", False], 1 - found[name, True] / rate
            rows.append([kernel, name, f"{rate / 1e6:,.0f}", f"{ratio:.2f}×", f"{cost:.0%}"])
    print_table(["kernel", "cards", "rate", "against random cards", "won_by costs"], rows)


def _time_baseline(cards: int, games: int) -> float:
    return cpu_seconds(lambda: baseline.mean_calls(cards, games))


def outside_trial(command: str, cards: int) -> Trial:
    def play(games: int) -> float:
        program, *arguments = shlex.split(command.format(cards=cards, games=games))
        return run_command(
            [str(Path(program).resolve()) if "/" in program else program, *arguments]
        ).cpu

    return trial(play, cards, step=128)


def _compare(rates: Mapping[str, float], name: str) -> str:
    ratios = ", ".join(f"{rates[kernel] / rates[name]:.2f}×" for kernel in KERNELS)
    return f"{rates[name] / 1e6:.1f}" + ("" if name in KERNELS else f" ({ratios})")


def _fixed(case: Scenario) -> Scenario:
    """The same game with one set of random cards, all in play."""
    cards = random_cards(case.cards, np.random.default_rng(0))
    return Scenario(replace(case.game, deck=Deck(case.game.variant, cards.tobytes())), case.cards)
