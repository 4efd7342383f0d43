"""The chance of a win within so many calls, and the limits that make a jackpot rare enough."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import xarray as xr

from ...results.summary import JACKPOT_ODDS, call_limits
from ...support.terminal import counted
from ..figures import CHANCE, ODDS, cells, in_words
from ..plots import style
from ..plots.curves import Curves, rising
from ..points import Points, spread
from ..sentences import MOST_PATTERNS, Finding, itemise
from ..topic import Column, Part, Plot, Topic
from ..wording import listed

_MOST_LIMITS = 8  # in a sentence
_RAREST = 1e-7  # the least chance that the plot shows


def _list_games(
    finding: Finding, points: Points, describe: Callable[[Points], Iterator[str]]
) -> Finding | None:
    """Add a sentence on each game, and on each of its stages too if there is room."""
    if not call_limits(points.dataset):
        return None
    games = points.games
    if len(games) > MOST_PATTERNS and len(points.whole_games) < len(games):
        games = points.whole_games
        note = "For a game with stages, these figures are for the last stage."
        finding = finding._replace(after=f"{finding.after} {note}")

    def sentence(game: Points) -> str:
        source = " (simulated)" if game.is_simulated("mean_calls")[0] else ""
        return f"{listed(describe(game))}{source}."

    return itemise(finding, games.having("mean_calls"), games.varying(), sentence)


def _chances(points: Points) -> Finding | None:
    limits = [limit for limit in call_limits(points.dataset) if f"within_{limit}" in points]
    shown = [limits[place] for place in spread(len(limits), _MOST_LIMITS)]
    after = "The tables have the other limits." if len(shown) < len(limits) else ""
    finding = Finding("Within the limit", "The chance that the game is won so soon.", after=after)
    return _list_games(finding, points, partial(_chances_of_a_game, shown)) if shown else None


def _chances_of_a_game(limits: list[int], game: Points) -> Iterator[str]:
    for limit in limits:
        yield f"{in_words(game, 0, f'within_{limit}', ODDS)} by call {limit}"


def _call_limits(points: Points) -> Finding | None:
    text = (
        "The most calls that you can allow, if it is to be won in at most 1 game in "
        f"{', '.join(map(str, JACKPOT_ODDS[:-1]))} or {JACKPOT_ODDS[-1]}. "
        "With one jackpot game a night, read nights for games."
    )
    return _list_games(Finding("Jackpot", text), points, _limits_of_a_game)


def _limits_of_a_game(game: Points) -> Iterator[str]:
    for odds in JACKPOT_ODDS:
        (limit,) = game[f"limit_1_in_{odds}"]
        calls = "no limit found" if np.isnan(limit) else counted(int(limit), "call")
        yield f"{calls} for 1 in {odds}"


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
TOPIC = Topic([_chances, _call_limits], _columns, [_PLOT])
