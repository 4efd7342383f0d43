"""Import xarray and matplotlib while the kernels, which leave the GIL free, are at work."""

import gc
import sys
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from importlib import import_module
from math import inf

from .runner.monitor import Monitor, in_background


class LateImports:
    """A failure is left for the step that needs the library to meet again, and to report."""

    def __init__(self, stop: Monitor, with_plots: bool, owns_process: bool) -> None:
        self._stop = stop
        self._with_plots, self._owns_process = with_plots, owns_process
        self._xarray: Future[None] | None = None
        self._plots: Future[None] | None = None
        self._hide("scipy.linalg")  # Numba looks for these two
        self._hide("cffi")

    def start(self) -> None:
        """Only the first call has any effect."""
        if self._xarray:
            return
        # xarray imports Dask's arrays and its client, to see that it was given neither.
        self._hide("dask.array" if "dask" in sys.modules else "dask")
        self._xarray = in_background(_import_xarray, daemon=False)
        if self._with_plots:
            self._plots = in_background(partial(self._import_plots, self._xarray), daemon=False)
        if self._owns_process:
            (self._plots or self._xarray).add_done_callback(_collect_garbage_again)

    def wait(self) -> None:
        """A run that was stopped needs xarray to save its work, but draws no plots."""
        self.start()
        if self._xarray:
            wait([self._xarray])
        if self._plots:
            with suppress(Exception):  # `Stopped` too
                self._stop.wait(self._plots, inf)

    def _hide(self, module: str) -> None:
        """Make a slow import fail, where a library tries it just in case and can do without."""
        if self._owns_process:
            sys.modules.setdefault(module, None)  # type: ignore[arg-type]

    def _import_plots(self, xarray: Future[None]) -> None:
        wait([xarray])
        if not self._stop.signal:
            import_module(".views.report_page", __package__)


def _import_xarray() -> None:
    from .results.dataset import warm_up_xarray

    warm_up_xarray()


def _collect_garbage_again(_imported: Future[None]) -> None:
    """The command puts that off while it imports. What it has by now stays, so need not be seen."""
    gc.freeze()
    gc.set_threshold(20_000)
