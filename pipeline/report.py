"""`python -m pipeline.report`: rebuild a report from its results file."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .support.terminal import complain, say


def main(argv: Sequence[str] | None = None, prog: str = "python -m pipeline.report") -> int:
    """Do what the arguments ask, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog=prog,
        description="Rebuild report.html and plots/ from a run's results, playing no games.",
        allow_abbrev=False,
    )
    parser.add_argument("results", type=Path, help="a results.nc file, or the folder of a run")
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="where to write [beside the results]"
    )
    arguments = parser.parse_args(argv)
    from .rules import InputError  # imports wait until here, so that --help is quick

    try:
        say(str(_rebuild(arguments.results, arguments.output)))
    except InputError as error:
        complain(f"error: {error}")
        return 2
    except OSError as error:
        complain(f"error: cannot write the report ({error.strerror}); choose another --output")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _rebuild(results: Path, output: Path | None) -> Path:
    from .results.folder import replace_report
    from .results.netcdf import load_results, results_file
    from .results.skeleton import NOT_SWEPT
    from .rules import InputError
    from .support.files import check_writable
    from .views.report_page import report_files

    results = results_file(results)
    folder = output or results.parent
    check_writable("--output", folder)
    dataset = load_results(results)
    if not dataset["status"].size or (dataset["reason"] == NOT_SWEPT).all():
        raise InputError(f"{results} holds no points", "save a selection that has some")
    try:
        files = report_files(dataset)
    except KeyError:
        raise InputError(
            f"{results} lacks part of a run's results", "save every variable"
        ) from None
    replace_report(folder, files)
    return folder / "report.html"


if __name__ == "__main__":
    raise SystemExit(main())
