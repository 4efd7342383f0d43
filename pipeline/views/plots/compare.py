"""Draw one figure for each point, as lines or as rows of markers, to suit what was swept."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ...results.chances import Z95, share_interval
from ...results.points import Floats
from ..points import Points, is_numeric
from ..vocabulary import QUESTION_KEYS
from . import style
from .selection import small_print, thinned
from .style import Axes

_MOST_IN_A_ROW = 6
_MOST_MARKERS = 30  # on each of several lines
_PARTLY_EXACT = "Markers are simulated, with 95% intervals; lines are exact where they can be."


class Estimates(NamedTuple):
    """A figure at some points. Each array is (point,), and NaN where there is none."""

    exact: Floats
    simulated: Floats
    low: Floats  # the ends of the simulated figure's 95% interval
    high: Floats


Measure = Callable[[Points], Estimates]


def mean_calls_at(points: Points) -> Estimates:
    mean, margin = points["mean_calls"], Z95 * points["stderr_calls"]
    return Estimates(points["exact_mean_calls"], mean, mean - margin, mean + margin)


def shows_a_trend(points: Points, figures: Floats, nothing: float = 0) -> bool:
    """Whether the figures are of more than one game, and any is further than `nothing` from 0."""
    differing = points.take(np.isfinite(figures)).varying(but=[*QUESTION_KEYS, "stage"])
    return bool(differing and (np.abs(figures) > nothing).any())


def compare(
    ax: Axes, points: Points, measure: Measure, title: str, label: str, along: str | None = None
) -> str:
    """Draw the measure, against the key `along` if one is given. Returns its axis, "x" or "y"."""
    if along := along or _x_key(points):
        shown, notes = _lines(ax, points, measure, along)
    else:
        shown, notes = _rows(ax, points, measure)
    axis = ax.yaxis if along else ax.xaxis
    axis.set_label_text(label)
    axis.set_major_formatter(lambda value, _: f"{round(value, 12) + 0:.8g}".replace("-", "−"))
    style.finish(ax, title, [*small_print(shown, points), *notes])
    return "y" if along else "x"


def compare_shares(
    ax: Axes, points: Points, name: str, title: str, label: str, along: str | None = None
) -> None:
    """As `compare`, for the variable of this name, which is a share of the games."""

    def measure(points: Points) -> Estimates:
        interval = share_interval(points[name], points["games_played"])
        return Estimates(points.get(f"exact_{name}"), points[name], *interval)

    is_upright = compare(ax, points, measure, title, label, along) == "y"
    (ax.yaxis if is_upright else ax.xaxis).set_major_formatter(style.percent)
    # The axis starts from zero, or a small difference would look like a large one.
    ax.update_datalim([(0, 0)], updatex=not is_upright, updatey=is_upright)
    ax.autoscale_view()


def _x_key(points: Points) -> str | None:
    """The numeric key to draw lines against, or None if rows would show more."""
    numeric = [key for key in points.varying() if is_numeric(points[key])]
    numeric.sort(key=lambda key: (key != "cards", key not in points.indices, -points.count([key])))
    whole = [key for key in numeric if points.count(points.independent_of(key)) <= style.MOST_LINES]
    too_long_for_rows = [key for key in numeric if points.count([key]) > _MOST_IN_A_ROW]
    return next(iter(whole + too_long_for_rows), None)


def _with_breaks(x: Floats, y: Floats, axis: Floats) -> tuple[Floats, Floats]:
    """A line's points, with NaN wherever it passes a value of the sorted `axis` that it lacks."""
    holes = np.flatnonzero(np.diff(axis.searchsorted(x)) > 1) + 1
    return np.insert(x, holes, np.nan), np.insert(y, holes, np.nan)


def _draw_line(ax: Axes, x: Floats, y: Floats, series: int) -> None:
    """A point between two breaks gets a dot, as it would otherwise not show."""
    ax.plot(x, y, **style.line(series))
    known = np.pad(np.isfinite(y), 1)
    if (alone := known[1:-1] & ~known[:-2] & ~known[2:]).any():
        ax.plot(x[alone], y[alone], ".", color=style.colour(series))


