"""Plots of one figure for each point."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .compare import Z95, Estimates, compare, share_interval
from .selection import ANY_RESULT, Points


def mean_calls(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Points) -> Estimates:
        mean, margin = points.values("mean_calls"), Z95 * points.values("stderr_calls")
        return Estimates(points.values("exact_mean_calls"), mean, mean - margin, mean + margin)

    points = Points.having(dataset, "mean_calls", "exact_mean_calls", advice=ANY_RESULT)
    compare(ax, points, measure, "How long a game lasts", "mean calls")


def ties(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Points) -> Estimates:
        share = points.values("p_tie")
        interval = share_interval(share, points.values("games_played"))
        return Estimates(points.values("exact_p_tie"), share, *interval)

    points = Points.having(dataset, "p_tie", "exact_p_tie", advice=ANY_RESULT)
    compare(ax, points, measure, "How often the prize is shared", "games tied", shares=True)


def independence_error(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Points) -> Estimates:
        error = points.values("independent_mean_calls") - points.values("exact_mean_calls")
        none = np.full(len(points), np.nan)
        # Where the formula is right, the axis would otherwise magnify rounding errors.
        return Estimates(error.round(9), none, none, none)

    advice = "run with exact=true and deck=random, on a card small enough for exact answers"
    points = Points.having(dataset, "independent_mean_calls", advice=advice)
    title = "The error of treating cards as independent"
    compare(ax, points, measure, title, "mean calls: formula minus exact")


def won_by(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Points) -> Estimates:
        share = points.values("won_by")
        interval = share_interval(share, points.values("games_played"))
        return Estimates(np.full(len(points), np.nan), share, *interval)

    advice = "run with won_by=true, games above 0 and a pattern that names its kinds, such as line"
    points = Points.having(dataset, "won_by", advice=advice, by="shape_kind")
    compare(ax, points, measure, "Which kind of shape won", "games won", shares=True)
