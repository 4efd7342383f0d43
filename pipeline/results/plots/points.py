"""A dataset of any shape as a list of labelled points, to group and to choose from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...plan import spell

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_PHRASES = {
    "pattern": "{}",
    "variant": "{}",
    "shape_kind": "{}",
    "calling": "{} calling",
    "variant_balls": "{} balls",
}


class NothingToPlot(ValueError):
    """The dataset lacks what a plot shows. The message says how to get it."""


@dataclass(frozen=True)
class Points:
    """Some of a dataset's points, in the order in which to show them."""

    dataset: xr.Dataset
    dims: tuple[str, ...]
    at: Indices  # (point, dim) where each lies in the dataset
    labels: dict[str, NDArray[Any]]  # (point,) for each key

    @classmethod
    def having(cls, dataset: xr.Dataset, *names: str, advice: str, by: str | None = None) -> Self:
        """The points with a figure in any of the variables `names`; there is at least one.

        `by` is a dimension of those variables to treat as if it had been swept.
        """
        if "status" not in dataset:
            raise NothingToPlot(
                "this dataset has no `status`; select points, but keep every variable"
            )
        winnable = dataset["status"].isin(["done", "partial", "failed"]).variable
        dims = tuple(map(str, dataset["status"].dims)) + (
            (by,) if by and by in dataset.dims else ()
        )
        found = xr.Variable(dims, np.zeros([dataset.sizes[dim] for dim in dims], bool))
        for name in dataset.data_vars.keys() & names:
            known = dataset[name].variable.notnull()
            found = found | known.any([dim for dim in known.dims if dim not in dims])
        found = found & winnable
        if not found.any():
            never = np.any(dataset["status"].values == "never") and not winnable.any()
            advice = "nobody can win; choose another pattern or calling" if never else advice
            raise NothingToPlot(f"no point has {' or '.join(names)}: {advice}")

        points = cls(dataset, dims, np.argwhere(found.values), {})
        keys = [str(key) for key, each in dataset.coords.items() if set(each.dims) <= set(dims)]
        labels = {key: points.values(key) for key in dict.fromkeys([*dims, *keys])}
        # Names before numbers, so that neighbours in a list differ by a number.
        keys = sorted(labels, key=lambda key: (_numeric(labels[key]), key != "pattern"))
        ranks = [pd.factorize(labels[key], sort=_numeric(labels[key]))[0] for key in keys]
        points = replace(points, labels={key: labels[key] for key in keys})
        return points.take(np.lexsort(ranks[::-1])) if keys else points

    def __len__(self) -> int:
        return len(self.at)

    def values(self, name: str) -> NDArray[Any]:
        """A variable or coordinate: (point,), then any dimension of its own."""
        variable = self.dataset[name].variable
        shared = [dim for dim in self.dims if dim in variable.dims]
        values = variable.transpose(*shared, ...).values
        if not shared:
            return np.broadcast_to(values, (len(self), *values.shape))
        return values[tuple(self.at[:, self.dims.index(dim)] for dim in shared)]

    def take(self, which: Sequence[int] | NDArray[Any]) -> Self:
        labels = {key: values[which] for key, values in self.labels.items()}
        return replace(self, at=self.at[which], labels=labels)

    def swept(self, *, but: str | None = None) -> list[str]:
        """The keys in which the points differ."""
        return [key for key in self.labels if key != but and self.count([key]) > 1]

    def is_numeric(self, key: str) -> bool:
        return _numeric(self.labels[key])

    def count(self, keys: Sequence[str]) -> int:
        """How many combinations of the keys' values occur."""
        return len(set(self._combinations(keys)))

    def names(self, keys: Sequence[str]) -> list[str]:
        """Each point's values of the keys, in words."""
        return [", ".join(map(phrase, keys, values)) for values in self._combinations(keys)]

    def groups(self, keys: Sequence[str]) -> dict[str, Self]:
        """The points that agree in the keys, by name."""
        members = defaultdict(list)
        for number, name in enumerate(self.names(keys)):
            members[name].append(number)
        return {name: self.take(numbers) for name, numbers in members.items()}

    def thinned(self, keys: Sequence[str], most: int) -> Self:
        """At most `most` combinations of the keys: a coarser grid, so that like meets like."""
        if self.count(keys) <= most:
            return self
        # Codes follow first appearance, so the first point survives, however sparse the grid.
        codes = {key: pd.factorize(self.labels[key], use_na_sentinel=False)[0] for key in keys}
        sizes = {key: min(codes[key].max() + 1, most) for key in keys}
        while prod(sizes.values()) > most:
            # Patterns differ the most from one another, so they are the last to go.
            sizes[max(keys, key=lambda k: (sizes[k] - 1) / (3 if k == "pattern" else 1))] -= 1
        kept = [np.isin(codes[key], spread(codes[key].max() + 1, sizes[key])) for key in keys]
        return self.take(np.all(kept, axis=0))

    def notes(self, among: Self) -> list[str]:
        """What these points have in common, and what a plot of them leaves out of `among`."""
        swept = self.swept()
        common = [key for key in self.labels if key not in swept and self._telling(key)]
        notes = [self.take([0]).names(common)[0]]
        if len(self) < len(among):
            notes.append(f"A selection: {len(self):,} of {len(among):,} points.")
        status = self.dataset["status"].values
        for word, note in (
            ("never", "Left out: {} where nobody can win."),
            ("failed", "{} failed."),
            ("partial", "{} stopped early."),
        ):
            if count := np.count_nonzero(status == word):
                notes.append(note.format(f"{count:,} point" + "s" * int(count > 1)))
        return notes

    def _telling(self, key: str) -> bool:
        usual = {"deck": "random", "seed": 0, "variant": "us75"}
        return bool(self.labels[key][0] != usual.get(key))

    def _combinations(self, keys: Sequence[str]) -> list[tuple[Any, ...]]:
        columns = [self.labels[key].tolist() for key in keys]
        return list(zip(*columns, strict=True)) if keys else [()] * len(self)


def phrase(key: str, value: Any) -> str:
    """A key's value as a player would say it."""
    if key == "free_space":
        return "free centre" if value else "no free centre"
    if key in ("cards", "games"):
        return f"1 {key[:-1]}" if value == 1 else f"{value:,} {key}"
    if key in _PHRASES:
        return _PHRASES[key].format(value)
    return f"{key}={spell(value)}"


def spread(count: int, most: int) -> Indices:
    """At most `most` of range(count), evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _numeric(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "iuf"
