"""The command line. Each verb imports only what it needs, so that --help and errors are quick."""

import gc
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from .errors import SweepError, SweepInterrupted
from .runner.monitor import background_work_ends
from .support.logs import log_to_terminal
from .support.terminal import complain, say
from .version import __version__

# These are answered whatever else the command line has or lacks.
_HELP = {"--help", "-h", "--hydra-help"}
_COMPLETION = {"--shell-completion", "-sc"}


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
    from .rules import InputError  # it imports NumPy, which must wait for `main` to set its threads

    try:
        _do(argv)
    except (InputError, SweepError) as error:
        complain(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except SweepInterrupted as stopped:
        complain(str(stopped))
        return 128 + stopped.signal
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _do(argv: Sequence[str]) -> None:
    from .verbs import VERBS
    from .verbs.parser import Parser
    from .verbs.verb import Typed
    from .web import SERVE

    verbs = {**VERBS, SERVE.name: SERVE}
    if len(argv) == 2 and argv[0] in _HELP and argv[1] in verbs:
        argv = ["help", argv[1]]
    is_named = bool(argv) and argv[0] in verbs
    verb, words = (verbs[argv[0]], argv[1:]) if is_named else (verbs["sweep"], argv)
    if "--version" in words:
        say(f"bingo-sweep {__version__}")
    elif _HELP & {*words}:
        from .verbs.help.usage import overview, usage

        others = [word for word in words if word not in _HELP]
        folder = Parser(verb).parse_known_args(others)[0].config_dir if verb.takes_keys else None
        say(usage(verb, folder) if is_named else overview(verbs, folder))
    elif _COMPLETION & {*words}:
        from .verbs.help.completion import shell_completion

        say(shell_completion([word for word in words if word not in _COMPLETION], verbs))
    else:
        command = shlex.join(["python", "-m", "pipeline", *argv])
        verb.command(Typed(verb, Parser(verb).parse_intermixed_args(words), command, verbs))
