"""Import xarray and matplotlib while the kernels, which leave the GIL free, are at work."""

import sys
from concurrent.futures import Future, wait
from importlib import import_module

from .runner.stop import Stop, in_background


class LateImports:
    def __init__(self, stop: Stop, with_plots: bool, owns_process: bool) -> None:
        self._stop = stop
        self._with_plots, self._owns_process = with_plots, owns_process
        self._importing: list[Future[None]] = []

    def start(self) -> None:
        if self._owns_process:
            _hide_unused_modules()
        self._importing.append(in_background(self._import))

    def wait(self) -> None:
        """A failure is left for the step that needs the library to meet again, and to report."""
        wait(self._importing)

    def _import(self) -> None:
        from .results.dataset import warm_up_xarray

        warm_up_xarray()
        if self._with_plots and not self._stop.signal:
            import_module(".views.report_page", __package__)


def _hide_unused_modules() -> None:
    """xarray imports Dask's arrays and client, and Numba imports SciPy's BLAS, just in case.

    Both do without them, and they take longer to import than a small run takes. None in
    `sys.modules` makes an import fail.
    """
    for unused in ("dask.array" if "dask" in sys.modules else "dask", "scipy.linalg"):
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
