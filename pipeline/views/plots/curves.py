"""Draw a curve for each point, against the number of calls."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import xarray as xr

from ...results.points import Floats
from ..points import Mask, Points
from . import style
from .compare import names_with_source
from .panels import Frame, Panels
from .selection import by_call

UNSEEN = 5e-4  # a smaller chance does not show on a linear scale
_MOST_MARKERS = 120


class Curves(NamedTuple):
    panels: Panels
    calls: Floats  # (call,)
    exact: Floats  # (point, call)
    simulated: Floats  # (point, call)

    @classmethod
    def of(
        cls,
        dataset: xr.Dataset,
        frame: Frame,
        *,
        cumulative: bool,
        simulated_cdf: Callable[[Points], Floats] = lambda points: points["cdf"],
    ) -> Self:
        """`simulated_cdf` gives the simulated figures of cumulative curves."""
        points = by_call(dataset)
        keys = points.varying()
        if "stage" not in keys and not points.is_last_stage().all():
            keys.append("stage")  # or the curve of an earlier stage would pass for the whole game
        panels = Panels(frame, points, keys)
        shown = panels.points
        if cumulative:
            exact, simulated = shown["exact_cdf"], simulated_cdf(shown)
        else:
            exact, games = shown["exact_pmf"], shown["games_played"]
            simulated = shown["histogram"] / np.where(games > 0, games, np.nan)[:, None]
        return cls(panels, dataset["call"].values.astype(float), exact, simulated)

    @property
    def best(self) -> Floats:
        return np.where(np.isnan(self.exact), self.simulated, self.exact)

    def between(self, visible: Mask) -> Self:
        """Keep the calls at which any curve is `visible`, (point, call), and one either side."""
        seen = np.flatnonzero(visible.any(axis=0))
        part = slice(max(seen[0] - 1, 0), seen[-1] + 2) if len(seen) else slice(None)
        return self._replace(
            calls=self.calls[part], exact=self.exact[:, part], simulated=self.simulated[:, part]
        )

    def _key(self, simulated_marks: str) -> str:
        if np.isnan(self.exact).all():
            return "Simulated."
        if np.isnan(self.simulated).all():
            return "Exact."
        return f"Lines are exact; {simulated_marks} are simulated."

    def overlay(self, markable: Mask) -> str:
        """Draw the curves on one scale, and return a note that explains them.

        Markers go at some of the `markable` places, (point, call).
        """
        panels, best = self.panels, self.best
        marks = best if np.isnan(self.simulated).all() else self.simulated
        most, size = (_MOST_MARKERS, 5) if len(panels.cells) == 1 else (_MOST_MARKERS // 3, 3.5)
        is_sparse = False
        for ax, series, (point, *_) in panels.series():
            panels.draw_line(ax, series, self.calls, best[point])
            places = np.flatnonzero(markable[point])
            step = len(places) * len(panels.names) // most + 1
            places = places[series % step :: step]  # staggered, as curves may coincide
            ax.plot(self.calls[places], marks[point, places], **style.marker(series, size))
            is_sparse |= step > 1
        panels.legend(names_with_source(panels, np.isfinite(self.exact[:, 0])))
        key = self._key("markers")
        return f"{key} Not every call has a marker." if is_sparse else key

    def stack(self) -> str:
        """Draw the curves one above another, and return a note that explains them."""
        blue, best = style.colour(0), self.best
        rows = self.panels.numbers[:, None] + 0.4
        scales = 0.9 / np.nanmax(best, axis=1, keepdims=True, initial=1e-300)
        bars = rows - scales * (best if np.isnan(self.simulated).all() else self.simulated)
        lines = rows - scales * self.exact
        for ax, here in self.panels.cells:
            # One patch holds all the rows, which is much quicker than one for each.
            x = np.tile([*self.calls, np.nan], here.sum())
            tops = np.pad(bars[here], [(0, 0), (0, 1)]).ravel()
            floors = rows[here].repeat(len(self.calls) + 1)
            ax.fill_between(x, floors, tops, step="mid", color=blue, alpha=0.3, linewidth=0)
            ax.plot(self.calls, lines[here].T, color=blue, linewidth=1)
        self.panels.name_rows(self.panels.names)
        return self._key("bars")

    def finish(self, title: str, notes: list[str]) -> None:
        style.whole_numbers(self.panels.lead, self.calls, "calls")
        self.panels.finish(title, notes)


def rising(cdf: Floats, least: float, most: float = 1 - UNSEEN) -> Mask:
    """From the call on which each curve reaches `least` to that on which it reaches `most`."""
    return (cdf >= least) & ~(cdf - np.diff(cdf, prepend=0) >= most)
