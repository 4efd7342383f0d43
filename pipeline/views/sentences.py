"""A paragraph of the report's answer, and the tools with which topics write theirs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .points import Mask, Points, spread

MOST_ITEMS = 6
MOST_PATTERNS = 12  # a list grows past MOST_ITEMS to give each of so many patterns an item
MOST_IN_A_SENTENCE = 4


class Finding(NamedTuple):
    heading: str
    text: str
    items: Sequence[tuple[str, str]] = ()  # a point's name, if it needs one, and a sentence on it
    after: str = ""


def where(points: Points, point: int, keys: Sequence[str]) -> str:
    """A point's name in brackets, to follow a word; or nothing if there are no keys to name."""
    return f" ({points.name(point, keys)})" if keys else ""


def itemise(
    finding: Finding,
    points: Points,
    keys: Sequence[str],
    describe: Callable[[Points], str],
    most: int = MOST_ITEMS,
) -> Finding | None:
    """Add a sentence for each group of points that agree in the keys.

    Past `most` groups there is a selection, in which each pattern and stage has an equal part. If
    they are too many for that, the finding names those that it leaves out.
    """
    pattern_keys = [key for key in keys if key in ("pattern", "stage")]
    groups, patterns = points.group_numbers(keys), points.group_numbers(pattern_keys)
    shown = np.unique(groups)
    if len(shown) > most:
        chosen = spread(points.count(pattern_keys), MOST_PATTERNS)
        of_each = [np.unique(groups[patterns == pattern]) for pattern in chosen]
        share = max(most // len(chosen), 1)
        shown = np.sort(np.concatenate([each[spread(len(each), share)] for each in of_each]))
    if not len(shown):
        return None
    described = [points.take(groups == number) for number in shown]
    after = finding.after
    if len(shown) < points.count(keys):
        absent = points.take(~np.isin(patterns, patterns[np.isin(groups, shown)]))
        names = list(dict.fromkeys(absent.names(pattern_keys)))
        if len(names) > MOST_ITEMS:
            names[MOST_ITEMS:] = [f"{len(names) - MOST_ITEMS:,} more"]
        including = f", and these patterns: {'; '.join(names)}" if names else ""
        after += f" The tables have the other cases{including}."
    items = [(group.name(0, keys), describe(group)) for group in described]
    return finding._replace(items=items, after=after.strip())


def a_few(points: Points, key: str, most: int = MOST_IN_A_SENTENCE) -> Points:
    """The points in order of a numeric key, and few enough for one sentence."""
    return points.take(points[key].argsort()[spread(len(points), most)])


def comparable(points: Points, keys: list[str]) -> Points:
    """The points that agree in the keys with at least one other."""
    numbers = points.group_numbers(keys)
    return points.take(np.bincount(numbers)[numbers] > 1)


def groups_with(points: Points, keys: list[str], wanted: Mask) -> Points:
    """The `wanted` points, and those that agree with one of them in the keys."""
    numbers = points.group_numbers(keys)
    return points.take(np.isin(numbers, numbers[wanted]))
