"""Whether a deck's cards win equally often.

Of the games that just one of two equally good cards wins, each card takes half, as by the toss of
a coin. Hoeffding's inequality bounds the chance of a given lead, and the bound is multiplied by the
number of pairs of cards. It holds for any number of games, and however the cards' wins go together.
"""

import json
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ...results.chances import percent, share_interval
from ...results.points import Floats
from ...support.terminal import counted
from ..plots import style
from ..plots.compare import Estimates, mark_rows
from ..plots.panels import Frame, Panels
from ..plots.selection import NothingToPlot, to_plot
from ..points import Points
from ..sentences import MOST_ITEMS, Finding
from ..topic import Part, Plot, Topic
from .ties import can_tie

FALSE_ALARMS = 1e-3  # the chance, at most, that a report on fair decks calls one of them unfair
_MOST_POINTS = 4  # in the plot
_ADVICE = "run with deck=FILE and games above 0"


class _Extremes(NamedTuple):
    """The best and the worst card of one point."""

    best: str
    most: int
    worst: str
    fewest: int
    luck: float  # the greatest lead, in wins, that is put down to chance

    @property
    def evidence(self) -> float:
        """The best card's lead over the worst, in units of `luck`. Above 1, the deck is unfair."""
        return (self.most - self.fewest) / self.luck


def lead_by_luck(most: int, fewest: int, cards: int, false_alarms: float) -> float:
    """The lead in wins that equally good cards exceed with a chance of `false_alarms` at most."""
    return sqrt(2 * (most + fewest) * log(cards * (cards - 1) / false_alarms))


def _finding(points: Points) -> Finding | None:
    games = points.games
    if "card_id" not in games.dataset.dims:
        return None
    keys = games.varying()
    points = games.take(can_tie(games) & (games["card_wins"].sum(axis=1) > 0))
    extremes = _extremes_by_point(points)
    if not extremes:
        return None
    shown = sorted(sorted(extremes, key=lambda point: -extremes[point].evidence)[:MOST_ITEMS])
    items = [
        (points.name(point, keys), _in_words(extremes[point], int(points["games_played"][point])))
        for point in shown
    ]
    after = ""
    if len(shown) < len(extremes):
        unfair = sum(each.evidence > 1 for each in extremes.values())
        after = f"These are the most uneven of {len(extremes):,} cases; unfair in all: {unfair:,}."
    return Finding("Are the cards fair?", "A shared win counts as a win.", items, after)


def _extremes_by_point(points: Points) -> dict[int, _Extremes]:
    """The best and the worst card at each point whose deck has cards to compare."""
    ids = np.array([f"card {each}" for each in points.dataset["card_id"].values], object)
    all_wins, decks = np.nan_to_num(points["card_wins"]), points.group_numbers(_deck(points))
    is_one_deck = _decks_played(points) == 1
    extremes = {}
    for deck in np.unique(decks):
        # The cards of other decks have 0 wins too. So if the run played several decks, only a win
        # shows that a card belongs to this one.
        is_own = all_wins[decks == deck].any(axis=0) | is_one_deck
        for point in np.flatnonzero(decks == deck).tolist():
            names, wins = ids[is_own], all_wins[point, is_own]
            if _lacks_a_card(points, point, wins):
                names, wins = np.append(names, "another card"), np.append(wins, 0)
            if len(wins) > 1:
                best, worst = wins.argmax(), wins.argmin()
                most, fewest = int(wins[best]), int(wins[worst])
                cards = max(len(ids), len(wins))
                luck = lead_by_luck(most, fewest, cards, FALSE_ALARMS / len(points))
                extremes[point] = _Extremes(names[best], most, names[worst], fewest, luck)
    return extremes


def _deck(points: Points) -> list[str]:
    return [key for key in points.keys if key == "deck"]


def _decks_played(points: Points) -> int:
    """How many files of cards the run played, though the dataset may hold fewer; 0 if unknown."""
    named = json.loads(points.dataset.attrs.get("config", "{}")).get("deck", [])
    records = json.loads(points.dataset.attrs.get("choices", "{}")).get("deck")
    decks = records or (named if isinstance(named, list) else [named])
    present = {str(deck) for key in _deck(points) for deck in points[key]}
    return max(len({*decks} - {"random", "strips"}), len(present)) if decks else 0


def _lacks_a_card(points: Points, point: int, wins: NDArray[np.int64]) -> bool:
    """Whether a card in play never won: fewer cards than were in play account for every win."""
    total = points["mean_winners"][point] * points["games_played"][point]
    return bool(points.get("cards")[point] > len(wins) and wins.sum() == round(total))


