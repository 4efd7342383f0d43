"""A pay table of 31 rows among 20 cards: priced to 0.05% of the price, and tuned to 94%"""

import sys
import tempfile
from pathlib import Path

import xarray as xr

from .measure import print_table, run_command

# The best of 30 interim prizes, and a prize for ending the game.
INTERIM = """\
blackout,45,20000
blackout,52,2500
blackout,58,100
frame,35,2500
frame,45,100
frame,52 or end,10
letter_h,30,1000
letter_h,42 or end,20
letter_z,28,1500
letter_z,40 or end,25
block_of_nine,20,800
block_of_nine,30 or end,40
x,20,400
x,30,15
plus,22,250
plus,32 or end,12
letter_t,24,200
letter_t,end,30
small_diamond,10,50
small_diamond,20 or end,3
six_pack,15,60
six_pack,25 or end,4
double_line,20,75
double_line,30,3
four_corners,8,150
four_corners,18 or end,5
postage_stamp,10,25
postage_stamp,end,2
line,8,100
line,20 or end,1"""
MOST_SECONDS = 30


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        draft, tuned, priced = (Path(scratch, name) for name in ("draft.csv", "tuned", "priced"))
        for game in ("line", "double_line"):
            draft.write_text(f"pattern,within,pays,group\n{INTERIM}\n{game},end,4,game\n")
            keys = ["cards=20", f"pattern={game}", "precision=0.0005", "checkpoints=null"]
            command = [sys.executable, "-m", "pipeline", "pay", *keys]
            tuning = run_command(
                [*command, str(draft), "target=94%", "round=0.1", f"output={tuned}"]
            )
            pricing = run_command([*command, str(tuned / "tuned.csv"), f"output={priced}"])
            for name, used, folder, most in (
                ("priced", pricing, priced, MOST_SECONDS),
                ("tuned and priced", tuning, tuned, 2 * pricing.cpu),
            ):
                found = xr.load_dataset(folder / "results.nc")
                worst = (found.stderr_p_paid / found.p_paid.where(found.p_paid > 0)).max()
                figures = [f"{found[each]:.3%}" for each in ("return_to_player", "stderr_return")]
                target = f"{most:.0f} s, {'met' if used.cpu < most else 'MISSED'}"
                cost = [f"{used.cpu:.1f} s", f"{used.megabytes:.0f} MB", target]
                rows.append([f"{game}, {name}", *figures, f"{worst:.1%}", *cost])
    headings = ["game", "return", "standard error", "of the worst row", "CPU time", "memory"]
    print_table([*headings, "at most"], rows)
