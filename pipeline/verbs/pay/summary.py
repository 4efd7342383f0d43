"""The rows of a pay table's summary.csv."""

import pandas as pd
import xarray as xr

from ...results.labels import without_unset_labels
from ...results.points import at_points, point_indices, with_a_dimension
from ...results.summary import summarise


def by_row(dataset: xr.Dataset) -> pd.DataFrame:
    """A line for each row of each point, with the point's own figures repeated."""
    dataset, rows = with_a_dimension(without_unset_labels(dataset)), dataset["row"].values
    points, indices = summarise(dataset), point_indices(dataset)
    frame = points.loc[points.index.repeat(len(rows))].assign(row=list(rows) * len(points))
    for name, variable in dataset.data_vars.items():
        if "row" in variable.dims and name != "row_shapes":
            frame[name] = at_points(dataset, str(name), indices).ravel()
    return pd.DataFrame(frame[(frame["row_pattern"] != "") | (frame["row"] == rows[0])])
