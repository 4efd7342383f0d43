"""The chance of a win within so many calls, and the limits that make a jackpot rare enough."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import xarray as xr

from ...engines.within import JACKPOT_ODDS
from ...results.chances import Chance, short_of_certain
from ...results.jackpots import best_cdf_at, call_limits, chances_at, places_of_limits
from ...results.points import Floats
from ...support.terminal import counted
from ..figures import SIMULATED, cells, chance_cells
from ..plots.curves import Curves, rising
from ..plots.panels import Frame
from ..points import Points, spread
from ..sentences import MOST_PATTERNS, Finding, itemise
from ..topic import Column, Part, Plot, Topic
from ..wording import listed

_MOST_LIMITS = 8  # in a sentence
_ENDS = ("", "lowest_", "highest_")  # of the names of a jackpot's limit, and of its range
_SECTION = "The chance of a win within so many calls"
_FEWEST_WINS = 10  # for a plain count to be drawn
_LEFT_OUT = f"A count of under {_FEWEST_WINS} games is not drawn."
_RAREST = 1e-7  # the least chance that the plot shows


def _list_games(
    finding: Finding,
    points: Points,
    describe: Callable[[Points], Iterator[str]],
    mine: bool = False,
) -> Finding | None:
    """Add a sentence on each game, and on each of its stages too if there is room."""
    if not call_limits(points.dataset):
        return None
    games = points.take(points["my_cards"] > 0).without_repeats if mine else points.games
    if len(games) > MOST_PATTERNS and len(games.last_stages()) < len(games):
        games = games.last_stages()
        note = "For a game with stages, these figures are for the last stage."
        finding = finding._replace(after=f"{finding.after} {note}")

    def sentence(game: Points) -> str:
        source = " (simulated)" if game.is_simulated("mean_calls")[0] else ""
        return f"{listed(describe(game))}{source}."

    return itemise(finding, games.having("mean_calls"), games.varying(), sentence, MOST_PATTERNS)


def _chances(points: Points) -> Finding | None:
    limits = [limit for limit in call_limits(points.dataset) if f"within_{limit}" in points]
    shown = [limits[place] for place in spread(len(limits), _MOST_LIMITS)]
    after = "The tables have the other limits." if len(shown) < len(limits) else ""
    finding = Finding("Within the limit", "The chance that the game is won so soon.", after=after)
    if (points.get("stderr_forced_cdf") > 0).any():
        how = (
            "A rare chance comes from further games that were made to end in time, so few suffice."
        )
        finding = finding._replace(after=f"{how} {after}")
    return _list_games(finding, points, partial(_chances_of_a_game, shown)) if shown else None


def _chances_of_a_game(limits: list[int], game: Points) -> Iterator[str]:
    chances = _chances_by_limit(game)
    for limit in limits:
        yield f"{_in_words(chances[limit][0])} by call {limit}"


def _in_words(chance: Chance) -> str:
    if not chance.value and not chance.stderr:
        return "no chance"
    words = chance.in_words(places=1)
    is_bare_percentage = "(" not in words and 0.01 <= chance.value <= 0.5
    return f"{words} ({chance.as_odds()})" if is_bare_percentage else words


def _chances_by_limit(points: Points) -> dict[int, list[Chance]]:
    if not call_limits(points.dataset):
        return {}
    best = best_cdf_at(points.dataset, points.indices)
    places = places_of_limits(points.dataset, points.indices).items()
    return {limit: chances_at(best, points["games_played"], place) for limit, place in places}


def _my_jackpot(points: Points) -> Finding | None:
    limits = [each for each in call_limits(points.dataset) if f"p_my_win_within_{each}" in points]
    shown = [limits[place] for place in spread(len(limits), _MOST_LIMITS)]
    after = "The tables have the other limits." if len(shown) < len(limits) else ""
    text = "The chance that the game is won so soon, and that I win or share it."

    def describe(game: Points) -> Iterator[str]:
        for limit in shown:
            yield f"{_in_words(_my_chances(game, limit)[0]) or 'not known'} by call {limit}"

    finding = Finding("My jackpot", text, after=after)
    return _list_games(finding, points, describe, mine=True) if shown else None


def _my_chances(points: Points, limit: int) -> list[Chance]:
    name = f"p_my_win_within_{limit}"
    if name not in points:
        return [Chance(np.nan)] * len(points)
    place = places_of_limits(points.dataset, points.indices)[limit]
    is_plain = np.isnan(points["forced_cdf"][:, place])
    games = np.where(is_plain, points["within_games"][:, place], 0).tolist()
    errors, is_last_call = points[f"stderr_{name}"], place == points.dataset.sizes["call"] - 1
    values = short_of_certain(points[name], (errors > 0) | (is_last_call & points.cannot_lose()))
    return [*map(Chance, values.tolist(), errors.tolist(), games)]


def _call_limits(points: Points) -> Finding | None:
    text = (
        "The most calls that you can allow, if it is to be won in at most 1 game in "
        f"{', '.join(map(str, JACKPOT_ODDS[:-1]))} or {JACKPOT_ODDS[-1]}. "
        "With one jackpot game a night, read nights for games."
    )
    return _list_games(Finding("Jackpot", text), points, _limits_of_a_game)


def _limits_of_a_game(game: Points) -> Iterator[str]:
    for odds in JACKPOT_ODDS:
        limit, lowest, highest = (game[f"{end}limit_1_in_{odds}"][0] for end in _ENDS)
        if np.isnan(limit):
            yield f"no limit found for 1 in {odds}"
        elif highest > lowest:
            between = f"{lowest:.0f} {'or' if highest == lowest + 1 else 'to'} {highest:.0f} calls"
            yield f"{between} for 1 in {odds} (too close for these games to tell apart)"
        else:
            yield f"{counted(int(limit), 'call')} for 1 in {odds}"


def _columns(points: Points) -> Iterator[Column]:
    for limit, chances in _chances_by_limit(points).items():
        meaning = "the chance that the game is won on that call or sooner."
        yield Column(_SECTION, f"within {limit}", chance_cells(chances), meaning)
    for limit in call_limits(points.dataset):
        if (points.get("cards", 1) > 1).any():
            meaning = "the average number of winners in the games that are won so soon."
            winners = cells(points, f"winners_within_{limit}", ".4f")
            yield Column("Who wins so soon", f"winners by {limit}", winners, meaning)
        meaning = "the chance that the game is won so soon, and that I win or share it."
        mine = chance_cells(_my_chances(points, limit))
        yield Column("Who wins so soon", f"I win by {limit}", mine, meaning)
    for odds in JACKPOT_ODDS if call_limits(points.dataset) else ():
        figures = (points[f"{end}limit_1_in_{odds}"] for end in _ENDS)
        yield Column(
            "Call limits for a jackpot",
            f"limit for 1 in {odds}",
            [*map(_limit_cell, points.is_simulated("mean_calls"), *figures)],
            "the most calls within which the game is won no more often than that. It is blank if "
            "no win so rare was found, and a range if the games cannot tell.",
        )


def _limit_cell(is_simulated: bool, limit: float, lowest: float, highest: float) -> str:
    if np.isnan(limit):
        return ""
    mark = SIMULATED if is_simulated else ""
    return f"{mark}{lowest:.0f} to {highest:.0f}" if highest > lowest else f"{mark}{limit:.0f}"


def _without_noise(points: Points) -> Floats:
    """The simulated chances by call, where forced games or enough plain ones support them."""
    best = best_cdf_at(points.dataset, points.indices)
    is_well_known = points["cdf"] * points["games_played"][:, None] >= _FEWEST_WINS
    return np.where(best.is_forced, best.value, np.where(is_well_known, points["cdf"], np.nan))


def jackpot(dataset: xr.Dataset, frame: Frame) -> None:
    curves = Curves.of(dataset, frame, cumulative=True, simulated_cdf=_without_noise)
    curves = curves.between(rising(curves.best, _RAREST))
    ax = curves.panels.lead
    ax.set_yscale("log", nonpositive="mask")
    ax.set_ylim(max(np.min(curves.best, initial=0.1, where=curves.best > 0) / 2, _RAREST), 1.5)
    key = curves.overlay(rising(curves.best, _RAREST, 0.9))
    ax.set_ylabel("chance by this call (log scale)")
    ax.locator_params(axis="y", numticks=12)
    ax.yaxis.minorticks_off()
    is_simulated = "simulated" in key.lower()
    ax.yaxis.set_major_formatter(lambda p, _: f"1 in {1 / p:,.0f}" if p < 1 else "certain")
    curves.finish("The chance of an early win", [key, _LEFT_OUT if is_simulated else ""])


_PLOT = Plot(
    jackpot,
    Part.BY_CALL,
    "The same chances, stretched to show the rare ones. If a jackpot needs a win within so many "
    "calls, this is how often it is paid: “1 in 1,000” is once in a thousand games, on average.",
)
TOPIC = Topic([_chances, _my_jackpot, _call_limits], _columns, [_PLOT])
