"""Find the points of a dataset, or of any selection from one, and read their figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from .skeleton import NOT_SWEPT

ROUNDING = 1e-13  # the most by which rounding can move a sum of chances

Floats = NDArray[np.float64]
Indices = Mapping[str, NDArray[np.intp]]  # of some points, along each swept dimension


def point_keys(dataset: xr.Dataset) -> list[str]:
    """The coordinates that name a point: the swept dimensions, then the scalars and followers."""
    dims = dataset["status"].dims
    others = [name for name, each in dataset.coords.items() if set(each.dims) <= set(dims)]
    return [str(name) for name in dict.fromkeys([*dims, *others])]


def secret_keys(dataset: xr.Dataset) -> list[str]:
    """Those that no report shows, as the seed of a night's books would give away their calls."""
    return str(dataset.attrs.get("secret", "")).split()


def verb_of(dataset: xr.Dataset) -> str:
    return str(dataset.attrs.get("verb", "sweep"))


def point_indices(dataset: xr.Dataset) -> dict[str, NDArray[np.intp]]:
    """For each swept dimension, the index of every point along it. Holes are left out."""
    status = dataset.variables["status"]
    texts, reasons = status.values, dataset.variables["reason"].transpose(*status.dims).values
    indices = np.argwhere(pd.notna(texts) & (texts != "") & (reasons != NOT_SWEPT)).T
    return dict(zip(map(str, status.dims), indices, strict=True))


def at_points(dataset: xr.Dataset, name: str, indices: Indices) -> NDArray[Any]:
    """A variable or coordinate at some points: (point,), then any dimension of its own."""
    variable = dataset.variables[name] if name in dataset.variables else dataset[name].variable
    swept = [dim for dim in indices if dim in variable.dims]
    values = variable.transpose(*swept, ...).values
    if swept:
        return values[tuple(indices[dim] for dim in swept)]
    count = max(map(len, indices.values()), default=1)
    return np.broadcast_to(values, (count, *values.shape))


def with_a_dimension(dataset: xr.Dataset) -> xr.Dataset:
    """Give a selection of one point a dimension again, as a list of points needs one."""
    if dataset["status"].dims:
        return dataset
    return dataset.expand_dims("cards" if "cards" in dataset.coords else "variant")


def first_call(calls: NDArray[Any], reached: NDArray[np.bool_]) -> Floats:
    """For each point, the first call at which `reached`, (point, call), is true; else NaN.

    It is NaN too if the call before is not among `calls`, as in a slice, since an earlier call
    might then be the first.
    """
    first = reached.argmax(axis=1)
    follows_on = np.diff(calls, prepend=0) == 1
    return np.where(reached.any(axis=1) & follows_on[first], calls[first], np.nan)
