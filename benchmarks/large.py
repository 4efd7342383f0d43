"""Large sweeps: memory beyond the dataset's own size, and how soon they answer Ctrl-C"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import xarray as xr

from .measure import print_table, random_cards, run_command

SHAPES = 20_000
DECKS = 100


def many_shapes(folder: Path) -> list[str]:
    """The keys of a sweep of 200 points that share one large file of shapes."""
    grids = []
    for shape in islice(combinations(range(25), 5), SHAPES):
        marks = "".join("X" if cell in shape else "." for cell in range(25))
        grids.append("\n".join(marks[start : start + 5] for start in range(0, 25, 5)))
    file = folder / "shapes.txt"
    file.write_text("\n\n".join(grids))
    return [f"pattern={file}", "pattern.need=range(1,201)"]


def many_decks(folder: Path) -> list[str]:
    """The keys of a sweep of 1,000 points in 100,000 places: each deck has its own card count."""
    random = np.random.default_rng(0)
    files = [folder / f"deck_{size}.json" for size in range(2, DECKS + 2)]
    for size, file in enumerate(files, start=2):
        file.write_text(json.dumps(random_cards(size, random).tolist()))
    return [f"deck={','.join(map(str, files))}", "cards=all", "seed=range(10)"]


def dataset_megabytes(path: Path) -> float:
    """Its arrays, and each of its distinct texts once."""
    with xr.open_dataset(path, cache=False) as dataset:
        texts = [each for each in dataset.variables.values() if each.dtype == object]
        characters = sum(len(text) for each in texts for text in set(each.values.flat))
        return (dataset.nbytes + characters) / 1e6


def seconds_to_stop(command: list[str], folder: Path) -> float:
    """From a Ctrl-C amid the work to the exit, with the partial results written."""
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr
        next(line for line in process.stderr if "ETA" in line)
        time.sleep(1.5)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
        if process.returncode != 128 + signal.SIGINT or "results:" not in said:
            raise SystemExit(f"the run did not stop as it should:\n{said}")
        return time.perf_counter() - began


def main() -> None:
    sweeps = {
        f"`pattern.need=range(1,201)` over {SHAPES:,} shapes": many_shapes,
        f"{DECKS} decks, `cards=all seed=range(10)`": many_decks,
    }
    rows = []
    for name, make_keys in sweeps.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            command = [sys.executable, "-m", "pipeline", *make_keys(folder)]
            dry_run = run_command([*command, "games=10", "--dry-run"])
            run = run_command([*command, "games=10", f"output={folder / 'run'}"])
            size = dataset_megabytes(folder / "run" / "results.nc")
            stopping = seconds_to_stop([*command, "games=1e9"], folder)
        times = [f"{seconds:.1f} s" for seconds in (dry_run.wall, run.wall, stopping)]
        rows.append([name, *times, f"{size:.0f} MB", f"{run.megabytes - size:.0f} MB"])
    print_table(
        ["sweep", "`--dry-run`", "`games=10`", "Ctrl-C", "dataset", "memory beyond it"], rows
    )
