"""results.nc, written and read."""

import errno
import os
import re
import tempfile
import threading
from collections.abc import Hashable
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from ..rules import InputError
from .damage import find_damage
from .seal import has_broken_seal, has_seal, sealed
from .upgrade import upgraded

# Both write the same format. netCDF4 is the faster, but has no wheels for older Macs.
ENGINE: Literal["netcdf4", "h5netcdf"] = "netcdf4" if find_spec("netCDF4") else "h5netcdf"
_netcdf_library = threading.Lock()  # netCDF-C crashes if two threads are in it at once

_LARGE = 10**6  # numbers or characters in a variable
_CHUNK = 2000  # numbers, at most, unless the last axis is longer
_TEXTS_IN_CHUNK = 8
_MOST_CHUNKS_USED = 1 / 8  # beyond this share, writing them one by one is no quicker
_COMPRESSED: dict[str, Any] = {"zlib": True, "complevel": 1}  # which includes a checksum


def to_netcdf(dataset: xr.Dataset) -> bytes:
    """The file's content. HDF5 makes it in scratch space, as it locks files and hides errno.

    xarray would compress every blank of a sparse sweep, and make several copies of long text. So
    such variables are added afterwards, a piece at a time.
    """
    variables = dataset.data_vars.variables
    long_text = [name for name, variable in variables.items() if _is_long_text(variable)]
    sparse = {
        name: chunks
        for name, variable in variables.items()
        if (chunks := _few_used_chunks(variable)) is not None
    }
    ordinary = dataset.drop_vars([*long_text, *sparse])
    encoding = {name: _encoding(name, variable) for name, variable in ordinary.variables.items()}
    with _netcdf_library, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "results.nc")
        try:
            ordinary.to_netcdf(path, engine=ENGINE, encoding=encoding)
            if long_text or sparse:
                library = import_module("netCDF4" if ENGINE == "netcdf4" else "h5netcdf.legacyapi")
                with library.Dataset(str(path), "a") as file:
                    for name, (chunk_shape, used) in sparse.items():
                        _add_sparse(file, dataset[name], chunk_shape, used)
                    for name in long_text:
                        _add_long_text(file, dataset[name])
        except RuntimeError as error:
            raise OSError(errno.EIO, f"{error}; is {tempfile.gettempdir()} full?") from None
        return sealed(path.read_bytes())


def _encoding(name: Hashable, variable: xr.Variable) -> dict[str, Any]:
    if variable.dtype != object:
        return dict(_COMPRESSED) if variable.size > 10_000 else {"fletcher32": variable.ndim > 0}
    # xarray reads variable-length strings at a fixed width, to which it cuts the longer labels
    # of a joined run on saving. Character arrays come back as Python strings, and stay whole.
    characters = {"dtype": "S1", "char_dim_name": f"{name}_chars"}
    return characters | (_COMPRESSED if variable.size > 1 else {"fletcher32": True})


def _is_long_text(variable: xr.Variable) -> bool:
    """Whether it has few texts, but very long ones, as the shapes of a large pattern are."""
    if variable.dtype != object or not 0 < variable.size < _LARGE / 100:
        return False
    return variable.size * max(map(len, variable.values.flat)) > _LARGE


def _add_long_text(file: Any, array: xr.DataArray) -> None:
    """Neighbouring texts are much alike, so a chunk with a piece of each is quick to compress."""
    width = max(len(text.encode()) for text in array.values.flat)
    characters = f"{array.name}_chars"
    file.createDimension(characters, width)
    texts = array.values
    chunk_shape = [1] * texts.ndim
    if texts.ndim:
        chunk_shape[np.argmax(texts.shape)] = min(max(texts.shape), _TEXTS_IN_CHUNK)
    stored = file.createVariable(
        array.name,
        "S1",
        (*array.dims, characters),
        chunksizes=(*chunk_shape, min(width, _CHUNK)),
        **_COMPRESSED,
    )
    if ENGINE == "netcdf4":
        stored.set_var_chunk_cache(size=width)  # by default it holds on to 64 MB
    spans = [
        [slice(start, min(start + step, size)) for start in range(0, size, step)]
        for size, step in zip(texts.shape, chunk_shape, strict=True)
    ]
    for place in product(*spans):
        some = np.asarray(texts[place], object)
        padded = np.array([text.encode() for text in some.flat], f"S{width}")
        stored[(*place, slice(None))] = padded.view("S1").reshape(*some.shape, width)
    _describe(stored, array, _Encoding="utf-8")


