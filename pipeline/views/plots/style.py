"""What the plots have in common: looks, titles, legends and axes.

Printing the table imports the topics, and with them their plots. So that it need not wait for
matplotlib, plots draw with the methods of the axes that they are given, and the few functions that
need more than that import it themselves.
"""

import textwrap
from collections.abc import Iterable, Sequence
from math import log10
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ...results.points import Floats
from ...support.terminal import printable

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

Axes: TypeAlias = "matplotlib.axes.Axes"

MOST_LINES = 12
MOST_ROWS = 64
GREY = "#666666"
NOTES = "notes"  # the gid of the small print under a title

# The colours are from Okabe and Ito and from Paul Tol, so colour-blind readers can tell them apart.
# The curves of patterns such as plus and X coincide, so series differ in dashes and markers too.
_COLOURS = ("#0072b2", "#e69f00", "#882255", "#009e73", "#56b4e9", "#d55e00", "#332288", "#999933")
_DASHES = ("-", (0, (5, 2)), (0, (1, 1.6)), (0, (6, 1.5, 1, 1.5)), (0, (2.5, 2.5)))
_MARKERS = "osx^Dv+p<>h*"
_LONGEST_NAME = 64
_LETTERS_AN_INCH = 16.5  # of small print
_HANDLE_LETTERS = 9  # the width of a legend's sample line
_AXIS_LABELS = 0.5  # inches below a plot
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def colour(series: int) -> str:
    return _COLOURS[series % len(_COLOURS)]


def line(series: int) -> dict[str, Any]:
    dashes = series % len(_DASHES)
    # Solid lines go underneath, where they hide no others.
    order = 2.1 if dashes else 2
    return {"color": colour(series), "linestyle": _DASHES[dashes], "lw": 1.6, "zorder": order}


def marker(series: int, size: float = 6) -> dict[str, Any]:
    shape = {"marker": _MARKERS[series % len(_MARKERS)], "markersize": size, "fillstyle": "none"}
    return {"color": colour(series), "linestyle": "none", "zorder": 3, **shape}


def plain(text: str) -> str:
    """Users' text, safe from mathtext, with the letters that the fonts lack spelled out."""
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties, findfont, get_font

    families = rcParams["font.family"]
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]
    return "".join(
        c if any(font.get_char_index(ord(c)) for font in fonts) else ascii(c)[1:-1]
        for c in printable(text)
    ).replace("$", r"\$")


def short(name: str) -> str:
    """Shorten a name to leave room for the plot, but keep its ends, where names tend to differ."""
    half = _LONGEST_NAME // 2
    return plain(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}")


def figure_of(ax: Axes) -> "matplotlib.figure.Figure":
    """The whole figure, though the axes may be in a subfigure."""
    return ax.figure.figure


