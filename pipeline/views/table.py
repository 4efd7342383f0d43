"""The table of results, as cells of text for the terminal and the report."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import xarray as xr

from ..formats.values import spell
from ..plan.keys import BY_COORDINATE
from ..results.points import point_keys
from ..support.terminal import counted, printable
from .figures import KEY_TO_SIMULATED, SIMULATED
from .points import Points, is_numeric
from .topic import Column
from .topics import TOPICS
from .topics.minutes import best_fit_first
from .wording import is_null, label

_HEADER_EVERY = 40  # rows
_WIDEST = 132  # characters in the terminal; further sections go below
_WIDEST_TEXT = 24  # in a column of words, where they are wrapped
_MOST_NOTES = 8
_MOST_BLANK_ROWS = 10


@dataclass(frozen=True)
class Table:
    title: str  # what every row has in common
    columns: dict[str, list[str]]  # the cells under each heading
    text_columns: frozenset[str]  # the others hold numbers
    notes: list[str]
    # The columns of figures, by the title of their section. The others say which point a row is.
    sections: Mapping[str, list[Column]] = field(default_factory=dict)

    @property
    def key_columns(self) -> list[str]:
        figures = {column.heading for section in self.sections.values() for column in section}
        return [name for name in self.columns if name not in figures]


def tabulate(dataset: xr.Dataset) -> Table:
    return table_of(Points.of(dataset), as_typed=True)


def listed_points(points: Points) -> Points:
    """The points that get a row. Of those that a stopped run did not reach, only a few do."""
    if "p_in_time" in points:
        points = points.take(best_fit_first(points))
    blank = (points["status"] == "partial") & np.isnan(points.best("mean_calls"))
    return points.take(~blank | (blank.cumsum() <= _MOST_BLANK_ROWS))


def row_keys(points: Points) -> list[str]:
    """The keys that tell the rows apart."""
    return points.varying() or [key for key in points.keys if key in ("cards", "pattern")]


def table_of(everything: Points, as_typed: bool = False) -> Table:
    """Medians, percentiles, winners and chances are exact where they can be, else simulated.

    It is in the players' words, unless it is for a terminal and has the keys `as_typed`.
    """
    points, keys = listed_points(everything), point_keys(everything.dataset)
    varying = sorted(row_keys(everything), key=keys.index)
    title = _title(points, [key for key in keys if key not in varying])
    if points.games_each:
        title = f"{title}; {counted(points.games_each, 'game')} a point".removeprefix("; ")

    sections: dict[str, list[Column]] = {}
    for topic in TOPICS:
        for column in topic.columns(points):
            section = sections.setdefault(column.section, [])
            if any(column.cells):
                heading = column.heading if as_typed else column.spelt_out or column.heading
                section.append(column._replace(heading=heading))
    columns = {points.words.heading(key): _key_cells(points, key, as_typed) for key in varying}
    columns |= {each.heading: each.cells for section in sections.values() for each in section}
    if (points["status"] != "done").any():
        columns["status"] = _labels(np.where(points["status"] == "done", "", points["status"]))

    notes = _reasons(points)
    figures = (column.cells for section in sections.values() for column in section)
    if any(cell.startswith(SIMULATED) for column in figures for cell in column):
        notes.append(KEY_TO_SIMULATED)
    if unreached := len(everything) - len(points):
        notes.append(f"{unreached:,} more points were not reached")
    texts = {
        points.words.heading(key)
        for key in varying
        if key == "stage" or not is_numeric(points[key])
    }
    return Table(printable(title), columns, frozenset({*texts, "status"}), notes, sections)


def _title(points: Points, keys: list[str]) -> str:
    """The keys as they would be typed."""
    labels, unsaid = {key: points[key].item(0) for key in keys}, points.words.unsaid
    if "pattern" in labels:
        labels["pattern"] = points.words.pattern_label(labels)
    return " ".join(
        f"{BY_COORDINATE[key].name if key in BY_COORDINATE else key}={spell(value)}"
        for key, value in labels.items()
        if key == "variant" or value != unsaid.get(key)
    )


def _key_cells(points: Points, key: str, as_typed: bool) -> list[str]:
    if key in ("variant", "calling") and not as_typed:
        return _labels(name.removesuffix(" calling") for name in points.names([key]))
    if key not in ("pattern", "stage"):
        return _labels("" if is_null(key, value) else value for value in points[key].tolist())
    # What these two are called depends on the game.
    keys = [each for each in ("variant", "pattern", "stage") if each in points.keys]
    games = list(zip(*(points[each].tolist() for each in keys), strict=True))
    cells = {}
    for game in set(games):
        labels = dict(zip(keys, game, strict=True))
        if key == "pattern":
            words = points.words
            cells[game] = words.pattern_label(labels) if as_typed else words.phrase(key, labels)
        else:
            name = points.words.stage(labels)
            cells[game] = f"{labels['stage']}: {name}" if name else str(labels["stage"])
    return _labels(cells[game] for game in games)


def _reasons(points: Points) -> list[str]:
    pairs = dict.fromkeys(zip(points["status"], points["reason"], strict=True))
    notes = [
        printable(f"{status}: {why}".removeprefix("done: "))
        for status, why in pairs
        if status != "partial" and why and not pd.isna(why)
    ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"and {len(notes) - _MOST_NOTES} more reasons, in summary.csv"]
    return notes


def _labels(values: Iterable[object]) -> list[str]:
    return [printable(label(value)) for value in values]


def render(table: Table) -> str:
    """The table as text. Sections that would make it too wide form another table below."""
    widths = {name: max(map(len, [name, *cells])) for name, cells in table.columns.items()}
    blocks: list[list[str]] = [[]]
    for section in filter(None, table.sections.values()):
        names = [column.heading for column in section]
        width = sum(widths[name] + 2 for name in [*table.key_columns, *blocks[-1], *names])
        if blocks[-1] and width > _WIDEST:
            blocks.append([])
        blocks[-1] += names

    lines = [table.title]
    for block in blocks:
        shown = {*table.key_columns, *block}
        lines += _lines(table, {name: width for name, width in widths.items() if name in shown})
    if table.notes:
        lines += ["", *table.notes]
    return "\n".join(lines)


def with_words_wrapped(table: Table) -> Table:
    """A table that is too wide gives each long text several lines. It has no sections."""
    if sum(max(map(len, [name, *cells])) + 2 for name, cells in table.columns.items()) <= _WIDEST:
        return table
    columns: dict[str, list[str]] = {name: [] for name in table.columns}
    for row in zip(*table.columns.values(), strict=True):
        cells = [textwrap.wrap(cell, _WIDEST_TEXT, break_long_words=False) for cell in row]
        height = max(map(len, cells))
        for column, lines in zip(columns.values(), cells, strict=True):
            column += lines + [""] * (height - len(lines))
    return replace(table, columns=columns)


def _lines(table: Table, widths: Mapping[str, int]) -> list[str]:
    """Some of the columns, with their headings repeated now and then."""
    padded = []
    for name, width in widths.items():
        pad = str.ljust if name in table.text_columns else str.rjust
        padded.append([pad(cell, width) for cell in [name, "-" * width, *table.columns[name]]])
    header, rule, *rows = ("  ".join(cells).rstrip() for cells in zip(*padded, strict=True))
    every = _HEADER_EVERY if len(rows) > 1.5 * _HEADER_EVERY else len(rows)
    return [
        line
        for first in range(0, len(rows), every)
        for line in ["", header, rule, *rows[first : first + every]]
    ]
