"""Odds: how long a game lasts and who wins, for a few patterns and crowds side by side."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ... import api
from ...config.assemble import make_plan
from ...results.netcdf import to_netcdf
from ...results.summary import to_csv
from ...rules import Goal, InputError
from ...rules.variant import MAX_BALLS
from ...runner.monitor import Monitor
from ...verbs import VERBS
from ...views.answer import findings
from ...views.points import Points
from ...views.report_plots import pictures
from ...views.sheet import Sheet
from ...views.table import table_of
from .. import shelf
from ..answer import Calculation, Files, Result, SavedAnswer, Screen, command, figures_of, with_plot
from ..form import Form
from ..grids import GRIDS, chosen_grid, grid_keys, offer
from ..typed_patterns import in_words

if TYPE_CHECKING:
    from xarray import Dataset

MAX_CARDS = 100_000  # in a case, and in all the cases together if they are simulated
MAX_PATTERNS = 4
GAMES = 100_000  # for each case, if any has no exact answer
_OWN = "your own.txt"  # which also names the pattern
_CROWDS = ("cards", "cards_2", "cards_3")
_QUESTIONS = {  # the others are named by the key that they solve for
    "": "The odds of this game",
    "cards": "The cards for a length of game",
    "within": "The call limit for a jackpot",
}
_DOWNLOADS = {"summary.csv": "CSV", "results.nc": "NetCDF"}
_MOST_TO_FIND, _RAREST = 10_000, 1_000_000  # cards; and games for each jackpot


def _show(form: Form) -> dict[str, Any]:
    grid = chosen_grid(form)
    shown = {"grids": GRIDS, "grid": grid, "offer": offer(grid), "most_patterns": MAX_PATTERNS}
    return shown | {"questions": _QUESTIONS}


def _edit(form: Form) -> None:
    """On another kind of card, keep the patterns that fit it, and forget the squares."""
    if form["edit"] == "grid":
        offered = offer(chosen_grid(form)).patterns
        kept = [name for name in form.all("pattern") if name in offered]
        form.values["pattern"] = kept or ([] if form["worded"] else ["line"])
        form.values["square"] = []


def _prepare(form: Form, folder: Path) -> Calculation:
    keys, grid = grid_keys(form), chosen_grid(form)
    variant = offer(grid).variant
    balls = variant.balls
    if GRIDS[grid].of_words:
        fewest = variant.cells if "free_space" in keys else variant.fewest_balls
        balls = keys["variant.balls"] = form.number("words", fewest, MAX_BALLS)
    find = form.choice("find", _QUESTIONS)
    keys |= _numbers(form, find, balls)

    patterns: list[str | Path] = list(dict.fromkeys(form.all("pattern")))
    if not set(patterns) <= offer(grid).patterns.keys():
        form.refuse("pattern", "Choose among these patterns.")
    patterns += [label for label in _worded(form, keys) if label not in patterns]
    squares = [cell for cell in range(variant.cells) if str(cell) in form.all("square")]
    if not 1 <= len(patterns) + bool(squares) <= MAX_PATTERNS:
        form.refuse("pattern", f"Choose from 1 to {MAX_PATTERNS} patterns, your own included.")
    if squares == [variant.centre] and offer(grid).has_free_centre and "free_space" not in keys:
        form.refuse("square", "The centre is free, so mark another square too.")
    form.check()
    if squares:
        own = Goal(variant.rows, variant.columns, (tuple(squares),), ("",))
        shelf.save(folder, {_OWN: "\n".join(own.draw(*own.shapes)).encode()})
        patterns.append(folder / _OWN)
    if find:
        return partial(_solve, find, keys | {"pattern": patterns})
    return partial(work_out, keys | {"pattern": patterns, "games": 0})


def _worded(form: Form, keys: dict[str, Any]) -> list[str]:
    """The labels of the patterns that are typed in a hall's words, if they fit the card."""
    card = {key: value for key, value in keys.items() if key.startswith(("variant", "free_space"))}
    texts = [text.strip() for text in form["worded"].split(";") if text.strip()]
    with form.blaming("worded"):
        labels = list(dict.fromkeys(in_words(text).label for text in texts[: MAX_PATTERNS + 1]))
        for label in labels:
            make_plan(keys=card | {"pattern": [label]})
    return labels


def _numbers(form: Form, find: str, balls: int) -> dict[str, Any]:
    """The keys from the fields that this question has."""
    if find == "cards":
        return {"median_calls": form.number("median", 1, balls), "up_to": _MOST_TO_FIND}
    most = _MOST_TO_FIND if find else MAX_CARDS
    crowds = [form.number(name, 1, most) for name in _CROWDS if form[name] or name == "cards"]
    keys: dict[str, Any] = {"cards": sorted(set(crowds))}
    if find == "within":
        return keys | {"p_within": f"1/{form.number('one_in', 2, _RAREST)}"}
    most_mine = MAX_CARDS if form.errors else min(crowds)
    if my_cards := form.number_if_given("my_cards", 0, most_mine):
        keys["my_cards"] = my_cards
    if within := form.number_if_given("within", 1, balls):
        keys["within"] = within
    return keys


def _solve(key: str, keys: dict[str, Any], monitor: Monitor) -> Result:
    dataset = api.solve(key, monitor=monitor, **keys)
    sheet = VERBS["solve"].report_of(dataset)
    assert isinstance(sheet, Sheet)
    answer = SavedAnswer(
        title=_QUESTIONS[key],
        command=command("solve", {"key": key, **keys}),
        findings=[finding for section in sheet.sections for finding in section.findings],
        downloads=_DOWNLOADS,
        notes=[sheet.setting],
    )
    return Result(answer, {}, later=partial(_files, dataset))


def work_out(keys: dict[str, Any], monitor: Monitor) -> Result:
    dataset = api.sweep(monitor=monitor, **keys)
    if dataset["exact_mean_calls"].isnull().where(dataset["status"] == "done", False).any():
        if (cards := int(dataset["cards"].sum()) * dataset["pattern"].size) > MAX_CARDS:
            raise InputError(
                f"these games must be simulated, and together they have {cards:,} cards",
                f"the limit is {MAX_CARDS:,}, so compare fewer, or use fewer cards",
            )
        keys = keys | {"games": GAMES}
        dataset = api.sweep(monitor=monitor, **keys)
    points = Points.of(dataset)
    plot, table, cases = next(pictures(points)), table_of(points), points.whole_games
    shared = [key for key in ("pattern", "cards") if key not in cases.varying()]
    answer = SavedAnswer(
        title=cases.name(0, shared) if shared else "Side by side",
        command=command("", keys),
        findings=findings(points),
        downloads=_DOWNLOADS,
        figures=figures_of(table) if len(points) > 1 else [],
        notes=table.notes if len(points) > 1 else [],
    )
    return with_plot(answer, plot)._replace(later=partial(_files, dataset))


def _files(dataset: "Dataset") -> Files:
    return {"summary.csv": to_csv(dataset), "results.nc": to_netcdf(dataset)}


_EXAMPLE = {"grid": "us75", "pattern": "line", "cards": "100", "my_cards": "3", "words": "40"}
_EXAMPLE |= {"median": "20", "one_in": "8"}
SCREEN = Screen("odds", "Odds", _EXAMPLE, _show, _prepare, _edit)
