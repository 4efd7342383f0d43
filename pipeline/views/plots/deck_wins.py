"""Each card's share of a deck's wins."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from numpy.typing import NDArray

from . import style
from .compare import Estimates, draw_rows, share_interval
from .selection import Floats, NothingToPlot, Selection

_MOST_POINTS = 4
_ADVICE = "run with deck=FILE and games above 0"


def card_wins(dataset: xr.Dataset, ax: Axes) -> None:
    if "card_id" not in dataset.dims:
        raise NothingToPlot(f"this plot needs card_wins along `card_id`: {_ADVICE}")
    # A count is 0, not NaN, at the points that played no deck.
    totals = dataset["card_wins"].sum("card_id")
    dataset = dataset.assign(wins=totals.where(totals > 0))
    points = Selection.having(dataset, "wins", advice=_ADVICE)
    shown = points.thinned(points.varying(), _MOST_POINTS)

    # A card of another deck counts 0 too, and nothing tells it from a card that never won.
    wins = shown.values("card_wins").astype(float)
    wins[wins == 0] = np.nan
    won = np.isfinite(wins).any(axis=0)
    ids, names = dataset["card_id"].values[won], shown.names(shown.varying())
    shares = wins[:, won] / shown.values("wins")[:, None]
    if len(ids) <= style.MOST_ROWS:
        key = _by_name(ax, names, ids, shares, shown)
    else:
        key = _by_rank(ax, names, ids, shares)
    left_out = "Cards with no win are left out." if np.isnan(wins).any() else ""
    style.grid(ax)
    style.finish(ax, "Each card's share of the wins", [*shown.notes(points), key, left_out])


def _by_name(
    ax: Axes, names: list[str], ids: NDArray[Any], shares: Floats, points: Selection
) -> str:
    series = {}
    for name, share, wins, games in zip(
        names, shares, points.values("wins"), points.values("games_played"), strict=True
    ):
        # The trials are games, and a tied game holds several wins.
        low, high = share_interval((share * wins / games).clip(max=1), games)
        none = np.full(len(ids), np.nan)
        series[name] = (
            range(len(ids)),
            Estimates(none, share, *np.array([low, high]) * games / wins),
        )
    draw_rows(ax, [*map(str, ids)], series)
    ax.set_xlabel("share of the wins")
    ax.xaxis.set_major_formatter(style.percent)
    if np.isnan(shares).any():  # the points have different cards, so no one share is the equal one
        return "Simulated, with 95% intervals."
    ax.axvline(1 / len(ids), color="grey", linewidth=1, linestyle=":", zorder=0)
    return "Simulated, with 95% intervals. The dotted line is an equal share."


def _by_rank(ax: Axes, names: list[str], ids: NDArray[Any], shares: Floats) -> str:
    ranks = np.arange(1.0, len(ids) + 1)
    for series, share in enumerate(shares):
        ax.plot(ranks, -np.sort(-share), **style.line(series))
    style.whole_numbers(ax, ranks, "cards, from the most wins to the fewest")
    style.legend(ax, names, markers=False)
    ax.set_ylabel("share of the wins")
    ax.set_ylim(0, 1.05 * np.nanmax(shares))
    ax.yaxis.set_major_formatter(style.percent)
    first = ids[np.nanargmax(np.nansum(shares, axis=0))]
    return f"Simulated. Too many cards to name; {first} won the most."