def inches(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def font_scale() -> float:
    from matplotlib import rcParams

    return max(float(rcParams["font.size"]) / 10, 1)


def _letters_across(ax: Axes) -> int:
    return max(round(inches(ax)[0] * _LETTERS_AN_INCH), 30)


def finish(ax: Axes, title: str, notes: Sequence[str]) -> None:
    """Add the title, and under it the first note on a line of its own and then the others."""
    paragraphs = [notes[0], " ".join(filter(None, notes[1:]))]
    lines = [
        plain(each) for text in paragraphs for each in textwrap.wrap(text, _letters_across(ax))
    ]
    ax.annotate(
        "\n".join(lines),
        (0, 1),
        (0, 6),
        xycoords="axes fraction",
        textcoords="offset points",
        va="bottom",
        fontsize=8.5,
        color=GREY,
        gid=NOTES,
        in_layout=False,  # the title's pad holds its place
    )
    # Given `y`, matplotlib does not measure the whole plot to place the title.
    ax.set_title(title, loc="left", y=1, pad=13 + 10.5 * len(lines), fontweight="bold")


def add_grid(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    ax.grid(color=GREY, alpha=0.15)


def centre_labels(panel: Axes, frame: Axes) -> None:
    """Let the axis labels of one panel stand for all those in the frame."""
    from matplotlib.transforms import IdentityTransform, blended_transform_factory

    pixels = IdentityTransform()  # in which matplotlib keeps a label clear of the ticks
    panel.xaxis.label.set_transform(blended_transform_factory(frame.transAxes, pixels))
    panel.yaxis.label.set_transform(blended_transform_factory(pixels, frame.transAxes))


def legend(
    ax: Axes, names: Sequence[str], may_stand_beside: bool, *, lines: bool, markers: bool
) -> None:
    """Name the series, if there is more than one: below the plot, or beside one that is wide."""
    from matplotlib.lines import Line2D
    from matplotlib.transforms import offset_copy

    if len(names) < 2:
        return
    handles = [
        Line2D([], [], **(marker(series) if markers else {}) | (line(series) if lines else {}))
        for series in range(len(names))
    ]
    names = [*map(short, names)]
    width, height = inches(ax)
    is_short = max(map(len, names)) < _letters_across(ax) / 3
    beside = may_stand_beside and width > 1.6 * height and is_short
    shift = {"x": 0.1} if beside else {"y": -font_scale() * _AXIS_LABELS}
    # The names go in afterwards, as matplotlib may skip one that starts with an underscore.
    box = ax.legend(
        handles,
        ["?"] * len(names),
        loc="center left" if beside else "upper left",
        bbox_to_anchor=(1, 0.5) if beside else (0, 0),
        bbox_transform=offset_copy(ax.transAxes, figure_of(ax), units="inches", **shift),
        ncols=1 if beside else legend_columns(ax, names),
        fontsize=8 if beside else 9,
        labelspacing=0.2 if beside else 0.5,
        handlelength=3,
        columnspacing=1,
        borderaxespad=0,
        frameon=False,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(name)


def legend_columns(ax: Axes, names: Iterable[str]) -> int:
    """How many columns of these names fit across a plot."""
    return max(_letters_across(ax) // (_HANDLE_LETTERS + max(map(len, names), default=0)), 1)


def name_rows(ax: Axes, names: Iterable[str]) -> None:
    """Label y = 0, 1, … from the top down."""
    labels = [*map(short, names)]
    ax.set_yticks(range(len(labels)), labels, fontsize=9)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def number(value: float, _position: float) -> str:
    """A tick's label. Matplotlib's own powers of ten go through mathtext, which is slow."""
    if value >= 1e6 and log10(value).is_integer():
        return "10" + f"{log10(value):.0f}".translate(_SUPERSCRIPTS)
    return f"{value:,.0f}" if abs(value) < 1e7 else f"{value:.6g}"


def percent(value: float, _position: float) -> str:
    return f"{round(100 * value, 9):g}%"


def whole_numbers(ax: Axes, values: Floats, label: str) -> None:
    """Fit the x axis to whole numbers, with a log scale if most of them are small."""
    values = np.unique(values)
    low, high = values[0], values[-1]
    logarithmic = low > 0 and high >= 20 * low and np.median(values[:-1]) < high / 4
    if logarithmic:
        ax.set_xscale("log")
    places = np.log(values) if logarithmic else values
    most = 8 if ax.get_axes_locator() is None else 5  # a panel is narrow
    if np.diff(places).min(initial=np.inf) > np.ptp(places) / (most + 2 if high < 1e4 else 5):
        ax.set_xticks(values)
    elif logarithmic:
        ax.locator_params(axis="x", numticks=most)
    else:
        ax.locator_params(
            axis="x", nbins=most if high < 1e3 else most // 2, integer=True, steps=[1, 2, 5]
        )
    ax.xaxis.minorticks_off()
    ax.xaxis.set_major_formatter(number)
    ax.set_xlabel(f"{label} (log scale)" if logarithmic else label)