def _few_used_chunks(variable: xr.Variable) -> tuple[tuple[int, ...], NDArray[np.intp]] | None:
    """For a large variable that is mostly blank: the shape of a chunk, and which chunks are not.

    A chunk spans the last axes. The second array is (chunk, its index along each other axis).
    """
    if variable.size < _LARGE or variable.dtype.kind not in "if":
        return None
    values, outer = variable.values, variable.ndim - 1
    while outer and prod(values.shape[outer - 1 :]) <= _CHUNK:
        outer -= 1
    inner = tuple(range(outer, values.ndim))
    used = ~np.isnan(values).all(inner) if values.dtype.kind == "f" else values.any(inner)
    if used.mean() > _MOST_CHUNKS_USED:
        return None
    return (1,) * outer + values.shape[outer:], np.argwhere(used)


def _add_sparse(
    file: Any, array: xr.DataArray, chunk_shape: tuple[int, ...], used: NDArray[np.intp]
) -> None:
    """A chunk that is never written takes no room, and reads as the fill value."""
    is_count = array.dtype.kind == "i"
    stored = file.createVariable(
        array.name,
        array.dtype,
        array.dims,
        chunksizes=chunk_shape,
        fill_value=0 if is_count else np.nan,
        **_COMPRESSED,
    )
    values = array.values
    for place in map(tuple, used.tolist()):
        stored[place] = values[place]
    # HDF5 keeps the fill value. With the attribute too, xarray would read every count of 0 as NaN.
    if is_count and ENGINE == "netcdf4":
        stored.delncattr("_FillValue")
    elif is_count:
        del stored.attrs["_FillValue"]
    _describe(stored, array)


def _describe(stored: Any, array: xr.DataArray, **more: str) -> None:
    """Give a variable the attributes that xarray would have."""
    if others := [str(name) for name in array.coords if name not in array.dims]:
        more["coordinates"] = " ".join(others)
    for name, value in (array.attrs | more).items():
        stored.setncattr(name, value)


def results_file(path: Path) -> Path:
    """The results.nc of a run's folder, or else the file itself."""
    file = path / "results.nc" if os.path.isdir(path) else path
    if not os.path.isfile(file):
        raise InputError(f"{file} is not a file", "give a run's folder or its results.nc")
    return file


def load_results(path: Path) -> xr.Dataset:
    """A run's results, or a selection from them that was saved. Damage is an InputError."""
    fix = "use another copy, or repeat the run from its config.yaml"
    try:
        whole = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if has_broken_seal(whole):
        raise InputError(f"{path} is damaged, as its checksum is wrong", fix)
    if not has_seal(whole) and _has_a_broken_heap(whole):
        raise InputError(f"{path} is damaged, as part of its index is blank", fix)
    try:
        with _netcdf_library, xr.open_dataset(path, engine=ENGINE) as opened:
            dataset = as_results(opened, str(path)).load()
        damaged = "" if has_seal(whole) or "verb" in dataset.attrs else find_damage(dataset)
    except InputError:
        raise
    except Exception as error:  # wrong bytes can make the libraries fail in any way
        why = getattr(error, "strerror", None) or error
        raise InputError(f"{path} is damaged, or cannot be read as NetCDF ({why})", fix) from None
    if damaged:
        raise InputError(f"{path} is damaged, as its {damaged} cannot be right", fix)
    return dataset


def _has_a_broken_heap(content: bytes) -> bool:
    """HDF5 loops for ever on a global heap that has a blank entry before its end."""
    for heap in re.finditer(b"GCOL\x01\0\0\0", content):
        place, end = heap.start() + 16, heap.start() + _number_at(content, heap.start() + 8)
        while place + 16 <= end and _number_at(content, place) % 2**16:  # entry 0 is the last
            place += 16 + (_number_at(content, place + 8) + 7) // 8 * 8
        if place + 16 <= end and place + _number_at(content, place + 8) != end:
            return True
    return False


def _number_at(content: bytes, place: int) -> int:
    return int.from_bytes(content[place : place + 8], "little")


def as_results(dataset: object, name: str) -> xr.Dataset:
    """`dataset` in today's form, if a run of this release or an earlier one made it."""
    needed = {"status", "reason"}
    if "verb" not in getattr(dataset, "attrs", ()):  # which only `pay` and `night` record
        needed |= {"histogram", "exact_pmf"}
    if not isinstance(dataset, xr.Dataset) or not needed <= set(dataset.data_vars):
        raise InputError(f"{name} does not hold the results of a bingo-sweep run")
    return upgraded(dataset, name)
