"""Plots against the number of calls, with a curve for each point."""

from typing import NamedTuple, Self

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator
from numpy.typing import NDArray

from . import style
from .selection import ANY_RESULT, Floats, NothingToPlot, Selection

_MOST_OVERLAID = 4  # distributions; more are given a row each
_MOST_STACKED = 48
_RAREST = 1e-7  # on the log scale
_UNSEEN = 5e-4  # on a linear one
_MOST_MARKERS = 120


class _Curves(NamedTuple):
    names: list[str]
    calls: Floats  # (call,)
    exact: Floats  # (point, call)
    simulated: Floats  # (point, call)
    notes: list[str]

    @classmethod
    def of(cls, dataset: xr.Dataset, most: int, *, cumulative: bool) -> Self:
        if "call" not in dataset.dims:
            raise NothingToPlot("this plot needs the `call` dimension; select a slice of it")
        points = Selection.having(dataset, "cdf", "exact_cdf", advice=ANY_RESULT)
        points = points.regardless_of("my_cards")
        shown = points.thinned(points.varying(), most)
        if cumulative:
            exact, simulated = shown.values("exact_cdf"), shown.values("cdf")
        else:
            exact, games = shown.values("exact_pmf"), shown.values("games_played")
            simulated = shown.values("histogram") / np.where(games > 0, games, np.nan)[:, None]
        calls = dataset["call"].values.astype(float)
        return cls(shown.names(shown.varying()), calls, exact, simulated, shown.notes(points))

    @property
    def best(self) -> Floats:
        return np.where(np.isnan(self.exact), self.simulated, self.exact)

    def between(self, visible: NDArray[np.bool_]) -> Self:
        """Cut to the calls at which any curve is `visible`, (point, call), and one either side."""
        seen = np.flatnonzero(visible.any(axis=0))
        part = slice(max(seen[0] - 1, 0), seen[-1] + 2) if len(seen) else slice(None)
        return self._replace(
            calls=self.calls[part], exact=self.exact[:, part], simulated=self.simulated[:, part]
        )

    def key(self, simulated_marks: str) -> str:
        if np.isnan(self.exact).all():
            return "Simulated."
        if np.isnan(self.simulated).all():
            return "Exact."
        return f"Lines are exact; {simulated_marks} are simulated."


def distribution(dataset: xr.Dataset, ax: Axes) -> None:
    curves = _Curves.of(dataset, _MOST_STACKED, cumulative=False)
    curves = curves.between(curves.best > _UNSEEN)
    if len(curves.names) <= _MOST_OVERLAID:
        notes = [_overlay(ax, curves, curves.best > _UNSEEN)]
        ax.set_ylabel("games that end on this call")
        ax.yaxis.set_major_formatter(style.percent)
        ax.set_ylim(bottom=0)
    else:
        notes = [_stack(ax, curves), "Each row is scaled to its own peak."]
    _finish(ax, curves, "The call on which a game ends", notes)


def chance_by_call(dataset: xr.Dataset, ax: Axes) -> None:
    curves = _Curves.of(dataset, style.MOST_LINES, cumulative=True)
    curves = curves.between(_rising(curves.best, _UNSEEN))
    key = _overlay(ax, curves, _rising(curves.best, 0.01, 0.99))
    ax.set_ylabel("chance of a win by this call")
    ax.yaxis.set_major_formatter(style.percent)
    plays_on = "prizes" in dataset.coords and (dataset["prizes"] > 1).any()
    event = "every prize is won" if plays_on else "someone has won"
    _finish(ax, curves, f"The chance that {event}", [key])


def jackpot(dataset: xr.Dataset, ax: Axes) -> None:
    curves = _Curves.of(dataset, style.MOST_LINES, cumulative=True)
    curves = curves.between(_rising(curves.best, _RAREST))
    ax.set_yscale("log", nonpositive="mask")
    ax.set_ylim(max(np.min(curves.best, initial=0.1, where=curves.best > 0) / 2, _RAREST), 1.5)
    key = _overlay(ax, curves, _rising(curves.best, _RAREST, 0.9))
    ax.set_ylabel("chance of a win by this call (log scale)")
    ax.yaxis.set_major_locator(LogLocator(numticks=12))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_formatter(lambda p, _: f"1 in {1 / p:,.0f}" if p < 1 else "certain")
    _finish(ax, curves, "The chance of an early win", [key])


def _rising(cdf: Floats, least: float, most: float = 1 - _UNSEEN) -> NDArray[np.bool_]:
    """From the call on which each curve reaches `least` to that on which it reaches `most`."""
    return (cdf >= least) & (cdf - np.diff(cdf, prepend=0) < most)


def _overlay(ax: Axes, curves: _Curves, markable: NDArray[np.bool_]) -> str:
    """Draw on one scale, with markers at some of the `markable` places, (point, call)."""
    marks = curves.best if np.isnan(curves.simulated).all() else curves.simulated
    thinned = False
    for series, (best, mark) in enumerate(zip(curves.best, marks, strict=True)):
        ax.plot(curves.calls, best, **style.line(series))
        places = np.flatnonzero(markable[series])
        step = len(places) * len(marks) // _MOST_MARKERS + 1
        places = places[series % step :: step]  # staggered, for curves that coincide
        ax.plot(curves.calls[places], mark[places], **style.marker(series, 5))
        thinned |= step > 1
    exact = [bool(np.isfinite(curve).any()) for curve in curves.exact]
    names = [
        f"{name} (simulated)" if any(exact) and not known else name
        for name, known in zip(curves.names, exact, strict=True)
    ]
    style.legend(ax, names)
    key = curves.key("markers")
    return f"{key} Not every call has a marker." if thinned else key


def _stack(ax: Axes, curves: _Curves) -> str:
    """Draw a row for each curve."""
    blue = style.colour(0)
    for row, (best, exact, simulated) in enumerate(
        zip(curves.best, curves.exact, curves.simulated, strict=True)
    ):
        floor, scale = row + 0.4, 0.9 / (np.nanmax(best) or 1)
        bars = floor - scale * (best if np.isnan(curves.simulated).all() else simulated)
        ax.fill_between(curves.calls, floor, bars, step="mid", color=blue, alpha=0.3, linewidth=0)
        ax.plot(curves.calls, floor - scale * exact, color=blue, linewidth=1)
    style.name_rows(ax, curves.names)
    return curves.key("bars")


def _finish(ax: Axes, curves: _Curves, title: str, notes: list[str]) -> None:
    style.whole_numbers(ax, curves.calls, "calls")
    style.grid(ax)
    style.finish(ax, title, [*curves.notes, *notes])
