"""The dataset's variables, and how each follows from a point's answer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engines.exact import Odds
from ..engines.tally import Tally
from ..plan.key import Key
from ..plan.keys import BY_COORDINATE
from ..rules import Scenario

_SHORTER_ERRORS = {
    "mean_calls": "stderr_calls",
    "mean_minutes": "stderr_minutes",
    "mean_payout": "stderr_profit",
    "mean_profit": "stderr_profit",
    "p_within": "stderr_within",
    "return_to_player": "stderr_return",
}


class Variable(NamedTuple):
    long_name: str
    units: str = "1"  # a label has none
    along: str | None = None  # its own dimension, after the swept ones
    is_count: bool = False  # then it is 0 where there is no figure, and not NaN
    needs: tuple[str, ...] = ()  # the dataset has it only if these are among `questions_asked`


def questions_asked(points: Sequence[Mapping[str, Any]], limits: Sequence[int]) -> set[str]:
    """Those of `stage`, `my_cards` and `within` that bring variables, given the points' labels."""
    asked = {name for name in ("stage", "my_cards") if any(point.get(name) for point in points)}
    return asked | {"within"} if limits else asked


def error_of(figure: str) -> str:
    """The name of the variable that has a figure's standard error, if any has."""
    return _SHORTER_ERRORS.get(figure, f"stderr_{figure}")


def is_exact(name: str) -> bool:
    """Whether a variable is worked out, and so the same in every run that has it."""
    return name.startswith(("exact_", "independent_"))


VARIABLES = {
    "games_played": Variable("games simulated", "games", is_count=True),
    "earlier_games": Variable("games that are of random stream 1", "games", is_count=True),
    "histogram": Variable("games that ended on this call", "games", "call", is_count=True),
    "winners_histogram": Variable(
        "games with this many winning cards", "games", "winners", is_count=True
    ),
    "mean_calls": Variable("mean calls in a game", "calls"),
    "stderr_calls": Variable("standard error of the mean calls", "calls"),
    "std_calls": Variable("standard deviation of the calls", "calls"),
    "median_calls": Variable("median calls", "calls"),
    "p90_calls": Variable("90th percentile of the calls", "calls"),
    "cdf": Variable("share of games won by this call", along="call"),
    "mean_winners": Variable("mean cards that have won when the game ends", "cards"),
    "p_tie": Variable("share of games with more winning cards than prizes"),
    "p99_winners": Variable("winners that 99 games in 100 do not exceed", "cards"),
    "gap_histogram": Variable(
        "games with this many calls since the stage before", "games", "gap", is_count=True
    ),
    "mean_gap": Variable("mean calls since the stage before", "calls", needs=("stage",)),
    "p_repeat_winner": Variable(
        "share of games in which a winner had won an earlier stage", needs=("stage",)
    ),
    "p_my_win": Variable("share of games in which one of my cards won", needs=("my_cards",)),
    "p_my_prize": Variable(
        "share of games in which one of my cards won this stage or an earlier one",
        needs=("stage", "my_cards"),
    ),
    "my_share": Variable("my mean share of the prize", needs=("my_cards",)),
    "won_by": Variable("share of games won by this kind of shape", along="shape_kind"),
    "card_wins": Variable("games that this card won or shared", "games", "card_id", is_count=True),
    "exact_mean_calls": Variable("exact mean calls in a game", "calls"),
    "exact_std_calls": Variable("exact standard deviation of the calls", "calls"),
    "exact_median_calls": Variable("exact median calls", "calls"),
    "exact_p90_calls": Variable("exact 90th percentile of the calls", "calls"),
    "exact_pmf": Variable("exact chance that the game ends on this call", along="call"),
    "exact_cdf": Variable("exact chance of a win by this call", along="call"),
    "exact_mean_winners": Variable("exact mean cards that have won when the game ends", "cards"),
    "exact_p_tie": Variable("exact chance of more winning cards than prizes"),
    "exact_p99_winners": Variable("exact winners that 99 games in 100 do not exceed", "cards"),
    "exact_winners_pmf": Variable("exact chance of this many winning cards", along="winners"),
    "exact_p_my_win": Variable("exact chance that one of my cards wins", needs=("my_cards",)),
    "exact_my_share": Variable("my exact mean share of the prize", needs=("my_cards",)),
    "independent_mean_calls": Variable("mean calls if cards were independent", "calls"),
    "z_score": Variable("simulated minus exact mean calls, in standard errors"),
}


def _error_of(name: str, variable: Variable) -> dict[str, Variable]:
    return {f"stderr_{name}": variable._replace(long_name=f"standard error of {name}")}


def _for_within(name: str, long_name: str, units: str = "1", *needs: str) -> dict[str, Variable]:
    variable = Variable(long_name, units, "call", needs=("within", *needs))
    return {name: variable} | _error_of(name, variable)


ERRORS: dict[str, Variable] = {}
SHARES = ("cdf", "p_tie", "won_by", "p_repeat_winner", "p_my_win", "p_my_prize")
for _name in (*SHARES, "mean_winners", "mean_gap"):
    ERRORS |= _error_of(_name, VARIABLES[_name])
