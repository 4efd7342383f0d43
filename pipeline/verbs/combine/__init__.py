"""`combine`: several sweeps made into one."""

from argparse import ArgumentParser
from pathlib import Path

from ..verb import Verb, lazy


def _options(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a folder or results.nc")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[outputs/<date>/<time>]")
    parser.add_argument("--pool-seeds", action="store_true", help="add up different seeds' games")
    parser.add_argument("--note", metavar="TEXT", help="words to keep with the result")


VERB = Verb(
    "combine",
    "join runs into one run folder, with its table and report",
    options=_options,
    command=lazy(f"{__name__}.work:command"),
)
