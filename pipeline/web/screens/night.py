"""Plan a night: the times and the money of an evening's games, and the paper for them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ... import api
from ...formats.programmes import parse_items, time_of_day
from ...formats.records import Record
from ...formats.set_record import BOOKS_PAGE
from ...rules import InputError
from ...runner.monitor import Monitor
from ...support.terminal import counted
from .. import shelf
from ..answer import RUN, Calculation, Result, Screen, command, from_sheet
from ..card_sets import answers_with_sets
from ..form import Form
from ..grids import NUMBER_GRIDS, grid_keys
from ..table_editor import Cells, TableEditor, pattern_options

MAX_PLAYERS = 2000
MAX_CARDS_EACH = 36
MAX_PRINTED = 20_000  # cards, in all the books


def _check_upload(records: Sequence[Record], may_have_decimal_commas: bool) -> None:
    stages = [len(cells["pattern"].split("+")) if "pattern" in cells else 0 for _, cells in records]
    parse_items(records, stages, may_have_decimal_commas)


_COLUMNS = {
    "name": "Name",
    "pattern": "Pattern",
    "prize": "Prize",
    "within": "Only by call",
    "consolation": "Or else",
    "minutes": "Minutes",
}
EDITOR = TableEditor("programme", _COLUMNS, _check_upload)


def _show(form: Form) -> dict[str, Any]:
    return EDITOR.for_template(form) | {
        "patterns": {"": "A break"} | pattern_options(form, in_stages=True),
        "saved": answers_with_sets("night"),
    }


def _prepare(form: Form, folder: Path) -> Calculation:
    keys: dict[str, Any] = grid_keys(form, NUMBER_GRIDS) | {
        "players": form.number("players", 1, MAX_PLAYERS),
        "cards_each": form.number("cards_each", 1, MAX_CARDS_EACH),
        "price": form.amount("price"),
        "costs": form.amount("costs"),
        "seconds": form.number("seconds", 1, 120),
        "pause": form.number("pause", 0, 3600),
    }
    try:
        keys |= {"start": time_of_day("start", form["start"])} if form["start"] else {}
    except InputError:
        form.refuse("start", "Give a time such as 19:00 or 7:30pm.")
    rows = EDITOR.checked(form)
    cards_in_a_book = keys["cards_each"] * max(sum(bool(row["pattern"]) for row in rows), 1)
    if books := form.number_if_given("books", 0, MAX_PRINTED // cards_in_a_book):
        keys["books"] = books
    form.check()
    shelf.save(
        folder, {"programme.json": EDITOR.as_json(rows), "programme.csv": EDITOR.as_csv(rows)}
    )
    return partial(_plan, form, folder, keys, rows)


def _plan(
    form: Form, folder: Path, keys: dict[str, Any], rows: list[Cells], monitor: Monitor
) -> Result:
    programme, saved = folder / "programme.json", {"programme.csv": "Your programme"}
    with EDITOR.blaming(form):
        dataset = api.night(programme, monitor=monitor, output=folder / RUN, **keys)
    if "books" in keys:  # their folder keeps their seed, which no screen shows
        keys = keys | {"output": folder / RUN}
    answer = from_sheet(dataset, command("night", keys, programme), saved, "The games")
    if "books" not in keys:
        return Result(answer, {})

    to_print = {f"{RUN}/{BOOKS_PAGE}": "Print the programme and the books", **answer.to_print}
    title = f"{answer.title}, with {counted(keys['books'], 'book')}"
    return Result(replace(answer, title=title, to_print=to_print), {})


_PROGRAMME = [
    {"name": "Warm-up", "pattern": "line", "prize": "25"},
    {"name": "Corners", "pattern": "four_corners", "prize": "25"},
    {"name": "Two parts", "pattern": "line+double_line", "prize": "20+40"},
    {"name": "Tea", "minutes": "15"},
    {"name": "Share the pot", "pattern": "x", "prize": "10%"},
    {
        "name": "Jackpot",
        "pattern": "blackout",
        "prize": "500",
        "within": "55",
        "consolation": "100",
    },
]
_EXAMPLE = {
    "grid": "us75",
    "players": "60",
    "cards_each": "2",
    "price": "8",
    "costs": "100",
    "start": "19:00",
    "seconds": "10",
    "pause": "60",
    **EDITOR.as_fields(_PROGRAMME),
}
SCREEN = Screen("night", "Plan a night", _EXAMPLE, _show, _prepare, EDITOR.edit)
