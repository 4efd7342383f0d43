"""The command line. Each verb imports only what it needs, so that --help and errors are quick."""

import argparse
import gc
import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .errors import SweepError, SweepInterrupted
from .runner.monitor import background_work_ends
from .support.logs import log_to_terminal
from .support.terminal import complain, say
from .version import __version__

if TYPE_CHECKING:
    from xarray import Dataset

    from .plan.plan import Plan


class _Parser(argparse.ArgumentParser):
    """The parser of every verb, which adds its own options."""

    def __init__(self, verb: str, description: str = "", takes_keys: bool = False) -> None:
        prog = f"python -m pipeline {verb}"
        super().__init__(prog, description=description, add_help=not takes_keys, allow_abbrev=False)
        if takes_keys:  # then its help is written from the table of keys
            self.add_argument("overrides", nargs="*")
            self.add_argument("--config-dir", "-cd", "--config-path", "-cp", type=Path)
            self.add_argument("--config-name", "-cn", default="config")
            self.add_argument("--help", "-h", "--hydra-help", action="store_true")

    def error(self, message: str) -> NoReturn:
        complain(f"error: {message}; --help shows the usage")
        raise SystemExit(2)


def main() -> NoReturn:
    def leave(number: int, _frame: object) -> NoReturn:
        raise SystemExit(128 + number)  # until a run takes the signals over, nothing needs saving

    signal.signal(signal.SIGINT, leave)
    signal.signal(signal.SIGTERM, leave)
    # Dask supplies the parallelism, and idle BLAS threads would spin on the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and free few, so the collector need not look as often as usual.
    gc.set_threshold(100_000)
    log_to_terminal()
    status = run(sys.argv[1:])
    if not background_work_ends(within_seconds=0.5):
        # Every file is closed, and a normal exit would wait for the thread that is stuck.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(status)
    gc.freeze()  # what is left lives until the exit, so the collector can skip it
    sys.exit(status)


