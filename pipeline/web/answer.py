"""What a screen is, and what it answers."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from ..config.read.grammar import as_override
from ..runner.monitor import Monitor
from ..verbs import VERBS
from ..views.sentences import Finding
from ..views.sheet import Sheet
from ..views.table import Table
from .form import Form

if TYPE_CHECKING:
    from xarray import Dataset

    from ..views.report_plots import Picture

RUN = "run"  # the folder, within an answer's, that a verb writes
PLOT = "plot.png"
Files = Mapping[str, bytes]  # by their names in the answer's folder


class FigureTable(NamedTuple):
    """A table of figures."""

    title: str
    columns: Mapping[str, Sequence[str]]  # the cells under each heading
    text_columns: Sequence[str]  # the others hold numbers
    meanings: Mapping[str, str]  # of the headings that need it


def figures_of(table: Table) -> list[FigureTable]:
    """A table for each section, since all of them side by side would be too wide."""
    keys = {  # the table spells patterns as they are typed, as in line+full_house
        name: [cell.replace("_", " ").replace("+", " + ") for cell in table.columns[name]]
        for name in table.key_columns
    }
    return [
        FigureTable(
            title,
            keys | {column.heading: column.cells for column in columns},
            sorted(table.text_columns),
            {column.heading: column.meaning for column in columns},
        )
        for title, columns in table.sections.items()
        if columns
    ]


@dataclass(frozen=True)
class SavedAnswer:
    """It is kept as JSON, so a template sees its parts as plain lists and mappings."""

    title: str
    command: str
    findings: Sequence[Finding]
    downloads: Mapping[str, str]  # the label of each file to save
    to_print: Mapping[str, str] = field(default_factory=dict)  # likewise, of each page to print
    figures: Sequence[FigureTable] = ()
    notes: Sequence[str] = ()  # to go below them
    more: Mapping[str, Any] = field(default_factory=dict)  # for the screen's own template


class Result(NamedTuple):
    answer: SavedAnswer
    files: Files
    later: Callable[[], Files] = dict  # the files that the answer need not wait for


def with_plot(answer: SavedAnswer, plot: "Picture | None") -> Result:
    if plot is None:
        return Result(answer, {})
    about = plot._replace(png=b"")._asdict() | {"version": crc32(plot.png)}
    return Result(replace(answer, more={**answer.more, "plot": about}), {PLOT: plot.png})


def from_sheet(
    dataset: "Dataset", command: str, table: Mapping[str, str], heading: str
) -> SavedAnswer:
    """The answer of `pay` or `night`, which has written its own files. `table` is the user's."""
    sheet = VERBS[dataset.attrs["verb"]].report_of(dataset)
    assert isinstance(sheet, Sheet)
    (part,) = sheet.sections
    tables = [part.table, *part.more]
    return SavedAnswer(
        sheet.title,
        command,
        part.findings,
        downloads={f"{RUN}/summary.csv": "CSV", f"{RUN}/results.nc": "NetCDF", **table},
        to_print={f"{RUN}/report.html": "Print these figures"},
        figures=[
            FigureTable(each.title or heading, each.columns, sorted(each.text_columns), {})
            for each in tables
        ],
        notes=[note.removesuffix(".") for each in tables for note in each.notes],
    )


Calculation = Callable[[Monitor], Result]


class Screen(NamedTuple):
    """A form and its answer. Its name is that of its address, its folder and its template."""

    name: str
    title: str
    example: Mapping[str, str | Sequence[str]]
    show: Callable[[Form], Mapping[str, Any]]  # what the template needs to draw the form
    # Checks the form, and gives the work to do in a new folder. Raises `Invalid`.
    prepare: Callable[[Form, Path], Calculation]
    # Moves an uploaded file into the form's own fields, or does what a minor button asks.
    edit: Callable[[Form], None] = lambda form: None
    keeps_its_folder: bool = False  # whether a correction takes the place of the answer


def command(verb: str, keys: Mapping[str, Any], *arguments: Path) -> str:
    """The command line that does what these keys did."""
    table = VERBS[verb or "sweep"].table()
    overrides = (_override(key, value, table[key].role == "literal") for key, value in keys.items())
    words = [*verb.split(), *map(str, arguments), *overrides]
    return shlex.join(["python", "-m", "pipeline", *words])


def _override(key: str, value: Any, is_literal: bool) -> str:
    """A literal key is taken as typed, unless it has quotes around it. Others may need them."""
    if is_literal and not str(value).startswith(("'", '"')):
        return f"{key}={value}"
    return as_override(key, value if isinstance(value, list) else [value])
