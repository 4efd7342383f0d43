"""The stages of a game on one time line, with a row for each game."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from ...results.summary import ROUNDING, Floats, first_call
from . import style
from .selection import ANY_RESULT, NothingToPlot, Selection

_MOST_GAMES = 24
_SHARES = (0.1, 0.5, 0.9)  # of games, at a bar's start, its marker and its end


def stages(dataset: xr.Dataset, ax: Axes) -> None:
    if "stage" not in dataset.coords:
        raise NothingToPlot("this plot needs stages: run with, say, pattern=line+blackout")
    if "call" not in dataset.dims:
        raise NothingToPlot("this plot needs the `call` dimension; select a slice of it")
    points = Selection.having(dataset, "cdf", "exact_cdf", advice=ANY_RESULT)
    points = points.regardless_of("my_cards")
    shown = points.thinned(points.varying(but=["stage"]), _MOST_GAMES)
    keys = shown.varying(but=["stage"]) or [key for key in ("cards",) if key in shown.keys]
    games = {name: row for row, name in enumerate(shown.groups(keys))}
    rows = np.array([games[name] for name in shown.names(keys)])
    early, usual, late = _calls(shown)

    numbers = np.unique(shown["stage"]).tolist()
    for series, stage in enumerate(numbers):
        at = shown["stage"] == stage
        # Each a little lower than the last, as their bars may overlap.
        y = rows[at] + 0.36 * ((series + 0.5) / len(numbers) - 0.5)
        ax.hlines(y, early[at], late[at], style.colour(series), linewidth=5, alpha=0.35)
        ax.plot(usual[at], y, **style.marker(series))
    style.name_rows(ax, games)
    style.legend(ax, [shown.words.name({"stage": stage}) for stage in numbers], lines=False)
    style.whole_numbers(ax, np.arange(np.nanmax([*late, 1]) + 1), "calls")
    ax.set_xlim(left=0)
    style.grid(ax)
    is_exact = np.isfinite(shown.values("exact_cdf")[:, 0])
    source = "Exact." if is_exact.all() else "Partly exact." if is_exact.any() else "Simulated."
    key = "A marker is the median call; its bar holds the middle 8 games in 10."
    style.finish(ax, "When each stage is won", [*shown.notes(points), key, source])


def _calls(points: Selection) -> list[Floats]:
    exact, calls = points.values("exact_cdf"), points.dataset["call"].values
    cdf = np.where(np.isnan(exact), points.values("cdf"), exact)
    return [first_call(calls, cdf >= share - ROUNDING) for share in _SHARES]
