"""Plots of one figure for each point."""

from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .compare import Z95, Estimates, compare, share_interval
from .selection import ANY_RESULT, NothingToPlot, Selection


def mean_calls(dataset: xr.Dataset, ax: Axes) -> None:
    compare(ax, _lengths(dataset), _mean_calls, "How long a game lasts", "mean calls")


def prizes(dataset: xr.Dataset, ax: Axes) -> None:
    if "prizes" not in dataset.coords:
        raise NothingToPlot("this plot needs `prizes`: run with, say, prizes=1,5,all")
    title = "How long it takes until so many cards have won"
    compare(ax, _lengths(dataset), _mean_calls, title, "mean calls", along="prizes")


def _lengths(dataset: xr.Dataset) -> Selection:
    points = Selection.having(dataset, "mean_calls", "exact_mean_calls", advice=ANY_RESULT)
    return points.regardless_of("my_cards")


def _mean_calls(points: Selection) -> Estimates:
    mean, margin = points.values("mean_calls"), Z95 * points.values("stderr_calls")
    return Estimates(points.values("exact_mean_calls"), mean, mean - margin, mean + margin)


def _share(name: str, points: Selection) -> Estimates:
    """A share of the games, which has an exact twin."""
    share = points.values(name)
    interval = share_interval(share, points.values("games_played"))
    return Estimates(points.values(f"exact_{name}"), share, *interval)


def my_chance(dataset: xr.Dataset, ax: Axes) -> None:
    advice = "run with, say, cards=200 my_cards=1,6,12"
    if "my_cards" not in dataset.coords:
        raise NothingToPlot(f"this plot needs `my_cards`: {advice}")
    points = Selection.having(dataset, "p_my_win", "exact_p_my_win", advice=advice)
    title, label = "My chance of a win", "games that I win or share"
    compare(ax, points, partial(_share, "p_my_win"), title, label, shares=True, along="my_cards")


def ties(dataset: xr.Dataset, ax: Axes) -> None:
    points = Selection.having(dataset, "p_tie", "exact_p_tie", advice=ANY_RESULT)
    points = points.regardless_of("my_cards")
    title = "How often the prize is shared"
    compare(ax, points, partial(_share, "p_tie"), title, "games tied", shares=True)


def independence_error(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Selection) -> Estimates:
        error = points.values("independent_mean_calls") - points.values("exact_mean_calls")
        none = np.full(len(points), np.nan)
        # Where the formula is right, the axis would otherwise magnify rounding errors.
        return Estimates(error.round(9), none, none, none)

    advice = "run with exact=true and deck=random, on a card small enough for exact answers"
    points = Selection.having(dataset, "independent_mean_calls", advice=advice)
    points = points.regardless_of("my_cards")
    title = "The error of treating cards as independent"
    compare(ax, points, measure, title, "mean calls: formula minus exact")


def won_by(dataset: xr.Dataset, ax: Axes) -> None:
    def measure(points: Selection) -> Estimates:
        share = points.values("won_by")
        interval = share_interval(share, points.values("games_played"))
        return Estimates(np.full(len(points), np.nan), share, *interval)

    advice = "run with won_by=true, games above 0 and a pattern that names its kinds, such as line"
    points = Selection.having(dataset, "won_by", advice=advice, by="shape_kind")
    points = points.regardless_of("my_cards")
    compare(ax, points, measure, "Which kind of shape won", "games won", shares=True)
