"""The dataset's variables, and how each follows from a point's answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engines.exact import Odds
from ..engines.tally import Tally
from ..keys import BY_COORDINATE


class Variable(NamedTuple):
    long_name: str
    units: str = "1"
    along: str | None = None  # its own dimension, after the swept ones
    blank: Any = np.nan  # where there is no figure; 0 makes it a count


VARIABLES = {
    "games_played": Variable("games simulated", "games", blank=0),
    "histogram": Variable("games that ended on this call", "games", "call", 0),
    "winners_histogram": Variable("games with this many winning cards", "games", "winners", 0),
    "mean_calls": Variable("mean calls in a game", "calls"),
    "stderr_calls": Variable("standard error of the mean calls", "calls"),
    "std_calls": Variable("standard deviation of the calls", "calls"),
    "median_calls": Variable("median calls", "calls"),
    "p90_calls": Variable("90th percentile of the calls", "calls"),
    "cdf": Variable("share of games won by this call", along="call"),
    "mean_winners": Variable("mean cards that win on the last call", "cards"),
    "p_tie": Variable("share of games with more than one winning card"),
    "won_by": Variable("share of games won by this kind of shape", along="shape_kind"),
    "card_wins": Variable("games that this card won or shared", "games", "card_id", 0),
    "exact_mean_calls": Variable("exact mean calls in a game", "calls"),
    "exact_std_calls": Variable("exact standard deviation of the calls", "calls"),
    "exact_median_calls": Variable("exact median calls", "calls"),
    "exact_p90_calls": Variable("exact 90th percentile of the calls", "calls"),
    "exact_pmf": Variable("exact chance that the game ends on this call", along="call"),
    "exact_cdf": Variable("exact chance of a win by this call", along="call"),
    "exact_mean_winners": Variable("exact mean cards that win on the last call", "cards"),
    "exact_p_tie": Variable("exact chance of more than one winning card"),
    "independent_mean_calls": Variable("mean calls if cards were independent", "calls"),
    "z_score": Variable("simulated minus exact mean calls, in standard errors"),
}

COORDINATES = {
    **{name: Variable(key.label, key.units or "1") for name, key in BY_COORDINATE.items()},
    "call": Variable("number of calls", "calls"),
    "winners": Variable("winning cards; the last bin holds that many or more", "cards"),
    "shape_kind": Variable("kind of shape"),
    "card_id": Variable("card of the deck"),
}


def _padded(values: NDArray[Any], length: int, last: float) -> NDArray[Any]:
    """A calling scheme may use fewer balls than the `call` axis has."""
    return np.concatenate([values, np.full(length - len(values), last, values.dtype)])


def _quantile(cdf: NDArray[np.float64], share: float) -> int:
    """The first call by which `share` of the games have ended, rounding aside."""
    return int(np.argmax(cdf >= share - 1e-13)) + 1


def simulated_figures(tally: Tally, calls: int) -> dict[str, Any]:
    games = tally.games
    cdf = _padded(tally["histogram"].cumsum() / games, calls, 1)
    return {
        "games_played": games,
        "histogram": _padded(tally["histogram"], calls, 0),
        "winners_histogram": tally["winners_histogram"],
        "mean_calls": tally.mean,
        "stderr_calls": np.sqrt(tally.variance / games),
        "std_calls": np.sqrt(tally.variance),
        "median_calls": _quantile(cdf, 0.5),
        "p90_calls": _quantile(cdf, 0.9),
        "cdf": cdf,
        "mean_winners": tally["winners"][0] / games,
        "p_tie": tally["winners_histogram"][1:].sum() / games,
    }


def exact_figures(odds: Odds, calls: int) -> dict[str, Any]:
    return {
        "exact_mean_calls": odds.mean,
        "exact_std_calls": odds.std,
        "exact_median_calls": _quantile(odds.cdf, 0.5),
        "exact_p90_calls": _quantile(odds.cdf, 0.9),
        "exact_pmf": _padded(odds.pmf, calls, 0),
        "exact_cdf": _padded(odds.cdf, calls, 1),
        "exact_mean_winners": odds.mean_winners,
        "exact_p_tie": odds.p_tie,
        "independent_mean_calls": odds.independent_mean,
    }


def z_score(tally: Tally, odds: Odds) -> float:
    error = odds.std / np.sqrt(tally.games)
    return float((tally.mean - odds.mean) / error) if error else np.nan
