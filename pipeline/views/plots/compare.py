"""Draw one figure for each point, as lines or as rows of markers, to suit what was swept."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np

from ...results.chances import Z95, share_interval
from ...results.points import Floats
from ..points import Mask, Places, Points, is_numeric
from ..vocabulary import QUESTION_KEYS
from . import style
from .panels import Frame, Panels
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
    frame: Frame,
    points: Points,
    measure: Measure,
    title: str,
    label: str,
    along: str | None = None,
    are_shares: bool = False,
) -> Panels:
    """Draw the measure, against the key `along` if one is given."""
    if along := along or _x_key(points, frame):
        panels, notes = _lines(frame, points, measure, along)
    else:
        panels, notes = _rows(frame, points, measure)
    axis = panels.lead.yaxis if along else panels.lead.xaxis
    axis.set_label_text(label)
    axis.set_major_formatter(style.percent if are_shares else _decimal)
    if are_shares:  # the axis starts from zero, or a small difference would look like a large one
        panels.lead.update_datalim([(0, 0)], updatex=not along, updatey=bool(along))
        panels.lead.autoscale_view()
    panels.finish(title, notes)
    return panels


def _decimal(value: float, _position: float) -> str:
    return f"{round(value, 12) + 0:.8g}".replace("-", "−")


def compare_shares(
    frame: Frame, points: Points, name: str, title: str, label: str, along: str | None = None
) -> None:
    """As `compare`, for the variable of this name, which is a share of the games."""

    def measure(points: Points) -> Estimates:
        interval = share_interval(points[name], points["games_played"])
        return Estimates(points.get(f"exact_{name}"), points[name], *interval)

    compare(frame, points, measure, title, label, along, are_shares=True)


def _x_key(points: Points, frame: Frame) -> str | None:
    """The numeric key to draw lines against, or None if rows would show more."""
    numeric = [key for key in points.varying(but=[*frame.keys, "stage"]) if is_numeric(points[key])]
    numeric.sort(key=lambda key: (key != "cards", key not in points.indices, -points.count([key])))
    others = {key: [*{*points.independent_of(key)} - {*frame.keys}] for key in numeric}
    whole = [key for key in numeric if points.count(others[key]) <= style.MOST_LINES]
    too_long_for_rows = [key for key in numeric if points.count([key]) > _MOST_IN_A_ROW]
    return next(iter(whole + too_long_for_rows), None)


def _with_breaks(x: Floats, y: Floats, axis: Floats) -> tuple[Floats, Floats]:
    """A line's points, with NaN wherever it passes a value of the sorted `axis` that it lacks."""
    holes = np.flatnonzero(np.diff(axis.searchsorted(x)) > 1) + 1
    return np.insert(x, holes, np.nan), np.insert(y, holes, np.nan)


