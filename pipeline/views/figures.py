"""Figures as text. Topics word every figure with `cells` for the table, or else `in_words`.

A simulated figure gets only the digits that its games have earned, and is marked as simulated.
"""

import re
from collections.abc import Sequence
from math import isnan

import numpy as np

from ..engines.uncertainty import share_error
from ..results.chances import Chance, earned_places, first_place, short_of_certain
from ..results.points import Floats
from ..results.variables import error_of
from .points import Points

_TINY = 1e-4  # a chance below this has too many zeros to be read as a percentage
_ROUGH = 0.1  # the error of a count of 100 games, as a share of it
SIMULATED, ABOUT = "~", "about "  # before a figure in a table, and in a sentence
KEY_TO_SIMULATED = f"{SIMULATED} marks a simulated figure, whose last significant digit may be off"
QUANTILE_ERROR = 2  # the error of a median or a 90th percentile is under so many of the mean's
# Besides format specifications such as ".2f", a figure may be given one of these forms.
CHANCE = "chance"  # for a chance in a sentence
WITH_ERROR = "with error"  # for the mean calls, beside their standard error


def cells(
    points: Points, name: str, form: str = ".0f", *, simulated: bool = False, mark: str = SIMULATED
) -> list[str]:
    """A cell for each point, with its best figure, or with its simulated one if that is asked."""
    values = points[name] if simulated else points.best(name)
    errors = errors_of(points, name, is_share=form.endswith("%"))
    if form == WITH_ERROR:
        return [*map(_with_error, values.tolist(), points["stderr_calls"].tolist())]
    # A simulated figure can have no error where the exact one is a certainty.
    exact = points.get(f"exact_{name}")
    is_known = np.isin(exact, [0, 1]) if simulated else np.isfinite(exact)
    errors, games = np.where(is_known, 0, errors), np.nan_to_num(points["games_played"])
    if form.endswith("%"):
        values = np.where(errors > 0, values, _below_one(points, name, values))
        chances = map(Chance, values.tolist(), errors.tolist(), games.astype(int).tolist())
        return [_share(chance, _places(form), mark) for chance in chances]
    return [
        marked(value, error, form, mark)
        for value, error in zip(values.tolist(), errors.tolist(), strict=True)
    ]


def _below_one(points: Points, name: str, chances: Floats) -> Floats:
    """Exact chances. In a vast crowd, that of a tie or of my win may only round to 1."""
    is_certain = {
        "p_tie": False,
        "p_my_win": points.cannot_lose(),
        "my_share": points.get("my_cards") == points.get("cards"),
    }.get(name.removeprefix("exact_"))
    if is_certain is None:
        return chances
    return np.where(is_certain & np.isfinite(chances), 1, short_of_certain(chances, False))


def errors_of(points: Points, name: str, is_share: bool) -> Floats:
    """A simulated figure's standard error; failing that, a guess that is on the large side."""
    if name.startswith("exact_") or name == "games_played":
        return np.zeros(len(points))
    values, games = points.get(name), np.maximum(points["games_played"], 1)
    guess = share_error(values, games) if is_share else np.maximum(values, 1) / np.sqrt(games)
    if name in ("median_calls", "p90_calls"):
        guess = np.fmin(guess, QUANTILE_ERROR * points["stderr_calls"] + 1 / games)
    stored = points.get(error_of(name))
    return np.where(np.isnan(stored), guess, stored)


def chance_of(points: Points, point: int, name: str) -> Chance:
    if not points.is_simulated(name)[point]:
        return Chance(_below_one(points, name, points.best(name))[point])
    error = errors_of(points, name, is_share=True)[point]
    return Chance(points[name][point], error, int(points["games_played"][point]))


def in_words(points: Points, point: int, name: str, form: str = ".0f") -> str:
    """One point's best figure, for a sentence."""
    if form == CHANCE:
        chance = chance_of(points, point, name)
        if chance.stderr and chance.value in (0, 1):
            return f"{chance.as_count()} simulated games ({chance.interval()})"
        return chance.as_share(places=1)
    error = errors_of(points, name, is_share=False)[point] * points.is_simulated(name)[point]
    return _number(points.best(name)[point], error, form)


def about(points: Points, point: int, name: str, form: str = ".0f", before: str = "") -> str:
    """The same for a mean or a median, marked if it is simulated, as in "about call 12"."""
    mark = ABOUT * bool(points.is_simulated(name)[point])
    return mark + before + in_words(points, point, name, form)


def share_of_games(points: Points, point: int, name: str) -> str:
    """Such as "6.2% of games", or "0 of 500 simulated games (under 1 in 170)"."""
    words = in_words(points, point, name, CHANCE)
    return words if "games" in words else f"{words} of games"


def chance_cells(column: Sequence[Chance]) -> list[str]:
    """All in one form: "1 in N" if some are rare and none is likely, or else percentages."""
    possible = [each.value for each in column if each.value > 0]
    as_odds = bool(possible) and min(possible) < 0.01 and max(possible) <= 0.5

    def cell(chance: Chance) -> str:
        if isnan(chance.value) or chance.is_rough:
            return chance.in_words()
        if as_odds and not chance.value:
            return "none"
        text = chance.as_odds() if as_odds or 0 < chance.value < _TINY else chance.as_percent()
        # Like a plain count of few games, a chance from forced ones may be only roughly known.
        rough = f" ({chance.interval()})" if chance.stderr > _ROUGH * chance.value else ""
        return SIMULATED + text + rough if chance.stderr else text

    return [*map(cell, column)]


def _share(chance: Chance, places: int, mark: str) -> str:
    if isnan(chance.value):
        return ""
    if chance.stderr and chance.value in (0, 1):
        return chance.as_count()
    if chance.stderr:
        return mark + chance.as_percent(places)
    text = f"{chance.value:.{places}%}"
    is_misleading = float(text[:-1]) in (0, 100) and 1e-12 < chance.value < 1
    return chance.as_percent(places) if is_misleading else text


def _places(form: str) -> int:
    return int(re.findall(r"\.(\d)", form)[0])


def _number(value: float, error: float, form: str) -> str:
    places = _places(form)
    if error > 0:  # even tens and hundreds may be unearned, but the first digit always stays
        first = first_place(abs(value)) if 1 <= abs(value) < np.inf else 0
        places = min(places, max(earned_places(error), first))
        value = round(value, places)
    return format(value, re.sub(r"\.\d", f".{max(places, 0)}", form))


def marked(value: float, error: float, form: str, mark: str = SIMULATED) -> str:
    """A figure whose error is known, with the mark before it if it is simulated."""
    if isnan(value):
        return ""
    if form.endswith("%"):
        return (mark if error else "") + _number(100 * value, 100 * error, f"{form[:-1]}f") + "%"
    return (mark if error else "") + _number(value, error, form)


def _with_error(mean: float, error: float) -> str:
    """To the second digit of the error."""
    if isnan(mean):
        return ""
    if isnan(error):  # a single game has none
        return f"{SIMULATED}{mean:.0f}"
    places = max(first_place(error) + 1, 0) if error else 4
    return f"{mean:.{places}f} ± {error:.{places}f}"
