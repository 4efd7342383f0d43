"""Share a plot's points out among panels, which have the same axes and one legend.

The panels are insets of the axes that the plot was given. Those axes keep the title and the legend,
so a plot is placed and sized in the same way whether it has one panel or many.
"""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...results.points import Floats
from ...support.terminal import counted
from ..points import Mask, Places, Points, is_numeric
from ..wording import listed
from . import style
from .selection import small_print, thinned

_MOST_PANELS, _MOST_ASKED_FOR = 12, 150
_MOST_COLUMNS = 3
_PANEL_WIDTH, _PANEL_HEIGHT, _GAP, _TITLE_LINE = 2.15, 1.9, 0.2, 0.15  # inches
_TITLE_LETTERS = 30
_TOUCHING = 0.01  # lines that are never further apart, as a share of the axis, look like one
_MOST_LETTERS = 160  # to name the lines that coincide


class Frame(NamedTuple):
    """Where a plot goes, and the keys that the user wants its panels to follow."""

    ax: style.Axes
    row: str | None = None
    col: str | None = None
    is_given: bool = False  # whether the axes are the user's, whose size is then not ours to change

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.row, self.col) if key]


class Panels:
    """The panels for some points, in which each combination of `keys` is a line or a named row.

    A panel holds at most `most` of these series, and a series has the same number in every panel.
    What belongs to all the panels, such as a scale or an axis label, is set on `lead`.
    """

    def __init__(
        self, frame: Frame, points: Points, keys: Sequence[str], most: int = style.MOST_LINES
    ) -> None:
        self.frame, self._among = frame, points
        rows, columns = (_asked_for(points, keys, key) for key in (frame.row, frame.col))
        keys = [key for key in keys if key not in rows + columns]
        apart: list[str] = []
        if {"pattern", "stage"} <= {*keys} and "stage" in points.varying():
            points, apart = _by_game_and_goal(points), ["games_apart"]
            keys = ["goal", *(key for key in keys if key not in ("pattern", "stage"))]
        room = _MOST_PANELS
        if frame.is_given:
            room = min(_MOST_COLUMNS * _rows_that_fit(frame.ax), room)
        room = max(room // points.count(rows + columns), 1)
        own = _keys_within_a_panel(points, keys, most, max(room // points.count(apart), 1))
        rest = [*apart, *(key for key in keys if key not in own)]
        self.points = thinned(thinned(points, own, most), rest, max(room, len(apart) * 2))
        # A key that was cut to one value is named under the title instead.
        rest = [key for key in rest if self.points.count([key]) > 1]
        self.numbers = self.points.group_numbers(own)  # the series of each point
        self.names = list(self.points.groups(own))  # of the series
        self._lines: dict[style.Axes, dict[int, tuple[Floats, Floats]]] = {}
        self.cells: list[tuple[style.Axes, Mask]] = []  # each panel, and which points are in it
        self._lay_out(rows, columns, rest)

    def series(self) -> Iterator[tuple[style.Axes, int, Places]]:
        """Each series of each panel: its axes, its number, and its places among `self.points`."""
        for ax, here in self.cells:
            for number in np.unique(self.numbers[here]).tolist():
                yield ax, number, np.flatnonzero(here & (self.numbers == number))

    def draw_line(self, ax: style.Axes, series: int, x: Floats, y: Floats) -> None:
        """Draw a series as a line, and remember it in case another hides it."""
        ax.plot(x, y, **style.line(series))
        self._lines.setdefault(ax, {})[series] = x, y

    def legend(self, names: Sequence[str], *, lines: bool = True, markers: bool = True) -> None:
        style.legend(self.frame.ax, names, self.frame.is_given, lines=lines, markers=markers)

    def name_rows(self, names: Sequence[str]) -> None:
        style.name_rows(self.lead, names)

    def finish(self, title: str, notes: Sequence[str]) -> None:
        """Add the title and the small print, which names whatever is not drawn."""
        notes = [*small_print(self.points, self._among), *notes, self._coincidences()]
        for ax, _ in self.cells:
            style.add_grid(ax)
        style.finish(self.frame.ax, title, notes)

    def _lay_out(self, rows: list[str], columns: list[str], rest: list[str]) -> None:
        points, frame = self.points, self.frame.ax
        if not rows + columns + rest:
            self.lead, self.cells = frame, [(frame, np.ones(len(points), bool))]
            return
        is_low = self.frame.is_given and _rows_that_fit(frame) == 1
        if (rows and not columns) or (is_low and not rows):
            columns, rest = columns + rest, []
        elif not columns and len(rest) > 1:
            few = [key for key in rest if points.count([key]) <= _MOST_COLUMNS]
            columns = sorted(few, key=lambda key: -points.count([key]))[:1]
        may_wrap = not rows + columns
        rows = rows + [key for key in rest if key not in columns]
        down, across = points.group_numbers(rows), points.group_numbers(columns)
        if may_wrap:  # four panels make a square
            down, across = np.divmod(down, 2 if down.max() == 3 else _MOST_COLUMNS)
        shape = int(down.max()) + 1, int(across.max()) + 1
        if shape[0] * shape[1] > _MOST_ASKED_FOR:
            raise ValueError(f"that is over {_MOST_ASKED_FOR} panels; select fewer with .sel()")
        names = [points.names(keys) for keys in (columns, rows) if keys]
        titles = {
            (down[point], across[point]): [
                line for name in names for line in textwrap.wrap(name[point], _TITLE_LETTERS)
            ]
            for point in np.unique(down * shape[1] + across, return_index=True)[1]
        }
        above = _TITLE_LINE * (max(map(len, titles.values())) + 1.1)
        if not self.frame.is_given:
            width = max(shape[1] * _PANEL_WIDTH, style.inches(frame)[0])
            style.figure_of(frame).set_size_inches(width, shape[0] * (_PANEL_HEIGHT + above))
        frame.set_axis_off()
        # The lead is at the bottom left, where it has the tick labels of both axes.
        for row, column in sorted(np.ndindex(shape), key=lambda place: -place[0]):
            lead = self.lead if self.cells else None
            ax = frame.inset_axes((0, 0, 1, 1), sharex=lead, sharey=lead)
            self.lead = lead or ax
            ax.set_axes_locator(partial(_place, frame, shape, (row, column), above))
            title = "\n".join(map(style.plain, titles.get((row, column), ["(no figures)"])))
            ax.set_title(title, fontsize=8.5, loc="left", y=1, pad=3)
            ax.tick_params(labelsize=9, left=False, bottom=False, length=0)
            ax.tick_params(labelleft=column == 0, labelbottom=row == shape[0] - 1)
            self.cells.append((ax, (down == row) & (across == column)))
        style.centre_labels(self.lead, frame)

    def _coincidences(self) -> str:
        scale = self.lead.yaxis.get_transform().transform
        tolerance = _TOUCHING * np.ptp(scale(np.array(self.lead.get_ylim())))
        found: list[tuple[int, ...]] = []
        for lines in self._lines.values():
            scaled = {series: (x, scale(y)) for series, (x, y) in lines.items()}
            groups: dict[int, list[int]] = {}
            for series, line in scaled.items():
                alike = (first for first in groups if _touch(scaled[first], line, tolerance))
                groups.setdefault(next(alike, series), []).append(series)
            found += [tuple(group) for group in groups.values() if len(group) > 1]
        widest = sorted({one for one in found if not any({*one} < {*other} for other in found)})
        said = [
            "all of them"
            if len(group) == len(self.names) > 2
            else listed(f"“{self.names[series]}”" for series in group)
            for group in widest
        ]
        fitting = max(int(np.cumsum([*map(len, said)]).searchsorted(_MOST_LETTERS)), 1)
        if len(said) > fitting:
            said[fitting:] = [f"and {counted(len(said) - fitting, 'more set')}"]
        where = " in one panel or more" if len(self.cells) > 1 else ""
        return f"Lines that coincide{where}, or nearly: {'; '.join(said)}." if said else ""


def _rows_that_fit(ax: style.Axes) -> int:
    return max(int(style.inches(ax)[1] / _PANEL_HEIGHT), 1)


def _asked_for(points: Points, keys: Sequence[str], key: str | None) -> list[str]:
    """The key of `row=` or `col=` as a coordinate, and the keys that move with it."""
    if key is None:
        return []
    if key not in points.keys:
        choices = ", ".join(points.varying()) or "none, as nothing is swept"
        raise ValueError(f"this plot cannot have a panel for each {key!r}; its keys are {choices}")
    return [key, *(each for each in points.followers(key) if each in keys)]


def _by_game_and_goal(points: Points) -> Points:
    """Each staged game is to have its own panel, and single patterns to share one."""
    games, goals = [], []
    for pattern, stage, name in zip(
        points["pattern"], points["stage"].tolist(), points.names(["pattern"]), strict=True
    ):
        is_single = points.words.stage_count(pattern) == 1
        goal = points.words.stage({"pattern": pattern, "stage": stage}) or f"stage {stage}"
        games.append("single patterns" if is_single else name)
        goals.append(name if is_single else goal)
    labels = {"games_apart": np.array(games, object), "goal": np.array(goals, object)}
    return replace(points, columns=points.columns | labels)


def _keys_within_a_panel(points: Points, keys: list[str], most: int, room: int) -> list[str]:
    """The keys that leave the fewest panels, and above all lose no value that has a name."""
    if points.count(keys) <= most:
        return keys
    named = [key for key in keys if not is_numeric(points[key])]

    def cost(key: str) -> tuple[int, bool, int]:
        others = [each for each in keys if each != key]
        return (
            max(points.count([each for each in others if each in named]), room),
            key in named and points.count([key]) > most,
            points.count(others),
        )

    chosen: list[str] = []
    for key in sorted(keys, key=cost):
        # A legend is easiest to read with one key, so a second joins it only for want of panels.
        is_crowded = points.count([each for each in keys if each not in chosen]) > room
        allowed = max(most if is_crowded else 0, points.count(chosen))
        if not chosen or points.count([*chosen, key]) <= allowed:
            chosen.append(key)
    return [key for key in keys if key in chosen]


def _place(
    frame: style.Axes, shape: tuple[int, int], at: tuple[int, int], above: float, *_: Any
) -> Any:
    """A panel's box in the figure. The gaps keep their size in inches, however large the frame."""
    from matplotlib.transforms import Bbox

    width, height = style.inches(frame)
    gap, title = _GAP / width, above / height
    across, down = (1 + gap) / shape[1], 1 / shape[0]
    size = max(across - gap, across / 4), max(down - title, down / 4)
    box = Bbox.from_bounds(at[1] * across, 1 - (at[0] + 1) * down, *size)
    return box.transformed(frame.transAxes + frame.figure.transSubfigure.inverted())


def _touch(one: tuple[Floats, Floats], other: tuple[Floats, Floats], tolerance: float) -> bool:
    if not np.array_equal(one[0], other[0], equal_nan=True):
        return False
    is_drawn = np.isfinite(one[1]) | np.isfinite(other[1])
    return bool(is_drawn.any() and (abs(one[1][is_drawn] - other[1][is_drawn]) <= tolerance).all())
