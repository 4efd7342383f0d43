"""A pay table: what one card returns, and each prize's chance."""

from functools import partial
from pathlib import Path
from typing import Any

from ... import api
from ...formats.amounts import as_plain_number
from ...formats.pay_tables import parse_pay_rows
from ...runner.monitor import Monitor
from ...verbs import VERBS
from .. import shelf
from ..answer import RUN, Calculation, Result, Screen, command, from_sheet
from ..form import Form
from ..grids import NUMBER_GRIDS, chosen_grid, grid_keys, offer
from ..table_editor import Cells, TableEditor, pattern_options

MAX_CARDS = 1000  # in the game that ends a row
RULES = {"highest": "The highest of each group", "all": "All of them"}
_COLUMNS = {"name": "Name", "pattern": "Pattern", "within": "By call", "pays": "Pays"}
_RARER = {"group": "Group", "fixed": "Fixed"}
_OPTIONS = {"fixed": {"": "no", "yes": "yes"}}
EDITOR = TableEditor("table", _COLUMNS | _RARER, parse_pay_rows, _RARER, _OPTIONS)


def _waits_for_the_end(form: Form) -> bool:
    return any("end" in limit.lower() for limit in form.all("row_within"))


def _show(form: Form) -> dict[str, Any]:
    return EDITOR.for_template(form) | {
        "patterns": pattern_options(form, in_stages=False),
        "rules": RULES,
        "waits_for_the_end": _waits_for_the_end(form),
    }


def _prepare(form: Form, folder: Path) -> Calculation:
    keys, table = grid_keys(form, NUMBER_GRIDS), VERBS["pay"].table()
    keys |= {"price": form.amount("price", may_be_zero=False), "rule": form.choice("rule", RULES)}
    rows = EDITOR.checked(form)
    if _waits_for_the_end(form):
        keys["pattern"] = form.choice("pattern", offer(chosen_grid(form)).patterns)
        keys["cards"] = form.number("cards", 1, MAX_CARDS)
    if form["target"]:
        keys["target"] = form.parsed("target", _percentage, "Give a return from 1% to 200%.")
        keys["round"] = (
            form.parsed("round", table["round"].parse, "Give an amount, such as 0.05.") or 1
        )
    form.check()
    shelf.save(folder, {"table.json": EDITOR.as_json(rows), "table.csv": EDITOR.as_csv(rows)})
    return partial(_price, form, folder, keys, rows)


def _percentage(key: str, text: str) -> float:
    """The sign may be left out, and a decimal mark may be a comma."""
    text = text.replace(",", ".").replace(" ", "")
    is_bare = not text.endswith("%") and float(text) >= 2
    return float(VERBS["pay"].table()[key].parse(key, text + "%" * is_bare))


def _price(
    form: Form, folder: Path, keys: dict[str, Any], rows: list[Cells], monitor: Monitor
) -> Result:
    table = folder / "table.json"
    with EDITOR.blaming(form, ["target"]):
        dataset = api.pay(table, monitor=monitor, output=folder / RUN, **keys)
    saved, files = {"table.csv": "Your table"}, {}
    if "target" in keys:  # the run's own file may name others, and this one can be uploaded
        prizes = map(
            dataset.attrs["currency"].format, map(as_plain_number, dataset["row_pays"].values)
        )
        tuned = [row | {"pays": prize} for row, prize in zip(rows, prizes, strict=True)]
        saved["tuned.csv"], files["tuned.csv"] = "The tuned table", EDITOR.as_csv(tuned)
    return Result(from_sheet(dataset, command("pay", keys, table), saved, "The prizes"), files)


_TABLE = [
    ("Jackpot", "blackout", "50", "10000"),
    ("Big X", "x", "30", "250"),
    ("Posts", "four_corners", "25", "20"),
    ("Quick line", "line", "20", "10"),
    ("Money back", "line", "30", "1"),
]
_EXAMPLE = {
    "grid": "us75",
    "price": "1",
    "rule": "highest",
    "pattern": "line",
    "cards": "10",
    "round": "1",
    **EDITOR.as_fields([dict(zip(_COLUMNS, row, strict=True)) for row in _TABLE]),
}
SCREEN = Screen("pay", "Pay table", _EXAMPLE, _show, _prepare, EDITOR.edit)
