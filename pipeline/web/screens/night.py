"""Plan a night: the times and the money of an evening's games, and the paper for them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from ... import api
from ...config.choices.sets import records_in
from ...formats.programmes import parse_items
from ...formats.records import Record
from ...formats.set_record import BOOKS_PAGE
from ...formats.values import Parser, Place, between, blaming
from ...runner.monitor import Monitor
from ...support.terminal import counted
from ...verbs import VERBS
from ...verbs.common.keys import LONGEST_TITLE
from ...verbs.night import MAX_NIGHTS
from ...verbs.night.books import books_in
from ...verbs.night.sheet import NAME
from ...views.sheet import Sheet
from ...views.vocabulary import spoken_choice
from .. import night_files, own_cards, shelf
from ..answer import RUN, Calculation, Files, Result, Screen, command, from_sheet, with_plot
from ..form import Form, Upload
from ..grids import NUMBER_GRIDS, chosen_grid, grid_keys
from ..night_files import HEAD_COUNTS, MAX_PLAYERS, WHOLE_NIGHT
from ..sitting import Sitting, sittings
from ..table_editor import Cells, TableEditor, pattern_options
from ..typed_patterns import built_in, count_stages

MAX_CARDS_EACH = 36
MAX_PRINTED = 20_000  # cards, in all the books
_LONGEST_NAME = LONGEST_TITLE - len(", 31 Dec 2030")
_TODAY = "today"  # the example's date
_PROGRAMME_FILE = "programme.json"


def _check_upload(records: Sequence[Record], may_have_decimal_commas: bool) -> None:
    stages = [count_stages(cells["pattern"]) if "pattern" in cells else 0 for _, cells in records]
    parse_items(records, stages, may_have_decimal_commas)


_COLUMNS = {
    "name": "Name",
    "pattern": "Pattern",
    "prize": "Prize",
    "within": "Only by call",
    "consolation": "Or else",
    "minutes": "Minutes",
}
_RARER = {
    "variant": "Grid",
    "calling": "Calling",
    "free_space": "Free centre",
    "cards_each": "Cards a player",
    "price": "Extra charge",
    "rises": "Limit rises by",
    "adds": "Jackpot grows by",
}
_OPTIONS = {
    "variant": {name: grid.label for name, grid in NUMBER_GRIDS.items()},
    "calling": {name: spoken_choice(name) for name in built_in("calling")},
    "free_space": {"yes": "yes", "no": "no"},
}
EDITOR = TableEditor("programme", _COLUMNS | _RARER, _check_upload, _RARER, _OPTIONS)


def _show(form: Form) -> dict[str, Any]:
    if form["date"] == _TODAY:
        form["date"] = date.today().isoformat()
    return EDITOR.for_template(form) | {
        "patterns": {"": "A break"} | pattern_options(form, in_stages=True),
        "own_cards": own_cards.about(form),
        "saved": [
            (f"/night/{folder.name}", answer["title"], _about(folder, answer))
            for folder, answer in shelf.newest_first("night", "answer.json")
        ],
    }


def _about(folder: Path, answer: dict[str, Any]) -> str:
    about, books = f"planned {shelf.made_on(folder)}", answer.get("more", {}).get("books")
    return f"{about}; {counted(books, 'book')}" if books else about


def _edit(form: Form) -> None:
    night_files.take_head_counts(form)
    own_cards.edit(form, NUMBER_GRIDS)
    if not night_files.take_whole_night(form, EDITOR):
        EDITOR.edit(form)


def _parser(key: str) -> Parser[Any]:
    return VERBS["night"].table()[key].parse


def _title(form: Form) -> str:
    name = form["title"] or NAME
    if len(name) > _LONGEST_NAME or not name.isprintable():
        form.refuse("title", f"Use up to {_LONGEST_NAME} printable characters.")
    day = form.parsed("date", lambda _, text: date.fromisoformat(text), "Give a date.")
    return f"{name}, {day.day} {day:%b %Y}" if day else name


def _keys(form: Form) -> dict[str, Any]:
    """Books have their own defaults for `calling` and `deck`, which the form must overrule."""
    keys = grid_keys(form, NUMBER_GRIDS)
    keys |= {
        "title": _title(form),
        "calling": "random",
        "deck": "random" if form["singles"] else keys.get("deck"),
        "players": None if form["head_counts"] else form.number("players", 1, MAX_PLAYERS),
        "cards_each": form.number("cards_each", 1, MAX_CARDS_EACH),
        "price": form.amount("price"),
        "costs": form.amount("costs"),
        "seconds": form.number("seconds", 1, 120),
        "pause": form.parsed("pause", _parser("pause"), "Give seconds, as in 90 or 1:30.") or 0,
        "start": form.parsed("start", _parser("start"), "Give a time such as 19:00 or 7:30pm."),
        "nights": form.number_if_given("nights", 1, MAX_NIGHTS),
    }
    return {key: value for key, value in keys.items() if value is not None}


def _prepare(form: Form, folder: Path) -> Calculation:
    keys, rows = _keys(form), EDITOR.checked(form)
    games = {number: row for number, row in enumerate(rows, 1) if row["pattern"]}
    if form["books"] in ("", "0") and (dealt := books_in(records_in(folder / RUN))):
        form["books"] = str(dealt)
    in_a_book = sum(_cards_in(form, number, games[number], keys) for number in games)
    if books := form.number_if_given("books", 0, MAX_PRINTED // (in_a_book or 1)):
        keys["books"] = books
    files = {_PROGRAMME_FILE: EDITOR.as_json(rows), "programme.csv": EDITOR.as_csv(rows)}
    if form["head_counts"]:
        files[HEAD_COUNTS], keys["attendance"] = form["head_counts"].encode(), folder / HEAD_COUNTS
        with form.blaming("head_counts", "the list", with_place=True):
            night_files.head_counts_in(Upload(".csv", files[HEAD_COUNTS]))
    if form["own_cards"]:
        own_cards.check(form)
        files[own_cards.FILE], keys["deck"] = form["own_cards"].encode(), folder / own_cards.FILE
        if all(row["variant"] not in ("", chosen_grid(form)) for row in games.values()):
            form.refuse("cards_file", "No game is played on this kind of card.")
    _keep_its_date(form, folder)
    form.check()
    files[WHOLE_NIGHT] = night_files.whole_night(form, EDITOR)
    return partial(_plan, form, folder, keys, files)


def _being_called(folder: Path) -> Sitting | None:
    """Only the night's latest start counts. Any before it were rehearsals."""
    return next(iter(sittings(folder.name).values()), None)


