"""The dimensions of the dataset that some points fill, and the limits on its size."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import prod

from ..rules import InputError
from .keys import ALWAYS_DIMENSIONS
from .plan import MAX_POINTS, Label, Point

MAX_PLACES = 10 * MAX_POINTS
MAX_CARD_WINS = 5 * 10**7
MAX_BYTES = 10**9
_FIGURES = 35  # about how many variables have one number for each point
_VARIABLES_ALONG = {"call": 5, "winners": 2, "shape_kind": 2}  # and one along each other axis
_VARIABLES_FOR_WITHIN = 9  # more along `call`
_HOW_TO_SHORTEN = {"winners": "lower max_winners, ", "shape_kind": "drop won_by, "}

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


def own_axes_of(points: Sequence[Point]) -> Axes:
    """The dimensions that only some variables have, such as `call`, with their labels."""
    scenarios = [point.scenario for point in points if point.scenario]
    games, question = {id(s.game): s.game for s in scenarios}.values(), scenarios[0].question
    decks = {point.labels["deck"]: point.card_ids for point in points if point.card_ids}
    balls = max(game.variant.balls for game in games)
    axes: dict[str, Iterable[Label]] = {
        "call": range(1, balls + 1),
        "winners": range(1, question.max_winners + 1),
        "gap": range(balls) if "stage" in points[0].labels else (),
        "shape_kind": [kind for game in games for kind in game.kinds if question.won_by],
        "card_id": [card for ids in decks.values() for card in ids],
    }
    return {name: tuple(dict.fromkeys(axis)) for name, axis in axes.items() if axis}


def check_size(axes: Axes, own_axes: Axes, has_within: bool) -> None:
    places = prod(map(len, axes.values()))
    swept = " × ".join(name for name, labels in axes.items() if len(labels) > 1)
    size = f"the dataset would have {places:,} places for points ({swept})"
    fix = "take fewer values at a time, or pair keys with zip"
    if places > MAX_PLACES:
        raise InputError(f"{size}, and the limit is {MAX_PLACES:,}", fix)
    numbers = {name: len(axis) * _VARIABLES_ALONG.get(name, 1) for name, axis in own_axes.items()}
    numbers["call"] += len(own_axes["call"]) * _VARIABLES_FOR_WITHIN * has_within
    if (card_wins := places * numbers.get("card_id", 0)) > MAX_CARD_WINS:
        raise InputError(
            f"card_wins would hold {card_wins:,} counts (points × cards in the files), and the "
            f"limit is {MAX_CARD_WINS:,}",
            "take fewer points at a time",
        )
    if (memory := 8 * places * (_FIGURES + sum(numbers.values()))) > MAX_BYTES:
        shorter = _HOW_TO_SHORTEN.get(max(numbers, key=numbers.__getitem__), "")
        raise InputError(
            f"{size} and take {memory / 1e9:.1f} GB, and the limit is {MAX_BYTES / 1e9:g} GB",
            shorter + fix,
        )
