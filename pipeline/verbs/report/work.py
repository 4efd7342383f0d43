"""Draw a run's report again from its results."""

from pathlib import Path

from ...errors import SweepError
from ...results.folder import check_report_place, replace_report
from ...results.netcdf import load_results, results_file
from ...results.skeleton import NOT_SWEPT
from ...rules import InputError
from ...support.files import check_writable
from ...views.report import report_files


def rebuild_report(run: Path, output: Path | None) -> Path:
    """Write it to `output`, or else beside the results, and return its path."""
    results = results_file(run)
    folder = output or results.parent
    check_writable("--output", folder)
    check_report_place(folder)
    dataset = load_results(results)
    if not dataset["status"].size or (dataset["reason"] == NOT_SWEPT).all():
        raise InputError(f"{results} holds no points", "save a selection that has some")
    try:
        replace_report(folder, report_files(dataset))
    except KeyError:
        raise InputError(
            f"{results} lacks part of a run's results", "save every variable"
        ) from None
    except OSError as error:
        cause = f"cannot write the report ({error.strerror})"
        raise SweepError(cause, fix="choose another --output") from None
    return folder / "report.html"