def _in_words(extremes: _Extremes, games: int) -> str:
    best, most, worst, fewest, luck = extremes
    if most == fewest:
        return f"No sign of unfairness. Every card won {counted(most, 'game')} of {games:,}."
    text = (
        f"The best, {best}, won {percent(most / games, 2)} of games, "
        f"and the worst, {worst}, won {percent(fewest / games, 2) if fewest else 'none'}"
    )
    if extremes.evidence > 1:
        ratio = f" The best wins {percent(most / fewest - 1)} more often." if fewest else ""
        if fewest and most >= 1.5 * fewest:
            ratio = f" The best wins {most / fewest:,.1f} times as often."
        return f"Unfair. {text}: a wider gap than chance explains.{ratio}"
    if luck >= fewest / 2:
        return f"Too few games to tell. {text}, a gap that chance could explain."
    return (
        f"No sign of unfairness. {text}, a gap that chance could explain. "
        f"It would take more games to notice a card that wins up to {percent(luck / fewest, 0)} "
        "more often than another."
    )


def card_wins(dataset: xr.Dataset, frame: Frame) -> None:
    if "card_id" not in dataset.dims:
        raise NothingToPlot(f"this plot needs card_wins along `card_id`: {_ADVICE}")
    # A count is 0, not NaN, at the points that played no deck.
    totals = dataset["card_wins"].sum("card_id")
    dataset = dataset.assign(wins=totals.where(totals > 0))
    points = to_plot(dataset, "wins", advice=_ADVICE)
    panels = Panels(frame, points, points.varying(), _MOST_POINTS)
    shown = panels.points

    # A card of another deck counts 0 too, and nothing tells it from a card that never won.
    wins = shown["card_wins"].astype(float)
    wins[wins == 0] = np.nan
    won = np.isfinite(wins).any(axis=0)
    ids = dataset["card_id"].values[won]
    shares = wins[:, won] / shown["wins"][:, None]
    key = (_by_name if len(ids) <= style.MOST_ROWS else _by_rank)(panels, ids, shares)
    left_out = "Cards with no win are left out." if np.isnan(wins).any() else ""
    panels.finish("Each card's share of the wins", [key, left_out])


def _by_name(panels: Panels, ids: NDArray[Any], shares: Floats) -> str:
    for ax, series, (point, *_) in panels.series():
        wins, games = panels.points["wins"][point], panels.points["games_played"][point]
        # The interval is found for a share of the games, as a tied game holds several wins.
        ends = np.array(share_interval((shares[point] * wins / games).clip(max=1), games))
        figures = Estimates(np.full(len(ids), np.nan), shares[point], *ends * games / wins)
        mark_rows(ax, series, len(panels.names), np.arange(len(ids)), figures)
    panels.name_rows([*map(str, ids)])
    panels.legend(panels.names, lines=False)
    panels.lead.set_xlabel("share of the wins")
    panels.lead.xaxis.set_major_formatter(style.percent)
    if np.isnan(shares).any():  # the points have different cards, so no one share is the equal one
        return "Simulated, with 95% intervals."
    for ax, _ in panels.cells:
        ax.axvline(1 / len(ids), color="grey", linewidth=1, linestyle=":", zorder=0)
    return "Simulated, with 95% intervals. The dotted line is an equal share."


def _by_rank(panels: Panels, ids: NDArray[Any], shares: Floats) -> str:
    ranks = np.arange(1.0, len(ids) + 1)
    for ax, series, (point, *_) in panels.series():
        panels.draw_line(ax, series, ranks, -np.sort(-shares[point]))
    ax = panels.lead
    style.whole_numbers(ax, ranks, "cards, from the most wins to the fewest")
    panels.legend(panels.names, markers=False)
    ax.set_ylabel("share of the wins")
    ax.set_ylim(0, 1.05 * np.nanmax(shares))
    ax.yaxis.set_major_formatter(style.percent)
    first = ids[np.nanargmax(np.nansum(shares, axis=0))]
    return f"Simulated. Too many cards to name; {first} won the most."


_PLOT = Plot(
    card_wins,
    Part.DETAIL,
    "Out of all the wins, shared ones included, how many went to each card. Luck alone leaves some "
    "cards ahead, so trust only differences that hold up over more games.",
    lambda points: points.dataset.sizes.get("card_id", 0) > 1,
)
TOPIC = Topic([_finding], plots=[_PLOT])
