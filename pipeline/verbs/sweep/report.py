"""report.html, which needs no other file, and its plots as PNG files."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import xarray as xr

from ...results.dataset import UNTITLED
from ...views.answer import findings
from ...views.points import Points
from ...views.report_plots import pictures
from ...views.table import Table, listed_points, row_keys, table_of
from ...views.templates import TEMPLATES

_MOST_ROWS = 1000
_PHONE, _PAPER = 38, 72  # characters across, in a wide font
_LONGEST_LINE = 12  # of a cell


class _Sheet(NamedTuple):
    """A table of the page: the keys, and a few columns of figures of one section."""

    section: str
    figures: dict[str, int]  # the width under each heading
    rows: list[tuple[str, tuple[str, ...], tuple[str, ...]]]  # its name, its keys, its figures
    # Where the keys do not fit beside the figures, a row's name stands above them instead.
    fits_phone: bool
    fits_paper: bool


def report_files(dataset: xr.Dataset) -> dict[str, bytes]:
    """The content of report.html and of each plot that applies, by path in the run's folder."""
    points = Points.of(dataset)
    table, drawn = table_of(points), list(pictures(points))
    note = str(dataset.attrs.get("title", UNTITLED))
    page = TEMPLATES.get_template("report.html.jinja").render(
        title="Bingo odds" if note == UNTITLED else note,
        setting=_setting(points),
        findings=findings(points),
        table=table,
        sheets=list(_sheets(table, points)),
        row_count=len(listed_points(points)),
        most_rows=_MOST_ROWS,
        pictures=drawn,
        command=str(dataset.attrs.get("command", "")),
        created=str(dataset.attrs.get("created", "")),
    )
    return {"report.html": page.encode()} | {f"plots/{p.name}.png": p.png for p in drawn}


def _setting(points: Points) -> str:
    """What all the points have in common, in words."""
    varying, usual = points.varying(), points.words.unsaid
    common = [key for key in points.keys if key not in varying]
    return points.name(
        0, [key for key in common if key == "variant" or points[key][0] != usual.get(key)]
    )


def _sheets(table: Table, points: Points) -> Iterator[_Sheet]:
    keys, listed = row_keys(points), listed_points(points)
    names = [
        listed.name(row, keys) + ("" if status == "done" else f" ({status})")
        for row, status in enumerate(listed["status"][:_MOST_ROWS])
    ]
    columns = {name: cells[:_MOST_ROWS] for name, cells in table.columns.items()}
    widths = {
        name: _width(name, cells, may_wrap=name not in table.key_columns)
        for name, cells in columns.items()
    }

    def cells(headings: list[str]) -> list[tuple[str, ...]]:
        return [tuple(columns[name][row] for name in headings) for row in range(len(names))]

    labels = cells(table.key_columns)
    first = next(iter(table.sections))
    for section in [title for title, filled in table.sections.items() if filled] or [first]:
        for figures in _even_parts([each.heading for each in table.sections[section]], widths):
            rows = list(zip(names, labels, cells(figures), strict=True))
            if section != first:  # only the first section lists the points that have no figures
                rows = [row for row in rows if any(row[2])]
            width = sum(widths[name] for name in [*table.key_columns, *figures])
            own = {name: widths[name] for name in figures}
            yield _Sheet(section, own, rows, width <= _PHONE, width <= _PAPER)


def _width(heading: str, cells: list[str], may_wrap: bool) -> int:
    """The characters that a column needs, with its margin. A heading wraps between words."""
    pieces = heading.split()
    for cell in cells:
        wraps = may_wrap and len(cell) > _LONGEST_LINE
        pieces += cell.replace("± ", "±_").split() if wraps else [cell]
    return 1 + max(map(len, pieces), default=0)


def _even_parts(headings: list[str], widths: dict[str, int]) -> list[list[str]]:
    """Split the headings into the fewest parts of about equal size that each fit a phone."""
    for count in range(1, len(headings) + 1):
        size = ceil(len(headings) / count)
        parts = [headings[first : first + size] for first in range(0, len(headings), size)]
        if size == 1 or all(sum(widths[name] for name in part) <= _PHONE for part in parts):
            return parts
    return [[]]
