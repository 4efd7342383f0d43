"""Single games: `sample` against the NumPy kernel, and the memory of a lazy mean"""

import sys
from functools import partial

import pipeline
from pipeline.engines.simulation import BLOCK

from .measure import (
    best_rates,
    cpu_seconds,
    kernel_trial,
    print_table,
    run_command,
    scenario,
    trial,
)

LEAST_SHARE = 1 / 4  # of the kernel's speed
MOST_MEGABYTES = 600
LAZY_MEAN = "import pipeline; pipeline.sample(1e7, chunks='auto').{}.mean().compute()"


def _time_everything(cards: int, games: int) -> float:
    return cpu_seconds(lambda: pipeline.sample(games, cards=cards))


def _time_calls(cards: int, games: int) -> float:
    return cpu_seconds(
        lambda: pipeline.sample(games, "auto", cards=cards).calls.compute(scheduler="synchronous")
    )


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def main() -> None:
    rows = []
    for cards in (1, 10, 100, 1000):
        trials = {
            "kernel": kernel_trial(scenario(cards=cards), "numpy"),
            "everything": trial(partial(_time_everything, cards), cards, BLOCK, 0.3),
            "calls": trial(partial(_time_calls, cards), cards, BLOCK, 0.3),
        }
        rates = best_rates(trials, rounds=5)
        shares = [rates[name] / rates["kernel"] for name in ("everything", "calls")]
        cells = [f"{share:.2f}×, {_verdict(share >= LEAST_SHARE)}" for share in shares]
        rows.append([cards, f"{rates['kernel'] / 1e6:.1f}", *cells])
    print(f"Millions of card-games per CPU-second, for a line. The target is {LEAST_SHARE}×.\n")
    print_table(["cards", "NumPy kernel", "`sample`, every variable", "`calls` alone"], rows)

    rows = []
    for name in ("calls", "ball", "marked_at"):
        used = run_command([sys.executable, "-c", LAZY_MEAN.format(name)])
        memory = f"{used.megabytes:.0f} MB, {_verdict(used.megabytes < MOST_MEGABYTES)}"
        rows.append([f"`{name}`", f"{used.wall:.1f} s", memory])
    print_table(
        ["mean over 1e7 games of one card", "time", f"memory, of {MOST_MEGABYTES} MB"], rows
    )
