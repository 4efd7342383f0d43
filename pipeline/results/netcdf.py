"""results.nc, written and read."""

import errno
import tempfile
from pathlib import Path

import xarray as xr

from ..plan import FORMAT_VERSION
from ..rules import InputError


def to_netcdf(dataset: xr.Dataset) -> bytes:
    """The file's content. HDF5 makes it in scratch space, as it locks files and hides errno."""
    encoding = {
        name: {"zlib": True, "complevel": 1}
        for name, variable in dataset.data_vars.items()
        if variable.dtype != object and variable.size > 10_000
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "results.nc")
        try:
            dataset.to_netcdf(path, engine="netcdf4", encoding=encoding)
        except RuntimeError as error:
            raise OSError(errno.EIO, f"{error}; is {tempfile.gettempdir()} full?") from None
        return path.read_bytes()


def load_results(path: Path) -> xr.Dataset:
    try:
        dataset = xr.load_dataset(path, engine="netcdf4")
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} cannot be read as NetCDF: {getattr(error, 'strerror', error)}"
        ) from None
    if not {"status", "histogram", "exact_pmf"} <= set(dataset.data_vars):
        raise InputError(f"{path} does not hold the results of a bingo-sweep run")
    if dataset.attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer bingo-sweep; upgrade to read it")
    return dataset
