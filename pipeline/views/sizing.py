"""Size a figure around its one plot. This is much quicker than matplotlib's layout engines."""

from collections.abc import Iterable
from math import ceil

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from .plots import style

# All lengths are in inches.
_WIDTH, _HEIGHT = 4.3, 2.9  # small, so that text is still legible when shrunk to fit a phone
_ROW, _LEAST_HEIGHT = 0.22, 1.0
_CARD, _LARGEST_CARD = 0.48, 0.9
MARGIN = 0.12
# These are upper limits on the room that text takes.
_LETTER = 0.14  # one letter of a row's name or of the legend
_LEFT, _RIGHT, _BELOW = 1.9, 0.8, 0.8  # ticks and labels
_TITLE, _NOTE_LINE, _NOTE_LETTER = 0.6, 0.16, 0.12
_LEGEND_ROW = 0.22
_LEGEND_HANDLE, _AXIS_LABELS = 0.6, 0.5


def fit(figure: Figure, ax: Axes) -> None:
    """Give the plot room for its rows, move its legend below, and wrap the figure around both."""
    figure.set_layout_engine("none")  # whatever the user's rcParams say
    width, height = _plot_size(ax)
    figure.set_size_inches(width, height)
    ax.set_position((0, 0, 1, 1))
    legend = _legend_below(ax, height)

    # Text keeps its size and its distance from the plot, so one measurement is enough.
    pixels = ax.get_tightbbox(bbox_extra_artists=[*ax.texts, *filter(None, [legend])])
    assert pixels is not None
    bounds = Bbox(pixels.get_points() / figure.dpi).padded(MARGIN)
    figure.set_size_inches(bounds.width, bounds.height)
    across, up = 1 / bounds.width, 1 / bounds.height
    ax.set_position((-bounds.x0 * across, -bounds.y0 * up, width * across, height * up))


def leave_room(figure: Figure, ax: Axes) -> None:
    """As `fit`, but with margins that are sure to be enough, for a picture that will be cropped.

    Measuring text costs as much as drawing it, so this only counts its letters.
    """
    figure.set_layout_engine("none")
    width, height = _plot_size(ax)
    scale = _font_scale()
    names = legend.get_texts() if (legend := _legend_below(ax, height)) else []
    columns = style.legend_columns(name.get_text() for name in names)
    rows = ax.get_yticklabels() if isinstance(ax.yaxis.get_major_locator(), FixedLocator) else []
    note_lines = sum(text.get_text().count("\n") + 1 for text in ax.texts)

    left = scale * _LEFT + _LETTER * _longest_line(rows)
    across = max(
        width + scale * _RIGHT,
        columns * (_LEGEND_HANDLE + _LETTER * _longest_line(names)),
        _NOTE_LETTER * _longest_line(ax.texts),
        scale * _LETTER * len(ax.get_title("left")),
    )
    below = scale * _BELOW + _LEGEND_ROW * ceil(len(names) / columns)
    above = scale * _TITLE + _NOTE_LINE * note_lines
    whole_width, whole_height = left + across + MARGIN, below + height + above
    figure.set_size_inches(whole_width, whole_height)
    ax.set_position(
        (left / whole_width, below / whole_height, width / whole_width, height / whole_height)
    )


def _longest_line(texts: Iterable[Text]) -> int:
    return max((len(line) for text in texts for line in text.get_text().split("\n")), default=0)


def _legend_below(ax: Axes, height: float) -> Legend | None:
    """Move any legend under the labels of a plot so many inches high."""
    if legend := ax.get_legend():
        legend.set_loc("upper left")
        legend.set_bbox_to_anchor((0, -_font_scale() * _AXIS_LABELS / height))
    return legend


def _font_scale() -> float:
    return max(float(rcParams["font.size"]) / 10, 1)


def _plot_size(ax: Axes) -> tuple[float, float]:
    if ax.get_aspect() == 1:  # small cards, one to each unit of the axes
        columns, rows = abs(ax.viewLim.width), abs(ax.viewLim.height)
        card = min(max(min(_WIDTH / columns, _HEIGHT / rows), _CARD), _LARGEST_CARD)
        return columns * card, rows * card
    if isinstance(ax.yaxis.get_major_locator(), FixedLocator):  # named rows
        rows = len(ax.get_yticks())
        return _WIDTH, max(rows * _ROW, min(2 * rows * _ROW, _HEIGHT), _LEAST_HEIGHT)
    return _WIDTH, _HEIGHT
