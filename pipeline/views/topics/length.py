"""How long a game lasts."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ...results.labels import without_unset_labels
from ...support.terminal import counted
from ..figures import ABOUT, WITH_ERROR, about, cells
from ..plots import style
from ..plots.compare import compare, mean_calls_at
from ..plots.curves import UNSEEN, Curves, rising
from ..plots.panels import Frame
from ..plots.selection import to_plot
from ..points import Points
from ..sentences import Finding, where
from ..topic import Column, Part, Plot, Topic
from ..vocabulary import QUESTION_KEYS

SECTION = "How long a game lasts"
_MOST_OVERLAID = 4  # distributions on one scale; any more are stacked one above another


def _finding(points: Points) -> Finding | None:
    keys, games = points.whole_games.varying(), points.whole_games.having("mean_calls")
    if not len(games):
        return None
    means = games.best("mean_calls")
    quickest, slowest = int(means.argmin()), int(means.argmax())
    if quickest == slowest:
        named = where(games, 0, keys) if len(games) == 1 else ""
        return Finding("How long", f"A game{named} {_lasts(games.take([0]))}")
    return Finding(
        "How long",
        f"At its quickest{where(games, quickest, keys)}, a game {_lasts(games.take([quickest]))} "
        f"At its slowest{where(games, slowest, keys)}, it {_lasts(games.take([slowest]))}",
    )


def _lasts(game: Points) -> str:
    usually = f"usually takes about {counted(int(game.best('median_calls')[0]), 'call')}"
    (p99,) = game.call_by_which(0.99)
    by_p99 = f"by {ABOUT * bool(game.is_simulated('p90_calls')[0])}call {p99:.0f}"
    if p99 == game.best("p90_calls")[0]:
        return f"{usually}; 99 in 100 are over {by_p99}."
    nearly_all = f", and 99 in 100 {by_p99}" if np.isfinite(p99) else ""
    by_p90 = f"by {about(game, 0, 'p90_calls', before='call ')}"
    return f"{usually}; 9 in 10 are over {by_p90}{nearly_all}."


def _columns(points: Points) -> Iterator[Column]:
    if points.games_each is None and points["games_played"].any():
        played = cells(points, "games_played", ",.0f")
        yield Column(SECTION, "played", played, "the games that were simulated.")
    yield Column(
        SECTION,
        "mean calls",
        cells(points, "mean_calls", WITH_ERROR, simulated=True),
        "the average of the simulated games, ± its standard error, which is about how far luck "
        "has moved it.",
    )
    meaning = "the average, calculated, so that luck has no part in it."
    yield Column(SECTION, "exact mean", cells(points, "exact_mean_calls", ".6f"), meaning)
    over = "have finished this stage" if "stage" in points else "are over"
    meaning = f"half of all games {over} by this call."
    yield Column(SECTION, "median", cells(points, "median_calls"), meaning, "half over by")
    meaning = f"nine games in ten {over} by this call."
    yield Column(SECTION, "90th", cells(points, "p90_calls"), meaning, "9 in 10 over by")


def mean_calls(dataset: xr.Dataset, frame: Frame) -> None:
    points = to_plot(dataset, "mean_calls", "exact_mean_calls")
    compare(frame, points, mean_calls_at, "How long a game lasts", "mean calls")


def _has_lengths_to_compare(points: Points) -> bool:
    """One game would be a lone dot, and if only its prizes vary, their own plot shows the same."""
    return bool(points.having("mean_calls").varying(but=[*QUESTION_KEYS, "prizes"]))


def distribution(dataset: xr.Dataset, frame: Frame) -> None:
    curves = Curves.of(dataset, frame, cumulative=False)
    curves = curves.between(curves.best > UNSEEN)
    ax = curves.panels.lead
    if len(curves.panels.names) <= _MOST_OVERLAID:
        notes = [curves.overlay(curves.best > UNSEEN)]
        ax.set_ylabel("games that end on this call")
        ax.yaxis.set_major_formatter(style.percent)
        ax.set_ylim(bottom=0)
    else:
        notes = [curves.stack(), "Each row is scaled to its own peak."]
    curves.finish("The call on which a game ends", notes)


def chance_by_call(dataset: xr.Dataset, frame: Frame) -> None:
    curves = Curves.of(dataset, frame, cumulative=True)
    curves = curves.between(rising(curves.best, UNSEEN))
    ax, key = curves.panels.lead, curves.overlay(rising(curves.best, 0.01, 0.99))
    ax.set_ylabel("chance of a win by this call")
    ax.yaxis.set_major_formatter(style.percent)
    plays_on = "prizes" in dataset.coords and (dataset["prizes"] > 1).any()
    event = "every prize is won" if plays_on else "someone has won"
    if "stage" in without_unset_labels(dataset).coords:
        event = "the game or its stage is over"
    curves.finish(f"The chance that {event}", [key])


_PLOTS = [
    Plot(
        mean_calls,
        Part.OVERVIEW,
        "The average number of calls in a game. An interval shows how far luck could have "
        "moved a simulated figure, and is often too small to see.",
        _has_lengths_to_compare,
    ),
    Plot(
        distribution,
        Part.BY_CALL,
        "Some games end early and some run long. The higher the curve, the more games end on "
        "exactly that call; the wider it is, the harder a game's length is to foretell.",
    ),
    Plot(
        chance_by_call,
        Part.BY_CALL,
        "Find a number of calls along the bottom, and read off the chance that the game is over "
        "by then. Half of all games are over where the curve crosses 50%.",
    ),
]
TOPIC = Topic([_finding], _columns, _PLOTS, lambda points: points.is_simulated("mean_calls"))
