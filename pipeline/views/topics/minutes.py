"""How many minutes a game takes at the user's pace, and which game best fits the time available."""

from collections.abc import Iterator

import numpy as np

from ...plan.pace import SECONDS_A_CALL
from ...results.chances import Chance, short_of_certain
from ...results.points import ROUNDING, Floats
from ..figures import ABOUT, QUANTILE_ERROR, chance_cells, marked
from ..points import Places, Points
from ..sentences import Finding, itemise, where
from ..topic import Column, Topic

_SECTION = "Minutes"
_OFTEN_ENOUGH = 0.9 - ROUNDING  # a game fits if it ends in time with this chance


def best_fit_first(points: Points) -> Places:
    """The games that fit, from the longest, and then the others, from the likeliest to end in time.

    Earlier stages stay with their game.
    """
    chance, mean = points["p_in_time"], points["mean_minutes"]
    fits = chance >= _OFTEN_ENOUGH
    order = np.lexsort([np.where(fits, -mean, mean), -np.where(fits, 1, chance)])
    ranks = np.where(points.is_last_stage(), order.argsort(), len(points))
    games = points.group_numbers([key for key in points.keys if key != "stage"])
    of_game = np.full(len(points), len(points))
    np.minimum.at(of_game, games, ranks)
    return np.lexsort([games, of_game[games], points["minutes"]])


def _in_time(points: Points) -> Floats:
    """A game is sure to end in time only if there is time for every ball."""
    pauses = points.get("pause", 0) * points.get("stage", 1)
    balls = points.dataset["call"].values.max() if "call" in points.dataset.coords else np.inf
    longest = (balls * points.get("seconds", SECONDS_A_CALL) + pauses) / 60
    is_sure = (longest <= points.get("minutes") + 1e-9) | (points.get("stderr_p_in_time") > 0)
    return short_of_certain(points.get("p_in_time"), is_sure)


def _timed(points: Points) -> Points:
    games = points.without_repeats.regardless_of(["my_cards"]).last_stages()
    return games.having("mean_minutes")


def _takes(game: Points) -> str:
    mean, late = (
        marked(game[name][0], times * game["stderr_minutes"][0], ".1f", ABOUT)
        for name, times in (("mean_minutes", 1), ("p90_minutes", QUANTILE_ERROR))
    )
    return f"{mean} minutes on average, and 9 games in 10 at most {late}."


def _minutes(points: Points) -> Finding | None:
    games = _timed(points).regardless_of(["minutes"])
    if not len(games):
        return None
    pace = (
        ""
        if "seconds" in games.varying()
        else f", at {games.get('seconds', SECONDS_A_CALL)[0]:g} seconds a call"
    )
    checks = " with the time to check each claim" if games.get("pause", 0).any() else ""
    return itemise(
        Finding("Minutes", f"What a game takes{checks}{pace}."), games, games.varying(), _takes
    )


def _best_fit(points: Points) -> Finding | None:
    games = _timed(points).having("p_in_time")
    keys = games.varying(but=["minutes"])

    def describe(candidates: Points) -> str:
        best = candidates.take(best_fit_first(candidates)[:1])
        chance = Chance(_in_time(best)[0], best["stderr_p_in_time"][0])
        share = chance.as_share(places=0)
        mean = marked(best["mean_minutes"][0], best["stderr_minutes"][0], ".1f", ABOUT)
        figures = (
            f"takes {mean} minutes on average, and is over within "
            f"{best['minutes'][0]:g} minutes in {share} of games."
        )
        if len(candidates) == 1:
            return f"The game {figures}"
        name = where(best, 0, keys)
        if chance.value >= _OFTEN_ENOUGH:
            return f"The longest game that ends in time 9 times in 10{name} {figures}"
        return f"No game ends in time 9 times in 10. The likeliest to end in time{name} {figures}"

    if not len(games):
        return None
    if "minutes" not in games.varying():
        return Finding("Best fit", describe(games))
    return itemise(Finding("Best fit", "For each length of time."), games, ["minutes"], describe)


def _columns(points: Points) -> Iterator[Column]:
    if "mean_minutes" not in points:
        return
    errors = points["stderr_minutes"]
    means = [marked(*each, ".1f") for each in zip(points["mean_minutes"], errors, strict=True)]
    yield Column(_SECTION, "mean minutes", means, "the average time for the calls and any checks.")
    pairs = zip(points["p90_minutes"], QUANTILE_ERROR * errors, strict=True)
    late, meaning = [marked(*each, ".1f") for each in pairs], "nine games in ten are over by then."
    yield Column(_SECTION, "90th minutes", late, meaning, "minutes for 9 in 10")
    games = points["games_played"].astype(int)
    chances = map(Chance, _in_time(points), points.get("stderr_p_in_time"), games)
    meaning = "the chance that the game is over within the minutes available."
    yield Column(_SECTION, "in time", chance_cells([*chances]), meaning)


TOPIC = Topic([_best_fit, _minutes], _columns)
