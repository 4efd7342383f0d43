"""Which of the swept keys changes a game's length the most."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..figures import in_words
from ..points import Points
from ..sentences import Finding, where
from ..topic import Topic

_LEAST_CHANGE = 0.1  # calls; a smaller change would not show in a sentence
_LUCK = 4  # standard errors; a smaller change is put down to luck
# The label of each of these keys is a plural, so a sentence speaks of "the number of" them.
_COUNTS = (
    "cards",
    "prizes",
    "pattern_need",
    "variant_balls",
    "variant_balls_per_column",
    "variant_columns",
    "variant_rows",
)


class _Effect(NamedTuple):
    """The effect of changing one key, and nothing else."""

    calls: float  # the range of the mean calls, averaged over the settings of the other keys
    key: str
    example: str


def _finding(points: Points) -> Finding | None:
    games = points.whole_games.having("mean_calls")
    swept = [key for key in games.varying() if key in games.indices]
    effects = sorted(filter(None, (_effect(games, key) for key in swept)), reverse=True)
    if len(swept) < 2 or not effects:
        return None
    first, *others = effects
    text = f"The length depends most on {_subject(games, first.key)}: {first.example}."
    if others:
        text += f" Next comes {_subject(games, others[0].key)}: {others[0].example}."
    return Finding("What matters most", text)


def _subject(games: Points, key: str) -> str:
    label = games.words.label(key)
    if key in _COUNTS:
        return f"the number of {label}"
    return label if label.startswith(("whether", "how", "what")) else f"the {label}"


def _effect(games: Points, key: str) -> _Effect | None:
    """None if no two games differ in this key alone, or if luck could explain their difference."""
    others, means = games.independent_of(key), games.best("mean_calls")
    groups = pd.Series(means).groupby(games.group_numbers(others))
    compared = groups.size().to_numpy() > 1
    lows, highs = groups.idxmin().to_numpy()[compared], groups.idxmax().to_numpy()[compared]
    changes = means[highs] - means[lows]
    errors = np.where(games.is_simulated("mean_calls"), games["stderr_calls"], 0)
    is_real = changes > np.maximum(_LUCK * np.hypot(errors[lows], errors[highs]), _LEAST_CHANGE)
    if not is_real.any():
        return None
    # Keys are ranked by their mean change, and a small example would seem to contradict the rank.
    # So the example is the smallest real change that reaches the mean, or else the largest one.
    enough = min(changes.mean(), changes[is_real].max())
    typical = np.where(is_real & (changes >= enough), changes, np.inf).argmin()
    one, other = sorted([lows[typical], highs[typical]])
    moved = games.varying(but=others)
    first, second = (in_words(games, point, "mean_calls", ".1f") for point in (one, other))
    example = (
        f"the average game{where(games, one, others)} takes {first} calls with "
        f"{games.name(one, moved)} and {second} with {games.name(other, moved)}"
    )
    return _Effect(changes.mean(), key, example)


TOPIC = Topic(_finding)
