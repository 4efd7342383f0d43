"""The shape of the dataset that a sweep's points fill."""

from collections.abc import Mapping, Sequence
from math import prod

from ..keys import ALWAYS_DIMENSIONS, KEYS
from ..plan import MAX_POINTS, Label, Point
from ..rules import InputError

MAX_PLACES = 10 * MAX_POINTS
MAX_CARD_WINS = 5 * 10**7

Axes = dict[str, tuple[Label, ...]]


def lay_out(
    points: Sequence[Point], keys: Sequence[str], tied: Sequence[Sequence[str]]
) -> tuple[Axes, dict[str, str]]:
    """The dimensions with their labels, and the dimension along which each follower lies.

    `tied` are the sets of keys that move together. Numbers are sorted; names and flags keep the
    order given.
    """
    ties = {frozenset(KEYS[key].coordinate for key in tie) for tie in tied}
    axes: Axes = {}
    followers = {}
    for name in dict.fromkeys([*ALWAYS_DIMENSIONS, *(KEYS[key].coordinate for key in keys)]):
        labels = list(dict.fromkeys(point.labels[name] for point in points))
        if name not in ALWAYS_DIMENSIONS:
            if len(labels) == 1:
                continue
            leaders = (axis for axis in axes if any({axis, name} <= tie for tie in ties))
            if leader := next((each for each in leaders if _decides(each, name, points)), None):
                followers[name] = leader
                continue
        axes[name] = tuple(sorted(labels) if type(labels[0]) is int else labels)
    return axes, followers


def _decides(leader: str, follower: str, points: Sequence[Point]) -> bool:
    pairs = {(point.labels[leader], point.labels[follower]) for point in points}
    return len(pairs) == len({label for label, _ in pairs})


def check_size(points: Sequence[Point], axes: Mapping[str, Sequence[Label]]) -> None:
    places = prod(map(len, axes.values()))
    if places > MAX_PLACES:
        swept = " × ".join(name for name, labels in axes.items() if len(labels) > 1)
        raise InputError(
            f"the dataset would have {places:,} places for points ({swept}); the limit is "
            f"{MAX_PLACES:,}. Sweep fewer values at a time, or pair keys with zip"
        )
    decks = {point.labels["deck"]: point.card_ids for point in points if point.card_ids}
    counts = places * len({card for ids in decks.values() for card in ids})
    if counts > MAX_CARD_WINS:
        raise InputError(
            f"card_wins would hold {counts:,} counts (points × cards in the files); the limit is "
            f"{MAX_CARD_WINS:,}. Sweep fewer points at a time"
        )
