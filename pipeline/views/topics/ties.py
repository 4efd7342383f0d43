"""How often cards win together, and how many prizes to have ready."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from ...results.points import Floats
from ...support.terminal import counted
from ..figures import SIMULATED, about, cells, share_of_games
from ..plots.compare import compare_shares, shows_a_trend
from ..plots.panels import Frame
from ..plots.selection import to_plot
from ..points import Mask, Points
from ..sentences import Finding, where
from ..topic import Column, Part, Plot, Topic

SECTION = "Shared wins"
_CROWD = 20  # cards; with fewer, "ties" says all that matters about the number of winners
_NEGLIGIBLE = 1e-9  # with a smaller chance of a tie, rounding hides how many winners a tie has


def can_tie(points: Points) -> Mask:
    """There are no ties if there is a prize for every card in play."""
    return points.get("cards", np.inf) > points.prizes()


def _prizes_to_cover(points: Points) -> tuple[Floats, Mask]:
    """The winners that 99 games in 100 do not exceed, and whether that is only a lower limit.

    Winners are counted up to max_winners. Past that, the prizes and the cards may still settle it.
    """
    most = points.best("p99_winners")
    if "p99_winners" not in points or "winners" not in points.dataset.dims:
        return most, np.zeros(len(points), bool)
    # A combined run may have a mean from the first release, which did not count exact winners.
    were_counted = (points["games_played"] > 0) & np.isnan(points["exact_mean_winners"])
    if "exact_winners_pmf" in points:
        were_counted |= points["exact_winners_pmf"][:, -1] > 0
    too_many, needs_spares = np.isnan(most) & were_counted, points.best("p_tie") > 0.01
    least = np.maximum(points.dataset.sizes["winners"], points.prizes() + needs_spares)
    is_open = too_many & needs_spares & (least < points.get("cards", np.inf))
    return np.where(too_many, least, most), is_open


def _finding(points: Points) -> Finding | None:
    keys, games = points.games.varying(), points.games.having("p_tie")
    cannot_tie, games = games.take(~can_tie(games)), games.take(can_tie(games))
    if not len(games):
        return None
    chances, card = games.best("p_tie"), games.words.card
    least, most = int(chances.argmin()), int(chances.argmax())
    low, high = (share_of_games(games, point, "p_tie") for point in (least, most))
    several = (games.prizes() > 1).any()
    text = "there are more winners than prizes" if several else f"two or more {card}s win together"
    if len(cannot_tie):
        left_out = "a prize for every" if (cannot_tie.prizes() > 1).any() else "only one"
        text = f"leaving aside games with {left_out} {card}, {text}"
    text = text.capitalize()
    if low == high:
        text += f" in {high}{where(games, most, keys) if len(games) == 1 else ''}."
    else:
        text += (
            f" in {low} at the least{where(games, least, keys)}, "
            f"and {high.removesuffix(' of games')} at the most{where(games, most, keys)}."
        )
    if chances[most] > _NEGLIGIBLE:
        text += f" {_spare_prizes(games, keys, None if low == high else most)}"
    return Finding("Shared wins", text)


def _spare_prizes(games: Points, keys: list[str], last_named: int | None) -> str:
    """A sentence on the point that needs the most spare prizes."""
    (needed, is_open), chances = _prizes_to_cover(games), games.best("p_tie")
    spares = np.nan_to_num(needed - games.prizes(), nan=-1)
    # A game with no tie has just as many winners as prizes, so all the extra winners are in ties.
    extra = games.best("mean_winners") - games.prizes()
    point = int(np.lexsort([extra, spares, chances > _NEGLIGIBLE])[-1])
    tied = games.prizes() + extra / np.maximum(chances, _NEGLIGIBLE)
    tied_games = np.maximum(chances * games["games_played"], 1)
    games = games.with_figure("tied", tied, like="p_tie")
    games = games.with_figure(
        "stderr_tied", np.sqrt((tied - games.prizes() - 1).clip(0.1) / tied_games)
    )
    if point == last_named:
        start = "In that case, a"
    else:
        start = f"At worst{where(games, point, keys)}, a" if len(games) > 1 else "A"
    text = f"{start} tied game has {about(games, point, 'tied', ',.1f')} winners on average."
    if np.isnan(needed[point]):
        return text
    ready = counted(int(needed[point]), "prize")
    if games.is_simulated("p_tie")[point]:
        ready = f"about {ready}"
    if is_open[point]:
        return f"{text} It takes {ready} or more to cover 99 games in 100; more were not counted."
    return f"{text} Have {ready} ready to cover 99 games in 100."


def _columns(points: Points) -> Iterator[Column]:
    meaning = "the simulated games in which more cards won than there were prizes."
    # Beside an exact figure, the headings say which is the simulated one.
    plain, marked = (cells(points, "p_tie", ".2%", simulated=True, mark=m) for m in ("", SIMULATED))
    ties = np.where(np.isfinite(points["exact_p_tie"]), plain, marked).tolist()
    yield Column(SECTION, "ties", ties, meaning)
    meaning = "the chance of more winning cards than prizes, calculated."
    yield Column(SECTION, "exact ties", cells(points, "exact_p_tie", ".2%"), meaning)
    if (points.get("cards", 1) >= _CROWD).any() or (points.prizes() > 1).any():
        meaning = "the average number of winning cards in a game, whether it is tied or not."
        yield Column(SECTION, "winners", cells(points, "mean_winners", ".3f"), meaning)
        needed, is_open = _prizes_to_cover(points)
        most = cells(points.with_figure("needed", needed, like="mean_winners"), "needed")
        most = [f"{cell}+" if more else cell for cell, more in zip(most, is_open, strict=True)]
        meaning = "99 games in 100 have no more winners than this."
        yield Column(SECTION, "prizes to stock", most, meaning)


def ties(dataset: xr.Dataset, frame: Frame) -> None:
    points = to_plot(dataset, "p_tie", "exact_p_tie")
    compare_shares(frame, points, "p_tie", "How often the prize is shared", "games tied")


_PLOT = Plot(
    ties,
    Part.DETAIL,
    "The share of games in which cards win on the same call and outnumber the prizes, so that a "
    "prize is split or a spare one is needed.",
    lambda points: shows_a_trend(points, points.best("p_tie")),
)
TOPIC = Topic([_finding], _columns, [_PLOT], lambda points: points.is_simulated("p_tie"))
