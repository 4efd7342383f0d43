"""A paragraph of the report's answer, and the tools with which topics write theirs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .points import Mask, Points, spread

MOST_ITEMS = 6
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
    """Add a sentence for each group of points that agree in the keys, or for `most` of them."""
    numbers = points.group_numbers(keys)
    groups = [points.take(numbers == number) for number in spread(points.count(keys), most)]
    if not groups:
        return None
    items = [(group.name(0, keys), describe(group)) for group in groups]
    left_out = points.count(keys) > len(items)
    after = f"{finding.after} The tables have the other cases." if left_out else finding.after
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
