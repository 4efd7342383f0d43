"""A dataset's points as rows of figures, from which the table and the sentences both read."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..results.summary import Floats, point_indices, point_keys, summarise, with_a_dimension
from .points import Places, Points, names_first
from .vocabulary import Vocabulary


class Cases(Points):
    """The columns are those of summary.csv."""

    @classmethod
    def of(cls, dataset: xr.Dataset) -> Self:
        dataset = with_a_dimension(dataset)
        columns = {str(name): each.to_numpy() for name, each in summarise(dataset).items()}
        keys = names_first({key: columns[key] for key in point_keys(dataset)})
        return cls(dataset, Vocabulary.of(dataset), keys, columns, point_indices(dataset))

    def get(self, name: str, default: float = np.nan) -> NDArray[Any]:
        """A column that not every dataset has."""
        return self.columns[name] if name in self.columns else np.full(len(self), default)

    def best(self, name: str) -> Floats:
        """A figure: exact where it can be, else simulated, else NaN."""
        exact = self.get(f"exact_{name}")
        return np.where(np.isnan(exact), self.get(name), exact)

    def having(self, name: str) -> Self:
        return self.take(np.isfinite(self.best(name)))

    def moving_with(self, key: str) -> list[str]:
        """The key, and those that lie along the same dimension, as by `zip`."""
        dims = self.dataset[key].dims
        return [each for each in self.keys if each == key or dims == self.dataset[each].dims != ()]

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
            were_counted |= self.values("exact_winners_pmf")[:, -1] > 0
        return np.where(np.isnan(most) & were_counted, np.inf, most)

    def greatest(self, keys: Sequence[str], merit: NDArray[Any]) -> Self:
        """Of the cases that agree in the keys, the first with the most merit."""
        winners = pd.Series(merit).groupby(self.group_numbers(keys)).idxmax()
        return self.take(winners.to_numpy(np.intp))

    def some_groups(self, keys: Sequence[str], most: int) -> Iterator[Self]:
        """Up to `most` groups that agree in the keys, evenly spaced from the first to the last."""
        numbers = self.group_numbers(keys)
        for number in spread(self.count(keys), most):
            yield self.take(numbers == number)


def spread(count: int, most: int) -> Places:
    """At most `most` of range(count), evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
