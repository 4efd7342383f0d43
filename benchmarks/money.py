"""Pay tables and nights: whole commands, with the kernels compiled"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import xarray as xr
import yaml

from .measure import print_table, run_command

SEVEN = {"blackout": 10_000, "frame": 5000, "cross": 20, "x": 20, "line": 2, "diagonal": 2}
US_GAMES = ["line", "four_corners", "postage_stamp", "line+double_line", "x", "plus", "line"]
US_GAMES += ["letter_t", "frame"]
JACKPOT = {"pattern": "blackout", "prize": 500, "within": 55, "consolation": 100}
STAGES = {"pattern": "line+double_line+full_house", "prize": "10+20+50"}


def _single_shapes(count: int, random: np.random.Generator) -> list[dict[str, object]]:
    """Rows of 4 to 16 cells at many limits, each of which returns about 1/count by itself."""
    rows: list[dict[str, object]] = []
    for _ in range(count):
        cells = random.choice(np.delete(np.arange(25), 12), random.integers(4, 17), replace=False)
        within = int(random.integers(len(cells) + 12, len(cells) + 32))
        chance = np.prod((within - np.arange(len(cells))) / (75 - np.arange(len(cells))))
        marks = np.where(np.isin(np.arange(25), cells), "X", ".").reshape(5, 5)
        pays = f"{1.1 / count / chance:.2f}"
        rows.append({"pattern": "\n".join(map("".join, marks)), "within": within, "pays": pays})
    return rows


def main() -> None:
    random = np.random.default_rng(0)
    seven = [
        {"pattern": name, "within": 35, "pays": pays}
        for name, pays in (SEVEN | {"four_corners": 1}).items()
    ]
    us_night = [*({"pattern": name, "prize": 30} for name in US_GAMES), JACKPOT]
    us_night[3]["prize"] = "20+40"
    uk_night = [*[STAGES] * 9, STAGES | {"prize": "10+20+500", "within": 45, "consolation": 50}]
    crowds = "players=range(21,221) cards_each=3 price=8"
    strips = "variant=uk90 deck=strips cards_each=6 price=10 attendance={past}"
    # The verb, its table and keys, the error to show, and the most CPU-seconds that it should take.
    cases = {
        "seven rows at one limit": ("pay", seven, "", "stderr_return", 5),
        "200 shapes at mixed limits": ("pay", _single_shapes(200, random), "", "stderr_return", 30),
        "ten US games, 200 crowds": ("night", us_night, crowds, "stderr_minutes", 10),
        "ten staged 90-ball games, 50 past nights": (
            "night",
            uk_night,
            strips,
            "stderr_minutes",
            20,
        ),
    }
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        table, past, output = (Path(scratch, name) for name in ("table.yaml", "past.txt", "run"))
        past.write_text("\n".join(map(str, random.integers(40, 121, 50))))
        for name, (verb, content, keys, error, most) in cases.items():
            table.write_text(yaml.safe_dump(content))
            command = [sys.executable, "-m", "pipeline", verb, str(table), f"output={output}"]
            command += ["checkpoints=null", *keys.format(past=past).split()]
            used = min((run_command(command) for _ in range(2)), key=lambda each: each.cpu)
            largest = float(xr.load_dataset(output / "results.nc")[error].max())
            target = f"{most} s, {'met' if used.cpu < most else 'MISSED'}"
            rows.append(
                [name, f"{largest:.2g}", f"{used.cpu:.1f} s", f"{used.megabytes:.0f} MB", target]
            )
    print_table(["case", "standard error", "CPU time", "memory", "at most"], rows)
