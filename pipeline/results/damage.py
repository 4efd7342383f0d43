"""Tell from a dataset's own figures whether it is damaged, for files that have no checksums.

Many figures follow from others, so a stretch of wrong bytes seldom leaves them in agreement. All
that is checked here also holds for any selection from a run.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from .points import at_points, point_indices
from .variables import STATUSES

_MAY_BE_ZERO = (
    *("seed", "my_cards", "gap", "games", "pause", "minutes"),
    *("variant_size", "variant_balls_per_column"),
)


def precision(dataset: xr.Dataset) -> float:
    """The share by which a sum of its figures may be off. It is more once saved as float32."""
    kinds = {each.dtype for each in dataset.data_vars.variables.values() if each.dtype.kind == "f"}
    return max((8 * float(np.finfo(kind).eps) for kind in kinds), default=0)


def find_damage(dataset: xr.Dataset) -> str:
    """The name of a variable whose values cannot be right, or "" if there is none."""
    return next((name for name, is_right in _checks(dataset) if not np.all(is_right)), "")


def _checks(dataset: xr.Dataset) -> Iterator[tuple[str, Any]]:
    for name, labels in dataset.coords.items():
        if labels.dtype.kind == "i" and name not in _MAY_BE_ZERO:
            yield str(name), labels.values > 0
        elif name == "gap":
            yield "gap", np.diff(labels.values.ravel()) != 0
        elif labels.dtype == object:
            yield str(name), [label and "\0" not in str(label) for label in labels.values.flat]
    # Where xr.concat has left a hole, both the status and the reason are blank.
    is_hole = dataset["status"].isin(["", np.nan]) & dataset["reason"].isin(["", np.nan])
    yield "status", dataset["status"].isin(STATUSES) | is_hole | dataset["status"].isnull()
    indices = point_indices(dataset)

    def figure(name: str) -> Any:
        return at_points(dataset, name, indices).astype(float)

    def agree(one: Any, other: Any) -> Any:
        return np.isclose(one, other, rtol=precision(dataset), atol=1e-9, equal_nan=True)

    for kind in ("", "exact_"):
        names = [f"{kind}{each}" for each in ("mean_calls", "median_calls", "mean_winners")]
        for name in dataset.data_vars.keys() & names:
            yield str(name), ~(figure(str(name)) < 1 - 1e-9)
    if not {"games_played", "mean_calls", "cdf", "exact_cdf"} <= dataset.keys():
        return
    games = np.nan_to_num(figure("games_played"))
    yield "games_played", (games > 0) == np.isfinite(figure("mean_calls"))
    if counts_up(dataset, "call", 1) and figure("histogram").ndim == 2:
        shares = figure("histogram") / np.where(games > 0, games, np.nan)[:, None]
        for name, pmf, cdf in (
            ("histogram", shares, figure("cdf")),
            ("exact_pmf", figure("exact_pmf"), figure("exact_cdf")),
        ):
            yield name, agree(pmf.cumsum(axis=1), cdf)
            yield name, np.isnan(pmf) == np.isnan(cdf)
        ended = figure("cdf")[:, -1] == 1
        has_every_gap = dataset.sizes.get("gap") == dataset.sizes["call"]
        if has_every_gap and {"stage", "gap_histogram"} <= dataset.variables.keys():
            has_gaps = ended & (figure("stage") > 1)
            yield "gap_histogram", agree(figure("gap_histogram").sum(axis=1), games)[has_gaps]
    bins = json.loads(dataset.attrs.get("config", "{}")).get("max_winners", 20)
    if "winners_histogram" in dataset and dataset.sizes.get("winners") == bins:
        yield "winners_histogram", agree(np.nansum(figure("winners_histogram"), axis=1), games)


def counts_up(dataset: xr.Dataset, name: str, first: int) -> bool:
    """Whether it has that dimension, with labels that rise by one from `first`."""
    size = dataset.sizes.get(name, 0)
    return size > 0 and np.array_equal(dataset[name], np.arange(size) + first)
