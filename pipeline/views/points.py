"""Some of a dataset's points in a row: what the table, the sentences and the plots start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..results.summary import at_points
from .vocabulary import Vocabulary

Places = NDArray[np.intp]


@dataclass(frozen=True)
class Points:
    """Every array is (point,), then any dimension of its own."""

    dataset: xr.Dataset
    words: Vocabulary
    keys: list[str]  # the columns that name a point: names first, then numbers
    columns: dict[str, NDArray[Any]]
    indices: dict[str, Places]  # where each point lies along each dimension of the dataset

    def __len__(self) -> int:
        return len(self.columns["status"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def values(self, name: str) -> NDArray[Any]:
        """Any variable of the dataset, among the columns or not."""
        return at_points(self.dataset, name, self.indices)

    def take(self, which: Sequence[int] | NDArray[Any]) -> Self:
        return replace(
            self,
            columns={name: values[which] for name, values in self.columns.items()},
            indices={dim: places[which] for dim, places in self.indices.items()},
        )

    def varying(self, *, but: Sequence[str] = ()) -> list[str]:
        """The keys in which the points differ."""
        return [key for key in self.keys if key not in but and len(pd.unique(self[key])) > 1]

    def name(self, point: int, keys: Sequence[str]) -> str:
        """A point's values of the keys, in words."""
        return self.words.name({key: self[key].item(point) for key in keys})

    def group_numbers(self, keys: Sequence[str]) -> Places:
        """The same number for points that agree in the keys: 0, 1, … as they first appear."""
        numbers = np.zeros(len(self), np.intp)
        for key in keys:
            codes, labels = pd.factorize(self[key], use_na_sentinel=False)
            numbers = pd.factorize(numbers * len(labels) + codes)[0]
        return numbers

    def count(self, keys: Sequence[str]) -> int:
        """How many combinations of the keys' values occur."""
        return int(self.group_numbers(keys).max(initial=-1)) + 1


def names_first(labels: dict[str, NDArray[Any]]) -> list[str]:
    """The keys in the order for a name, so that neighbours in a list differ by a number."""
    return sorted(labels, key=lambda key: (key != "pattern", is_numeric(labels[key])))


def is_numeric(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "iuf"
