"""The report's plots, for your own figures.

Each function takes the dataset of a sweep, a selection from one or a join of several. It draws on
`ax`, or else on a new pyplot figure, and returns the axes. If the dataset lacks what the plot
shows, it raises a ValueError that says how to get it.

`row` and `col` each name a swept key, whose values then get a row or a column of panels. The panels
are the `child_axes` of the axes that are returned.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .views import sizing as _sizing
from .views.plots.panels import Frame as _Frame
from .views.topics import PLOTS as _PLOTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from xarray import Dataset

    _Ax = Axes | None
    _Key = str | None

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


def mean_calls(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The mean calls in a game: simulated, with 95% intervals, on the exact curve."""
    return _draw("mean_calls", dataset, ax, row, col)


def stages(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """When each stage of a game is won, on one time line. Needs a pattern such as `line+x`."""
    return _draw("stages", dataset, ax, row, col)


def prizes(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The mean calls against the number of prizes. Needs a run with `prizes`."""
    return _draw("prizes", dataset, ax, row, col)


def my_chance(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The chance that one of my cards wins, against how many I hold. Needs `my_cards`."""
    return _draw("my_chance", dataset, ax, row, col)


def distribution(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The share of games that end on each call."""
    return _draw("distribution", dataset, ax, row, col)


def chance_by_call(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The chance that some card has won by each call."""
    return _draw("chance_by_call", dataset, ax, row, col)


def jackpot(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The chance that some card has won by each call, on a log scale."""
    return _draw("jackpot", dataset, ax, row, col)


def ties(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The share of games with more than one winning card."""
    return _draw("ties", dataset, ax, row, col)


def independence_error(
    dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None
) -> Axes:
    """The mean calls by the formula 1−(1−p)^K, minus the exact mean. Needs exact answers."""
    return _draw("independence_error", dataset, ax, row, col)


def won_by(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """The share of games that each kind of shape won. Needs a run with `won_by=true`."""
    return _draw("won_by", dataset, ax, row, col)


def card_wins(dataset: Dataset, ax: _Ax = None, *, row: _Key = None, col: _Key = None) -> Axes:
    """Each card's share of the wins. Needs a run with a `deck` of real cards."""
    return _draw("card_wins", dataset, ax, row, col)


def patterns(dataset: Dataset, ax: _Ax = None) -> Axes:
    """The shapes of each pattern, drawn on small cards."""
    return _draw("patterns", dataset, ax)


def _draw(name: str, dataset: Dataset, ax: _Ax, row: _Key = None, col: _Key = None) -> Axes:
    keys = [key and key.replace(".", "_") for key in (row, col)]
    if row and keys[0] == keys[1]:
        raise ValueError(f"row and col are both {row!r}; give each a key of its own")
    if ax is not None:
        _PLOTS[name].draw(dataset, _Frame(ax, keys[0], keys[1], is_given=True))
        _sizing.make_room(ax)
        return ax

    from matplotlib import pyplot  # only here, as it chooses a backend

    figure = pyplot.figure()
    ax = _sizing.fill(figure)
    try:
        _PLOTS[name].draw(dataset, _Frame(ax, keys[0], keys[1]))
    except BaseException:
        pyplot.close(figure)  # or a notebook would show it, empty
        raise
    _sizing.fit(figure, ax)
    return ax
