"""The command line. Each action imports only what it needs, so that --help and errors are quick."""

import argparse
import gc
import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .commands import COMMANDS
from .errors import SweepError, SweepInterrupted
from .support.logs import log_to_terminal
from .support.terminal import complain, say
from .version import __version__

if TYPE_CHECKING:
    from xarray import Dataset

    from .plan.plan import Plan


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"error: {message}; --help shows the usage")
        raise SystemExit(2)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("overrides", nargs="*")
    # A list sweeps in either of Hydra's modes, and --cfg always prints resolved values.
    parser.add_argument("--multirun", "-m", "--run", "-r", "--resolve", action="store_true")
    parser.add_argument("--config-dir", "-cd", "--config-path", "-cp", type=Path)
    parser.add_argument("--config-name", "-cn", default="config")
    parser.add_argument("--cfg", "-c", choices=["job", "hydra", "all"])
    parser.add_argument("--package", "-p")
    parser.add_argument("--info", "-i", nargs="?", const="all")
    parser.add_argument("--shell-completion", "-sc", action="store_true")
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--show-patterns", action="store_true")
    parser.add_argument("--help", "-h", "--hydra-help", action="store_true")
    parser.add_argument("--version", action="version", version=f"bingo-sweep {__version__}")
    return parser


def main() -> NoReturn:
    def stop_now(number: int, _frame: object) -> NoReturn:
        os._exit(128 + number)  # until a run takes the signals over, there is nothing to save

    signal.signal(signal.SIGINT, stop_now)
    signal.signal(signal.SIGTERM, stop_now)
    # Dask supplies the parallelism; idle BLAS threads would spin on the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and free few, and would spend a tenth of their time collecting.
    gc.set_threshold(500_000)
    log_to_terminal()
    status = run(sys.argv[1:], owns_process=True)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Every file is closed. A normal exit would wait for abandoned tasks and frozen connections.
    os._exit(status)


def run(argv: Sequence[str], owns_process: bool = False) -> int:
    """Do what the arguments ask, and return the exit status."""
    if argv and argv[0] in COMMANDS:
        return _with_messages(lambda: COMMANDS[argv[0]](argv[1:]))
    arguments = _parser().parse_intermixed_args(argv)
    command = shlex.join(["python", "-m", "pipeline", *argv])
    return _with_messages(lambda: _act(arguments, command, owns_process))


def _with_messages(action: Callable[[], int | None]) -> int:
    from .rules import InputError

    try:
        return action() or 0
    except InputError as error:
        complain(f"error: {error}")
        return 2
    except SweepError as error:
        complain(f"error: {error}")
        return 1
    except SweepInterrupted as stopped:
        complain(str(stopped))
        return 128 + stopped.signal


def _act(arguments: argparse.Namespace, command: str, owns_process: bool) -> None:
    if (text := _text_instead_of_a_run(arguments)) is not None:
        say(text)
        return
    plan = _plan(arguments)
    from .workflows.sweep import run_and_save

    run_and_save(plan, command, always_write=True, owns_process=owns_process, show=_show_table)


def _show_table(dataset: "Dataset") -> None:
    from .views.table import render, tabulate

    say(render(tabulate(dataset)))


def _text_instead_of_a_run(arguments: argparse.Namespace) -> str | None:
    folder, name = arguments.config_dir, arguments.config_name
    if arguments.help:
        from .config.usage import usage

        return usage(folder)
    if arguments.shell_completion:
        from .config.completion import shell_completion

        return shell_completion(arguments.overrides)
    if arguments.info:
        from .config.explain import info

        return info(arguments.info, arguments.overrides, folder, name)
    if arguments.cfg or arguments.package:
        from .config.explain import config

        return config(arguments.cfg, arguments.package, arguments.overrides, folder, name)
    if arguments.show_patterns:
        from .views.gallery import gallery

        return gallery(_plan(arguments, "pattern=glob(*)"))
    if arguments.dry_run:
        from .runner.preview import preview

        return preview(_plan(arguments))
    return None


def _plan(arguments: argparse.Namespace, *first: str) -> "Plan":
    from .config.planner import make_plan

    folder, name = arguments.config_dir, arguments.config_name
    return make_plan([*first, *arguments.overrides], config_dir=folder, config_name=name)
