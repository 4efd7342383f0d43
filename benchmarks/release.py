"""Against an earlier release, in one run: the kernels' rates and whole commands"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from .kernels import KERNELS, outside_trial
from .measure import best_rates, deck_file, print_table, run_sweep

_ROUNDS = 7
_AVX2 = {"NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi2,+popcnt"}
_COMMANDS = {
    "the main job": ("cards=1,5,10 pattern=line,plus,x", 7),
    "200 card counts": ("cards=range(5,1001,5) games=1e5 exact=false report=false", 1),
}
# Each checkout times its own kernels, with its own benchmarks. A line asks for one trial.
_TIMER = """
import json, sys
from functools import cache
from benchmarks.measure import kernel_trial, scenario

@cache
def trial(line):
    kernel, keys = json.loads(line)
    return kernel_trial(scenario(**keys), kernel, seconds=0.08)

for line in sys.stdin:
    print(trial(line)(), flush=True)
"""


def main(others: Mapping[str, str], release: Path) -> None:
    folders = Path(__file__).parents[1], release.resolve()
    rivals = {name: command for name, command in others.items() if "{cards}" in command}
    for name, env in (("this processor", {}), ("AVX2", _AVX2)):
        with ExitStack() as stack:
            new, old = (stack.enter_context(_timer(folder, env)) for folder in folders)
            print(f"Compiled for {name}, in millions of card-games per CPU-second:\n")
            _lines(new, old, ("numba",) if env else KERNELS, rivals)
            if not env:
                _other_cards(new, old)

    rows = []
    for name, (keys, rounds) in _COMMANDS.items():
        runs = [
            [run_sweep(keys, PYTHONPATH=str(each)).wall for each in folders] for _ in range(rounds)
        ]
        now, then = map(min, zip(*runs, strict=True))
        rows.append([name, f"{now:.1f} s", f"{then:.1f} s", f"{now / then:.2f}×"])
    print_table(["command", "now", "the release", "time"], rows)


@contextmanager
def _timer(folder: Path, env: dict[str, str]) -> Iterator[Any]:
    """A function of a kernel and some keys, which gives that checkout's rate for them."""
    command, env = [sys.executable, "-c", _TIMER], os.environ | env | {"PYTHONPATH": str(folder)}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=env, **pipes) as child:

        def rate(kernel: str, **keys: object) -> float:
            assert child.stdin
            assert child.stdout
            print(json.dumps([kernel, keys]), file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield rate


def _lines(new: Any, old: Any, kernels: tuple[str, ...], rivals: Mapping[str, str]) -> None:
    """The release has the better of its rates with and without `nested`."""
    rows = []
    for kernel in kernels:
        for cards in (1, 10, 100, 1000):
            trials: dict[object, Any] = {"now": partial(new, kernel, cards=cards)}
            trials |= {
                each: partial(old, kernel, cards=cards, nested=each) for each in (True, False)
            }
            trials |= {
                name: outside_trial(each, cards)
                for name, each in rivals.items()
                if kernel == "numba"
            }
            rates = best_rates(trials, _ROUNDS)
            against = [max(rates[True], rates[False]), *map(rates.get, rivals)]
            ratios = [f"{rates['now'] / rate:.2f}×" if rate else "" for rate in against]
            rows.append([kernel, cards, f"{rates['now'] / 1e6:.1f}", *ratios])
    print_table(["kernel", "cards", "rate", "over the release", *rivals], rows)


def _other_cards(new: Any, old: Any) -> None:
    rows = []
    with deck_file(9000) as deck:
        cases: dict[str, dict[str, str]] = {
            "US cards": {},
            "part of a deck of 9,000": {"deck": str(deck)},
            "tickets": {"variant": "uk90"},
            "strips of tickets": {"variant": "uk90", "deck": "strips"},
        }
        for kernel in KERNELS:
            trials = {
                (name, each): partial(each, kernel, cards=600, **keys)
                for name, keys in cases.items()
                for each in (new, old)
            }
            rates = best_rates(trials, _ROUNDS)
            for name in cases:
                shares = (
                    f"{rates[name, each] / rates['US cards', each]:.2f}" for each in (new, old)
                )
                gain = f"{rates[name, new] / rates[name, old]:.2f}×"
                rows.append([kernel, name, f"{rates[name, new] / 1e6:.1f}", gain, *shares])
    header = ["kernel", "600 cards", "rate", "over the release", "of the US rate", "in the release"]
    print_table(header, rows)
