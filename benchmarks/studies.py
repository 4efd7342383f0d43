"""Studies: joining many runs"""

import sys
import tempfile
from pathlib import Path

import pipeline
from pipeline.results.netcdf import to_netcdf

from .measure import print_table, run_command

_RUNS, _POINTS = 200, 100


def main() -> None:
    # One run under many seeds' names: joining does not look at where the counts came from.
    one = pipeline.sweep(cards=range(1, _POINTS + 1), pattern="four_corners", games=100)
    with tempfile.TemporaryDirectory() as scratch:
        files = [str(Path(scratch, f"{seed}.nc")) for seed in range(_RUNS)]
        for seed, file in enumerate(files):
            Path(file).write_bytes(to_netcdf(one.assign_coords(seed=seed)))
        command = [sys.executable, "-m", "pipeline", "combine"]
        runs = {
            f"`combine`, {_RUNS // 10} runs": run_command([*command, *files[: _RUNS // 10]]),
            f"`combine`, {_RUNS} runs": run_command([*command, *files]),
            "the same, `--pool-seeds`": run_command([*command, *files, "--pool-seeds"]),
        }
    print(f"Each run has {_POINTS} points. Times include the table, the files and the report.\n")
    rows = [[name, f"{u.wall:.1f} s", f"{u.megabytes:.0f} MB"] for name, u in runs.items()]
    print_table(["command", "time", "memory"], rows)
