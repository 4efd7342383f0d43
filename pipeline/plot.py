"""The report's plots, for your own figures.

Each function takes the dataset of a sweep, a selection from one or a join of several. It draws on
`ax`, or else on a new pyplot figure, and returns the axes. If the dataset lacks what the plot
shows, it raises a ValueError that says how to get it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .views.sizing import fit as _fit
from .views.topics import PLOTS as _PLOTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from xarray import Dataset

__all__ = [
    "card_wins",
    "chance_by_call",
    "distribution",
    "independence_error",
    "jackpot",
    "mean_calls",
    "my_chance",
    "patterns",
    "prizes",
    "stages",
    "ties",
    "won_by",
]


def mean_calls(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The mean calls in a game: simulated, with 95% intervals, on the exact curve."""
    return _draw("mean_calls", dataset, ax)


def stages(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """When each stage of a game is won, on one time line. Needs a pattern such as `line+x`."""
    return _draw("stages", dataset, ax)


def prizes(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The mean calls against the number of prizes. Needs a run with `prizes`."""
    return _draw("prizes", dataset, ax)


def my_chance(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The chance that one of my cards wins, against how many I hold. Needs `my_cards`."""
    return _draw("my_chance", dataset, ax)


def distribution(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The share of games that end on each call."""
    return _draw("distribution", dataset, ax)


def chance_by_call(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The chance that some card has won by each call."""
    return _draw("chance_by_call", dataset, ax)


def jackpot(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The chance that some card has won by each call, on a log scale."""
    return _draw("jackpot", dataset, ax)


def ties(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The share of games with more than one winning card."""
    return _draw("ties", dataset, ax)


def independence_error(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The mean calls by the formula 1−(1−p)^K, minus the exact mean. Needs exact answers."""
    return _draw("independence_error", dataset, ax)


def won_by(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The share of games that each kind of shape won. Needs a run with `won_by=true`."""
    return _draw("won_by", dataset, ax)


def card_wins(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """Each card's share of the wins. Needs a run with a `deck` of real cards."""
    return _draw("card_wins", dataset, ax)


def patterns(dataset: Dataset, ax: Axes | None = None) -> Axes:
    """The shapes of each pattern, drawn on small cards."""
    return _draw("patterns", dataset, ax)


def _draw(name: str, dataset: Dataset, ax: Axes | None) -> Axes:
    if ax is not None:
        _PLOTS[name].draw(dataset, ax)
        return ax

    from matplotlib import pyplot  # only here, as it chooses a backend

    figure, ax = pyplot.subplots()
    try:
        _PLOTS[name].draw(dataset, ax)
    except BaseException:
        pyplot.close(figure)  # or a notebook would show it, empty
        raise
    _fit(figure, ax)
    return ax
