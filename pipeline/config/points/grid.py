"""Which combinations of the swept keys are points: all, but for `points`, `zip` and followers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from ...formats.values import blaming, canonical, is_null, shown
from ...plan.plan import MAX_POINTS
from ...rules import InputError
from ..choices.catalog import Choice
from ..read.key_names import own_spelling, unknown_key
from ..read.layers import flatten, overlay
from ..read.resolve import PointValues, Resolver
from ..read.sub_keys import with_fitting_sub_keys


@dataclass(frozen=True, eq=False)
class Axis:
    """Keys that move together: one key alone, those of a `zip`, or a key and its followers."""

    keys: tuple[str, ...]
    points: list[PointValues]


Grid = list[Axis]  # each point of an axis meets each point of the others


def make_grids(resolver: Resolver) -> list[Grid]:
    """A grid for each entry of `points`, or the one grid if there are none."""
    assignments = resolver.assignments
    given = assignments["points"]
    if not (is_null(given.value) or entries(resolver, "points")):
        raise InputError("points=[] has no entries, so there is nothing to play", "give one")
    grids, size = [], 0
    for entry in entries(resolver, "points") or [{}]:
        for key in entry.keys() & assignments.keys():
            if assignments[key].layer >= given.layer and key != "zip":
                raise InputError(f"{key} is given twice, in points and on its own", "keep one")
        layer = {key: replace(given, value=value, typed=False) for key, value in entry.items()}
        own = resolver.over(overlay(assignments, layer, given.layer))
        grids.append(_GridMaker(with_fitting_sub_keys(own)).grid())
        size += prod(len(axis.points) for axis in grids[-1])
        check_point_count(size)
    return grids


def points_of(grid: Grid) -> Iterator[dict[str, Any]]:
    for parts in product(*(axis.points for axis in grid)):
        yield {key: value for part in parts for key, value in part.items()}


def entries(resolver: Resolver, key: str) -> list[dict[str, Any]]:
    """The mappings under `points` or `exclude`, with their keys checked."""
    given = resolver.assignments[key]
    if is_null(given.value):
        return []
    found = []
    with blaming(given.source):
        for entry in resolver.written(key, {}, given):
            if not isinstance(entry, Mapping):
                raise InputError(
                    f"{key} takes a list of mappings such as [{{cards: 1, pattern: x}}], "
                    f"not {shown(entry)}"
                )
            pairs = list(flatten(entry))
            names = [name for name, _ in pairs]
            for name in names:
                if name not in resolver.table:
                    raise unknown_key(name, resolver.table).after(f"{key}: ")
                if resolver.table[name].role != "swept" and (key, name) != ("points", "zip"):
                    raise InputError(f"{key}: {name} is the same for every point", "set it apart")
                if names.count(name) > 1:
                    raise InputError(f"{key}: {name} is given twice in one entry", "keep one")
            found.append(dict(pairs))
    return found


def identity(value: Any) -> Any:
    """What makes two checked values the same."""
    return (canonical(value.label), value.copy) if isinstance(value, Choice) else repr(value)


class _GridMaker:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._assignments = resolver, resolver.assignments
        self._table = resolver.table
        # The table's order, with each group's sub-keys in the order given.
        heads = [
            name for name, key in self._table.items() if key.role == "swept" and name == key.group
        ]
        self._swept = [
            key
            for head in heads
            for key in self._assignments
            if key in self._table
            and self._table[key].group == head
            and self._table[key].role == "swept"
        ]
        self._zipped = self._read_zip()
        self._axes: dict[str, Axis] = {}
        self._under_way: set[str] = set()

    def grid(self) -> Grid:
        for key in self._swept:
            self._place(key)
        return [self._tidy(axis) for axis in dict.fromkeys(self._axes[key] for key in self._swept)]

    def _read_zip(self) -> dict[str, tuple[str, ...]]:
        """For each zipped key, all those that it moves with."""
        given = self._assignments["zip"]
        names = [] if is_null(given.value) else self._resolver.written("zip", {}, given)
        several = all(not isinstance(each, str) and isinstance(each, Iterable) for each in names)
        zipped: dict[str, tuple[str, ...]] = {}
        for group in names if several else [names]:
            keys = tuple(map(own_spelling, group))
            if len(keys) < 2:
                raise InputError(
                    f"zip={','.join(keys)} needs two keys or more, as in zip=cards,games"
                )
            for key in keys:
                if key not in self._table:
                    raise unknown_key(key, self._table).after("zip: ")
                if key not in self._swept:
                    raise InputError(f"zip: {key} is not swept here", "give it a list of values")
                if key in zipped:
                    raise InputError(f"zip: {key} is given twice", "name it once")
                zipped[key] = keys
        return zipped

    def _place(self, key: str) -> None:
        """Give a key its axis: its own, or that of the keys that it follows."""
        if key in self._axes or key in self._under_way:  # the resolver reports a true circle
            return
        together = self._zipped.get(key, (key,))
        self._under_way.update(together)
        leaders: list[Axis] = []
        while True:  # each try may show more keys that its interpolations ask for
            self._resolver.asked.clear()
            try:
                points = self._points(together, leaders)
            except InputError:
                if not (more := self._more_leaders(leaders)):
                    raise
            else:
                if not (more := self._more_leaders(leaders)):
                    break
            leaders = more
        joined = Axis((*(name for axis in leaders for name in axis.keys), *together), points)
        self._axes |= dict.fromkeys(joined.keys, joined)
        self._under_way.difference_update(together)

    def _more_leaders(self, leaders: Grid) -> Grid:
        """`leaders` with the axes of the keys just asked for, or nothing if none of them is new."""
        known = [key for axis in leaders for key in axis.keys]
        new = [
            key
            for key in self._assignments
            if key in self._resolver.asked
            and (key in self._swept or key not in self._table)
            and key not in (*known, *self._under_way)
        ]
        for key in new:
            self._place(key)
        return list(dict.fromkeys(self._axes[key] for key in (*known, *new))) if new else []

    def _points(self, together: tuple[str, ...], leaders: Grid) -> list[PointValues]:
        check_point_count(prod(len(axis.points) for axis in leaders))
        points: list[PointValues] = []
        for point in points_of(leaders):
            lists = [self._resolver.values(member, point) for member in together]
            if len({len(values) for values in lists}) > 1:
                lengths = (f"{k} has {len(v)}" for k, v in zip(together, lists, strict=True))
                raise InputError(f"zip needs lists of one length, but {' and '.join(lengths)}")
            points += [
                point | dict(zip(together, v, strict=True)) for v in zip(*lists, strict=True)
            ]
            check_point_count(len(points))
        return points

    def _tidy(self, axis: Axis) -> Axis:
        """Without helpers, and with a repeated point counted once."""
        keys = tuple(key for key in self._swept if key in axis.keys)
        distinct: dict[tuple[Any, ...], PointValues] = {}
        for point in axis.points:
            kept = {key: point[key] for key in keys}
            distinct.setdefault(tuple(map(identity, kept.values())), kept)
        return Axis(keys, list(distinct.values()))


def check_point_count(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(
            f"the sweep has {points:,} points or more, counting each stage as one, and the limit "
            f"is {MAX_POINTS:,}",
            "split it into several runs and join them with combine",
        )
