"""Import xarray and matplotlib while the kernels, which leave the GIL free, are at work."""

import sys
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from importlib import import_module
from math import inf

from .runner.stop import Stop, in_background


class LateImports:
    """A failure is left for the step that needs the library to meet again, and to report."""

    def __init__(self, stop: Stop, with_plots: bool, owns_process: bool) -> None:
        self._stop = stop
        self._with_plots, self._owns_process = with_plots, owns_process
        self._xarray: Future[None] | None = None
        self._plots: Future[None] | None = None

    def start(self) -> None:
        if self._owns_process:
            _hide_unused_modules()
        self._xarray = in_background(_import_xarray, daemon=False)
        if self._with_plots:
            self._plots = in_background(partial(self._import_plots, self._xarray), daemon=False)

    def wait(self) -> None:
        """A run that was stopped needs xarray to save its work, but draws no plots."""
        if self._xarray:
            wait([self._xarray])
        if self._plots:
            with suppress(Exception):  # `Stopped` too
                self._stop.wait(self._plots, inf)

    def _import_plots(self, xarray: Future[None]) -> None:
        wait([xarray])
        if not self._stop.signal:
            import_module(".views.report_page", __package__)


def _import_xarray() -> None:
    from .results.dataset import warm_up_xarray

    warm_up_xarray()


def _hide_unused_modules() -> None:
    """xarray imports Dask's arrays and client, and Numba imports SciPy's BLAS, just in case.

    Both do without them, and they take longer to import than a small run takes. None in
    `sys.modules` makes an import fail.
    """
    for unused in ("dask.array" if "dask" in sys.modules else "dask", "scipy.linalg"):
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
