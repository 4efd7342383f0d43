"""A dataset's points as rows of figures, from which the table and the sentences both read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..results.summary import (
    Floats,
    at_points,
    point_indices,
    point_keys,
    summarise,
    with_a_dimension,
)
from .vocabulary import Vocabulary

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Cases:
    """Some points of a dataset. Every array is (case,), then any dimension of its own."""

    dataset: xr.Dataset
    words: Vocabulary
    keys: list[str]  # the columns that name a point: names first, then numbers
    columns: dict[str, NDArray[Any]]  # those of summary.csv
    indices: dict[str, Places]  # where each case lies in the dataset

    @classmethod
    def of(cls, dataset: xr.Dataset) -> Self:
        dataset = with_a_dimension(dataset)
        columns = {str(name): each.to_numpy() for name, each in summarise(dataset).items()}
        keys = sorted(
            point_keys(dataset), key=lambda key: (key != "pattern", columns[key].dtype.kind in "iu")
        )
        return cls(dataset, Vocabulary.of(dataset), keys, columns, point_indices(dataset))

    def __len__(self) -> int:
        return len(self.columns["status"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def get(self, name: str, default: float = np.nan) -> NDArray[Any]:
        """A column that not every dataset has."""
        return self.columns[name] if name in self.columns else np.full(len(self), default)

    def best(self, name: str) -> Floats:
        """A figure: exact where it can be, else simulated, else NaN."""
        exact = self.get(f"exact_{name}")
        return np.where(np.isnan(exact), self.get(name), exact)

    def along(self, name: str) -> NDArray[Any]:
        """A variable that has a dimension of its own."""
        return at_points(self.dataset, name, self.indices)

    def take(self, which: Sequence[int] | NDArray[Any]) -> Self:
        return replace(
            self,
            columns={name: values[which] for name, values in self.columns.items()},
            indices={dim: places[which] for dim, places in self.indices.items()},
        )

    def having(self, name: str) -> Self:
        return self.take(np.isfinite(self.best(name)))

    def varying(self, *, but: Sequence[str] = ()) -> list[str]:
        """The keys in which the cases differ."""
        return [key for key in self.keys if key not in but and len(pd.unique(self[key])) > 1]

    def moving_with(self, key: str) -> list[str]:
        """The key, and those that lie along the same dimension, as by `zip`."""
        dims = self.dataset[key].dims
        return [each for each in self.keys if each == key or dims == self.dataset[each].dims != ()]

    def name(self, case: int, keys: Sequence[str]) -> str:
        """A case's values of the keys, in words."""
        return self.words.name({key: self[key].item(case) for key in keys})

    def can_tie(self) -> NDArray[np.bool_]:
        """If there is a prize for every card in play, they all win every game."""
        return self.get("cards", np.inf) > self.get("prizes", 1)

    def prizes_to_cover(self) -> Floats:
        """The winners that 99 games in 100 do not exceed; infinite if too many to be counted."""
        most = self.best("p99_winners")
        if "p99_winners" not in self.columns or "winners" not in self.dataset.dims:
            return most
        # A combined run may have a mean from the first release, which did not count exact winners.
        were_counted = (self["games_played"] > 0) & np.isnan(self["exact_mean_winners"])
        if "exact_winners_pmf" in self.dataset:
            were_counted |= self.along("exact_winners_pmf")[:, -1] > 0
        return np.where(np.isnan(most) & were_counted, np.inf, most)

    def group_numbers(self, keys: Sequence[str]) -> Places:
        """The same number for cases that agree in the keys: 0, 1, … as they first appear."""
        numbers = np.zeros(len(self), np.intp)
        for key in keys:
            codes, labels = pd.factorize(self[key], use_na_sentinel=False)
            numbers = pd.factorize(numbers * len(labels) + codes)[0]
        return numbers

    def greatest(self, keys: Sequence[str], merit: NDArray[Any]) -> Self:
        """Of the cases that agree in the keys, the first with the most merit."""
        winners = pd.Series(merit).groupby(self.group_numbers(keys)).idxmax()
        return self.take(winners.to_numpy(np.intp))

    def some_groups(self, keys: Sequence[str], most: int) -> Iterator[Self]:
        """Up to `most` groups that agree in the keys, evenly spaced from the first to the last."""
        numbers = self.group_numbers(keys)
        for number in spread(numbers.max(initial=-1) + 1, most):
            yield self.take(numbers == number)


def spread(count: int, most: int) -> Places:
    """At most `most` of range(count), evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