def _lines(frame: Frame, points: Points, measure: Measure, along: str) -> tuple[Panels, list[str]]:
    panels = Panels(frame, points, points.independent_of(along))
    shown = panels.points
    axis = np.unique(points.dataset[along].values).astype(float)
    figures, places = measure(shown), shown[along].astype(float)
    exact, simulated = _sources(figures)
    lines = list(panels.series())
    longest = max(len(at) for _, _, at in lines)
    # Markers that touch would bury the lines, so some are left out. A plot against the seed keeps
    # them all, as it is there to show their scatter.
    step = ceil(longest / _MOST_MARKERS) if len(lines) > 1 and along != "seed" else 1
    size = 6 if longest / step <= 2 * _MOST_MARKERS and len(panels.cells) == 1 else 3.5
    for ax, series, at in lines:
        at = at[places[at].argsort(kind="stable")]
        x, y = places[at], Estimates(*(each[at] for each in figures))
        line = _with_breaks(x, np.where(np.isnan(y.exact), y.simulated, y.exact), axis)
        panels.draw_line(ax, series, *line)
        known = np.pad(np.isfinite(line[1]), 1)
        if (alone := known[1:-1] & ~known[:-2] & ~known[2:]).any():  # or it would not show
            ax.plot(line[0][alone], line[1][alone], ".", color=style.colour(series))
        some = slice(series % step if len(x) > _MOST_MARKERS else 0, None, step)
        ax.plot(
            x[some], (y.simulated if simulated else y.exact)[some], **style.marker(series, size)
        )
        if simulated:
            ax.vlines(x[some], y.low[some], y.high[some], style.colour(series), linewidth=1)
            if (unplayed := np.isnan(y.simulated)).any():
                ax.plot(x[unplayed], y.exact[unplayed], ".", color=style.colour(series))
    style.whole_numbers(panels.lead, places, style.plain(shown.words.label(along)))
    panels.legend(names_with_source(panels, np.isfinite(figures.exact)))
    followers = map(shown.words.heading, shown.followers(along))
    partly_exact = exact and np.isnan(figures.exact).any()
    return panels, [
        _PARTLY_EXACT if partly_exact else _key("Lines", exact, simulated),
        f"One point in {step} has a marker." if step > 1 else "",
        *(f"Along the axis, {key} changes too." for key in followers),
    ]


def names_with_source(panels: Panels, is_exact: Mask) -> list[str]:
    """The names of the series. Beside exact ones, those that are simulated say so."""
    exact = set(panels.numbers[is_exact].tolist())
    return [
        f"{name} (simulated)" if exact and series not in exact else name
        for series, name in enumerate(panels.names)
    ]


def _rows(frame: Frame, points: Points, measure: Measure) -> tuple[Panels, list[str]]:
    swept = points.varying(but=frame.keys)
    few = [key for key in swept if len(swept) > 1 and points.count([key]) <= _MOST_IN_A_ROW]
    if "pattern" in swept:  # then one stage's number means something else in each row
        few = [key for key in few if key != "stage"]
    marked = sorted(few, key=lambda key: (key not in ("shape_kind", "cards"), points.count([key])))
    keys = [key for key in swept if key not in marked[:1]]
    keys = keys or [key for key in ("pattern",) if key in points.keys]
    panels = Panels(frame, points, keys, style.MOST_ROWS)
    figures, marks = measure(panels.points), panels.points.group_numbers(marked[:1])
    exact, simulated = _sources(figures)
    for ax, here in panels.cells:
        for mark in np.unique(marks[here]).tolist():
            at = here & (marks == mark)
            x = Estimates(*(each[at] for each in figures))
            mark_rows(ax, mark, marks.max() + 1, panels.numbers[at], x, simulated)
    panels.name_rows(panels.names)
    panels.legend(list(panels.points.groups(marked[:1])), lines=False)
    return panels, [_key("Upright strokes", exact, simulated)]


def mark_rows(
    ax: Axes, series: int, of: int, rows: Places, x: Estimates, simulated: bool = True
) -> None:
    """Draw one of several series, which has a figure in each of these rows."""
    # The series are drawn a little apart, so that equal figures do not hide one another.
    y = rows + 0.4 * ((series + 0.5) / of - 0.5)
    ax.plot(x.simulated if simulated else x.exact, y, **style.marker(series))
    if simulated:
        ax.hlines(y, x.low, x.high, style.colour(series), linewidth=1)
        ax.plot(x.exact, y, "|", color=style.colour(series), markersize=11)
    ax.locator_params(axis="x", nbins=5)


def _sources(estimates: Estimates) -> tuple[bool, bool]:
    """Whether any figure is exact, and whether any is simulated."""
    return bool(np.isfinite(estimates.exact).any()), bool(np.isfinite(estimates.simulated).any())


def _key(exact_marks: str, exact: bool, simulated: bool) -> str:
    if exact and simulated:
        return f"{exact_marks} are exact; markers are simulated, with 95% intervals."
    return "Exact." if exact else "Simulated, with 95% intervals."
