"""The report's plots: those that have something to show, as PNG files."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from ..results.folder import PLOT_NAMES
from ..results.summary import Floats
from . import plots
from .plots.sizing import MARGIN, leave_room
from .plots.style import NOTES
from .summary_points import Cases

_DPI = 130
_CSS_DPI = 110  # pixels of the page to an inch of plot; fewer than _DPI, for dense screens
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
        leave_room(figure, ax)
        canvas.draw()  # type: ignore[no-untyped-call]
        image = _cropped(np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
        notes = next(text.get_text() for text in ax.texts if text.get_gid() == NOTES)
        width, height = (pixels * _CSS_DPI // _DPI for pixels in image.size)
        title = ax.get_title("left")
        yield Picture(name, title, notes.replace(r"\$", "$"), _png(image), width, height)


def _cropped(rgba: NDArray[np.uint8]) -> Image.Image:
    """The drawn part of a canvas, (row, column, channel), with a margin."""
    pixels = rgba.view(np.uint32)[..., 0]
    inked, margin = pixels != pixels[0, 0], round(MARGIN * _DPI)
    rows, columns = (
        slice(max(found[0] - margin, 0), found[-1] + margin + 1)
        for found in (np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0)))
    )
    return Image.fromarray(rgba[rows, columns]).convert("RGB")


def _png(image: Image.Image) -> bytes:
    """With a palette, which takes a third of the time and of the bytes of full colour."""
    indexed = image.quantize(method=Image.Quantize.FASTOCTREE)
    # Each colour is now the mean of those near it, which would leave the background a little grey.
    palette = np.reshape(indexed.getpalette() or [], (-1, 3))
    palette[np.asarray(indexed)[0, 0]] = image.getpixel((0, 0))
    indexed.putpalette(palette.ravel().tolist())
    indexed.save(png := BytesIO(), "png", compress_level=1, dpi=(_DPI, _DPI))
    return png.getvalue()


def _worth_drawing(cases: Cases) -> list[str]:
    """All the plots but those that would be flat at zero, a lone dot, or the same as another."""
    swept, dims = cases.varying(), cases.dataset.dims
    errors = cases.get("independent_mean_calls") - cases["exact_mean_calls"]
    has_news = {
        "mean_calls": swept != ["prizes"],
        "stages": "stage" in swept,
        "prizes": "prizes" in swept,
        "my_chance": "my_cards" in swept,
        "ties": _has_a_trend(cases, cases.best("p_tie"), 0),
        "independence_error": _has_a_trend(cases, errors, _NO_ERROR),
        "won_by": "shape_kind" in dims,
        "card_wins": "card_id" in dims,
    }
    return [name for name in PLOT_NAMES if has_news.get(name, True)]


def _has_a_trend(cases: Cases, figures: Floats, nothing: float) -> bool:
    """Whether the figures are of more than one game, and any is further than `nothing` from 0."""
    games = cases.take(np.isfinite(figures))
    return bool(games.varying(but=["my_cards", "stage"]) and (np.abs(figures) > nothing).any())
