"""Where the package's log messages go: the terminal, and run.log."""

import copy
import io
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from .terminal import printable


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        try:
            tqdm.write(prefix + record.getMessage(), file=sys.stderr)  # above the progress bar
        except OSError:
            self.handleError(record)


def log_to_terminal() -> None:
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a quick exit would leak
    logger = logging.getLogger(__package__)
    logger.handlers, logger.propagate = [_Terminal()], False
    logger.setLevel(logging.INFO)
    # Other libraries' tracebacks, as from a connection that we gave up on, are no use to a user.
    logging.getLogger().addHandler(logging.NullHandler())


class _Recorder(logging.StreamHandler[io.StringIO]):
    """Records every message, and passes it on to where it would have gone without us."""

    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(io.StringIO())
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self._as_it_was = logging.Logger(logger.name, logger.getEffectiveLevel())
        self._as_it_was.parent, self._as_it_was.propagate = logger.parent, logger.propagate
        self._as_it_was.handlers = logger.handlers

    def emit(self, record: logging.LogRecord) -> None:
        record = copy.copy(record)
        record.msg, record.args = printable(record.getMessage()), None
        super().emit(record)
        if record.levelno >= self._as_it_was.level:
            self._as_it_was.handle(record)


@contextmanager
def recorded_log() -> Iterator[io.StringIO]:
    logger = logging.getLogger(__package__)
    recorder = _Recorder(logger)
    before = logger.level, logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [recorder], False
    logger.setLevel(logging.DEBUG)
    try:
        yield recorder.stream
    finally:
        level, logger.handlers, logger.propagate = before
        logger.setLevel(level)
