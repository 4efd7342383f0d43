"""Draw a curve for each point, against the number of calls."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import xarray as xr

from ...results.points import Floats
from ..points import Mask, Points
from . import style
from .selection import by_call, small_print, thinned

UNSEEN = 5e-4  # a smaller chance does not show on a linear scale
_MOST_MARKERS = 120


class Curves(NamedTuple):
    names: list[str]
    calls: Floats  # (call,)
    exact: Floats  # (point, call)
    simulated: Floats  # (point, call)
    notes: list[str]

    @classmethod
    def of(
        cls,
        dataset: xr.Dataset,
        most: int,
        *,
        cumulative: bool,
        simulated_cdf: Callable[[Points], Floats] = lambda points: points["cdf"],
    ) -> Self:
        """`simulated_cdf` gives the simulated figures of cumulative curves."""
        points = by_call(dataset)
        shown = thinned(points, points.varying(), most)
        if cumulative:
            exact, simulated = shown["exact_cdf"], simulated_cdf(shown)
        else:
            exact, games = shown["exact_pmf"], shown["games_played"]
            simulated = shown["histogram"] / np.where(games > 0, games, np.nan)[:, None]
        calls = dataset["call"].values.astype(float)
        keys = shown.varying()
        if "stage" not in keys and not shown.is_last_stage().all():
            keys.append("stage")  # or the curve of an earlier stage would pass for the whole game
        return cls(shown.names(keys), calls, exact, simulated, small_print(shown, points))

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

    def overlay(self, ax: style.Axes, markable: Mask) -> str:
        """Draw the curves on one scale, and return a note that explains them.

        Markers go at some of the `markable` places, (point, call).
        """
        marks = self.best if np.isnan(self.simulated).all() else self.simulated
        is_sparse = False
        for series, (best, mark) in enumerate(zip(self.best, marks, strict=True)):
            ax.plot(self.calls, best, **style.line(series))
            places = np.flatnonzero(markable[series])
            step = len(places) * len(marks) // _MOST_MARKERS + 1
            places = places[series % step :: step]  # staggered, as curves may coincide
            ax.plot(self.calls[places], mark[places], **style.marker(series, 5))
            is_sparse |= step > 1
        exact = [bool(np.isfinite(curve).any()) for curve in self.exact]
        names = [
            f"{name} (simulated)" if any(exact) and not known else name
            for name, known in zip(self.names, exact, strict=True)
        ]
        style.legend(ax, names)
        key = self._key("markers")
        return f"{key} Not every call has a marker." if is_sparse else key

    def stack(self, ax: style.Axes) -> str:
        """Draw the curves one above another, and return a note that explains them."""
        blue = style.colour(0)
        for row, (best, exact, simulated) in enumerate(
            zip(self.best, self.exact, self.simulated, strict=True)
        ):
            floor, scale = row + 0.4, 0.9 / (np.nanmax(best) or 1)
            bars = floor - scale * (best if np.isnan(self.simulated).all() else simulated)
            ax.fill_between(self.calls, floor, bars, step="mid", color=blue, alpha=0.3, linewidth=0)
            ax.plot(self.calls, floor - scale * exact, color=blue, linewidth=1)
        style.name_rows(ax, self.names)
        return self._key("bars")

    def finish(self, ax: style.Axes, title: str, notes: list[str]) -> None:
        style.whole_numbers(ax, self.calls, "calls")
        style.finish(ax, title, [*self.notes, *notes])


def rising(cdf: Floats, least: float, most: float = 1 - UNSEEN) -> Mask:
    """From the call on which each curve reaches `least` to that on which it reaches `most`."""
    return (cdf >= least) & ~(cdf - np.diff(cdf, prepend=0) >= most)
