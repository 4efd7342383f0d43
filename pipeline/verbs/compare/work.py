"""The `compare` command: say what was found, and write it to a folder of its own."""

from datetime import datetime
from pathlib import Path

from ...errors import SweepError
from ...results.folder import OUTPUTS, check_report_place, new_folder, replace_report
from ...results.netcdf import load_results, to_netcdf
from ...results.points import verb_of
from ...results.summary import to_csv
from ...rules import InputError
from ...support.files import check_writable, refuse_to_overwrite, write_atomically
from ...support.logs import RunLogger
from ...views.points import Points
from ..verb import Typed
from .dataset import compare_run
from .report import Comparison

log = RunLogger(__name__)


def command(typed: Typed) -> None:
    given = typed.arguments
    dataset = compare_run(given.run, given.by, given.baseline, given.figure, typed.command)
    check_writable("--output", given.output or OUTPUTS)
    if given.output:
        _check_nothing_is_lost(given.output)
    keys = typed.verbs[dataset.attrs["run_verb"]].table().by_coordinate
    report = Comparison(Points.of(dataset, keys))
    report.show()
    try:
        # outputs/latest stays with the run, which may be compared in other ways next.
        folder = given.output or new_folder(datetime.now())
        files = {"results.nc": to_netcdf(dataset), "summary.csv": to_csv(dataset)}
        pages = report.files()
        write_atomically({folder / name: content for name, content in files.items()})
        replace_report(folder, pages)
    except OSError as error:
        cause = f"cannot write the comparison ({error.strerror})"
        raise SweepError(cause, dataset, "choose another --output") from None
    log.info(f"results: {folder / 'results.nc'}")
    log.info(f"report:  {folder / 'report.html'}")


def _check_nothing_is_lost(folder: Path) -> None:
    """A comparison replaces only an earlier one, and only if its table was not edited."""
    files: dict[str, bytes | None] = {"results.nc": None, "summary.csv": None}
    try:
        if verb_of(earlier := load_results(folder / "results.nc")) == "compare":
            files = {"summary.csv": to_csv(earlier)}
    except InputError:
        pass
    refuse_to_overwrite(folder, files, (), "which is not as any comparison left it")
    check_report_place(folder)
