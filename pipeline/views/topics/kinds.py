"""Which kind of shape wins, such as a row, a column or a diagonal. This is always simulated."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import xarray as xr

from ...support.terminal import counted, printable
from ..figures import CHANCE, cells, in_words
from ..plots.compare import compare_shares
from ..plots.panels import Frame
from ..plots.selection import to_plot
from ..points import Mask, Places, Points
from ..sentences import MOST_IN_A_SENTENCE, Finding, itemise
from ..topic import Column, Part, Plot, Topic
from ..wording import listed

_MOST_COLUMNS = 6


def _has_several_kinds(points: Points) -> Mask:
    """Whether each point has counted the wins of more than one kind of shape."""
    if "shape_kind" not in points.dataset.dims:
        return np.zeros(len(points), bool)
    kinds: Places = np.isfinite(points["won_by"]).sum(axis=1)
    return kinds > 1


def _by_kind(points: Points) -> dict[str, Points]:
    """For each kind of shape, the points with only that kind's share as their `won_by`."""
    names = [name for name in ("won_by", "stderr_won_by") if name in points]
    return {
        kind: replace(points, columns=points.columns | {n: points[n][:, place] for n in names})
        for place, kind in enumerate(points.dataset["shape_kind"].values)
    }


def _finding(points: Points) -> Finding | None:
    finding = Finding(
        "Which shape wins",
        "The share of games that each kind of shape wins. Several can be complete at once.",
    )
    games = points.games.take(_has_several_kinds(points.games))
    return itemise(finding, games, points.games.varying(), _shares_of_kinds, most=3)


def _shares_of_kinds(game: Points) -> str:
    known = {kind: one for kind, one in _by_kind(game).items() if np.isfinite(one["won_by"][0])}
    commonest = sorted(known, key=lambda kind: -known[kind]["won_by"][0])[:MOST_IN_A_SENTENCE]
    parts = [f"{kind} {in_words(known[kind], 0, 'won_by', CHANCE)}" for kind in commonest]
    if rest := len(known) - len(parts):
        parts.append(counted(rest, "rarer kind"))
    return f"{listed(parts)}."


def _columns(points: Points) -> Iterator[Column]:
    meaning = "the games in which that kind of shape was part of the win."
    if 0 < points.dataset.sizes.get("shape_kind", 0) <= _MOST_COLUMNS:
        for kind, of_kind in _by_kind(points).items():
            shares = cells(of_kind, "won_by", ".1%")
            yield Column("Which kind of shape won", printable(f"by {kind}"), shares, meaning)


def won_by(dataset: xr.Dataset, frame: Frame) -> None:
    advice = "run with won_by=true, games above 0 and a pattern that names its kinds, such as line"
    points = to_plot(dataset, "won_by", advice=advice, by="shape_kind")
    compare_shares(frame, points, "won_by", "Which kind of shape won", "games won")


_PLOT = Plot(
    won_by,
    Part.DETAIL,
    "The share of games in which each kind of shape was part of the win. Several kinds can be "
    "complete at once, so the shares may add up to more than 100%. Where each column has its own "
    "range of numbers, a crowd favours rows over columns: the first few random calls soon reach "
    "every column, which a row needs, but seldom fill one.",
    # Where a pattern has only one kind of shape, that kind wins every game.
    lambda points: bool(_has_several_kinds(points).any()),
)
TOPIC = Topic([_finding], _columns, [_PLOT], _has_several_kinds)
