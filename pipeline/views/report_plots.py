"""The report's plots: those that have something to show, as PNG files."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from zlib import Z_RLE

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..results.folder import PLOT_NAMES
from . import plots
from .cases import Cases
from .plots.sizing import fit
from .plots.style import NOTES

_DPI = 130
_CSS_DPI = 100  # pixels of the page to an inch of plot; fewer than _DPI, for dense screens
_NO_ERROR = 1e-6  # calls; rounding alone


class Picture(NamedTuple):
    name: str
    title: str
    notes: str
    png: bytes
    width: int  # on the page
    height: int


def pictures(cases: Cases) -> Iterator[Picture]:
    for name in _worth_drawing(cases):
        figure = Figure(dpi=_DPI)
        canvas, ax = FigureCanvasAgg(figure), figure.add_subplot()
        try:
            getattr(plots, name)(cases.dataset, ax)
        except plots.NothingToPlot:
            continue
        fit(figure, ax)
        # Run-length coding suits flat colour, and takes half the time of zlib's default.
        canvas.print_png(png := BytesIO(), pil_kwargs={"compress_type": Z_RLE})  # type: ignore[no-untyped-call]
        notes = next(text.get_text() for text in ax.texts if text.get_gid() == NOTES)
        width, height = (figure.get_size_inches() * _CSS_DPI).astype(int)
        title = ax.get_title("left")
        yield Picture(name, title, notes.replace(r"\$", "$"), png.getvalue(), width, height)


def _worth_drawing(cases: Cases) -> list[str]:
    """All the plots but those that would be empty, flat at zero, or the same as another."""
    swept, dims = cases.varying(), cases.dataset.dims
    errors = cases.get("independent_mean_calls") - cases["exact_mean_calls"]
    has_news = {
        "mean_calls": swept != ["prizes"],
        "stages": "stage" in swept,
        "prizes": "prizes" in swept,
        "my_chance": "my_cards" in swept,
        "ties": (cases.best("p_tie") > 0).any(),
        "independence_error": (np.abs(errors) > _NO_ERROR).any(),
        "won_by": "shape_kind" in dims,
        "card_wins": "card_id" in dims,
    }
    return [name for name in PLOT_NAMES if has_news.get(name, True)]
