"""The shape of the dataset that some points fill."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import prod

from ..rules import InputError
from .keys import ALWAYS_DIMENSIONS
from .plan import MAX_POINTS, Label

MAX_PLACES = 10 * MAX_POINTS
MAX_CARD_WINS = 5 * 10**7

Axes = dict[str, tuple[Label, ...]]
Labels = Mapping[str, Label]  # of one point, by coordinate


def choose_axes(
    points: Sequence[Labels], names: Iterable[str], ties: Collection[frozenset[str]]
) -> tuple[Axes, dict[str, str]]:
    """The dimensions with their labels, and the dimension along which each follower lies.

    `names` are the coordinates in order, and `ties` the sets of them that move together. Numbers
    are sorted; names and flags keep the order of the points.
    """
    axes: Axes = {}
    followers = {}
    for name in dict.fromkeys([*ALWAYS_DIMENSIONS, *names]):
        labels = list(dict.fromkeys(point[name] for point in points))
        if name not in ALWAYS_DIMENSIONS:
            if len(labels) == 1:
                continue
            leaders = (axis for axis in axes if any({axis, name} <= tie for tie in ties))
            if leader := next((each for each in leaders if decides(each, name, points)), None):
                followers[name] = leader
                continue
        axes[name] = tuple(sorted(labels) if type(labels[0]) is int else labels)
    return axes, followers


def decides(leader: str, follower: str, points: Sequence[Labels]) -> bool:
    """Whether points with the same label for `leader` always have the same for `follower`."""
    pairs = {(point[leader], point[follower]) for point in points}
    return len(pairs) == len({label for label, _ in pairs})


def check_size(axes: Mapping[str, Sequence[Label]], card_ids: int) -> None:
    places = prod(map(len, axes.values()))
    if places > MAX_PLACES:
        swept = " × ".join(name for name, labels in axes.items() if len(labels) > 1)
        raise InputError(
            f"the dataset would have {places:,} places for points ({swept})",
            f"the limit is {MAX_PLACES:,}. Take fewer values at a time, or pair keys with zip",
        )
    if places * card_ids > MAX_CARD_WINS:
        raise InputError(
            f"card_wins would hold {places * card_ids:,} counts (points × cards in the files)",
            f"the limit is {MAX_CARD_WINS:,}. Take fewer points at a time",
        )
