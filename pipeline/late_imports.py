"""Import xarray and matplotlib while the kernels, which leave the GIL free, are at work."""

import sys
from concurrent.futures import Future, wait
from importlib import import_module

from .runner.stop import in_background


class LateImports:
    def __init__(self, with_plots: bool, owns_process: bool) -> None:
        self._with_plots, self._owns_process = with_plots, owns_process
        self._importing: list[Future[None]] = []

    def start(self) -> None:
        if self._owns_process:
            _hide_unused_dask()
        self._importing.append(in_background(self._import))

    def wait(self) -> None:
        """A failure is left for the step that needs the library to meet again, and to report."""
        wait(self._importing)

    def _import(self) -> None:
        from .results.dataset import warm_up_xarray

        warm_up_xarray()
        if self._with_plots:
            import_module(".views.report_page", __package__)


def _hide_unused_dask() -> None:
    """If it can, xarray imports Dask's arrays and its client, just to see that it has neither.

    That takes longer than a small run does. None in `sys.modules` makes an import fail.
    """
    unused = "dask.array" if "dask" in sys.modules else "dask"
    sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
