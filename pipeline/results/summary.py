"""A dataset as a row for each point, and as CSV."""

from collections.abc import Callable

import pandas as pd
import xarray as xr

from ..formats.values import spell
from ..support.terminal import printable
from .jackpots import jackpot_columns
from .labels import without_unset_labels
from .points import at_points, point_indices, point_keys, secret_keys, with_a_dimension


def summarise(dataset: xr.Dataset) -> pd.DataFrame:
    """The keys, every figure that a point has one of, and the chance of a win within each limit."""
    dataset = with_a_dimension(without_unset_labels(dataset))
    indices = point_indices(dataset)
    names = [
        str(name)
        for name in dataset.data_vars
        if set(dataset.variables[name].dims) == set(indices) and name != "pattern_definition"
    ]
    columns = {name: at_points(dataset, name, indices) for name in (*point_keys(dataset), *names)}
    return pd.DataFrame(columns | jackpot_columns(dataset, indices))


def to_csv(dataset: xr.Dataset, rows: Callable[[xr.Dataset], pd.DataFrame] = summarise) -> bytes:
    frame = rows(dataset).assign(**dict.fromkeys(secret_keys(dataset), ""))
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(_as_text)
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(spell(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
