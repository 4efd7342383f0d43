"""Solving: a whole search, against the command for one answer."""

import sys
import tempfile
from pathlib import Path

import xarray as xr

from .measure import print_table, run_command

_ROUNDS = 2
_EXACT = (
    "median_calls=20",
    "mean_calls=10",
    "mean_calls=18.4 pattern=x",
    "mean_calls=3",  # which is out of reach
)
_SIMULATED = (
    "mean_calls=13 exact=false games=1e6",
    "median_calls=22 variant=uk90 games=1e6",
)


def _cpu_seconds(words: list[str]) -> float:
    """Neither command writes a report, since a sweep's plots would flatter the search."""
    command = [sys.executable, "-m", "pipeline", *words, "checkpoints=null", "report=false"]
    return run_command(command).cpu


def _row(question: str, is_exact: bool) -> list[str]:
    _, *keys = question.split()
    with tempfile.TemporaryDirectory() as folder:
        search = ["solve", "cards", *question.split()]
        _cpu_seconds([*search, f"output={folder}"])  # which also compiles the kernel
        found = xr.load_dataset(Path(folder, "results.nc"))
    least, largest = float(found["least"]), int(found["last_tried"])
    one = [*keys, f"cards={largest}", *["games=0"] * is_exact]
    rounds = [(_cpu_seconds(search), _cpu_seconds(one)) for _ in range(_ROUNDS)]
    solving, one_point = map(min, zip(*rounds, strict=True))
    times = [f"{solving:.2f}", f"{one_point:.2f}", f"{solving / one_point:.2f}"]
    return [f"`{question}`", f"{least:,.0f}".replace("nan", "none"), f"{largest:,}", *times]


def main() -> None:
    header = ["solve cards", "least", "largest tried", "CPU s", "that point's CPU s", "ratio"]
    print_table(header, (_row(question, is_exact=True) for question in _EXACT))
    print_table(header, (_row(question, is_exact=False) for question in _SIMULATED))
