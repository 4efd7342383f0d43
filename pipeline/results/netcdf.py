"""results.nc, written and read."""

import errno
import tempfile
import threading
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import xarray as xr

from ..plan import RESULTS_FORMAT
from ..rules import InputError

_netcdf_library = threading.Lock()  # netCDF-C crashes if two threads are in it at once


def to_netcdf(dataset: xr.Dataset) -> bytes:
    """The file's content. HDF5 makes it in scratch space, as it locks files and hides errno."""
    encoding: dict[Hashable, dict[str, Any]] = {}
    for name, variable in dataset.variables.items():
        text = variable.dtype == object
        # xarray reads variable-length strings at a fixed width, to which it cuts the longer labels
        # of a joined run on saving. Character arrays come back as Python strings, and stay whole.
        encoding[name] = {"dtype": "S1", "char_dim_name": f"{name}_chars"} if text else {}
        if variable.size > (1 if text else 10_000):
            encoding[name] |= {"zlib": True, "complevel": 1}
    with _netcdf_library, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "results.nc")
        try:
            dataset.to_netcdf(path, engine="netcdf4", encoding=encoding)
        except RuntimeError as error:
            raise OSError(errno.EIO, f"{error}; is {tempfile.gettempdir()} full?") from None
        return path.read_bytes()


def load_results(path: Path) -> xr.Dataset:
    try:
        with _netcdf_library:
            dataset = xr.load_dataset(path, engine="netcdf4")
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} cannot be read as NetCDF: {getattr(error, 'strerror', error)}"
        ) from None
    if not {"status", "histogram", "exact_pmf"} <= set(dataset.data_vars):
        raise InputError(f"{path} does not hold the results of a bingo-sweep run")
    if dataset.attrs.get("format_version", RESULTS_FORMAT) > RESULTS_FORMAT:
        raise InputError(f"{path} was written by a newer bingo-sweep; upgrade to read it")
    return dataset
