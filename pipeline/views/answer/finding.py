"""A part of the answer, and which cases speak in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..summary_points import Cases

MOST_ITEMS = 6
# Cases that differ only in these are one game.
NOT_RULES = ("seed", "games", "my_cards")


class Finding(NamedTuple):
    topic: str
    text: str
    items: Sequence[tuple[str, str]] = ()  # a case's name, if it needs one, and a sentence on it
    after: str = ""


def distinct(cases: Cases, keep: str = "") -> Cases:
    """One case for each game: that with an exact answer, or else with the most games played."""
    keys = [key for key in cases.keys if key == keep or key not in NOT_RULES]
    merit = np.where(np.isnan(cases["exact_mean_calls"]), 0, 1e15) + cases["games_played"]
    return replace(cases.greatest(keys, np.nan_to_num(merit)), keys=keys)


def whole_games(games: Cases) -> Cases:
    """The last stage of each game."""
    keys = [key for key in games.keys if key != "stage"]
    return replace(games.greatest(keys, games.get("stage", 1)), keys=keys)


def has_several_kinds(games: Cases) -> NDArray[np.bool_]:
    """Whether each case has counted the wins of more than one kind of shape."""
    if "shape_kind" not in games.dataset.dims:
        return np.zeros(len(games), bool)
    kinds: NDArray[np.intp] = np.isfinite(games.values("won_by")).sum(axis=1)
    return kinds > 1


def where(cases: Cases, case: int, keys: Sequence[str]) -> str:
    """A case's name in brackets, to follow a word; or nothing if there are no keys to name."""
    return f" ({cases.name(case, keys)})" if keys else ""


def itemise(
    finding: Finding,
    cases: Cases,
    keys: Sequence[str],
    describe: Callable[[Cases], str],
    most: int = MOST_ITEMS,
) -> Finding | None:
    """Add a sentence for each group of cases that agree in the keys, or for a few of the groups."""
    items = [(group.name(0, keys), describe(group)) for group in cases.some_groups(keys, most)]
    if not items:
        return None
    left_out = cases.count(keys) > len(items)
    after = f"{finding.after} The tables have the other cases." if left_out else finding.after
    return finding._replace(items=items, after=after.strip())