def _keep_its_date(form: Form, folder: Path) -> None:
    """Next week's plan must not rewrite this week's sheet of winners, nor use its books again."""
    before, called = Form(shelf.load(folder / "form.json") or {}), _being_called(folder)
    if called and any(called.winners()) and before["date"] not in ("", form["date"]):
        form.refuse("date", "This night has winners. For another date, plan it as a new night.")


def _cards_in(form: Form, number: int, row: Cells, keys: dict[str, Any]) -> int:
    """What a player has in one game."""
    with EDITOR.blaming(form), blaming(Place("", number)):
        return between(1, MAX_CARDS_EACH)("cards_each", row["cards_each"] or keys["cards_each"])


def _plan(form: Form, folder: Path, keys: dict[str, Any], files: Files, monitor: Monitor) -> Result:
    programme, run = folder / _PROGRAMME_FILE, folder / RUN
    had_books = books_in(records_in(run))
    with shelf.restoring(folder, [*files, f"{RUN}/**/*"]), EDITOR.blaming(form, ["books"]):
        shelf.save(folder, files)
        dataset = api.night(programme, monitor=monitor, output=run, **keys)
        if latest := _being_called(folder):
            latest.check_against_plan()
    if books := keys.get("books", 0):  # their folder keeps their seed, which no screen shows
        keys = keys | {"output": run}
    saved = {WHOLE_NIGHT: "The whole night", "programme.csv": "Its rows alone"}
    answer = from_sheet(dataset, command("night", keys, programme), saved, "The games")
    paper = {f"{RUN}/{BOOKS_PAGE}": "Print the programme and the books"} if books else {}
    sheet = VERBS["night"].report_of(dataset)
    assert isinstance(sheet, Sheet)
    (section,) = sheet.sections
    more = {"books": books, "shapes": section.shapes}
    if 0 < had_books < books:
        more["new_books"] = f"{had_books + 1}-{books}" if books > had_books + 1 else books
    answer = replace(answer, to_print=paper | dict(answer.to_print), more=more)
    return with_plot(answer, next(iter(section.pictures()), None))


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
    "title": NAME,
    "date": _TODAY,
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
SCREEN = Screen("night", "Plan a night", _EXAMPLE, _show, _prepare, _edit, keeps_its_folder=True)