def run(argv: Sequence[str]) -> int:
    """Do what the arguments ask, and return the exit status."""
    command = shlex.join(["python", "-m", "pipeline", *argv])
    try:
        if argv and argv[0] in _VERBS:
            _VERBS[argv[0]](argv[1:], command)
        else:
            _sweep(argv, command)
    except (ValueError, SweepError) as error:
        from .rules import InputError  # which needs NumPy, as --help does not

        if not isinstance(error, InputError | SweepError):
            raise
        complain(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except SweepInterrupted as stopped:
        complain(str(stopped))
        return 128 + stopped.signal
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _sweep(argv: Sequence[str], command: str) -> None:
    parser = _Parser("", takes_keys=True)
    # A list sweeps in either of Hydra's modes, and --cfg always prints resolved values.
    parser.add_argument("--multirun", "-m", "--run", "-r", "--resolve", action="store_true")
    parser.add_argument("--cfg", "-c", choices=["job", "hydra", "all"])
    parser.add_argument("--package", "-p")
    parser.add_argument("--info", "-i", nargs="?", const="all")
    parser.add_argument("--shell-completion", "-sc", action="store_true")
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--show-patterns", action="store_true")
    parser.add_argument("--version", action="version", version=f"bingo-sweep {__version__}")
    arguments = parser.parse_intermixed_args(argv)
    if (text := _text_instead_of_a_run(arguments)) is not None:
        return say(text)
    plan = _plan(arguments)
    from .verbs.common.running import run_and_save

    run_and_save(plan, command, always_write=True, show=_show_table)
    return None


def _show_table(dataset: "Dataset") -> None:
    from .views.report import terminal_text

    say(terminal_text(dataset))


def _text_instead_of_a_run(arguments: argparse.Namespace) -> str | None:
    folder, name = arguments.config_dir, arguments.config_name
    if arguments.help:
        from .verbs.help.usage import usage

        return usage(folder)
    if arguments.shell_completion:
        from .verbs.help.completion import shell_completion

        return shell_completion(arguments.overrides)
    if arguments.info:
        from .config.explain import info

        return info(arguments.info, arguments.overrides, folder, name)
    if arguments.cfg or arguments.package:
        from .config.explain import config

        return config(arguments.cfg, arguments.package, arguments.overrides, folder, name)
    if arguments.show_patterns:
        from .verbs.sweep.gallery import gallery

        return gallery(_plan(arguments, "pattern=glob(*)"))
    if arguments.dry_run:
        from .runner.preview import preview

        return preview(_plan(arguments))
    return None


def _plan(arguments: argparse.Namespace, *first: str) -> "Plan":
    from .config.assemble import make_plan

    folder, name = arguments.config_dir, arguments.config_name
    return make_plan([*first, *arguments.overrides], config_dir=folder, config_name=name)


def _show_usage(verb: str, arguments: argparse.Namespace) -> None:
    from .verbs.help.usage import usage

    say(usage(arguments.config_dir, verb))


def _deal(argv: Sequence[str], _command: str) -> None:
    arguments = _Parser("deal", takes_keys=True).parse_intermixed_args(argv)
    if arguments.help:
        _show_usage("deal", arguments)
        return
    from .verbs.deal.work import deal_cards, read_request, save_cards

    request = read_request(arguments.overrides, {}, arguments.config_dir, arguments.config_name)
    dealt = deal_cards(request, will_write=True)
    say(dealt.to_text())
    save_cards(dealt, request)


def _check(argv: Sequence[str], _command: str) -> None:
    arguments = _Parser("check", takes_keys=True).parse_intermixed_args(argv)
    if arguments.help:
        _show_usage("check", arguments)
        return
    from .verbs.check.work import read_request

    request = read_request(arguments.overrides, {}, arguments.config_dir, arguments.config_name)
    for paragraph in request.paragraphs():
        say(paragraph)
    if request.is_false_claim:
        raise SystemExit(3)


def _serve(argv: Sequence[str], _command: str) -> None:
    parser = _Parser("serve", "Open the page: odds, a night to plan, cards, and a game to call.")
    parser.add_argument("--port", type=int, default=8075, metavar="N", help="0 for any [8075]")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args(argv)
    if not 0 <= arguments.port < 2**16:
        parser.error(f"--port {arguments.port} is not from 0 to 65535")
    from .web.server import serve

    serve(arguments.port, open_browser=not arguments.no_browser)


def _with_table(verb: str, key: str, argv: Sequence[str], command: str) -> None:
    """`pay` or `night`, whose arguments that are not of the form key=value name their tables."""
    parser = _Parser(verb, takes_keys=True)
    parser.add_argument("--multirun", "-m", action="store_true")
    arguments = parser.parse_intermixed_args(argv)
    if arguments.help:
        _show_usage(verb, arguments)
        return
    words = arguments.overrides
    files = [word for word in words if os.path.isfile(word) or not ("=" in word or word[:1] == "~")]
    keys = {key: files[0] if len(files) == 1 else files} if files else {}
    overrides = [word for word in words if word not in files]
    workflow = import_module(f".workflows.{verb}", __package__)
    prepared = workflow.prepare(overrides, keys, arguments.config_dir, arguments.config_name)
    from .verbs.common.running import run_and_save

    run_and_save(**prepared._asdict(), command=command, always_write=True, show=_show_table)


def _runs(argv: Sequence[str], _command: str) -> None:
    parser = _Parser("runs", "List the runs in a folder and below it, newest first.")
    parser.add_argument("folder", nargs="?", type=Path, default="outputs", help="[outputs]")
    arguments = parser.parse_args(argv)
    from .verbs.runs.work import list_runs

    say(list_runs(arguments.folder))


def _combine(argv: Sequence[str], command: str) -> None:
    parser = _Parser("combine", "Join runs into one run folder, with its table and report.")
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a folder or results.nc")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[outputs/<date>/<time>]")
    parser.add_argument("--pool-seeds", action="store_true", help="add up different seeds' games")
    parser.add_argument("--note", help="words to keep with the result")
    given = parser.parse_intermixed_args(argv)
    from .verbs.combine.work import combine_and_save

    _show_table(combine_and_save(given.runs, given.pool_seeds, given.note, given.output, command))


def _report(argv: Sequence[str], _command: str) -> None:
    parser = _Parser("report", "Rebuild report.html and plots/ from a run, playing no games.")
    parser.add_argument("results", type=Path, help="a results.nc file, or the folder of a run")
    parser.add_argument("--output", type=Path, metavar="DIR", help="[beside the results]")
    arguments = parser.parse_args(argv)
    from .verbs.report.work import rebuild_report

    say(str(rebuild_report(arguments.results, arguments.output)))


# Each takes the arguments after its name, and the whole command as the run will record it.
_VERBS: dict[str, Callable[[Sequence[str], str], None]] = {
    "pay": partial(_with_table, "pay", "table"),
    "night": partial(_with_table, "night", "programme"),
    "deal": _deal,
    "check": _check,
    "serve": _serve,
    "runs": _runs,
    "combine": _combine,
    "report": _report,
}
