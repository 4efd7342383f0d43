"""A dataset as a row for each point, and as CSV."""

import json
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..plan import spell
from ..terminal import printable
from .dataset import NOT_SWEPT


def point_keys(dataset: xr.Dataset) -> list[str]:
    """The coordinates that name a point: the swept dimensions, then the scalar ones."""
    scalars = [name for name, coordinate in dataset.coords.items() if not coordinate.dims]
    return [str(name) for name in (*dataset["status"].dims, *scalars)]


def stored_config(dataset: xr.Dataset) -> dict[str, Any]:
    return dict(json.loads(dataset.attrs.get("config", "{}")))


def fixed_sub_keys(dataset: xr.Dataset) -> dict[str, Any]:
    """Keys such as `variant.balls` that were set but not swept, and so are no coordinate."""
    return {
        key: value
        for key, value in stored_config(dataset).items()
        if key.startswith(("variant.", "pattern.", "calling.")) and not isinstance(value, list)
    }


def call_limits(dataset: xr.Dataset) -> list[int]:
    """The run's `within`."""
    return list(stored_config(dataset).get("within", []))


def summarise(dataset: xr.Dataset) -> pd.DataFrame:
    """The keys, every figure that a point has one of, and the chance of a win within each limit."""
    dims = dataset["status"].dims
    names = [
        name for name, variable in dataset.data_vars.items() if set(variable.dims) == set(dims)
    ]
    figures = dataset[[name for name in names if name != "pattern_definition"]]
    for limit in call_limits(dataset):
        by_then = dataset[["cdf", "exact_cdf"]].sel(call=limit, method="ffill", drop=True)
        figures[f"within_{limit}"] = by_then["cdf"]
        figures[f"exact_within_{limit}"] = by_then["exact_cdf"]
    frame = figures.to_dataframe(dims).reset_index()
    frame = frame[
        frame["status"].notna() & (frame["status"] != "") & (frame["reason"] != NOT_SWEPT)
    ]
    for limit in call_limits(dataset):
        best = frame[f"exact_within_{limit}"].fillna(frame[f"within_{limit}"])
        frame = frame.assign(**{f"within_{limit}_odds": best.map(chance)})
    keys = point_keys(dataset)
    return frame[[*keys, *(name for name in frame if name not in keys)]].reset_index(drop=True)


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
    for key, value in reversed(fixed_sub_keys(dataset).items()):
        frame.insert(len(point_keys(dataset)), key.replace(".", "_"), value)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(_as_text)
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(spell(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
