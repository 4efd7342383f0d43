"""How often cards win together, and how many prizes to have ready."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ...results.summary import Floats
from ...support.terminal import counted
from ..figures import CHANCE, cells, in_words
from ..plots.compare import compare_shares, shows_a_trend
from ..plots.selection import to_plot
from ..plots.style import Axes
from ..points import Mask, Points
from ..sentences import Finding, where
from ..topic import Column, Part, Plot, Topic

SECTION = "Shared wins"
_CROWD = 20  # cards; with fewer, "ties" says all that matters about the number of winners


def can_tie(points: Points) -> Mask:
    """There are no ties if there is a prize for every card in play."""
    return points.get("cards", np.inf) > points.get("prizes", 1)


def _prizes_to_cover(points: Points) -> Floats:
    """The winners that 99 games in 100 do not exceed; infinite if too many to be counted."""
    most = points.best("p99_winners")
    if "p99_winners" not in points or "winners" not in points.dataset.dims:
        return most
    # A combined run may have a mean from the first release, which did not count exact winners.
    were_counted = (points["games_played"] > 0) & np.isnan(points["exact_mean_winners"])
    if "exact_winners_pmf" in points:
        were_counted |= points["exact_winners_pmf"][:, -1] > 0
    return np.where(np.isnan(most) & were_counted, np.inf, most)


def _finding(points: Points) -> Finding | None:
    keys, games = points.games.varying(), points.games.take(can_tie(points.games)).having("p_tie")
    if not len(games):
        return None
    chances = games.best("p_tie")
    least, most = int(chances.argmin()), int(chances.argmax())
    low, high = (in_words(games, point, "p_tie", CHANCE) for point in (least, most))
    several = (games.get("prizes", 1) > 1).any()
    together = f"Two or more {games.words.card}s win together"
    text = "There are more winners than prizes" if several else together
    if low == high:
        text += f" in {high} of games{where(games, most, keys) if len(games) == 1 else ''}."
    else:
        text += (
            f" in {low} of games at the least{where(games, least, keys)}, "
            f"and {high} at the most{where(games, most, keys)}."
        )
    if chances[most]:
        text += f" {_spare_prizes(games, keys, None if low == high else most)}"
    return Finding("Shared wins", text)


def _spare_prizes(games: Points, keys: list[str], last_named: int | None) -> str:
    """A sentence on the point that needs the most spare prizes."""
    needed = _prizes_to_cover(games)
    spares = np.nan_to_num(needed - games.get("prizes", 1), nan=-1)
    point = int(np.lexsort([games.best("mean_winners"), spares])[-1])
    if point == last_named:
        start = "In that case there are"
    else:
        start = f"At worst{where(games, point, keys)}, there are" if len(games) > 1 else "There are"
    text = f"{start} {in_words(games, point, 'mean_winners', ',.2f')} winners on average"
    if np.isnan(needed[point]):
        return f"{text}."
    if np.isinf(needed[point]):
        return (
            f"{text}, and it takes {games.dataset.sizes['winners']} prizes or more to cover "
            "99 games in 100; a larger max_winners tells how many."
        )
    return f"{text}: have {counted(int(needed[point]), 'prize')} ready to cover 99 games in 100."


def _columns(points: Points) -> Iterator[Column]:
    meaning = "the simulated games in which more cards won than there were prizes."
    yield Column(SECTION, "ties", cells(points, "p_tie", ".2%", simulated=True), meaning)
    meaning = "the chance of more winning cards than prizes, calculated."
    yield Column(SECTION, "exact ties", cells(points, "exact_p_tie", ".2%"), meaning)
    if (points.get("cards", 1) >= _CROWD).any() or (points.get("prizes", 1) > 1).any():
        meaning = "the average number of winning cards, and so of prizes given in a game."
        yield Column(SECTION, "winners", cells(points, "mean_winners", ".3f"), meaning)
        too_many = f"{points.dataset.sizes.get('winners')}+"
        most = np.where(np.isinf(_prizes_to_cover(points)), too_many, cells(points, "p99_winners"))
        meaning = "99 games in 100 have no more winners than this: the prizes to have ready."
        yield Column(SECTION, "99% at most", most.tolist(), meaning)


def ties(dataset: xr.Dataset, ax: Axes) -> None:
    points = to_plot(dataset, "p_tie", "exact_p_tie")
    compare_shares(ax, points, "p_tie", "How often the prize is shared", "games tied")


_PLOT = Plot(
    ties,
    Part.DETAIL,
    "The share of games in which cards win on the same call and outnumber the prizes, so that a "
    "prize is split or a spare one is needed.",
    lambda points: shows_a_trend(points, points.best("p_tie")),
)
TOPIC = Topic(_finding, _columns, [_PLOT], lambda points: points.is_simulated("p_tie"))
