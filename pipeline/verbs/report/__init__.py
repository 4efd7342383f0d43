"""`report`: draw a run's report again."""

from argparse import ArgumentParser
from pathlib import Path

from ..verb import Verb, lazy


def _options(parser: ArgumentParser) -> None:
    parser.add_argument("results", type=Path, help="a results.nc file, or the folder of a run")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[beside the results]")


VERB = Verb(
    "report",
    "rebuild report.html and plots/ from a run, playing no games",
    options=_options,
    command=lazy(f"{__name__}.work:command"),
)
