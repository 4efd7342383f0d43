"""90-ball tickets and strips, for a line at 600 cards: speed against US cards"""

from functools import partial

from pipeline.engines.exact import exact_odds

from .kernels import KERNELS
from .measure import best_rates, cpu_seconds, kernel_trial, print_table, scenario

CARDS = 600
# Each game's keys, and how many times slower than the first it may be.
CASES: dict[str, tuple[dict[str, str], int | None]] = {
    "US cards": ({}, None),
    "US strips": ({"deck": "strips"}, None),
    "tickets": ({"variant": "uk90"}, 4),
    "strips of tickets": ({"variant": "uk90", "deck": "strips"}, 15),
}


def main() -> None:
    cases = {name: scenario(cards=CARDS, **keys) for name, (keys, _) in CASES.items()}
    rows = []
    for kernel in KERNELS:
        trials = {name: kernel_trial(case, kernel, seconds=0.06) for name, case in cases.items()}
        rates = best_rates(trials)
        for name, (_, most) in CASES.items():
            slower = rates["US cards"] / rates[name]
            target = "" if most is None else f"1/{most}, {'met' if slower <= most else 'MISSED'}"
            strips = rates[name] / cases[name].game.strip_size / 1e6
            per_second = f"{strips:.1f}" if cases[name].game.strips else ""
            rows.append(
                [kernel, name, f"{rates[name] / 1e6:.1f}", per_second, f"1/{slower:.1f}", target]
            )
    header = ["kernel", "game", "million cards/s", "million strips/s", "of the US rate", "at least"]
    print_table(header, rows)

    full_house = scenario(variant="uk90", pattern="full_house").game
    seconds = cpu_seconds(partial(exact_odds, full_house, [CARDS]))
    print(f"The exact full house among {CARDS} independent tickets: {seconds:.1f} CPU-seconds")
