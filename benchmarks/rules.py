"""Stages, prizes, my cards and other callings, at 100 cards: CPU time against the plain game"""

from dataclasses import replace

from pipeline.engines.simulation import KernelName
from pipeline.rules import Calling, Question, Scenario

from .kernels import KERNELS
from .measure import best_rates, kernel_trial, print_table, scenario

CARDS = 100
STAGES = ("line", "double_line", "blackout")


def main() -> None:
    apart = {name: scenario(pattern=name).game for name in STAGES}
    line, double_line, blackout = apart.values()
    pools = line.calling.pools
    # Each game, the plain games that it is measured against, and the most that it may cost.
    staged = replace(blackout, earlier=(line.goal, double_line.goal))
    cases: dict[str, tuple[Scenario, tuple[str, ...], float | None]] = {
        "+".join(STAGES): (Scenario(staged, CARDS), STAGES, 1),
        "prizes=3": (Scenario(replace(line, prizes=3), CARDS), ("line",), 1.3),
        "my_cards=6": (Scenario(line, CARDS, Question(my_cards=6)), ("line",), 1.3),
        "prizes=all": (Scenario(replace(line, prizes="all"), CARDS), ("line",), None),
    }
    callings = {
        "wild_digit": Calling(pools, wild="digit"),
        "odd_even": Calling(pools, wild="parity"),
        "order=BBIINNGGOO": Calling(tuple(sorted(pools * 2)), in_turn=True),
    }
    for name, calling in callings.items():
        cases[name] = (Scenario(replace(line, calling=calling), CARDS), ("line",), None)

    games = {name: Scenario(game, CARDS) for name, game in apart.items()}
    games |= {name: game for name, (game, _, _) in cases.items()}
    seconds = {kernel: _seconds_each(games, kernel) for kernel in KERNELS}
    rows = []
    for name, (_, against, most) in cases.items():
        ratios = [each[name] / sum(each[plain] for plain in against) for each in seconds.values()]
        target = "" if most is None else f"{most}×, {'met' if max(ratios) <= most else 'MISSED'}"
        rows.append([name, ", ".join(against), *(f"{ratio:.2f}×" for ratio in ratios), target])
    print_table(["game", "against", *KERNELS, "at most"], rows)


def _seconds_each(games: dict[str, Scenario], kernel: KernelName) -> dict[str, float]:
    """CPU-seconds for one card in one game."""
    trials = {name: kernel_trial(game, kernel, seconds=0.06) for name, game in games.items()}
    return {name: 1 / rate for name, rate in best_rates(trials).items()}
