"""Seasons: a whole command for twelve games and 50 past crowds, against that for its one night"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

from .measure import print_table, run_command
from .money import JACKPOT, STAGES, US_GAMES

ROLLOVER = {"rises": 1, "adds": "5%"}
LADDER = {"pattern": "blackout", "prize": "800/400/150", "within": "51/53/55", "consolation": 60}
ON_TICKETS = {"variant": "uk90", "cards_each": 6, "prize": "10+20+500", "within": 45}
LAST_GAMES = {
    "every jackpot is exact": JACKPOT | ROLLOVER | {"pattern": "frame", "within": 35},
    "one jackpot is simulated": STAGES | ON_TICKETS | ROLLOVER,
}


def main() -> None:
    others = [*({"pattern": name, "prize": 30} for name in US_GAMES), LADDER, JACKPOT | ROLLOVER]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        table, past = Path(scratch, "night.yaml"), Path(scratch, "past.txt")
        past.write_text("\n".join(map(str, np.random.default_rng(0).integers(40, 121, 50))))
        command = [sys.executable, "-m", "pipeline", "night", str(table), f"attendance={past}"]
        command += ["cards_each=3", "price=12", "checkpoints=null"]
        for name, last in LAST_GAMES.items():
            table.write_text(yaml.safe_dump([*others, last]))
            night, season, longer = (
                min(run_command([*command, *keys]).cpu for _ in range(2))
                for keys in ([], ["nights=52"], ["nights=520"])
            )
            rows.append(
                [name, f"{night:.1f} s", f"{season / night:.2f}×", f"{longer / season:.2f}×"]
            )
    print_table(["case", "one night", "52 nights, over one", "520 nights, over 52"], rows)
