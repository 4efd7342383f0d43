"""Draw a run's report again from its results."""

from ...errors import SweepError
from ...results.folder import check_report_place, replace_report
from ...results.netcdf import load_results, results_file
from ...results.points import verb_of
from ...results.skeleton import NOT_SWEPT
from ...rules import InputError
from ...support.files import check_writable
from ...support.terminal import say
from ..verb import Typed


def command(typed: Typed) -> None:
    results = results_file(typed.arguments.results)
    folder = typed.arguments.output or results.parent
    check_writable("--output", folder)
    check_report_place(folder)
    dataset = load_results(results)
    if not dataset["status"].size or (dataset["reason"] == NOT_SWEPT).all():
        raise InputError(f"{results} holds no points", "save a selection that has some")
    try:
        replace_report(folder, typed.verbs[verb_of(dataset)].report_of(dataset).files())
    except KeyError:
        raise InputError(
            f"{results} lacks part of a run's results", "save every variable"
        ) from None
    except OSError as error:
        cause = f"cannot write the report ({error.strerror})"
        raise SweepError(cause, fix="choose another --output") from None
    say(str(folder / "report.html"))
