"""The report's plots: those that have something to show, as PNG files."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from .plots.panels import Frame
from .plots.selection import NothingToPlot
from .plots.style import NOTES
from .points import Points
from .sizing import MARGIN, fill, leave_room
from .topic import Plot
from .topics import PLOTS

_DPI = 130
_CSS_DPI = 110  # page pixels to an inch of plot; the picture has more, to be sharp on phones


class Picture(NamedTuple):
    name: str
    title: str
    notes: str
    caption: str
    png: bytes
    width: int  # on the page
    height: int


def pictures(points: Points, plots: Mapping[str, Plot] = PLOTS) -> Iterator[Picture]:
    for name, plot in plots.items():
        if not plot.is_worth_drawing(points):
            continue
        figure = Figure(dpi=_DPI)
        canvas, ax = FigureCanvasAgg(figure), fill(figure)
        try:
            plot.draw(points.dataset, Frame(ax))
        except NothingToPlot:
            continue
        leave_room(figure, ax)
        canvas.draw()  # type: ignore[no-untyped-call]
        image = _cropped(np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
        notes = next(text.get_text() for text in ax.texts if text.get_gid() == NOTES)
        width, height = (pixels * _CSS_DPI // _DPI for pixels in image.size)
        title = ax.get_title("left")
        caption = plot.caption if isinstance(plot.caption, str) else plot.caption(points)
        yield Picture(name, title, notes.replace(r"\$", "$"), caption, _png(image), width, height)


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
    """The image as a PNG with a palette, which takes a third of full colour's time and bytes."""
    indexed = image.quantize(method=Image.Quantize.FASTOCTREE)
    # Each colour is now the mean of those near it, which would leave the background a little grey.
    palette = np.reshape(indexed.getpalette() or [], (-1, 3))
    palette[np.asarray(indexed)[0, 0]] = image.getpixel((0, 0))
    indexed.putpalette(palette.ravel().tolist())
    indexed.save(png := BytesIO(), "png", compress_level=1, dpi=(_DPI, _DPI))
    return png.getvalue()
