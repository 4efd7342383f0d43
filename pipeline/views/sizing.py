"""Size a figure around its one plot. This is much quicker than matplotlib's layout engines."""

from collections.abc import Iterable
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox, offset_copy

from .plots import style

# All lengths are in inches.
_WIDTH, _HEIGHT = 4.3, 2.9  # small, so that text is still legible when shrunk to fit a phone
_ROW, _PANEL_ROW, _LEAST_HEIGHT = 0.22, 0.16, 1.0
_CARD, _LARGEST_CARD = 0.48, 0.9
MARGIN = 0.12
# These are upper limits on the room that text takes.
_LETTER = 0.14  # one letter of a row's name or of the legend
_LEFT, _RIGHT, _BELOW = 1.9, 0.8, 0.8  # ticks and labels
_TITLE, _NOTE_LINE, _NOTE_LETTER = 0.6, 0.16, 0.12
_LEGEND_ROW, _LEGEND_HANDLE, _TICKS = 0.22, 0.6, 0.28


def fill(figure: Figure) -> Axes:
    """Axes of the usual size, for a plot whose figure will then be fitted to it."""
    figure.set_layout_engine("none")  # whatever the user's rcParams say
    figure.set_size_inches(_WIDTH, _HEIGHT)
    return figure.add_axes((0, 0, 1, 1))


def fit(figure: Figure, ax: Axes) -> None:
    """Give a plot that was drawn on `fill` room for its rows, and wrap the figure around it."""
    width, height = _plot_size(ax)
    figure.set_size_inches(width, height)

    # Text keeps its size and its distance from the plot, so one measurement is enough.
    extras = [*ax.texts, *ax.child_axes, *filter(None, [ax.get_legend()])]
    pixels = ax.get_tightbbox(bbox_extra_artists=extras)
    assert pixels is not None
    bounds = Bbox(pixels.get_points() / figure.dpi).padded(MARGIN)
    figure.set_size_inches(bounds.width, bounds.height)
    across, up = 1 / bounds.width, 1 / bounds.height
    ax.set_position((-bounds.x0 * across, -bounds.y0 * up, width * across, height * up))


def make_room(ax: Axes) -> None:
    """The title and the legend lie outside the user's axes, so their figure needs a layout."""
    figure = style.figure_of(ax)
    if figure.get_layout_engine() is None and ax.get_subplotspec() is not None:
        figure.set_layout_engine("constrained")


def leave_room(figure: Figure, ax: Axes) -> None:
    """As `fit`, but with margins that are sure to be enough, for a picture that will be cropped.

    Measuring text costs as much as drawing it, so this only counts its letters.
    """
    width, height = _plot_size(ax)
    scale = style.font_scale()
    below_ticks = offset_copy(ax.transAxes, figure, y=-scale * _TICKS, units="inches")
    for panel in ax.child_axes or [ax]:  # to place a label, matplotlib would measure every tick
        panel.xaxis.set_label_coords(0.5, 0, below_ticks)
        if not panel.get_ylabel():
            panel.yaxis.set_label_coords(0, 0)
    names = legend.get_texts() if (legend := ax.get_legend()) else []
    columns = style.legend_columns(ax, [name.get_text() for name in names])
    rows = _named_rows(ax)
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


def _named_rows(ax: Axes) -> list[Text]:
    panel = next(iter(ax.child_axes), ax)
    is_named = isinstance(panel.yaxis.get_major_locator(), FixedLocator)
    return panel.get_yticklabels() if is_named else []


def _plot_size(ax: Axes) -> tuple[float, float]:
    if ax.get_aspect() == 1:  # small cards, one to each unit of the axes
        columns, rows = abs(ax.viewLim.width), abs(ax.viewLim.height)
        card = min(max(min(_WIDTH / columns, _HEIGHT / rows), _CARD), _LARGEST_CARD)
        return columns * card, rows * card
    (width, height), rows = style.inches(ax), len(_named_rows(ax))
    if ax.child_axes:
        down = sum(panel.yaxis.get_tick_params()["labelleft"] for panel in ax.child_axes)
        return width, max(height, down * (rows * _PANEL_ROW + _TITLE))
    if rows:
        return width, max(rows * _ROW, min(2 * rows * _ROW, _HEIGHT), _LEAST_HEIGHT)
    return width, height
