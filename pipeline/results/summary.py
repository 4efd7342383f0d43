"""A dataset as a row for each point, and as CSV."""

import json
from collections.abc import Mapping
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ..formats.values import spell
from ..support.terminal import printable
from .skeleton import NOT_SWEPT
from .variables import LATER_VARIABLES

JACKPOT_ODDS = (10, 20, 100)  # a run with `within` finds the limit that pays 1 game in so many
ROUNDING = 1e-13  # the most by which rounding can move a sum of chances

Floats = NDArray[np.float64]
Indices = Mapping[str, NDArray[np.intp]]  # of some points, along each swept dimension


def point_keys(dataset: xr.Dataset) -> list[str]:
    """The coordinates that name a point: the swept dimensions, then the scalars and followers."""
    dims = dataset["status"].dims
    others = [name for name, each in dataset.coords.items() if set(each.dims) <= set(dims)]
    return [str(name) for name in dict.fromkeys([*dims, *others])]


def point_indices(dataset: xr.Dataset) -> dict[str, NDArray[np.intp]]:
    """For each swept dimension, the index of every point along it. Holes are left out."""
    status = dataset.variables["status"]
    texts, reasons = status.values, dataset.variables["reason"].transpose(*status.dims).values
    indices = np.argwhere(pd.notna(texts) & (texts != "") & (reasons != NOT_SWEPT)).T
    return dict(zip(map(str, status.dims), indices, strict=True))


def call_limits(dataset: xr.Dataset) -> list[int]:
    """The run's `within`, unless a selection has dropped the calls."""
    if "call" not in dataset.dims:
        return []
    return list(json.loads(dataset.attrs.get("config", "{}")).get("within", []))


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
    return dataset if dataset["status"].dims else dataset.expand_dims("cards")


def summarise(dataset: xr.Dataset) -> pd.DataFrame:
    """The keys, every figure that a point has one of, and the chance of a win within each limit."""
    dataset = with_a_dimension(dataset)
    indices = point_indices(dataset)
    names = [
        str(name)
        for name in dataset.data_vars
        if set(dataset.variables[name].dims) == set(indices) and name != "pattern_definition"
    ]
    first = [*point_keys(dataset), *(name for name in names if name not in LATER_VARIABLES)]
    columns = {name: at_points(dataset, name, indices) for name in first}
    later = {name: at_points(dataset, name, indices) for name in names if name not in first}
    if limits := call_limits(dataset):
        simulated, exact = (at_points(dataset, name, indices) for name in ("cdf", "exact_cdf"))
        calls, cdf = dataset["call"].values, np.where(np.isnan(exact), simulated, exact)
        places = {limit: calls.searchsorted(limit, "right") - 1 for limit in limits}
        # A slice of the calls says nothing of a limit that it lacks, unless every game is over.
        is_over = not np.any((cdf[:, -1] < 1 - ROUNDING) & (columns["status"] != "never"))
        places = {
            limit: place
            for limit, place in places.items()
            if limit in calls or (is_over and limit > calls[-1])
        }
        for limit, place in places.items():
            columns[f"within_{limit}"] = simulated[:, place]
            columns[f"exact_within_{limit}"] = exact[:, place]
        for limit, place in places.items():
            columns[f"within_{limit}_odds"] = np.array([*map(chance, cdf[:, place])], object)
        for games in JACKPOT_ODDS:
            later[f"limit_1_in_{games}"] = _call_limit(calls, cdf, 1 / games)
    return pd.DataFrame(columns | later)


def first_call(calls: NDArray[Any], reached: NDArray[np.bool_]) -> Floats:
    """For each point, the first call at which `reached`, (point, call), is true; else NaN.

    It is NaN too if the call before is not among `calls`, as in a slice, since an earlier call
    might then be the first.
    """
    first = reached.argmax(axis=1)
    follows_on = np.diff(calls, prepend=0) == 1
    return np.where(reached.any(axis=1) & follows_on[first], calls[first], np.nan)


def _call_limit(calls: NDArray[Any], cdf: Floats, most: float) -> Floats:
    """The last call by which a win is possible, and its chance is at most `most`; else NaN."""
    limit = first_call(calls, cdf > most + ROUNDING) - 1
    is_possible = ((cdf > 0) & (calls <= limit[:, None])).any(axis=1)
    return np.where(is_possible, limit, np.nan)


def chance(p: float) -> str:
    """A percentage, or "1 in N" when small."""
    if np.isnan(p):
        return ""
    return one_in(p) if 0 < p < 0.01 else percent(p, 2)


def percent(chance: float, places: int = 1) -> str:
    """A percentage that keeps two digits however small, and is never rounded up to 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if round(100 * chance, places) >= 100:
        return f">{100 - 10**-places:.{places}f}%"
    if chance < 1e-8:
        return f"{100 * chance:.1e}%"
    return f"{chance:.{max(places, -1 - floor(log10(chance)))}%}"


def one_in(chance: float) -> str:
    """A chance above 0, as "1 in N"."""
    games = 1 / chance
    if games >= 1e12:
        return f"1 in {games:.3g}"
    return f"1 in {games:,.0f}" if games >= 20 else f"1 in {games:.1f}".removesuffix(".0")


def to_csv(dataset: xr.Dataset) -> bytes:
    frame = summarise(dataset)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(_as_text)
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(spell(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
