"""A sweep's table; its report.html, which needs no other file; and its plots as PNG files."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from ...views.answer import findings, unfinished
from ...views.points import Points
from ...views.report import Report
from ...views.sentences import Finding
from ...views.table import Table, listed_points, render, row_keys, table_of
from ...views.templates import templates_of
from ...views.topics.influences import effects

_MOST_ROWS = 1000
_MOST_UNFOLDED = 50  # rows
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


class SweepReport(Report):
    def __init__(self, points: Points) -> None:
        super().__init__(points, "Bingo odds")

    def as_text(self) -> str:
        return render(table_of(self.points, as_typed=True))

    def in_brief(self) -> tuple[list[Finding], str]:
        said = [*effects(self.points), *filter(None, [unfinished(self.points)])]
        return said, render(table_of(_winnable(self.points), as_typed=True))

    def files(self) -> dict[str, bytes]:
        from ...views.report_plots import pictures  # matplotlib is slow to import

        rows = _winnable(self.points)
        table, drawn = table_of(rows), list(pictures(self.points))
        page = self.page(
            templates_of(__package__).get_template("report.html.jinja"),
            findings=findings(self.points),
            table=table,
            sheets=list(_sheets(table, rows)),
            row_count=len(listed_points(rows)),
            most_rows=_MOST_ROWS,
            most_unfolded=_MOST_UNFOLDED,
            pictures=drawn,
        )
        return {"report.html": page} | {f"plots/{each.name}.png": each.png for each in drawn}


def _winnable(points: Points) -> Points:
    """The points that nobody can win get one sentence, and a row only if there are no others."""
    can_win = points["status"] != "never"
    return points.take(can_win) if can_win.any() else points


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
