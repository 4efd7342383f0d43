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
_LEGEND_LETTERS, _HANDLE_LETTERS = 70, 9  # the width of a plot, and of a legend's sample line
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


def finish(ax: Axes, title: str, notes: Sequence[str], *, grid: bool = True) -> None:
    """Add the title, and under it the first note on a line of its own and then the others."""
    paragraphs = [notes[0], " ".join(filter(None, notes[1:]))]
    lines = [plain(each) for text in paragraphs for each in textwrap.wrap(text, 72, max_lines=5)]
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
    )
    # Given `y`, matplotlib does not measure the whole plot to place the title.
    ax.set_title(title, loc="left", y=1, pad=13 + 10.5 * len(lines), fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    if grid:
        ax.grid(color=GREY, alpha=0.15)


def legend(ax: Axes, names: Sequence[str], *, lines: bool = True, markers: bool = True) -> None:
    """Name the series, if there is more than one."""
    from matplotlib.lines import Line2D

    if len(names) < 2:
        return
    handles = [
        Line2D([], [], **(marker(series) if markers else {}) | (line(series) if lines else {}))
        for series in range(len(names))
    ]
    names = [*map(short, names)]
    # The names go in afterwards, as matplotlib may skip one that starts with an underscore.
    box = ax.legend(
        handles,
        ["?"] * len(names),
        ncols=legend_columns(names),
        fontsize=9,
        handlelength=3,
        columnspacing=1,
        borderaxespad=0,
        frameon=False,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(name)


def legend_columns(names: Iterable[str]) -> int:
    """How many columns of these names fit across a plot."""
    return max(_LEGEND_LETTERS // (_HANDLE_LETTERS + max(map(len, names), default=0)), 1)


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
    if np.diff(places).min(initial=np.inf) > np.ptp(places) / (10 if high < 1e4 else 5):
        ax.set_xticks(values)
    elif logarithmic:
        ax.locator_params(axis="x", numticks=8)
    else:
        ax.locator_params(axis="x", nbins=8 if high < 1e3 else 4, integer=True, steps=[1, 2, 5])
    ax.xaxis.minorticks_off()
    ax.xaxis.set_major_formatter(number)
    ax.set_xlabel(f"{label} (log scale)" if logarithmic else label)
