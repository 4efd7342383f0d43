"""A dataset of any shape as a list of labelled points, to group and to choose from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...results.summary import at_points
from ...support.terminal import counted
from ..cases import spread
from ..vocabulary import Vocabulary

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

ANY_RESULT = "run with games above 0, or with exact=true"  # how to get a figure of either kind
# How many of a key's values a selection keeps, for each one of an ordinary key's.
_INTEREST = {"pattern": 3, "shape_kind": 3, "cards": 1.5, "seed": 0.1}


class NothingToPlot(ValueError):
    """The dataset lacks what a plot shows. The message says how to get it."""


@dataclass(frozen=True)
class Points:
    """Some of a dataset's points, in the order in which to show them."""

    dataset: xr.Dataset
    words: Vocabulary
    dims: tuple[str, ...]
    at: Indices  # (point, dim) where each lies in the dataset
    labels: dict[str, NDArray[Any]]  # (point,) for each key

    @classmethod
    def having(cls, dataset: xr.Dataset, *names: str, advice: str, by: str | None = None) -> Self:
        """The points with a figure in any of the variables `names`; there is at least one.

        `by` is a dimension of those variables to treat as if it had been swept.
        """
        _require(dataset, "status")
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

        points = cls(dataset, Vocabulary.of(dataset), dims, np.argwhere(found.values), {})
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
        if name not in self.dims:
            _require(self.dataset, name)
        return at_points(self.dataset, name, dict(zip(self.dims, self.at.T, strict=True)))

    def take(self, which: Sequence[int] | NDArray[Any]) -> Self:
        labels = {key: values[which] for key, values in self.labels.items()}
        return replace(self, at=self.at[which], labels=labels)

    def swept(self, *, but: str | None = None) -> list[str]:
        """The keys in which the points differ."""
        return [key for key in self.labels if key != but and self.count([key]) > 1]

    def regardless_of(self, key: str) -> Self:
        """One of each set of points that differ only in a key on which the plot does not depend."""
        others = [each for each in self.labels if each != key]
        if key not in self.labels or not others:
            return self
        repeats = pd.DataFrame({each: self.labels[each] for each in others}).duplicated()
        kept = self.take(~repeats.to_numpy())
        return replace(kept, labels={each: kept.labels[each] for each in others})

    def followers(self, key: str) -> list[str]:
        """The swept keys that only move with this one, as by `zip`."""
        return [each for each in self.swept(but=key) if self.dataset[each].dims == (key,)]

    def is_numeric(self, key: str) -> bool:
        return _numeric(self.labels[key])

    def count(self, keys: Sequence[str]) -> int:
        """How many combinations of the keys' values occur."""
        return len(set(self._combinations(keys)))

    def names(self, keys: Sequence[str]) -> list[str]:
        """Each point's values of the keys, in words."""
        combinations = self._combinations(keys)
        names = {
            values: self.words.name(dict(zip(keys, values, strict=True)))
            for values in set(combinations)
        }
        return [names[values] for values in combinations]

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

        def grid(sizes: dict[str, int]) -> Indices:
            kept = [np.isin(codes[key], spread(codes[key].max() + 1, sizes[key])) for key in keys]
            return np.flatnonzero(np.all(kept, axis=0))

        sizes, growing = dict.fromkeys(keys, 1), list(keys)
        while growing:
            key = min(growing, key=lambda key: sizes[key] / _INTEREST.get(key, 1))
            finer = sizes | {key: sizes[key] + 1}
            has_more = sizes[key] <= min(codes[key].max(), most)
            if has_more and self.take(grid(finer)).count(keys) <= most:
                sizes = finer
            else:
                growing.remove(key)
        return self.take(grid(sizes))

    def notes(self, among: Self) -> list[str]:
        """What these points have in common, and what a plot of them leaves out of `among`."""
        swept, labels = self.swept(), self.words.unsaid
        usual = [key for key, values in among.labels.items() if set(values) == {labels.get(key)}]
        common = [key for key in self.labels if key not in swept + usual]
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
                notes.append(note.format(counted(int(count), "point")))
        return notes

    def _combinations(self, keys: Sequence[str]) -> list[tuple[Any, ...]]:
        columns = [self.labels[key].tolist() for key in keys]
        return list(zip(*columns, strict=True)) if keys else [()] * len(self)


def _require(dataset: xr.Dataset, name: str) -> None:
    if name not in dataset:
        raise NothingToPlot(f"this dataset has no `{name}`; select points, but keep every variable")


def _numeric(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "iuf"
