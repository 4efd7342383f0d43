"""Which of a dataset's variants are tickets, and a typical ticket to draw their patterns on."""

import json

import numpy as np
import xarray as xr
from numpy.typing import NDArray


def ticket_widths(dataset: xr.Dataset) -> dict[str, int]:
    """The printed columns, blanks included, of each of the run's variants that is a ticket."""
    variants = json.loads(dataset.attrs.get("choices", "{}")).get("variant", {})
    return {
        name: len(record["settings"]["ranges"])
        for name, record in variants.items()
        if "ranges" in record["settings"]
    }


def typical_columns(rows: int, per_row: int, width: int) -> NDArray[np.intp]:
    """The printed column of each number, row by row. No column is left empty."""
    step = 2 if width % 2 else 1  # either way, every column comes once before any comes again
    columns = np.arange(rows * per_row).reshape(rows, per_row) * step % width
    return np.sort(columns, axis=1).ravel()
