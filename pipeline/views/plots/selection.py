"""A dataset of any shape as a list of labelled points, to group and to choose from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...results.summary import at_points
from ...support.terminal import counted
from ..points import Places, Points, is_numeric, names_first
from ..summary_points import spread
from ..vocabulary import Vocabulary

Floats = NDArray[np.float64]

ANY_RESULT = "run with games above 0, or with exact=true"  # how to get a figure of either kind
# How many of a key's values a selection keeps, for each one of an ordinary key's.
_INTEREST = {"pattern": 3, "shape_kind": 3, "cards": 1.5, "seed": 0.1}


class NothingToPlot(ValueError):
    """The dataset lacks what a plot shows. The message says how to get it."""


class Selection(Points):
    """The points for a plot, in the order in which to show them."""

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

        # With no dimension left, the dataset is one point, and `at_points` needs no indices.
        indices = dict(zip(dims, np.argwhere(found.values).T, strict=True))
        keys = [str(key) for key, each in dataset.coords.items() if set(each.dims) <= set(dims)]
        labels = {key: at_points(dataset, key, indices) for key in dict.fromkeys([*dims, *keys])}
        keys = names_first(labels)
        columns = labels | {"status": at_points(dataset, "status", indices)}
        points = cls(dataset, Vocabulary.of(dataset), keys, columns, indices)
        ranks = [pd.factorize(labels[key], sort=is_numeric(labels[key]))[0] for key in keys]
        return points.take(np.lexsort(ranks[::-1])) if keys else points

    def values(self, name: str) -> NDArray[Any]:
        _require(self.dataset, name)
        return super().values(name)

    def regardless_of(self, key: str) -> Self:
        """One of each set of points that differ only in a key on which the plot does not depend."""
        others = [each for each in self.keys if each != key]
        if key not in self.keys or not others:
            return self
        return replace(self.take(self._first_of_each(others)), keys=others)

    def followers(self, key: str) -> list[str]:
        """The swept keys that only move with this one, as by `zip`."""
        return [each for each in self.varying(but=[key]) if self.dataset[each].dims == (key,)]

    def names(self, keys: Sequence[str]) -> list[str]:
        """Each point's values of the keys, in words."""
        names = [self.name(point, keys) for point in self._first_of_each(keys)]
        return [names[number] for number in self.group_numbers(keys)]

    def groups(self, keys: Sequence[str]) -> dict[str, Self]:
        """The points that agree in the keys, by name."""
        names = np.array(self.names(keys), object)
        return {name: self.take(names == name) for name in pd.unique(names)}

    def thinned(self, keys: Sequence[str], most: int) -> Self:
        """At most `most` combinations of the keys: a coarser grid, so that like meets like."""
        if self.count(keys) <= most:
            return self
        # Codes follow first appearance, so the first point survives, however sparse the grid.
        codes = {key: pd.factorize(self[key], use_na_sentinel=False)[0] for key in keys}

        def grid(sizes: dict[str, int]) -> Places:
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
        swept, unsaid = self.varying(), self.words.unsaid
        usual = [key for key in among.keys if set(among[key]) == {unsaid.get(key)}]
        notes = [self.name(0, [key for key in self.keys if key not in swept + usual])]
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

    def _first_of_each(self, keys: Sequence[str]) -> Places:
        """The first point of each group that agrees in the keys."""
        return np.unique(self.group_numbers(keys), return_index=True)[1]


def _require(dataset: xr.Dataset, name: str) -> None:
    if name not in dataset:
        raise NothingToPlot(f"this dataset has no `{name}`; select points, but keep every variable")
