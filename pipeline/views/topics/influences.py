"""What changes a game's length: which swept key matters most, and how a list's length does."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...support.terminal import counted
from ..figures import in_words
from ..points import Points
from ..sentences import Finding, a_few, comparable, itemise, where
from ..topic import Topic
from ..wording import listed

_MOST_LISTS = 6  # in a sentence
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


def _what_matters(points: Points) -> Finding | None:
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


def _word_lists(points: Points) -> Finding | None:
    games = points.whole_games.having("median_calls")
    # A sweep of prizes gives these very figures under its own topic.
    if "variant_balls" not in games.varying() or "prizes" in games.varying():
        return None
    others = games.varying(but=["variant_balls"])
    heading = games.words.label("variant_balls").capitalize()
    finding = Finding(heading, "How long a game usually takes.")
    return itemise(finding, comparable(games, others), others, _calls_by_list)


def _calls_by_list(game: Points) -> str:
    game = a_few(game, "variant_balls", _MOST_LISTS)
    calls, sizes = game.best("median_calls").astype(int).tolist(), game["variant_balls"].tolist()
    parts = [f"{median} with {size}" for median, size in zip(calls, sizes, strict=True)]
    parts[0] = f"{counted(calls[0], 'call')} with {game.name(0, ['variant_balls'])}"
    return f"{listed(parts)}."


TOPIC = Topic([_what_matters, _word_lists])
