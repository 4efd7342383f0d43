"""The chance of a win within so many calls, and the limits that make a jackpot rare enough."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ...results.summary import JACKPOT_ODDS, call_limits
from ...support.terminal import counted
from ..figures import CHANCE, cells
from ..plots import style
from ..plots.curves import Curves, rising
from ..points import Points
from ..sentences import Finding, itemise
from ..topic import Column, Part, Plot, Topic
from ..wording import listed

_RAREST = 1e-7  # the least chance that the plot shows


def _finding(points: Points) -> Finding | None:
    if not call_limits(points.dataset):
        return None
    finding = Finding(
        "Jackpot",
        "The most calls that you can allow, if it is to be won in at most 1 game in "
        f"{', '.join(map(str, JACKPOT_ODDS[:-1]))} or {JACKPOT_ODDS[-1]}. "
        "With one jackpot game a night, read nights for games.",
    )
    return itemise(finding, points.games.having("mean_calls"), points.games.varying(), _limits)


def _limits(game: Points) -> str:
    parts = []
    for odds in JACKPOT_ODDS:
        (limit,) = game[f"limit_1_in_{odds}"]
        calls = "no limit found" if np.isnan(limit) else counted(int(limit), "call")
        parts.append(f"{calls} for 1 in {odds}")
    return f"{listed(parts)}."


def _columns(points: Points) -> Iterator[Column]:
    for limit in call_limits(points.dataset):
        yield Column(
            "The chance of a win within so many calls",
            f"within {limit}",
            cells(points, f"within_{limit}", CHANCE),
            "the chance that the game is won on that call or sooner.",
        )
    for odds in JACKPOT_ODDS:
        yield Column(
            "Call limits for a jackpot",
            f"limit for 1 in {odds}",
            cells(points, f"limit_1_in_{odds}"),
            "the most calls within which the game is won no more often than that. It is blank if "
            "even the earliest win is more likely.",
        )


def jackpot(dataset: xr.Dataset, ax: style.Axes) -> None:
    curves = Curves.of(dataset, style.MOST_LINES, cumulative=True)
    curves = curves.between(rising(curves.best, _RAREST))
    ax.set_yscale("log", nonpositive="mask")
    ax.set_ylim(max(np.min(curves.best, initial=0.1, where=curves.best > 0) / 2, _RAREST), 1.5)
    key = curves.overlay(ax, rising(curves.best, _RAREST, 0.9))
    ax.set_ylabel("chance of a win by this call (log scale)")
    ax.locator_params(axis="y", numticks=12)
    ax.yaxis.minorticks_off()
    ax.yaxis.set_major_formatter(lambda p, _: f"1 in {1 / p:,.0f}" if p < 1 else "certain")
    curves.finish(ax, "The chance of an early win", [key])


_PLOT = Plot(
    jackpot,
    Part.BY_CALL,
    "The same chances, stretched to show the rare ones. If a jackpot needs a win within so many "
    "calls, this is how often it is paid: “1 in 1,000” is once in a thousand games, on average.",
)
TOPIC = Topic(_finding, _columns, [_PLOT])
