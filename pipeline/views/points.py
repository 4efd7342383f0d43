"""A list of a dataset's points, from which the table, the sentences and the plots all read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..plan.key import Key
from ..plan.keys import BY_COORDINATE
from ..results.labels import without_unset_labels
from ..results.points import (
    ROUNDING,
    Floats,
    at_points,
    first_call,
    point_indices,
    point_keys,
    with_a_dimension,
)
from ..results.summary import summarise
from .vocabulary import QUESTION_KEYS, Vocabulary

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]

REPEAT_KEYS = ("seed", "games")  # points that differ only in these play the same game again


class MissingVariable(KeyError):
    """The dataset is a selection that has dropped the variable of this name."""


@dataclass(frozen=True)
class Points:
    """Every array is (point,), followed by any dimension of the variable's own."""

    dataset: xr.Dataset
    words: Vocabulary
    keys: list[str]  # the coordinates that name a point: names first, then numbers
    columns: dict[str, NDArray[Any]]  # the labels, and figures that are not in the dataset
    indices: dict[str, Places]  # where each point lies along each dimension of the dataset

    @classmethod
    def of(cls, dataset: xr.Dataset, table: Mapping[str, Key] = BY_COORDINATE) -> Self:
        """Every point, with the columns of summary.csv. `table` has the keys of its verb."""
        dataset = with_a_dimension(without_unset_labels(dataset))
        columns = {str(name): each.to_numpy() for name, each in summarise(dataset).items()}
        keys = names_first({key: columns[key] for key in point_keys(dataset)})
        return cls(dataset, Vocabulary.of(dataset, table), keys, columns, point_indices(dataset))

    def __len__(self) -> int:
        return len(self.columns["status"])

    def __contains__(self, name: str) -> bool:
        return name in self.columns or name in self.dataset

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise MissingVariable(name)
        if name in self.columns:
            return self.columns[name]
        return at_points(self.dataset, name, self.indices)

    def get(self, name: str, default: float = np.nan) -> NDArray[Any]:
        """A variable that not every dataset has."""
        return self[name] if name in self else np.full(len(self), default)

    def best(self, name: str) -> Floats:
        """A figure: exact where it can be, else simulated, else NaN."""
        exact = self.get(f"exact_{name}")
        return np.where(np.isnan(exact), self.get(name), exact)

    def is_simulated(self, name: str) -> Mask:
        """Whether the best figure at each point is a simulated one."""
        return np.isnan(self.best(f"exact_{name}")) & np.isfinite(self.best(name))

    @property
    def games_each(self) -> int | None:
        """The games simulated at each point that can be played, if that is the same for all."""
        played = set(self["games_played"][~np.isin(self["status"], ["never", "skipped"])].tolist())
        return int(min(played)) if len(played) == 1 else None

    def call_by_which(self, share: float) -> Floats:
        """The first call by which that share of games are over, or NaN if it is not known."""
        if "call" not in self.dataset.dims:
            return np.full(len(self), np.nan)
        return first_call(self.dataset["call"].values, self.best("cdf") >= share - ROUNDING)

    def take(self, which: Sequence[int] | NDArray[Any]) -> Self:
        return replace(
            self,
            columns={name: values[which] for name, values in self.columns.items()},
            indices={dim: places[which] for dim, places in self.indices.items()},
        )

    def with_figure(self, name: str, values: NDArray[Any], like: str = "") -> Self:
        """These points with a figure that a topic has worked out, to be worded like any other.

        It is exact just where the figure that it is `like` is.
        """
        exact = {f"exact_{name}": np.where(self.is_simulated(like), np.nan, values)} if like else {}
        return replace(self, columns=self.columns | {name: values} | exact)

    def having(self, name: str) -> Self:
        return self.take(np.isfinite(self.best(name)))

    def regardless_of(self, ignored: Sequence[str], merit: NDArray[Any] | None = None) -> Self:
        """Of the points that differ only in the ignored keys, the first with the most merit."""
        keys = [key for key in self.keys if key not in ignored]
        merits = pd.Series(np.zeros(len(self)) if merit is None else merit)
        chosen = merits.groupby(self.group_numbers(keys)).idxmax().to_numpy(np.intp)
        return replace(self.take(chosen), keys=keys)

    @cached_property
    def without_repeats(self) -> Self:
        """Of points that repeat each other, the one that is exact or else played the most games."""
        return self.regardless_of(REPEAT_KEYS, self._reliability())

    @cached_property
    def games(self) -> Self:
        """One point for each stage of each game, whatever was asked about it."""
        return self.regardless_of([*REPEAT_KEYS, *QUESTION_KEYS], self._reliability())

    @cached_property
    def whole_games(self) -> Self:
        """One point for each game: that of its last stage."""
        return self.games.last_stages()

    def last_stages(self) -> Self:
        """The points that end their games, which are then named without their stage.

        A selection may hold no last stage. Then all its points are kept, and so is their stage.
        """
        last = self.take(self.is_last_stage())
        if not len(last):
            return self
        return replace(last, keys=[key for key in self.keys if key != "stage"])

    def is_last_stage(self) -> Mask:
        if "stage" not in self:
            return np.ones(len(self), bool)
        counts = np.array([*map(self.words.stage_count, self.get("pattern").tolist())], int)
        # Where the dataset no longer names the pattern, its highest stage is taken as the last.
        last = np.where(counts, counts, self.dataset["stage"].values.max())
        return np.asarray(self["stage"] == last)

    def prizes(self) -> NDArray[Any]:
        """The prizes at each point. The key applies to the last stage, and the others have one."""
        return np.where(self.is_last_stage(), self.get("prizes", 1), 1)

    def cannot_lose(self) -> Mask:
        """Whether there are more prizes than cards that are not mine."""
        return np.asarray(self.get("my_cards", 0) + self.prizes() > self.get("cards"))

    def _reliability(self) -> Floats:
        """An exact answer ranks above any number of games."""
        played: Floats = np.nan_to_num(self["games_played"])
        return np.where(np.isnan(self["exact_mean_calls"]), played, played + 1e15)

    def varying(self, *, but: Sequence[str] = ()) -> list[str]:
        """The keys in which the points differ."""
        return [key for key in self._varying if key not in but]

    @cached_property
    def _varying(self) -> list[str]:
        return [key for key in self.keys if len(pd.unique(self[key])) > 1]

    def followers(self, key: str) -> list[str]:
        """The varying keys that only move with this one, as by `zip`."""
        return [each for each in self.varying(but=[key]) if self.dataset[each].dims == (key,)]

    def independent_of(self, key: str) -> list[str]:
        """The varying keys other than this one and its followers."""
        return self.varying(but=[key, *self.followers(key)])

    def name(self, point: int, keys: Sequence[str]) -> str:
        """A point's values of the keys, in words."""
        return self.words.name({key: self[key].item(point) for key in keys})

    def pattern_name(self, pattern: str) -> str:
        """A pattern's label in the words of the first point's players, as "full house"."""
        label = self.words.pattern_label({"pattern": pattern, "variant": self["variant"][0]})
        return label.replace("_", " ").replace("+", " + ")

    def names(self, keys: Sequence[str]) -> list[str]:
        """Each point's values of the keys, in words."""
        numbers = self.group_numbers(keys)
        names = [self.name(point, keys) for point in np.unique(numbers, return_index=True)[1]]
        return [names[number] for number in numbers]

    def groups(self, keys: Sequence[str]) -> dict[str, Self]:
        """The points that agree in the keys, by name."""
        names = np.array(self.names(keys), object)
        return {name: self.take(names == name) for name in pd.unique(names)}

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


def spread(count: int, most: int) -> Places:
    """At most `most` of range(count), evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
