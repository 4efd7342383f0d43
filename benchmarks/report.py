"""The table and the report"""

import time
from collections.abc import Callable
from typing import Any

import xarray as xr

import pipeline
from pipeline.results.summary import to_csv
from pipeline.verbs import VERBS
from pipeline.views.table import render, tabulate

from .measure import print_table

_PATTERNS = "line row column diagonal double_line four_corners postage_stamp plus x frame letter_t"
_STUDY: dict[str, Any] = {
    "pattern": [*_PATTERNS.split(), "blackout"],
    "calling": ["random", "cyclic", "column_b"],
    "free_space": [True, False],
    "cards": [1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000],
}
_STEPS: dict[str, Callable[[xr.Dataset], object]] = {
    "printed table": lambda dataset: render(tabulate(dataset)),
    "summary.csv": to_csv,
    "report": lambda dataset: VERBS["sweep"].report_of(dataset).files(),
}


def _least_seconds(step: Callable[[xr.Dataset], object], dataset: xr.Dataset) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        step(dataset)
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    datasets = {
        "the main job's 9": pipeline.sweep(cards=[1, 5, 10], pattern=["line", "plus", "x"]),
        "a study's 864": pipeline.sweep(games=0, **_STUDY),
        "1,000": pipeline.sweep(cards=range(1, 1001), games=0),
        "10,000": pipeline.sweep(cards=range(1, 10_001), games=0),
    }
    print("CPU time, the least of three, with the libraries imported.\n")
    rows = [
        [name, *(f"{1000 * _least_seconds(step, dataset):,.0f} ms" for step in _STEPS.values())]
        for name, dataset in datasets.items()
    ]
    print_table(["points", *_STEPS], rows)
