"""Size a figure of our own around its one plot, at a fraction of a layout engine's cost."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

# In inches
_WIDTH, _HEIGHT = 5.8, 3.4
_ROW, _LEAST_HEIGHT = 0.22, 1.0
_CARD, _LARGEST_CARD = 0.48, 0.9
_MARGIN = 0.12


def fit(figure: Figure, ax: Axes) -> None:
    """Give the plot room for its rows, move its legend aside, and wrap the figure around both."""
    figure.set_layout_engine("none")  # whatever the user's rcParams say
    width, height = _plot_size(ax)
    figure.set_size_inches(width, height)
    ax.set_position((0, 0, 1, 1))
    if legend := ax.get_legend():
        legend.set_loc("upper left")
        legend.set_bbox_to_anchor((1, 1))

    # Text keeps its size and its distance from the plot, so one measurement is enough.
    pixels = ax.get_tightbbox(bbox_extra_artists=[*ax.texts, *filter(None, [legend])])
    assert pixels is not None
    bounds = Bbox(pixels.get_points() / figure.dpi).padded(_MARGIN)
    figure.set_size_inches(bounds.width, bounds.height)
    across, up = 1 / bounds.width, 1 / bounds.height
    ax.set_position((-bounds.x0 * across, -bounds.y0 * up, width * across, height * up))


def _plot_size(ax: Axes) -> tuple[float, float]:
    if ax.get_aspect() == 1:  # small cards, one to each unit of the axes
        columns, rows = abs(ax.viewLim.width), abs(ax.viewLim.height)
        card = min(max(min(_WIDTH / columns, _HEIGHT / rows), _CARD), _LARGEST_CARD)
        return columns * card, rows * card
    if isinstance(ax.yaxis.get_major_locator(), FixedLocator):  # named rows
        rows = len(ax.get_yticks())
        return _WIDTH, max(rows * _ROW, min(2 * rows * _ROW, _HEIGHT), _LEAST_HEIGHT)
    return _WIDTH, _HEIGHT
