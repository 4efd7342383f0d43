"""The commands beside the sweep itself, as in `python -m pipeline runs`."""

import argparse
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from . import report
from .support.terminal import say


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    prog = f"python -m pipeline {command}"
    return argparse.ArgumentParser(prog, description=description, allow_abbrev=False)


def _runs(argv: Sequence[str]) -> int:
    parser = _parser("runs", "List the runs in a folder and below it, newest first.")
    parser.add_argument("folder", nargs="?", type=Path, default="outputs", help="[outputs]")
    arguments = parser.parse_args(argv)
    from .study.listing import list_runs

    say(list_runs(arguments.folder))
    return 0


def _combine(argv: Sequence[str]) -> int:
    parser = _parser("combine", "Join runs into one run folder, with its table and report.")
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a folder or results.nc")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[outputs/<date>/<time>]")
    parser.add_argument("--pool-seeds", action="store_true", help="add up different seeds' games")
    parser.add_argument("--note", help="words to keep with the result")
    arguments = parser.parse_intermixed_args(argv)
    from .study.combining import combine_and_save
    from .views.table import render, tabulate

    command = shlex.join(["python", "-m", "pipeline", "combine", *argv])
    dataset = combine_and_save(
        arguments.runs, arguments.pool_seeds, arguments.note, arguments.output, command
    )
    say(render(tabulate(dataset)))
    return 0


# Each takes the arguments after its name, and returns the exit status.
COMMANDS: dict[str, Callable[[Sequence[str]], int]] = {
    "runs": _runs,
    "combine": _combine,
    "report": lambda argv: report.main(argv, "python -m pipeline report"),
}
