"""A pay table: what one card returns, and each prize's chance."""

from functools import partial
from pathlib import Path
from typing import Any

from ... import api
from ...formats.pay_tables import parse_pay_rows
from ...runner.monitor import Monitor
from .. import shelf
from ..answer import RUN, Calculation, Result, Screen, command, from_sheet
from ..form import Form
from ..grids import NUMBER_GRIDS, chosen_grid, grid_keys, offer
from ..table_editor import TableEditor, pattern_options

MAX_CARDS = 1000  # in the game that ends a row
RULES = {"highest": "Only the highest", "all": "All of them"}
EDITOR = TableEditor(
    "table", {"pattern": "Pattern", "within": "By call", "pays": "Pays"}, parse_pay_rows
)


def _show(form: Form) -> dict[str, Any]:
    return EDITOR.for_template(form) | {
        "patterns": pattern_options(form, in_stages=False),
        "rules": RULES,
    }


def _prepare(form: Form, folder: Path) -> Calculation:
    keys = grid_keys(form, NUMBER_GRIDS)
    keys |= {"price": form.amount("price", may_be_zero=False), "rule": form.choice("rule", RULES)}
    rows = EDITOR.checked(form)
    if any(row["within"].lower() == "end" for row in rows):
        keys["pattern"] = form.choice("pattern", offer(chosen_grid(form)).patterns)
        keys["cards"] = form.number("cards", 1, MAX_CARDS)
    form.check()
    shelf.save(folder, {"table.json": EDITOR.as_json(rows), "table.csv": EDITOR.as_csv(rows)})
    return partial(_price, form, folder, keys)


def _price(form: Form, folder: Path, keys: dict[str, Any], monitor: Monitor) -> Result:
    table = folder / "table.json"
    with EDITOR.blaming(form):
        dataset = api.pay(table, monitor=monitor, output=folder / RUN, **keys)
    saved = {"table.csv": "Your table"}
    return Result(from_sheet(dataset, command("pay", keys, table), saved, "The prizes"), {})


_TABLE = [
    ("blackout", "50", "10000"),
    ("x", "30", "250"),
    ("four_corners", "25", "20"),
    ("line", "20", "10"),
    ("line", "30", "1"),
]
_EXAMPLE = {
    "grid": "us75",
    "price": "1",
    "rule": "highest",
    "pattern": "line",
    "cards": "10",
    **EDITOR.as_fields([dict(zip(EDITOR.columns, row, strict=True)) for row in _TABLE]),
}
SCREEN = Screen("pay", "Pay table", _EXAMPLE, _show, _prepare, EDITOR.edit)
