"""One of the runs to be combined, as a list of points."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..plan.keys import ALWAYS_DIMENSIONS
from ..plan.plan import Label, Records
from ..rules import InputError
from .summary import point_indices, point_keys
from .variables import NUMBERED_AXES, VARIABLES

_NEEDED = (
    *ALWAYS_DIMENSIONS,
    "variant",
    "deck",
    "status",
    "reason",
    "pattern_definition",
    "histogram",
    "games_played",
    "exact_pmf",
    "exact_mean_calls",
)


@dataclass(eq=False)
class Part:
    name: str  # for messages and the record of where each part came from
    folder: Path | None  # that holds its inputs/, if it came from disk
    dataset: xr.Dataset

    def __post_init__(self) -> None:
        self._check()
        self.config: dict[str, Any] = json.loads(self.dataset.attrs.get("config", "{}"))
        self.records: Records = json.loads(self.dataset.attrs.get("choices", "{}"))
        self._at = point_indices(self.dataset)
        self._count = len(next(iter(self._at.values()), [None]))
        names = point_keys(self.dataset)
        columns = [self.values(name).tolist() for name in names]
        self.points: list[dict[str, Label]] = [
            dict(zip(names, labels, strict=True)) for labels in zip(*columns, strict=True)
        ]

    def _check(self) -> None:
        dataset = self.dataset
        if "pooled_seeds" in dataset.attrs:
            raise InputError(
                f"{self.name} has its seeds pooled, so its games could be counted twice",
                "combine the runs that it was made from",
            )
        for name in (*_NEEDED, "seed"):
            if name not in dataset.variables:
                raise InputError(
                    f"{self.name} has no {name}",
                    "give a whole run, or points selected from one without drop=True",
                )
        for name, first in NUMBERED_AXES.items():
            if name in dataset.variables:
                labels = np.atleast_1d(dataset[name].values)
                if name not in dataset.dims or not np.array_equal(
                    labels, np.arange(len(labels)) + first
                ):
                    raise InputError(
                        f"{self.name} has only part of its {name} axis", "keep all of it"
                    )

    def values(self, name: str) -> NDArray[Any]:
        """A variable or a coordinate: (point,), then any dimension of its own."""
        variable = self.dataset.variables[name]
        shared = [dim for dim in self._at if dim in variable.dims]
        values: NDArray[Any] = variable.transpose(*shared, ...).values
        if not shared:
            return np.broadcast_to(values, (self._count, *values.shape))
        values = values[tuple(self._at[dim] for dim in shared)]
        if name in VARIABLES and VARIABLES[name].is_count:  # xr.concat leaves holes as NaN
            values = np.nan_to_num(values).astype(np.int64)
        return values

    def labels_along(self, name: str) -> list[Label]:
        """The labels of a dimension, or the one label of a scalar coordinate, or none."""
        if name not in self.dataset.coords:
            return []
        return list(dict.fromkeys(np.ravel(self.dataset[name].values).tolist()))

    @property
    def ties(self) -> set[frozenset[str]]:
        """Each follower with its leader."""
        followers = (name for name in self.dataset.coords if name not in self.dataset.dims)
        return {
            frozenset(map(str, (name, *self.dataset[name].dims)))
            for name in followers
            if self.dataset[name].dims
        }