def _lines(ax: Axes, points: Points, measure: Measure, along: str) -> tuple[Points, list[str]]:
    shown = thinned(points, points.independent_of(along), style.MOST_LINES)
    groups = shown.groups(shown.independent_of(along))
    axis = np.unique(points.dataset[along].values).astype(float)
    exact, simulated = _sources(measure(shown))
    longest = max(map(len, groups.values()))
    # Markers that touch would bury the lines, so some are left out. A plot against the seed keeps
    # them all, as it is there to show their scatter.
    step = ceil(longest / _MOST_MARKERS) if len(groups) > 1 and along != "seed" else 1
    size = 6 if longest / step <= 2 * _MOST_MARKERS else 3
    names = []
    for series, (name, group) in enumerate(groups.items()):
        group = group.take(group[along].argsort(kind="stable"))
        x, y = group[along].astype(float), measure(group)
        has_exact, _ = _sources(y)
        best = np.where(np.isnan(y.exact), y.simulated, y.exact)
        _draw_line(ax, *_with_breaks(x, best, axis), series)
        some = slice(series % step if len(x) > _MOST_MARKERS else 0, None, step)
        ax.plot(
            x[some], (y.simulated if simulated else y.exact)[some], **style.marker(series, size)
        )
        if simulated:
            ax.vlines(x[some], y.low[some], y.high[some], style.colour(series), linewidth=1)
            if (unplayed := np.isnan(y.simulated)).any():
                ax.plot(x[unplayed], y.exact[unplayed], ".", color=style.colour(series))
        names.append(f"{name} (simulated)" if exact and not has_exact else name)
    style.whole_numbers(ax, shown[along].astype(float), style.plain(shown.words.label(along)))
    style.legend(ax, names)
    followers = map(shown.words.heading, shown.followers(along))
    partly_exact = exact and np.isnan(measure(shown).exact).any()
    return shown, [
        _PARTLY_EXACT if partly_exact else _key("Lines", exact, simulated),
        f"One point in {step} has a marker." if step > 1 else "",
        *(f"Along the axis, {key} changes too." for key in followers),
    ]


def _rows(ax: Axes, points: Points, measure: Measure) -> tuple[Points, list[str]]:
    swept = points.varying()
    few = [key for key in swept if len(swept) > 1 and points.count([key]) <= _MOST_IN_A_ROW]
    marked = sorted(few, key=lambda key: (key not in ("shape_kind", "cards"), points.count([key])))
    keys = [key for key in swept if key not in marked[:1]]
    shown = thinned(points, keys, style.MOST_ROWS)
    keys = [key for key in keys if key in shown.keys]
    keys = keys or [key for key in ("pattern",) if key in points.keys]
    rows = {name: row for row, name in enumerate(shown.groups(keys))}
    groups = shown.groups(marked[:1])
    draw_rows(
        ax,
        list(rows),
        {
            name: ([rows[row] for row in group.names(keys)], measure(group))
            for name, group in groups.items()
        },
    )
    return shown, [_key("Upright strokes", *_sources(measure(shown)))]


def draw_rows(
    ax: Axes, rows: Sequence[str], series: Mapping[str, tuple[Sequence[int], Estimates]]
) -> None:
    """Draw each named series, which is given as the numbers of some rows and a figure for each."""
    simulated = any(_sources(x)[1] for _, x in series.values())
    for number, (at, x) in enumerate(series.values()):
        # The series are drawn a little apart, so that equal figures do not hide one another.
        y = np.array(at) + 0.4 * ((number + 0.5) / len(series) - 0.5)
        ax.plot(x.simulated if simulated else x.exact, y, **style.marker(number))
        if simulated:
            ax.hlines(y, x.low, x.high, style.colour(number), linewidth=1)
            ax.plot(x.exact, y, "|", color=style.colour(number), markersize=11)
    style.name_rows(ax, rows)
    ax.locator_params(axis="x", nbins=5)
    style.legend(ax, list(series), lines=False)


def _sources(estimates: Estimates) -> tuple[bool, bool]:
    """Whether any figure is exact, and whether any is simulated."""
    return bool(np.isfinite(estimates.exact).any()), bool(np.isfinite(estimates.simulated).any())


def _key(exact_marks: str, exact: bool, simulated: bool) -> str:
    if exact and simulated:
        return f"{exact_marks} are exact; markers are simulated, with 95% intervals."
    return "Exact." if exact else "Simulated, with 95% intervals."
