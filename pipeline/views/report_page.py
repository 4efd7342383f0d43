"""report.html, which needs no other file, and its plots as PNG files."""

from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple
from zlib import Z_RLE

import xarray as xr
from jinja2 import Environment, StrictUndefined
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..results.folder import PLOT_NAMES
from ..support.terminal import printable
from . import plots
from .plots.sizing import fit
from .plots.style import NOTES
from .table import tabulate

_DPI = 130
_CSS_DPI = 100  # pixels of the page to an inch of plot; fewer than _DPI, for dense screens
_MOST_ROWS = 1000
_NEED_SEVERAL_CARDS = ("ties", "independence_error")


class _Picture(NamedTuple):
    name: str
    title: str
    notes: str
    png: bytes
    width: int  # on the page
    height: int


def report_files(dataset: xr.Dataset) -> dict[str, bytes]:
    """The content of report.html and of each plot that applies, by path in the run's folder."""
    pictures = list(_pictures(dataset))
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    template = (files(__package__) / "report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        # A table needs a dimension, which a selection of one point may have lost.
        table=tabulate(dataset if dataset["status"].dims else dataset.expand_dims("cards")),
        most_rows=_MOST_ROWS,
        pictures=pictures,
        command=printable(str(dataset.attrs.get("command", ""))),
        created=printable(str(dataset.attrs.get("created", ""))),
    )
    return {"report.html": page.encode()} | {f"plots/{p.name}.png": p.png for p in pictures}


def _pictures(dataset: xr.Dataset) -> Iterator[_Picture]:
    one_card = "cards" in dataset.coords and bool((dataset["cards"] == 1).all())
    for name in PLOT_NAMES:
        if one_card and name in _NEED_SEVERAL_CARDS:
            continue
        figure = Figure(dpi=_DPI)
        canvas, ax = FigureCanvasAgg(figure), figure.add_subplot()
        try:
            getattr(plots, name)(dataset, ax)
        except plots.NothingToPlot:
            continue
        fit(figure, ax)
        # Run-length coding suits flat colour, and takes half the time of zlib's default.
        canvas.print_png(png := BytesIO(), pil_kwargs={"compress_type": Z_RLE})  # type: ignore[no-untyped-call]
        notes = next(text.get_text() for text in ax.texts if text.get_gid() == NOTES)
        width, height = (figure.get_size_inches() * _CSS_DPI).astype(int)
        title = ax.get_title("left")
        yield _Picture(name, title, notes.replace(r"\$", "$"), png.getvalue(), width, height)
