"""How far out the common formula is that treats the cards as independent."""

import numpy as np
import xarray as xr

from ...results.points import Floats
from ..plots.compare import Estimates, compare, shows_a_trend
from ..plots.panels import Frame
from ..plots.selection import to_plot
from ..points import Points
from ..topic import Part, Plot, Topic

_ROUNDING = 1e-6  # calls; a smaller error is due to rounding alone


def _error(points: Points) -> Floats:
    return points.best("independent_mean_calls") - points.best("exact_mean_calls")


def independence_error(dataset: xr.Dataset, frame: Frame) -> None:
    def measure(points: Points) -> Estimates:
        none = np.full(len(points), np.nan)
        # Where the formula is right, the axis would otherwise magnify rounding errors.
        return Estimates(_error(points).round(9), none, none, none)

    advice = "run with exact=true and deck=random, on a card small enough for exact answers"
    points = to_plot(dataset, "independent_mean_calls", advice=advice)
    title = "The error of treating cards as independent"
    compare(frame, points, measure, title, "mean calls: formula minus exact")


_PLOT = Plot(
    independence_error,
    Part.DETAIL,
    "A common shortcut, 1 − (1 − p)ᴷ, treats K cards as if each had a game of its own, but they "
    "all hear the same calls. Below zero, the shortcut ends the game too soon by that many calls, "
    "and above zero too late.",
    lambda points: shows_a_trend(points, _error(points), _ROUNDING),
)
TOPIC = Topic(plots=[_PLOT])
