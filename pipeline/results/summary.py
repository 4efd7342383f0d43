"""A dataset as a row for each point, and as CSV."""

import json

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..formats.values import spell
from ..support.terminal import printable
from .shape import NOT_SWEPT
from .variables import LATER_VARIABLES


def point_keys(dataset: xr.Dataset) -> list[str]:
    """The coordinates that name a point: the swept dimensions, then the scalars and followers."""
    dims = dataset["status"].dims
    others = [name for name, each in dataset.coords.items() if set(each.dims) <= set(dims)]
    return [str(name) for name in dict.fromkeys([*dims, *others])]


def point_indices(dataset: xr.Dataset) -> dict[str, NDArray[np.intp]]:
    """For each swept dimension, the index of every point along it. Holes are no points."""
    status = dataset["status"].variable
    is_point = status.notnull() & (status != "") & (dataset["reason"].variable != NOT_SWEPT)
    indices = np.argwhere(is_point.transpose(*status.dims).values).T
    return dict(zip(map(str, status.dims), indices, strict=True))


def call_limits(dataset: xr.Dataset) -> list[int]:
    """The run's `within`."""
    return list(json.loads(dataset.attrs.get("config", "{}")).get("within", []))


def summarise(dataset: xr.Dataset) -> pd.DataFrame:
    """The keys, every figure that a point has one of, and the chance of a win within each limit."""
    if not dataset["status"].dims:  # a selection of one point
        dataset = dataset.expand_dims("cards")
    dims = dataset["status"].dims
    names = [
        name for name, variable in dataset.data_vars.items() if set(variable.dims) == set(dims)
    ]
    # Pick the points out first: a sparse sweep has a hundred blank places for each of them.
    places = {dim: xr.Variable("point", index) for dim, index in point_indices(dataset).items()}
    figures = dataset[[name for name in names if name != "pattern_definition"]].isel(places)
    for limit in call_limits(dataset):
        by_then = dataset[["cdf", "exact_cdf"]].sel(call=limit, method="ffill", drop=True)
        figures[f"within_{limit}"] = by_then["cdf"].isel(places)
        figures[f"exact_within_{limit}"] = by_then["exact_cdf"].isel(places)
    frame = figures.to_dataframe()
    for limit in call_limits(dataset):
        best = frame[f"exact_within_{limit}"].fillna(frame[f"within_{limit}"])
        frame = frame.assign(**{f"within_{limit}_odds": best.map(chance)})
    keys = point_keys(dataset)
    figures_in_order = sorted(
        (name for name in frame if name not in keys), key=lambda name: name in LATER_VARIABLES
    )
    return frame[[*keys, *figures_in_order]].reset_index(drop=True)


def chance(p: float) -> str:
    """A percentage, or "1 in N" when small."""
    if np.isnan(p):
        return ""
    if p in (0, 1):
        return f"{p:.0%}"
    if p >= 0.01:
        return f"{p:.2%}" if p < 0.99995 else ">99.99%"
    return f"1 in {1 / p:,.0f}" if p > 1e-12 else f"1 in {1 / p:.3g}"


def to_csv(dataset: xr.Dataset) -> bytes:
    frame = summarise(dataset)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(_as_text)
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(spell(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
