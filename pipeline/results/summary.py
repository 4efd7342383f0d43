"""A dataset as a row for each point, and as CSV."""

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


def to_csv(dataset: xr.Dataset) -> bytes:
    frame = _by_row(dataset) if "row" in dataset.dims else summarise(dataset)
    frame = frame.assign(**dict.fromkeys(secret_keys(dataset), ""))
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(_as_text)
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _by_row(dataset: xr.Dataset) -> pd.DataFrame:
    """For pay tables, a line for each row of each point, with the point's own figures repeated."""
    dataset, rows = with_a_dimension(without_unset_labels(dataset)), dataset["row"].values
    points, indices = summarise(dataset), point_indices(dataset)
    frame = points.loc[points.index.repeat(len(rows))].assign(row=list(rows) * len(points))
    for name, variable in dataset.data_vars.items():
        if "row" in variable.dims and name != "row_shapes":
            frame[name] = at_points(dataset, str(name), indices).ravel()
    return pd.DataFrame(frame[(frame["row_pattern"] != "") | (frame["row"] == rows[0])])


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = printable(spell(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
