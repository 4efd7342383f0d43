"""report.html, which needs no other file, and its plots as PNG files."""

from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from math import ceil
from typing import NamedTuple

import xarray as xr
from jinja2 import Environment, StrictUndefined

from ..support.terminal import printable
from .answer import findings
from .report_plots import pictures
from .summary_points import Cases
from .table import Table, listed_cases, row_keys, table_of

_MOST_ROWS = 1000
_PHONE, _PAPER = 38, 72  # characters across, in a wide font
_LONGEST_LINE = 12  # of a cell
_UNTITLED = "bingo-sweep results"  # a dataset's title if its run had no note


class _Sheet(NamedTuple):
    """A table of the page: the keys, and a few columns of figures on one topic."""

    topic: str
    figures: dict[str, int]  # the width under each heading
    rows: list[tuple[str, tuple[str, ...], tuple[str, ...]]]  # its name, its keys, its figures
    # Where the keys do not fit beside the figures, a row's name stands above them instead.
    fits_phone: bool
    fits_paper: bool


def report_files(dataset: xr.Dataset) -> dict[str, bytes]:
    """The content of report.html and of each plot that applies, by path in the run's folder."""
    cases = Cases.of(dataset)
    table, drawn = table_of(cases), list(pictures(cases))
    note = str(dataset.attrs.get("title", _UNTITLED))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    environment.filters["printable"] = printable
    template = (files(__package__) / "report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        title="Bingo odds" if note == _UNTITLED else note,
        setting=_setting(cases),
        card=cases.words.card,
        findings=findings(cases),
        table=table,
        sheets=list(_sheets(table, cases)),
        row_count=len(table.rows),
        most_rows=_MOST_ROWS,
        pictures=drawn,
        command=str(dataset.attrs.get("command", "")),
        created=str(dataset.attrs.get("created", "")),
    )
    return {"report.html": page.encode()} | {f"plots/{p.name}.png": p.png for p in drawn}


def _setting(cases: Cases) -> str:
    """What all the cases have in common, in words."""
    varying, usual = cases.varying(), cases.words.unsaid
    common = [key for key in cases.keys if key not in varying]
    return cases.name(
        0, [key for key in common if key == "variant" or cases[key][0] != usual.get(key)]
    )


def _sheets(table: Table, cases: Cases) -> Iterator[_Sheet]:
    keys, listed = row_keys(cases), listed_cases(cases)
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
    for topic, headings in (table.topics or {"length": []}).items():
        for figures in _even_parts(headings, widths):
            rows = list(zip(names, labels, cells(figures), strict=True))
            if topic != "length":  # the first table has said that these have no figures
                rows = [row for row in rows if any(row[2])]
            width = sum(widths[name] for name in [*table.key_columns, *figures])
            own = {name: widths[name] for name in figures}
            yield _Sheet(topic, own, rows, width <= _PHONE, width <= _PAPER)


def _width(heading: str, cells: list[str], may_wrap: bool) -> int:
    """The characters that a column needs, with its margin. A heading wraps between words."""
    pieces = heading.split()
    for cell in cells:
        wraps = may_wrap and len(cell) > _LONGEST_LINE
        pieces += cell.replace("± ", "±_").split() if wraps else [cell]
    return 1 + max(map(len, pieces), default=0)


def _even_parts(headings: list[str], widths: dict[str, int]) -> list[list[str]]:
    """The fewest runs of about as many columns each that fit across a phone."""
    for count in range(1, len(headings) + 1):
        size = ceil(len(headings) / count)
        parts = [headings[first : first + size] for first in range(0, len(headings), size)]
        if size == 1 or all(sum(widths[name] for name in part) <= _PHONE for part in parts):
            return parts
    return [[]]
