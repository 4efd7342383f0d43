"""Whole commands without checkpoints: the best wall time of three, and peak memory"""

import tempfile

from .measure import print_table, run_sweep

MAIN_JOB = "cards=1,5,10 pattern=line,plus,x --multirun"
COMMANDS = {
    "the main job": MAIN_JOB,
    "the same, `report=false`": f"{MAIN_JOB} report=false",
    "300 points of 10,000 games": "cards=range(1,101) pattern=line,plus,x games=10000",
    "one exact answer": "cards=100 games=0 report=false",
    "1,000 exact card counts": "cards=range(1,1001) games=0 report=false",
    "1,000 seeds of 100 games": "seed=range(1000) games=100 exact=false report=false",
    "`--help`": "--help",
}


def main() -> None:
    run_sweep("games=1 kernel=numba report=false")  # so that the usual cache is full
    with tempfile.TemporaryDirectory() as empty:
        runs = {
            "the main job's very first run": run_sweep(
                MAIN_JOB, NUMBA_CACHE_DIR=empty, MPLCONFIGDIR=empty
            )
        }
    for name, arguments in COMMANDS.items():
        runs[name] = min((run_sweep(arguments) for _ in range(3)), key=lambda usage: usage.wall)
    rows = [
        [name, f"{usage.wall:.1f} s", f"{usage.megabytes:.0f} MB"] for name, usage in runs.items()
    ]
    print_table(["command", "time", "memory"], rows)