WITHIN = {
    "p_within": Variable("best figure for a win by this limit", along="call", needs=("within",)),
    "stderr_within": Variable("standard error of p_within", along="call", needs=("within",)),
    **_for_within("winners_within", "mean winners of the games won by this limit", "cards"),
    **_for_within("p_my_win_within", "chance that I win or share by this limit", "1", "my_cards"),
    **_for_within("forced_cdf", "chance of a win by this call, from forced games"),
    "within_games": Variable("games played for this call", "games", "call", True, ("within",)),
}
VARIABLES |= ERRORS | WITHIN
# These follow from the others, whenever a dataset is made or joined.
MINUTES = {
    "mean_minutes": Variable("mean length of a game, exact where the calls are", "minutes"),
    "stderr_minutes": Variable("standard error of mean_minutes; 0 if it is exact", "minutes"),
    "p90_minutes": Variable("9 games in 10 are over by then", "minutes"),
    "p_in_time": Variable("chance that the game is over within the minutes available"),
    "stderr_p_in_time": Variable("standard error of p_in_time; 0 if it is exact"),
}

CUMULATIVE = ("cdf", "exact_cdf")

STATUSES = ("done", "never", "partial", "failed", "skipped")  # from the best to the worst
TEXTS = {
    "status": Variable("done, partial, failed, never or skipped", units=""),
    "reason": Variable("why the status is what it is", units=""),
    "pattern_definition": Variable("the shapes that win", units=""),
}


def coordinates_of(keys: Mapping[str, Key]) -> dict[str, Variable]:
    """What the coordinates mean in the dataset of a verb that has these keys, by coordinate."""
    return {name: Variable(key.label, key.units) for name, key in keys.items()} | _OWN_AXES


def with_error(name: str, variable: Variable, error: str = "") -> dict[str, Variable]:
    """A variable that may be exact or simulated, and its standard error."""
    long_name = f"standard error of {name}; 0 only if it is exact"
    return {name: variable, error or f"stderr_{name}": variable._replace(long_name=long_name)}


_OWN_AXES = {
    "stage": Variable("stage of the game", units=""),
    "call": Variable("number of calls", "calls"),
    "gap": Variable("calls since the stage before", "calls"),
    "winners": Variable("winning cards; the last bin holds that many or more", "cards"),
    "shape_kind": Variable("kind of shape", units=""),
    "card_id": Variable("card of the deck", units=""),
}
COORDINATES = coordinates_of(BY_COORDINATE)
# The axes that count up, each with its first label.
NUMBERED_AXES = {"call": 1, "winners": 1, "gap": 0}


def _padded(values: NDArray[Any], length: int, last: float) -> NDArray[Any]:
    """A calling scheme may use fewer balls than the `call` axis has."""
    return np.concatenate([values, np.full(length - len(values), last, values.dtype)])


def _quantile(cdf: NDArray[np.float64], share: float) -> int:
    """The first place, from 1, at which `cdf` reaches `share`, rounding aside."""
    return int(np.argmax(cdf >= share - 1e-13)) + 1


def _p99_winners(shares: NDArray[np.float64]) -> float:
    """NaN if it lies in the last bin, which holds any larger number of winners too."""
    winners = _quantile(shares.cumsum(), 0.99)
    return winners if winners < len(shares) else np.nan


def simulated_figures(tally: Tally, scenario: Scenario, calls: int) -> dict[str, Any]:
    games, question, cards = tally.games, scenario.question, scenario.cards
    counts = {
        "games_played": games,
        "histogram": _padded(tally["histogram"], calls, 0),
        "winners_histogram": tally["winners_histogram"],
    }
    # Where seeds are pooled, these are averaged over the games.
    means = {"mean_winners": tally["winners"][0] / games, "p_tie": tally.ties / games}
    if len(tally["gap_histogram"]):
        counts["gap_histogram"] = _padded(tally["gap_histogram"], calls, 0)
        means["mean_gap"] = tally["gap_histogram"] @ np.arange(len(tally["gap_histogram"])) / games
        means["p_repeat_winner"] = tally["repeat_winner"][0] / games
    if question.my_cards:
        means["p_my_win"], means["my_share"] = tally.my_chances(question)
    if len(tally["winners_so_far"]):
        means["p_my_prize"] = tally.my_chance_so_far(question)
    # These figures cannot be other than they are. The other errors follow from the counts.
    certain = ["p_my_win", "p_my_prize"] if question.my_cards == cards else []
    if scenario.game.prizes_among(cards) == cards:
        certain += ["p_tie", "mean_winners", "p_my_win", "p_my_prize", "p_repeat_winner"]
    errors = {f"stderr_{name}": 0 for name in certain if np.isfinite(means.get(name, np.nan))}
    return counts | means | errors | figures_from_counts(counts)


def figures_from_counts(counts: Mapping[str, Any]) -> dict[str, Any]:
    """The figures that follow from a point's counts, as the dataset holds them."""
    tally = Tally({"histogram": counts["histogram"]})
    cdf, variance = counts["histogram"].cumsum() / tally.games, tally.variance
    return {
        "mean_calls": tally.mean,
        "stderr_calls": np.sqrt(variance / tally.games),
        "std_calls": np.sqrt(variance),
        "median_calls": _quantile(cdf, 0.5),
        "p90_calls": _quantile(cdf, 0.9),
        "cdf": cdf,
        "p99_winners": _p99_winners(counts["winners_histogram"] / tally.games),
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
        "exact_winners_pmf": odds.winners_pmf,
        "exact_p99_winners": _p99_winners(odds.winners_pmf),
        "exact_p_my_win": odds.p_my_win,
        "exact_my_share": odds.my_share,
    }


def z_score(figures: Mapping[str, Any]) -> float:
    error = figures["exact_std_calls"] / np.sqrt(figures["games_played"])
    return float((figures["mean_calls"] - figures["exact_mean_calls"]) / error) if error else np.nan
