"""Write a dataset's folder: first the results, and then, once those are safe, the report."""

import threading
import traceback
from collections.abc import Callable, Mapping
from datetime import datetime
from io import StringIO
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from ...config.choices.upgrade import records_of_books
from ...errors import SweepError
from ...results import folder as files
from ...results.set_folder import SetFolder
from ...rules import InputError
from ...runner.monitor import Monitor, Stopped, in_background
from ...support.files import FileInUse, write_atomically
from ...support.logs import RunLogger
from ..verb import Verb

if TYPE_CHECKING:
    from xarray import Dataset

log = RunLogger(__name__)
_drawing = threading.Lock()  # matplotlib's settings and fonts are shared by all threads


def prepare_folder(
    output: Path | None, started: datetime, inputs: Mapping[str, bytes], with_report: bool
) -> None:
    """Refuse a folder that cannot take the run, or else clear what a killed run left there."""
    folder = output or files.OUTPUTS / f"{started:%Y-%m-%d}"
    try:
        files.check_folder(folder, inputs)
        if with_report:
            files.check_report_place(folder)
    except OSError as error:
        cause = f"{error.filename} cannot be read ({error.strerror})"
        raise InputError(cause, "choose another output") from None
    files.clear_leftovers(folder)


def save_run(
    verb: Verb,
    output: Path | None,
    started: datetime,
    dataset: "Dataset",
    inputs: Mapping[str, bytes],
    run_log: StringIO,
    monitor: Monitor,
    with_report: bool = True,
    how_to_go_on: str = "",
    write_first: Callable[[Path, "Dataset"], None] | None = None,
) -> Path:
    """Write `output`, or else a new folder under outputs/, and return which it was.

    If `write_first` refuses the folder, as when another run has taken it, nothing is written.
    """
    from ...results.summary import to_csv

    summary = to_csv(dataset, verb.csv_rows)
    try:
        folder = output or files.new_folder(started)
        if write_first:
            write_first(folder, dataset)
        SetFolder(folder, records_of_books(folder)).keep_records()
        stamp = files.write_results(folder, dataset, summary, inputs, run_log.getvalue())
    except OSError as error:
        if output and isinstance(error, FileInUse):
            other = save_run(verb, None, started, dataset, inputs, run_log, monitor, with_report)
            cause = (
                f"{error.filename} is open in another program or may not be replaced, so {output} "
                f"is as it was, and the new results are in {other}"
            )
            raise SweepError(cause, dataset, "close that file before the next run") from None
        cause = f"cannot write to {output or files.OUTPUTS} ({error.strerror})"
        fix = f"earlier files there are whole. Make room or choose another output. {how_to_go_on}"
        raise SweepError(cause, dataset, fix.strip()) from None
    if output is None:
        try:
            files.point_latest_at(folder)
        except OSError as error:
            log.warning(
                f"{files.OUTPUTS / 'latest'} could not be updated ({error.strerror}), "
                "so it does not lead to this run"
            )
    log.info(f"results: {folder / 'results.nc'}")

    report = _draw_report(verb, dataset, monitor) if with_report and not monitor.signal else {}
    if files.results_stamp(folder) != stamp:
        log.warning(f"another run has since replaced these results in {folder}")
        return folder
    try:
        if report:
            files.replace_report(folder, report)
            log.info(f"report:  {folder / 'report.html'}")
        write_atomically({folder / "run.log": run_log.getvalue().encode()})
    except OSError as error:
        _warn_of_no_report(error)
    return folder


def _draw_report(verb: Verb, dataset: "Dataset", monitor: Monitor) -> dict[str, bytes]:
    """The report's files, or none. The results are safe by now, so nothing here fails the run."""

    def draw() -> dict[str, bytes]:
        with _drawing:
            return verb.report_of(dataset).files()

    try:
        return monitor.wait(in_background(draw, daemon=False), inf)
    except Stopped:
        log.debug("stopped before the report")
    except Exception as error:
        _warn_of_no_report(error)
    return {}


def _warn_of_no_report(error: Exception) -> None:
    log.warning(f"no report ({type(error).__name__}: {error}); the results are whole")
    for line in "".join(traceback.format_exception(error)).splitlines():
        log.debug(line)
