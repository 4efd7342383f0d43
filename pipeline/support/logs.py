"""Where log messages go: the caller's own logging, the terminal, and each run's run.log.

A context variable says which run a message belongs to, so runs in several threads stay apart, and
no run changes a logger's level or handlers.
"""

import io
import logging
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from .terminal import printable

_run_log: ContextVar[io.StringIO | None] = ContextVar("run_log", default=None)


@contextmanager
def recorded_log() -> Iterator[io.StringIO]:
    """The text of run.log: every message from this thread, and from the work that it starts."""
    text = io.StringIO()
    token = _run_log.set(text)
    try:
        yield text
    finally:
        _run_log.reset(token)


def write_to_run_log(level: int, message: str) -> None:
    """Add a line to the present run's log. Outside a run, do nothing."""
    text = _run_log.get()
    if text is not None:
        now = datetime.now().isoformat(" ", "milliseconds")
        text.write(f"{now} {logging.getLevelName(level)} {printable(_shortened(message))}\n")


def _shortened(message: str) -> str:
    """run.log gets shared, so its paths do not say where the user, the work or Python lives."""
    places = {os.path.expanduser("~"): "~", sys.base_prefix: "...", sys.prefix: "..."}
    places[str(Path(__file__).parents[2])] = "..."
    with suppress(FileNotFoundError):  # the working directory may have been removed
        places[str(Path.cwd())] = "."
    for place in sorted(places, key=len, reverse=True):
        start = rf"(?<![\w./~]){re.escape(place)}(?={re.escape(os.sep)})"
        message = re.sub(start, places[place], message) if Path(place).name else message
    return message


class RunLogger:
    """A logger whose messages all reach run.log, whichever of them the caller chooses to see."""

    def __init__(self, name: str) -> None:
        self._logger = logging.getLogger(name)

    def debug(self, message: str) -> None:
        self._log(logging.DEBUG, message)

    def info(self, message: str) -> None:
        self._log(logging.INFO, message)

    def warning(self, message: str) -> None:
        self._log(logging.WARNING, message)

    def _log(self, level: int, message: str) -> None:
        write_to_run_log(level, message)
        self._logger.log(level, "%s", printable(message), stacklevel=3)


def copy_to_run_log(record: logging.LogRecord) -> bool:
    """A filter for an ordinary logger, which lets every message pass."""
    write_to_run_log(record.levelno, record.getMessage())
    record.msg, record.args = printable(record.getMessage()), None
    return True


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        try:
            tqdm.write(prefix + record.getMessage(), file=sys.stderr)  # above the progress bar
        except OSError:
            self.handleError(record)


def log_to_terminal() -> None:
    """Set up logging for the command line, once, before any run."""
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a forced exit would leak
    logger = logging.getLogger("pipeline")
    logger.handlers, logger.propagate = [_Terminal()], False
    logger.setLevel(logging.INFO)
    # Other libraries' tracebacks, as from a connection that we gave up on, are no use to a user.
    logging.getLogger().addHandler(logging.NullHandler())
